web:
  mirror.corp.test:
    /release.txt: {text: "1"}
expect:
  - {host: mirror.corp.test, route: proxy}
cases:
  newer:
    web: {mirror.corp.test: {/release.txt: {text: "2"}}}
