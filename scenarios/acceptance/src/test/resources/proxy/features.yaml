# ProxyFeaturesTest fills in the @NAMES@, and plays origin.test and the parent proxy on loopback.
# get.sh writes what curl saw to the file that it is given.
web:
  api.example.com:
    /*: {text: "0123456789"}
run:
  env: {JAVA: "@JAVA@", CLASSPATH: "@CLASSPATH@"}
cases:
  tunnel:
    proxy: {upstream: [origin.test], resolve: &origin {origin.test: 127.0.0.1, other.test: 127.0.0.1}}
    run:
      command: &streams [sh, "@SCRIPTS@/streams.sh", "origin.test:@STREAMS_PORT@"]
      env:
        CURL_CA_BUNDLE: origin.pem
        JDK_JAVA_OPTIONS: -Djavax.net.ssl.trustStore=origin.p12 -Djavax.net.ssl.trustStorePassword=origin
  intercepted:
    proxy: &verifying
      intercept: true
      upstream: [origin.test, other.test]
      resolve: *origin
      upstreamCa: {file: origin.pem}
    run: {command: *streams}

  http2-off:
    proxy: {intercept: true, http2: false}
    run: {command: [sh, "@SCRIPTS@/get.sh", http2-off, "https://api.example.com/"]}
  unknown-issuer:
    proxy: {intercept: true, upstream: [origin.test], resolve: *origin}
    run: {command: [sh, "@SCRIPTS@/get.sh", unknown-issuer, "https://origin.test:@TLS_PORT@/"]}
    expect: [{host: origin.test, route: proxy}]
    reproduces: [not-completed]
  wrong-name:
    proxy: *verifying
    run: {command: [sh, "@SCRIPTS@/get.sh", wrong-name, "https://other.test:@TLS_PORT@/"]}
    expect: [{host: other.test, route: proxy}]
    reproduces: [not-completed]

  tls-listener:
    proxy: {tls: true, auth: {user: ci, password: "p@ss"}}
    run:
      command: [sh, "@SCRIPTS@/get.sh", tls-listener, "http://api.example.com/", "https://api.example.com/"]
  tls-to-plain:
    run:
      command: [sh, "@SCRIPTS@/get.sh", tls-to-plain, "https://api.example.com/"]
      env: {https_proxy: "https://proxy.lab.test:3128"}
    expect: [{host: api.example.com, route: proxy}]
    reproduces: [not-seen]

  parent:
    proxy: {upstream: ["*"], parent: "http://ci:p%40ss@127.0.0.1:@SQUID_PORT@"}
    run:
      command: [sh, "@SCRIPTS@/get.sh", parent, "@HTTP@/a", "@HTTPS@/b", "https://denied.test/"]
      env: {CURL_CA_BUNDLE: origin.pem}
  parent-intercepted:
    proxy:
      upstream: ["*"]
      parent: "http://ci:p%40ss@127.0.0.1:@SQUID_PORT@"
      intercept: true
      upstreamCa: {file: origin.pem}
    run: {command: [sh, "@SCRIPTS@/get.sh", parent-intercepted, "@HTTPS@/c"]}
  parent-refuses:
    proxy: {upstream: ["*"], parent: "http://ci:wrong@127.0.0.1:@SQUID_PORT@"}
    run: {command: [sh, "@SCRIPTS@/get.sh", parent-refuses, "@HTTP@/d", "@HTTPS@/e"]}
    expect: [{host: origin.test, route: proxy}]
    reproduces: [not-completed]

  faults:
    faults:
      - {path: /respond, respond: {status: 503, text: busy}}
      - {path: /reset, reset: true}
      - {path: /hang, hang: true}
      - {path: /truncate, truncate: 4}
      - {path: /idle, idleCut: 100ms}
      - {host: down.example.com, down: true}
      - {path: /delay, delay: 100ms}
      - {path: /throttle, throttle: 2000}
    web: {silent.example.com: {forward: "http://127.0.0.1:@SILENT_PORT@"}}
    run: {command: [sh, "@SCRIPTS@/faults.sh"]}
    expect:
      - {host: api.example.com, path: /respond, route: proxy}
      - {host: api.example.com, path: /reset, route: proxy}
      - {host: api.example.com, path: /hang, route: proxy}
      - {host: api.example.com, path: /truncate, route: proxy}
      - {host: silent.example.com, route: proxy}
      - {host: down.example.com, route: proxy}
      - {host: api.example.com, path: /delay, route: proxy}
      - {host: api.example.com, path: /throttle, route: proxy}
    reproduces: [not-completed]
