# All that the tests outside scenarios/acceptance need.
apt_install iproute2 util-linux nftables curl wget openssl openssh-client python3-jsonschema
apt_unpack ignition ignition
