# A Kubernetes node for the sidecar's tests. containerd and runc come with the Docker engine.
apt_install uidmap nftables iptables openssl
apt_unpack cni containernetworking-plugins
conda_install kubernetes-server kubernetes-server=1.34
conda_install kubectl-1.34 kubernetes-client=1.34
conda_install etcd etcd
conda_install coredns coredns
# The node runs as this user. Only one that is no system user gets a range in /etc/subuid.
id proxyproof-node >/dev/null 2>&1 || useradd --no-create-home --shell /usr/sbin/nologin proxyproof-node
