#!/bin/bash
# Turns an image that has Java, and this folder at /opt/proxyproof, into the lab's image.
set -euo pipefail
cd /opt/proxyproof

if ! command -v java >/dev/null; then
  echo "the base image has no java on its PATH; choose one with Java 17 or newer" >&2
  exit 1
fi
if ! type nft ip setcap setpriv >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    nftables iproute2 libcap2-bin util-linux git
  rm -rf /var/lib/apt/lists/*
fi

chmod -R a+rX .
install -m 755 entrypoint.sh /usr/local/bin/proxyproof
install -d -o 31280 -g 31280 /proxyproof /out /state
echo proxyproof:x:31280:31280::/tmp:/bin/false >>/etc/passwd
echo proxyproof:x:31280: >>/etc/group

# Docker gives an added capability to root alone. This copy hands it to the lab's own user, and
# cannot even start in a container that lacks it.
cp "$(command -v setpriv)" with-net-admin
setcap cap_net_admin+ep with-net-admin

# Class-data sharing: start a lab once, and archive the classes that it loaded.
exec 3< <(exec java -XX:TieredStopAtLevel=1 -XX:DumpLoadedClassList=/tmp/classes -jar /opt/proxyproof/proxyproof.jar serve)
lab=$!
grep -q '^ready' <&3
proxyproof health
kill "$lab"
cat <&3 >/dev/null
java -XX:+UseSerialGC -Xshare:dump -XX:SharedClassListFile=/tmp/classes \
  -XX:SharedArchiveFile=classes.jsa -cp /opt/proxyproof/proxyproof.jar >/dev/null
rm -rf /tmp/classes /tmp/hsperfdata_*
