"""Asks the proxy for each host exactly as it is spelled, by GET and by CONNECT."""
import http.client
import sys

for host in sys.argv[1:]:
    statuses = []
    for method, target in (("GET", f"http://{host}/"), ("CONNECT", f"{host}:80")):
        proxy = http.client.HTTPConnection("proxy.lab.test", 3128)
        proxy.request(method, target, headers={"Host": host})
        statuses.append(proxy.getresponse().status)
        proxy.close()
    print(host, *statuses, flush=True)
