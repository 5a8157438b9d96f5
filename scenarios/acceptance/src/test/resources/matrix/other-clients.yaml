# The clients of the last table in docs/reference/matrix-results.md.
web:
  "*.example.com": {/*: hello}
run: {timeout: 3m}
cases:
  chromium:
    run:
      env: {HOME: "${workdir}"}
      command: [chromium, --headless, --no-sandbox, --disable-gpu, --disable-background-networking,
                --ignore-certificate-errors, --dump-dom, "http://www.example.com/"]
    # What the browser fetches for itself differs from run to run.
    proxy: {allow: [www.example.com]}
    known: [{code: proxy-denied, host: "*.google.com"}, {code: proxy-denied, host: "*.googleapis.com"}]
  curl-ticket:
    run: {command: [curl, -fsS, --proxy-negotiate, --proxy-user, ":", "https://www.example.com/"]}
  python-3.13:
    run:
      command: ["@PYTHON_3_13@", -c, "import ssl, urllib.request as u;
        u.urlopen('https://www.example.com/', context=ssl.create_default_context(cafile='/etc/ssl/certs/ca-certificates.crt'))"]
  grpc:
    run:
      env: {GRPC_DEFAULT_SSL_ROOTS_FILE_PATH: /etc/ssl/certs/ca-certificates.crt}
      command: [sh, "@FETCH@", grpc, "https://grpc.test:8443"]
  fabric8:
    run:
      env: {CLASSPATH: "@CLASSES@"}
      noProxy: [localhost]
      command: [sh, "@FETCH@", fabric8, "http://api.example.com/"]
  reactor-netty:
    run:
      proxyEnv: false
      command: [java, "-XX:TieredStopAtLevel=1", -Dhttp.proxyHost=proxy.lab.test, -Dhttp.proxyPort=3128, -cp, "@CLASSES@",
                dev.proxyproof.acceptance.explain.ResolvingClient]
  curl-http:
    run: {command: [curl, -fsS, "http://www.example.com/"]}
  curl-direct-first:
    run:
      timeout: 20s
      command: [sh, -c, "curl -fsS --noproxy '*' https://www.example.com/ || curl -fsS https://www.example.com/"]
    expect: [{host: www.example.com, route: any}]
  curl-imdsv2:
    run:
      files:
        id.sh: |
          token=$(curl -fsS -m 5 -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 60' http://169.254.169.254/latest/api/token)
          curl -fsS -H "X-aws-ec2-metadata-token: $token" http://169.254.169.254/latest/meta-data/instance-id
      command: [sh, -e, id.sh]
