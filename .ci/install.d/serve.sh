# The gateway's tests, and the linter for the GitHub Actions example.
apt_install nftables iproute2 curl bind9-dnsutils jq
conda_install actionlint actionlint
# The DHCP server that the gateway drives, and a DHCP and a time client.
apt_install dnsmasq-base busybox
apt_unpack ntpdig ntpsec-ntpdig python3-ntp
ln -sf "$TOOLS"/ntpdig/usr/lib/*/ntp/libntpc.so "$TOOLS/ntpdig/usr/lib/python3/dist-packages/ntp/"
