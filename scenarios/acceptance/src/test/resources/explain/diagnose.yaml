web: {a.test: {/ok: hello}}
run:
  exit: any
  files:
    # A client that nobody has heard of. It goes direct unless the named variable is set.
    own.sh: |
      proxy=$(printenv "$1")
      curl -fsS --noproxy '' --proxy "$proxy" https://a.test/ok
cases:
  wget-upper-case:
    run: {proxyEnv: upper, command: [wget, -qO-, --tries=1, "http://a.test/ok"]}
  java-variables:
    run: {proxyEnv: variables, command: [java, -XX:TieredStopAtLevel=1, -cp, CLASSES, FETCH, "http://a.test/ok"]}
  java-list-too-wide:
    run:
      proxyEnv: variables
      command: [java, -XX:TieredStopAtLevel=1, -Dhttp.proxyHost=proxy.lab.test, -Dhttp.proxyPort=3128,
                "-Dhttp.nonProxyHosts=localhost|*.test", -cp, CLASSES, FETCH, "http://a.test/ok"]
  java-socks:
    proxy: {socks: only}
    known: [{code: local-dns, host: a.test, reason: HttpURLConnection resolves the name for a SOCKS proxy}]
    run: {proxyEnv: variables, command: [java, -XX:TieredStopAtLevel=1, -cp, CLASSES, FETCH, "http://a.test/ok"]}
  no-proxy-spelling:
    run: {noProxy: [169.254.0.0/16], command: [wget, -qO-, "http://169.254.169.254/latest/meta-data/instance-id"]}
  no-proxy-too-wide:
    run: {noProxy: [localhost, .test], command: [curl, -s, "https://a.test/ok"]}
  own-roots:
    proxy: {intercept: true}
    expect: [{host: a.test, route: proxy}]
    run:
      trust: system
      command: [sh, -c, 'curl -s --capath /none --cacert "$${REQUESTS_CA_BUNDLE:-${ca.file}}" https://a.test/ok']
  only-all-proxy:
    proxy: {auth: {user: ci, password: hunter2}}
    run: {command: [sh, own.sh, ALL_PROXY]}
  one-fault-behind-another:
    proxy: {intercept: true}
    expect: [{host: a.test, route: proxy}]
    run: {proxyEnv: upper, trust: public, command: [sh, own.sh, https_proxy]}
  hard-coded:
    run: {command: [curl, -s, --noproxy, "*", "https://a.test/ok"]}
  gives-up-beside-another-client:
    run: {command: [sh, -c, 'wget -qO- http://a.test/ok; [ -n "$all_proxy" ] || curl -s --noproxy "*" http://a.test/ok']}
  fails-once:
    run: {command: [sh, -c, 'mkdir "$0" && curl -s --noproxy "*" http://a.test/ok; curl -s http://a.test/ok', MARKER]}
  healthy:
    run: {command: [curl, -s, "https://a.test/ok"]}
