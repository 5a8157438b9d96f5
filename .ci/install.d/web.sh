apt_install curl git python3-pip
command -v npm >/dev/null || apt_install nodejs npm
