description: Faults whose remedy must rest on evidence. A case that ends in -fixed applies the remedy.
web:
  shop.test: {/*: hello}
  10.9.8.7: {/*: hello}
  old.test:
    /moved: {status: 308, headers: {Location: "https://cdn.test/file"}}
    /secure: {status: 301, headers: {Location: "https://old.test/ok"}}
    /ok: hello
  cdn.test: {/*: hello}
  login.test: {/*: token}
  images.test:
    /v2/: {status: 401, headers: {WWW-Authenticate: 'Bearer realm="https://login.test/issue?key=hunter2",service="images"'}}
    /v2/ok: hello
  sts.ap-south-1.amazonaws.com: {/*: hello}
run:
  exit: any
  files:
    Get.java: 'class Get { public static void main(String[] a) throws Exception { new java.net.URL(a[0]).openStream().close(); } }'
    launch.py: "import subprocess, sys\nsubprocess.run(sys.argv[2:], env={k: v for k, v in __import__('os').environ.items() if not __import__('re').fullmatch(sys.argv[1], k)})"
    raw.py: "import os, socket\np = os.environ.get('http_proxy')\ns = socket.create_connection(('proxy.lab.test', 3128) if p else ('shop.test', 80))\ns.sendall(b'GET http://shop.test/ HTTP/1.0\\r\\n\\r\\n')\ns.makefile().read()"
cases:
  node-starts-wget:
    run: {command: [node, -e, "require('child_process').spawnSync('wget', ['-qt1', '-O-', '--no-proxy', 'http://shop.test/'])"]}
  node-starts-wget-fixed:
    run: {command: [node, -e, "require('child_process').spawnSync('wget', ['-qt1', '-O-', 'http://shop.test/'])"]}
  borrowed-agent:
    network: {direct: open}
    run: {command: [wget, -qO-, --no-proxy, -U, curl/8.5.0, "http://shop.test/"]}
  ssh:
    run: {command: [git, ls-remote, "ssh://shop.test:2222/x"], env: {GIT_SSH_COMMAND: ssh -F /dev/null}}
  ssh-fixed:
    expect: [{host: "shop.test:2222", route: proxy, outcome: malformed}]
    run:
      until: expectations
      command: [git, ls-remote, "ssh://shop.test:2222/x"]
      env: {GIT_SSH_COMMAND: "ssh -F /dev/null -o 'ProxyCommand nc -X connect -x proxy.lab.test:3128 %h %p'"}
  git-remote:
    run: {command: [git, -c, remote.up.url=https://shop.test/x, -c, remote.up.proxy=, ls-remote, up]}
  git-remote-fixed:
    run: {command: [git, -c, remote.up.url=https://shop.test/x, ls-remote, up]}
  rsync:
    run: {command: [rsync, "rsync://shop.test/"]}
  rsync-fixed:
    run: {command: [rsync, "rsync://shop.test/"], env: {RSYNC_PROXY: "proxy.lab.test:3128"}}
  database:
    run: {command: [psql, -h, shop.test, -p, "6432", -c, select]}
  apt-upper:
    run: {proxyEnv: upper, command: [sh, "@FETCH@", apt, "http://shop.test/"]}
  apt-upper-fixed:
    run: {proxyEnv: upper, env: {http_proxy: "${proxy.url}"}, command: [sh, "@FETCH@", apt, "http://shop.test/"]}
  unknown-upper:
    run: {proxyEnv: upper, command: ["@PYTHON@", raw.py]}
  unknown-upper-fixed:
    run: {proxyEnv: upper, env: {http_proxy: "${proxy.url}"}, command: ["@PYTHON@", raw.py]}
  jvm-one-scheme:
    run:
      proxyEnv: false
      env: {JDK_JAVA_OPTIONS: -Dhttps.proxyHost=proxy.lab.test -Dhttps.proxyPort=3128}
      command: ["@JAVA@", -XX:TieredStopAtLevel=1, Get.java, "http://shop.test/"]
  jvm-one-scheme-fixed:
    run:
      proxyEnv: false
      env: {JDK_JAVA_OPTIONS: -Dhttp.proxyHost=proxy.lab.test -Dhttp.proxyPort=3128}
      command: ["@JAVA@", -XX:TieredStopAtLevel=1, Get.java, "http://shop.test/"]
  jvm-prefix:
    network: {direct: open}
    run: {command: ["@JAVA@", -XX:TieredStopAtLevel=1, "-Dhttp.nonProxyHosts=localhost|10.*", Get.java, "http://10.9.8.7/"]}
  jvm-prefix-fixed:
    run: {command: ["@JAVA@", -XX:TieredStopAtLevel=1, -Dhttp.nonProxyHosts=localhost, Get.java, "http://10.9.8.7/"]}
  stale-proxy:
    run: {env: {https_proxy: "http://ci:hunter2@squid.old.test:8080"}, command: [curl, -s, "https://shop.test/"]}
  stale-proxy-fixed:
    run: {env: {https_proxy: "http://proxy.lab.test:3128"}, command: [curl, -s, "https://shop.test/"]}
  loopback-proxy:
    run: {env: {https_proxy: "http://127.0.0.1:3128"}, command: [curl, -s, "https://shop.test/"]}
  dropped:
    run: {command: ["@PYTHON@", launch.py, "(?i).*_proxy", curl, -s, "https://shop.test/"]}
  dropped-fixed:
    run: {command: ["@PYTHON@", launch.py, "HTTPS?_PROXY", curl, -s, "https://shop.test/"]}
  dropped-list:
    run: {command: ["@PYTHON@", launch.py, "(?i)no_proxy", curl, -s, "http://169.254.169.254/"]}
  dropped-list-fixed:
    run: {command: ["@PYTHON@", launch.py, NO_PROXY, curl, -s, "http://169.254.169.254/"]}
  clock:
    run: {command: [faketime, "2012-01-01", curl, -s, "https://shop.test/"]}
  clock-ahead:
    run: {command: [faketime, "2060-01-01", curl, -s, "https://shop.test/"]}
  own-bundle:
    proxy: {intercept: true}
    run: {env: {REQUESTS_CA_BUNDLE: "${ca.file}"}, command: ["@PYTHON@", -c, "import requests; requests.get('https://shop.test/')"]}
  own-bundle-fixed:
    proxy: {intercept: true}
    run: {env: {REQUESTS_CA_BUNDLE: "${corporateCa.file}"}, command: ["@PYTHON@", -c, "import requests; requests.get('https://shop.test/')"]}
  late-refusal:
    proxy: {intercept: true}
    run: {trust: public, command: [git, ls-remote, "https://shop.test/x"]}
  late-refusal-fixed:
    proxy: {intercept: true}
    run: {trust: public, env: {GIT_SSL_CAINFO: "${corporateCa.file}"}, command: [git, ls-remote, "https://shop.test/x"]}
  block-page:
    faults: [{respond: {status: 200, text: Ask your administrator}}]
    expect: [{host: shop.test, route: proxy}]
    run: {command: [wget, -qO-, "http://shop.test/"]}
  no-proxy-here:
    proxy: none
    cloud: {region: ap-south-1}
    network: {reachable: [sts.ap-south-1.amazonaws.com]}
    run: {command: [curl, -s, "https://sts.amazonaws.com/"]}
  no-proxy-here-fixed:
    proxy: none
    cloud: {region: ap-south-1}
    network: {reachable: [sts.ap-south-1.amazonaws.com]}
    expect: [{host: sts.ap-south-1.amazonaws.com, route: direct}]
    run: {command: [curl, -s, "https://sts.ap-south-1.amazonaws.com/"]}
  time-server:
    network: {reachable: [time.test]}
    expect: [{host: time.test, route: direct}]
    run: {command: [bash, -c, "echo > /dev/udp/time.test/123"]}
  time-server-fixed:
    network: {reachable: [time.test]}
    expect: [{host: time.test, route: direct, optional: true}]
    run: {command: [bash, -c, "echo > /dev/udp/time.test/123"]}
  quic:
    run: {command: [bash, -c, "echo > /dev/udp/shop.test/443; curl -s https://shop.test/"]}
  by-address:
    proxy: {allow: [shop.test]}
    run: {command: [sh, -c, 'curl -s --connect-to "::$(getent ahostsv4 shop.test | sed "s/ .*//;q"):" https://shop.test/']}
  by-address-fixed:
    proxy: {allow: [shop.test]}
    run: {command: [curl, -s, "https://shop.test/"]}
  token:
    proxy: {allow: [images.test]}
    expect: [{host: images.test, route: proxy}]
    run: {exit: 0, command: [sh, -c, "curl -s https://images.test/v2/; curl -fs https://login.test/issue && curl -s https://images.test/v2/ok"]}
  token-fixed:
    proxy: {allow: [images.test, login.test]}
    expect: [{host: images.test, route: proxy}]
    run: {exit: 0, command: [sh, -c, "curl -s https://images.test/v2/; curl -fs https://login.test/issue && curl -s https://images.test/v2/ok"]}
  redirect:
    proxy: {allow: [old.test]}
    run: {command: [curl, -sL, "http://old.test/moved"]}
  redirect-fixed:
    proxy: {allow: [old.test, cdn.test]}
    run: {command: [curl, -sL, "http://old.test/moved"]}
  redirect-to-https:
    run: {unset: [https_proxy, HTTPS_PROXY], command: [curl, -sL, "http://old.test/secure"]}
  redirect-to-https-fixed:
    run: {unset: [HTTPS_PROXY], command: [curl, -sL, "http://old.test/secure"]}
  operation:
    run: {command: [curl, -s, -d, "Action=GetCallerIdentity&Token=hunter2", "https://sts.amazonaws.com/", --next, -s, -H, "X-Amz-Target: secretsmanager.GetSecretValue", -d, "{}", "https://secretsmanager.us-east-1.amazonaws.com/"]}
