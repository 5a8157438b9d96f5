# The clients of the staged bug reports.
apt_install busybox dirmngr gpg libwww-perl node-ws php-cli python3-httplib2 python3-socks ruby subversion
command -v cargo >/dev/null || apt_install cargo
conda_install node-24 nodejs=24
