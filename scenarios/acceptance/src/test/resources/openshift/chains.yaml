# Configs on which the built-in fetch stage must agree with the real Ignition 2.14.
# The test turns each `ign:` map into a config's JSON text, and adds the version where none is given.
# A case's name ends in `fails` when Ignition is to fail.
network: {direct: open}
cloud: {provider: openstack}
run: {proxyEnv: false, trust: public, exit: any}
machineConfig: {host: api-int.cluster.test, mode: bootstrap}
s3:
  buckets:
    infra: {objects: {leaf: &leaf {ign: {}}}}
    far: {region: eu-west-1, objects: {leaf: *leaf}}
    open: {public: true, objects: {leaf: *leaf}}
web:
  a.test:
    /leaf: *leaf
    /empty: {text: ""}
    /text: {text: hello}
    # {"ignition":{"version":"3.2.0"}}, compressed.
    /leaf.gz: {base64: "H4sIAAAAAAACA6tWykzPyyzJzM9TsqpWKkstKgYzlYz1jPQMlGprAXFPjq0gAAAA"}
    /to-b: {redirect: "https://b.test/leaf"}
    /relative: {redirect: leaf}
    /to-server: {redirect: "https://api-int.cluster.test:22623/config/master"}
    /forbidden: {status: 403}
    /corporate.pem: {templateText: not a certificate}
    /replaced-by-b: {ign: {ignition: {config: {replace: {source: "https://b.test/leaf"}}}}}
    /merges-b-and-c: {ign: {ignition: {config: {merge: [{source: "http://b.test/leaf"}, {source: "http://c.test/leaf"}]}}}}
    /has-proxy: {ign: {ignition: {proxy: &proxy {httpProxy: "${proxy.url}", httpsProxy: "${proxy.url}"}}}}
    /exempts-b: {ign: {ignition: {proxy: {noProxy: [b.test]}}}}
    /file-from-c: {ign: {storage: {files: [{path: /f, contents: {source: "https://c.test/leaf"}}]}}}
    /link: {ign: {storage: {links: [{path: /d, target: /e}]}}}
    /inline-file: {ign: {storage: {files: [{path: /f, contents: {source: "data:,x"}}]}}}
    /empty-file: {ign: {storage: {files: [{path: /f, contents: {source: ""}}]}}}
    /without-header: {ign: {storage: {files: [{path: /f, contents: {source: "http://c.test/leaf", httpHeaders: [{name: a}]}}]}}}
  b.test: &other {/leaf: *leaf}
  c.test: *other
  storage.googleapis.com: {/open/leaf: *leaf}
  sub.b.test: *other
  sub-b.test: *other
  "b.test:8443": *other
  10.1.2.3: *other
cases:
  no user data: {}
  not JSON fails: {cloud: {userData: {text: "#cloud-config"}}}
  version too new fails: {cloud: {userData: {ign: {ignition: {version: 3.4.0}}}}}
  no proxy section:
    run: {proxyEnv: true}
    cloud: {userData: {ign: {ignition: {config: &a {replace: {source: "https://a.test/leaf"}}}}}}
  blocked fails:
    network: {direct: blocked}
    cloud: {userData: {ign: {ignition: {timeouts: &brief {httpTotal: 1}, config: *a}}}}
  proxied: {cloud: &proxied {userData: {ign: {ignition: {proxy: *proxy, config: *a}}}}}
  proxy in version 3.0.0: {cloud: {userData: {ign: {ignition: {version: 3.0.0, proxy: *proxy, config: *a}}}}}
  only httpsProxy:
    cloud: {userData: {ign: {ignition: {proxy: {httpsProxy: "${proxy.url}"}, config: {merge: [{source: "http://a.test/leaf"}, {source: "https://b.test/leaf"}]}}}}}
  only httpProxy: {cloud: {userData: {ign: {ignition: {proxy: {httpProxy: "${proxy.url}"}, config: *a}}}}}
  plain HTTP without the password fails:
    proxy: {auth: {user: ci, password: secret}}
    cloud: {userData: {ign: {ignition: {proxy: {httpProxy: "http://proxy.lab.test:3128"}, config: {replace: {source: "http://a.test/leaf"}}}}}}
  noProxy star: {cloud: {userData: {ign: {ignition: {proxy: {<<: *proxy, noProxy: [x, "*"]}, config: *a}}}}}
  proxy password: {proxy: {auth: {user: ci, password: "p@ss:word"}}, cloud: *proxied}
  proxy on TLS: {proxy: {tls: true}, cloud: *proxied}
  tunnel denied fails:
    proxy: {deny: [a.test]}
    cloud: &impatient {userData: {ign: {ignition: {timeouts: *brief, proxy: *proxy, config: *a}}}}
  intercepted without the CA fails: {proxy: {intercept: true}, cloud: *impatient}
  intercepted with the CA:
    proxy: {intercept: true}
    cloud: {userData: {ign: {ignition: {proxy: *proxy, config: *a, security: {tls: {certificateAuthorities: [{source: "${corporateCa.dataUrl}"}]}}}}}}
  remote CA that is none fails:
    cloud: {userData: {ign: {ignition: {proxy: *proxy, config: *a, security: {tls: {certificateAuthorities: [{source: "http://a.test/corporate.pem"}]}}}}}}
  noProxy names:
    cloud:
      userData:
        ign:
          ignition:
            proxy: {<<: *proxy, noProxy: [B.test, .c.test]}
            config: &everywhere
              merge:
                - {source: "https://b.test/leaf"}
                - {source: "http://sub.b.test/leaf"}
                - {source: "http://sub-b.test/leaf"}
                - {source: "http://c.test/leaf"}
                - {source: "https://b.test:8443/leaf"}
                - {source: "http://10.1.2.3/leaf"}
  noProxy ports and ranges: {cloud: {userData: {ign: {ignition: {proxy: {<<: *proxy, noProxy: ["b.test:443, 10.0.0.0/8", "*.b.test"]}, config: *everywhere}}}}}
  noProxy repeated fails: {cloud: {userData: {ign: {ignition: {proxy: {<<: *proxy, noProxy: [x, x]}, config: *a}}}}}
  replacement drops the proxy: {cloud: {userData: {ign: {ignition: {proxy: *proxy, config: {replace: {source: "https://a.test/replaced-by-b"}}}}}}}
  second grandchild loses the proxy: {cloud: {userData: {ign: {ignition: {proxy: *proxy, config: {merge: [{source: "https://a.test/merges-b-and-c"}]}}}}}}
  children add a proxy and an exemption:
    cloud:
      userData:
        ign: {ignition: {config: {merge: [{source: "http://a.test/has-proxy"}, {source: "http://a.test/exempts-b"}, {source: "http://b.test/leaf"}, {source: "http://c.test/leaf"}]}}}
  empty child ends the chain: {cloud: {userData: {ign: {ignition: {config: {merge: [{source: "http://a.test/empty"}, {source: "http://b.test/leaf"}]}}}}}}
  redirects choose again:
    cloud: {userData: {ign: {ignition: {proxy: {<<: *proxy, noProxy: [b.test]}, config: {merge: [{source: "http://a.test/to-b"}, {source: "http://a.test/relative"}]}}}}}
  redirect loses Accept fails: {cloud: {userData: {ign: {ignition: {config: {replace: {source: "http://a.test/to-server"}}}}}}}
  forbidden fails: {cloud: {userData: {ign: {ignition: {config: {merge: [{source: "http://a.test/forbidden"}, {source: "http://b.test/leaf"}]}}}}}}
  retried after 503: {faults: [{host: a.test, times: 1, respond: {status: 503}}], cloud: *proxied}
  cut short fails: {faults: [{host: a.test, times: 1, truncate: 5}], cloud: *proxied}
  compressed and verified:
    cloud: {userData: {ign: {ignition: {config: {replace: {source: "http://a.test/leaf.gz", compression: gzip, verification: {hash: &hash sha256-22a8389a3822c3a2a5a1a41cffe1957fdc1f03d9f9a4ad1e1071df7fd0e90f4d}}}}}}}
  wrong hash fails: {cloud: {userData: {ign: {ignition: {config: {replace: {source: "http://a.test/replaced-by-b", verification: {hash: *hash}}}}}}}}
  remote files:
    cloud:
      userData:
        ign:
          ignition: {proxy: {<<: *proxy, noProxy: [b.test]}, config: {merge: [{source: "http://a.test/file-from-c"}]}}
          storage: {files: [{path: /f, contents: {source: "http://a.test/overridden"}, append: [{source: "http://b.test/leaf"}]}]}
  file below a link once merged fails:
    cloud: {userData: {ign: {ignition: {config: {merge: [{source: "http://a.test/link"}]}}, storage: {files: [{path: /d/f}]}}}}
  headers on inline content once merged fails:
    cloud:
      userData:
        ign:
          ignition: {config: {merge: [{source: "http://a.test/inline-file"}]}}
          storage: &headed {files: [{path: /f, contents: {source: "http://b.test/leaf", httpHeaders: [{name: a, value: b}]}}]}
  child removes a header: {cloud: {userData: {ign: {ignition: &unheaded {config: {merge: [{source: "http://a.test/without-header"}]}}, storage: *headed}}}}
  child has no header to remove fails: {cloud: {userData: {ign: {ignition: *unheaded}}}}
  header without a value fails: {cloud: {userData: {ign: {ignition: {config: {replace: {source: "http://a.test/leaf", httpHeaders: [{name: a}]}}}}}}}
  empty replacement ends the chain: {cloud: {userData: {ign: {ignition: {config: {replace: {source: ""}, merge: [{source: "http://a.test/leaf"}]}}}}}}
  child empties a file:
    cloud: {userData: {ign: {ignition: {config: {merge: [{source: "http://a.test/empty-file"}]}}, storage: {files: [{path: /f, contents: {source: "http://b.test/leaf"}}]}}}}
  missing file fails: {cloud: {userData: {ign: {storage: {files: [{path: /f, contents: {source: "http://a.test/missing"}}]}}}}}
  pointer config: {run: {trust: none}, machineConfig: {pointer: master}}
  worker waits fails:
    cloud: {userData: {ign: {ignition: {timeouts: *brief, config: {merge: [{source: "https://api-int.cluster.test:22623/config/worker"}]}}}}}
  presigned on AWS:
    cloud: {provider: aws, userData: {ign: {ignition: {proxy: *proxy, config: {replace: {source: "${presign:infra/leaf}"}}}}}}
  s3 URLs ignore the proxy:
    cloud: &s3 {provider: aws, userData: {ign: {ignition: {proxy: *proxy, config: {merge: [{source: "s3://infra/leaf"}, {source: "s3://far/leaf"}]}}}}}
  s3 region look-up obeys the variables: {run: {proxyEnv: true}, cloud: {<<: *s3, region: eu-west-1}}
  s3 off AWS is anonymous and fails: {cloud: {userData: {ign: {ignition: {config: {merge: [{source: "s3://open/leaf"}, {source: "s3://infra/leaf"}]}}}}}}
  s3 bucket missing fails: {cloud: {provider: aws, userData: {ign: {ignition: {config: {replace: {source: "s3://absent/leaf"}}}}}}}
  s3 by ARN: {cloud: {provider: aws, userData: {ign: {ignition: {version: 3.4.0-experimental, proxy: *proxy, config: {replace: {source: "arn:aws:s3:::far/leaf"}}}}}}}
  gs URLs ignore the proxy: {cloud: {userData: {ign: {ignition: {proxy: *proxy, config: {replace: {source: "gs://open/leaf"}}}}}}}
  gs URLs on Google Cloud: {cloud: {provider: gcp, userData: {ign: {ignition: {proxy: *proxy, config: {replace: {source: "gs://open/leaf"}}}}}}}
  headers replace Accept fails:
    cloud: {userData: {ign: {ignition: {config: {replace: {source: "https://api-int.cluster.test:22623/config/master", httpHeaders: [{name: accept, value: "*/*"}]}}}}}}
  Google Cloud: {cloud: {<<: *proxied, provider: gcp}}
  Azure: {cloud: {<<: *proxied, provider: azure}}
  stub from an install config:
    cloud: {provider: aws}
    proxy: {intercept: true}
    installConfig:
      text: |
        platform: {aws: {region: eu-west-1}}
        proxy: {httpProxy: "http://ci:p%40ss@proxy.corp.test:8080", httpsProxy: "http://ci:p%40ss@proxy.corp.test:8080"}
        additionalTrustBundle: |
          -----BEGIN CERTIFICATE-----
          MIIBdjCCARugAwIBAgIUUY4bzURtkjFHHAqFpPQAuQQ1+FkwCgYIKoZIzj0EAwIw
          DzENMAsGA1UEAwwEY29ycDAgFw0yNjEyMjUxMTM4MjJaGA8yMTA5MDIxMzExMzgy
          MlowDzENMAsGA1UEAwwEY29ycDBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABO04
          2ucZW4xJ0sBQOBTe87sXPcwuBsK4SGY36xDgkCuA+7kkBWtPC/3twXgoOlisBD1S
          QFMoB881jzvMR73svJWjUzBRMB0GA1UdDgQWBBRvY4BNgW0z378h5U5ltbdfm0kc
          DzAfBgNVHSMEGDAWgBRvY4BNgW0z378h5U5ltbdfm0kcDzAPBgNVHRMBAf8EBTAD
          AQH/MAoGCCqGSM49BAMCA0kAMEYCIQCGQfC9YE3eGIEN/eaN5xOfILEjUnvqK9kF
          +d19a0HNCQIhAKnTu3wCKn3I8e4HNmBJw7DN3QNbkHig74IZ27pRa++O
          -----END CERTIFICATE-----
