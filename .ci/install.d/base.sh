apt_install iproute2 util-linux nftables curl wget openssl
apt_unpack ignition ignition
