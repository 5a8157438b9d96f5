cluster:
  ranges: [10.96.0.0/12]
web:
  downloads.example.com: {/release.txt: {text: "1.4.2\n"}}
expect:
  - {host: downloads.example.com, path: /release.txt, route: proxy}
