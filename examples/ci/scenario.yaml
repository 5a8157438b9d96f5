description: The release notes are fetched through the proxy.
web:
  downloads.example.com:
    /release.txt: {text: hello}
run:
  command: [curl, -fsS, "https://downloads.example.com/release.txt"]
expect:
  - {host: downloads.example.com, path: /release.txt, route: proxy}
