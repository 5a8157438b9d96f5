# Clients of registries and mirrors, and the real servers that a recording is made of.
apt_install curl git skopeo python3-pip openssl libpcre2-8-0 libfcgi0ldbl libseccomp2
command -v npm >/dev/null || apt_install nodejs npm
# Unpacked, since installing them would start servers on this machine's own network.
apt_unpack servers nginx fcgiwrap docker-registry
apt_unpack docker-engine docker.io containerd runc tini
conda_install crane crane
conda_install helm kubernetes-helm
