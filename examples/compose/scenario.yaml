description: A release is downloaded through the proxy, in a network that would also let it go direct

network:
  direct: open

web:
  mirror.corp.test:
    /release.txt: {text: "1.4.2\n"}

expect:
  - {host: mirror.corp.test, path: /release.txt, route: proxy}
