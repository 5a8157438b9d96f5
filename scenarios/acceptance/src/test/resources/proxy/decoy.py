"""Runs a command beside a decoy that owns port 80 of every address, and prints where it was dialled.

For a new network namespace only.
"""
import socket
import subprocess
import sys
import threading

for step in ("link set lo up", "route add local 0.0.0.0/0 dev lo", "-6 route add local ::/0 dev lo"):
    subprocess.run([sys.argv[1], *step.split()], check=True)
listener = socket.create_server(("::", 80), family=socket.AF_INET6, dualstack_ipv6=True)


def serve():
    while True:
        with listener.accept()[0] as client:
            print("dialled", client.getsockname()[0].removeprefix("::ffff:"), flush=True)
            client.recv(65536)
            client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")


threading.Thread(target=serve, daemon=True).start()
sys.exit(subprocess.call(sys.argv[2:]))
