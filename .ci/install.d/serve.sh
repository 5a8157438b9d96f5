# The gateway's tests, and the linter for the GitHub Actions example.
apt_install nftables iproute2 curl bind9-dnsutils jq
conda_install actionlint actionlint
