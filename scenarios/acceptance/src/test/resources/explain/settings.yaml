description: Remedies that name a setting. A case that ends in -fixed makes that change and no other.
web: {shop.test: {/ok: hello}, "shop.test:8443": {/ok: hello}, 10.9.8.7: {/ok: hello}}
expect: [{host: shop.test, route: proxy}]
run:
  exit: any
  timeout: 3m
  command: [curl, -s, "https://shop.test/ok"]
  files:
    Get.java: |
      import java.net.*;
      class Get {
        public static void main(String[] a) throws Exception {
          if (a.length > 1) Authenticator.setDefault(new Authenticator() {
            protected PasswordAuthentication getPasswordAuthentication() { return new PasswordAuthentication("ci", a[1].toCharArray()); }
          });
          new URL(a[0]).openStream().readAllBytes();
        }
      }
    get.go: |
      package main
      import ("io"; "net/http"; "os")
      func main() {
        transport := &http.Transport{}
        if len(os.Args) > 1 { transport.Proxy = http.ProxyFromEnvironment }
        if response, err := (&http.Client{Transport: transport}).Get("https://shop.test/ok"); err == nil { io.ReadAll(response.Body) }
      }
cases:
  no-variables: {run: {proxyEnv: false}}
  no-variables-fixed: {run: {proxyEnv: true}}
  emptied: {run: {env: {https_proxy: ""}, command: &wget [wget, -qt1, -O-, "https://shop.test/ok"]}}
  emptied-fixed: {run: {env: {https_proxy: "http://proxy.lab.test:3128"}, command: *wget}}
  no-port: {run: {env: {https_proxy: "http://proxy.lab.test"}}}
  no-port-fixed: {run: {env: {https_proxy: "http://proxy.lab.test:3128"}}}
  listed: {run: {noProxy: [.test]}}
  listed-fixed: {run: {noProxy: []}}
  tls-to-plain: {run: {env: {https_proxy: "https://proxy.lab.test:3128"}}}
  tls-to-plain-fixed: {run: {env: {https_proxy: "http://proxy.lab.test:3128"}}}
  plain-to-tls: {proxy: {tls: true}, run: &plain {env: {https_proxy: "http://proxy.lab.test:3128"}}}
  plain-to-tls-fixed: {proxy: {tls: false}, run: *plain}
  cannot-tls: {proxy: {tls: true}, run: {command: *wget}}
  cannot-tls-fixed: {proxy: {tls: false}, run: {command: *wget}}
  port: {proxy: {connectPorts: [443]}, run: &port {command: [curl, -s, "https://shop.test:8443/ok"]}}
  port-fixed: {proxy: {connectPorts: [443, 8443]}, run: *port}
  denied: {proxy: {deny: [shop.test, ads.test]}}
  denied-fixed: {proxy: {deny: [ads.test]}}
  socks: {proxy: {socks: only}, run: {env: {https_proxy: "http://proxy.lab.test:1080"}}}
  socks-fixed: {proxy: {socks: only}, run: {env: {https_proxy: "socks5h://proxy.lab.test:1080"}}}
  unserved: {expect: &news [{host: news.test, route: proxy}], run: &today {command: [curl, -s, "https://news.test/today"]}}
  unserved-fixed: {web: {"news.test": {"/today": {text: hello}}}, expect: *news, run: *today}
  missing: {run: &gone {command: [curl, -s, "https://shop.test/gone"]}}
  missing-fixed: {expect: [{host: shop.test, route: proxy, status: 404}], run: *gone}
  silent: {expect: [], run: {command: ["true"]}}
  silent-fixed: {expect: [{host: "*", route: none}], run: {command: ["true"]}}
  unreachable: {expect: &direct [{host: shop.test, route: direct}], run: {noProxy: [shop.test]}}
  unreachable-fixed: {network: &shop {reachable: [shop.test]}, expect: *direct, run: {noProxy: [shop.test]}}
  unresolved: {network: {dns: internal}, expect: *direct, run: {noProxy: [shop.test]}}
  unresolved-fixed: {network: {dns: internal, reachable: [shop.test]}, expect: *direct, run: {noProxy: [shop.test]}}
  unread-list: {network: *shop, expect: *direct, run: {env: {NO_PROXY: shop.test}, command: *wget}}
  unread-list-fixed: {network: *shop, expect: *direct, run: {env: {no_proxy: shop.test}, command: *wget}}
  private: {expect: [], run: {command: &private [curl, -s, "http://10.9.8.7/ok"]}}
  private-fixed:
    network: {reachable: ["10.9.8.7:80"]}
    expect: [{host: "10.9.8.7:80", protocol: tcp, route: direct}]
    run: {noProxy: [10.9.8.7], command: *private}
  scheme: {proxy: &login {auth: {user: ci, password: pw}}, run: {command: [curl, -s, --proxy-ntlm, "https://shop.test/ok"]}}
  scheme-fixed: {proxy: *login, run: {command: [curl, -s, --proxy-anyauth, "https://shop.test/ok"]}}
  no-login: {proxy: *login, run: *plain}
  no-login-fixed: {proxy: *login, run: {env: {https_proxy: "http://ci:pw@proxy.lab.test:3128"}}}
  raw-login: {proxy: &odd {auth: {user: ci, password: "hunter2#1"}}, run: {env: {https_proxy: "http://ci:hunter2#1@proxy.lab.test:3128"}}}
  raw-login-fixed: {proxy: *odd, run: {env: {https_proxy: "http://ci:hunter2%231@proxy.lab.test:3128"}}}

  curl-ca: {proxy: &inspect {intercept: true}, run: {trust: public}}
  curl-ca-fixed: {proxy: *inspect, run: {trust: public, env: {CURL_CA_BUNDLE: "${corporateCa.file}"}}}
  withheld: {proxy: *inspect, run: {trust: none}}
  withheld-fixed: {proxy: *inspect, run: {trust: all}}
  curl-roots: {proxy: *inspect, run: {command: [curl, -s, --cacert, "${ca.file}", "https://shop.test/ok"]}}
  curl-roots-fixed: {proxy: *inspect, run: {command: [curl, -s, --cacert, "${corporateCa.file}", "https://shop.test/ok"]}}
  wget-ca: {proxy: *inspect, run: {trust: public, command: *wget}}
  wget-ca-fixed: {proxy: *inspect, run: {trust: public, command: [wget, -qO-, "--ca-certificate=${corporateCa.file}", "https://shop.test/ok"]}}
  git-roots:
    proxy: *inspect
    web: &git {shop.test: {/*: ""}}
    run: {trust: system, command: [git, -c, "http.sslCAPath=${workdir}", -c, "http.sslCAInfo=${ca.file}", ls-remote, "https://shop.test/x"]}
  git-roots-fixed:
    proxy: *inspect
    web: *git
    run: {trust: system, command: [git, -c, "http.sslCAPath=${workdir}", -c, "http.sslCAInfo=${corporateCa.file}", ls-remote, "https://shop.test/x"]}
  requests-roots:
    proxy: *inspect
    run: {command: ["@PYTHON@", -c, &verify "import requests, sys; requests.get('https://shop.test/ok', verify=sys.argv[1])", "${ca.file}"]}
  requests-roots-fixed: {proxy: *inspect, run: {command: ["@PYTHON@", -c, *verify, "${corporateCa.file}"]}}
  go-transport: {network: {direct: open}, run: {env: &cache {GOCACHE: "@CACHE@"}, command: [go, run, get.go]}}
  go-transport-fixed: {network: {direct: open}, run: {env: *cache, command: [go, run, get.go, proxy]}}
  go-socks: {proxy: {socks: only}, run: {env: *cache, command: &go [go, run, get.go, proxy]}}
  go-socks-fixed: {proxy: {socks: only}, run: {env: {GOCACHE: "@CACHE@", HTTPS_PROXY: "socks5://proxy.lab.test:1080"}, command: *go}}
  urllib-ca:
    proxy: *inspect
    run: {trust: public, command: &urllib ["@PYTHON@", -c, "import urllib.request as u; u.urlopen('https://shop.test/ok').read()"]}
  urllib-ca-fixed: {proxy: *inspect, run: {trust: public, env: {SSL_CERT_FILE: "${corporateCa.file}"}, command: *urllib}}
  boto-ca:
    proxy: *inspect
    expect: &bucket [{host: "*.amazonaws.com", route: proxy}]
    s3: &s3 {buckets: {infra: {public: true, objects: {a: {text: hello}}}}}
    run:
      trust: public
      command: &boto
        - "@PYTHON@"
        - -c
        - >-
          import botocore.session as s, botocore.config as c; s.Session().create_client('s3', 'us-east-1',
          config=c.Config(signature_version=__import__('botocore').UNSIGNED, retries={'max_attempts': 0})).get_object(Bucket='infra', Key='a')['Body'].read()
  boto-ca-fixed: {proxy: *inspect, expect: *bucket, s3: *s3, run: {trust: public, env: {AWS_CA_BUNDLE: "${corporateCa.file}"}, command: *boto}}
  no-cloud:
    network: {metadata: silent}
    run:
      command: &lookForKeys [sh, -c, "@PYTHON@ -c 'import botocore.session as s; s.Session().get_credentials()'; curl -s https://shop.test/ok"]
  no-cloud-fixed: {network: {metadata: silent}, run: {env: {AWS_EC2_METADATA_DISABLED: "true"}, command: *lookForKeys}}
  node-switch: {run: {command: &node ["@NODE24@", -e, "fetch('https://shop.test/ok').then(r => r.text(), () => {})"]}}
  node-switch-fixed: {run: {env: {NODE_USE_ENV_PROXY: "1"}, command: *node}}

  java-opts: {run: {proxyEnv: false, env: {JAVA_OPTS: &options -Dhttps.proxyHost=proxy.lab.test -Dhttps.proxyPort=3128}, command: &java [java, Get.java, "https://shop.test/ok"]}}
  java-opts-fixed: {run: {proxyEnv: false, env: {JAVA_TOOL_OPTIONS: *options}, command: *java}}
  java-commas: {network: *shop, expect: *direct, run: {command: [java, "-Dhttp.nonProxyHosts=localhost,shop.test", Get.java, "https://shop.test/ok"]}}
  java-commas-fixed: {network: *shop, expect: *direct, run: {command: [java, "-Dhttp.nonProxyHosts=localhost|shop.test", Get.java, "https://shop.test/ok"]}}
  java-login: {proxy: *login, run: {command: *java}}
  java-login-fixed: {proxy: *login, run: {command: [java, -Djdk.http.auth.tunneling.disabledSchemes=, Get.java, "https://shop.test/ok", pw]}}
  java-md5:
    proxy: &md5 {auth: {user: ci, password: pw, schemes: [digest-md5]}}
    run: {command: ["@JAVA25@", Get.java, "https://shop.test/ok", pw]}
  java-md5-fixed:
    proxy: *md5
    run: {command: ["@JAVA25@", -Dhttp.auth.digest.reEnabledAlgorithms=MD5, Get.java, "https://shop.test/ok", pw]}
  java-socks: {proxy: {socks: only}, network: {direct: open}, run: {proxyEnv: variables, command: *java}}
  java-socks-fixed:
    proxy: {socks: only}
    network: {direct: open}
    run: {proxyEnv: variables, command: [java, -DsocksProxyHost=proxy.lab.test, -DsocksProxyPort=1080, Get.java, "https://shop.test/ok"]}

  git-ticket:
    proxy: &signOn {auth: {user: ci, password: pw, schemes: [negotiate], inUrl: false}}
    web: *git
    run: {command: &lsRemote [git, ls-remote, "https://shop.test/x"]}
  git-ticket-fixed: {proxy: *signOn, web: *git, run: {env: {https_proxy: "http://ci:@proxy.lab.test:3128"}, command: *lsRemote}}
  clock:
    proxy: &kerberos {auth: {user: ci, password: pw, schemes: [negotiate]}}
    run: {command: [faketime, -f, +1h, curl, -s, --proxy-negotiate, "http://shop.test/ok"]}
  clock-fixed: {proxy: *kerberos, run: {command: [curl, -s, --proxy-negotiate, "http://shop.test/ok"]}}
  kinit-clock:
    proxy: *kerberos
    run:
      files: &kinit
        # MIT's library would otherwise take its time from the KDC.
        login.sh: |
          sed '/libdefaults/a kdc_timesync = 0' "$KRB5_CONFIG" > krb5.conf
          export KRB5_CONFIG=krb5.conf KRB5CCNAME=cache
          echo pw | faketime -f "$1" kinit ci && curl -s --proxy-negotiate http://shop.test/ok
      command: [sh, login.sh, +1h]
  kinit-clock-fixed: {proxy: *kerberos, run: {files: *kinit, command: [sh, login.sh, +0h]}}
