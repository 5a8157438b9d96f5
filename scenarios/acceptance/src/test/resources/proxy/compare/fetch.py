import os
import ssl
import urllib.error
import urllib.request

trust = ssl.create_default_context(cafile="origin.pem")
for line in open("requests.txt"):
    name, method, url, proxy = line.split()
    os.environ.update(http_proxy=proxy, https_proxy=proxy)
    body = open("upload", "rb").read() if method == "POST" else None
    try:
        reply = urllib.request.urlopen(urllib.request.Request(url, body, method=method), context=trust)
        print(name, reply.status, reply.read().decode())
    except urllib.error.HTTPError as reply:
        print(name, reply.code)
    except Exception as error:
        print(name, "failed", error)
