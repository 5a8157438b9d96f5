apt_install curl golang-go openssh-client
apt_unpack ignition ignition
