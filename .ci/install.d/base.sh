apt_install iproute2 util-linux nftables curl wget
apt_unpack ignition ignition
