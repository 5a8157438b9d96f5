# Echoes more than a flow-control window over each of four HTTP/2 streams at once,
# then a WebSocket message.
set -e
head -c 200000 /dev/urandom >upload
versions=$(curl -f --no-progress-meter --parallel --data-binary @upload -w '%{http_version}' -o 'echo#1' "https://$1/echo[1-4]")
[ "$versions" = 2222 ]
for copy in echo?; do cmp upload "$copy"; done
rm echo?
"$JAVA" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC dev.proxyproof.acceptance.proxy.Streams "wss://$1/events"
