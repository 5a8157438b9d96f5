# Unpacked, since installing it would start an engine on this machine's own network.
apt_unpack docker-engine docker.io containerd runc tini
apt_install iptables iproute2 nftables libcap2-bin curl busybox bind9-dnsutils libdevmapper1.02.1 libseccomp2
apt_unpack ignition ignition
conda_install compose docker-compose
# Unpacked, since installing it would make a cluster and start it. The libraries are those it loads.
apt_unpack postgres postgresql-15
apt_install libpq5 libicu72 libxml2 libldap-2.5-0 liblz4-1 libzstd1 libsystemd0 tzdata
