apt_install python3-ironicclient openssl
apt_unpack kubectl-1.20 kubernetes-client
conda_install kubectl-1.34 kubernetes-client=1.34
