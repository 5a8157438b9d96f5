# Unpacked, since installing it would start an engine on this machine's own network.
apt_unpack docker-engine docker.io containerd runc tini
apt_install iptables iproute2 nftables libcap2-bin curl busybox bind9-dnsutils libdevmapper1.02.1 libseccomp2
apt_unpack ignition ignition
conda_install compose docker-compose
