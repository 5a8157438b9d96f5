description: What remedies say of each tool's own settings. A case that ends in -fixed applies the remedy.
web: {repo.test: {/*: "{}"}}
expect: [{host: repo.test, route: proxy}]
run:
  exit: any
  timeout: 3m
  env: {CLASSPATH: "@CLASSES@", GRADLE: "@GRADLE@", MVN: "@MAVEN39@"}
  files:
    open.xml: <settings><proxies><proxy><host>proxy.lab.test</host><port>3128</port></proxy></proxies></settings>
    login.xml: >-
      <settings><proxies><proxy><host>proxy.lab.test</host><port>3128</port>
      <username>ci</username><password>pw</password></proxy></proxies></settings>
cases:
  apt-direct:
    run: {command: [sh, "@FETCH@", apt, "https://repo.test/", -o, "Acquire::https::Proxy=DIRECT"]}
  apt-direct-fixed:
    run: {command: [sh, "@FETCH@", apt, "https://repo.test/"]}
  apt-trust:
    proxy: {intercept: true}
    run: {trust: public, command: [sh, "@FETCH@", apt, "https://repo.test/"]}
  apt-trust-fixed:
    proxy: {intercept: true}
    run: {trust: public, command: [sh, "@FETCH@", apt, "https://repo.test/", -o, "Acquire::https::CAInfo=${corporateCa.file}"]}
  dnf-option:
    run: {proxyEnv: false, command: [sh, "@FETCH@", dnf, "https://repo.test/", --setopt, "proxy=${proxy.url}"]}
  pip-option:
    run: {proxyEnv: false, command: [sh, "@FETCH@", pip, "https://repo.test/", --proxy, "${proxy.url}"]}
  dnf-trust:
    proxy: {intercept: true}
    run: {trust: public, command: [sh, "@FETCH@", dnf, "https://repo.test/"]}
  dnf-trust-fixed:
    proxy: {intercept: true}
    run: {trust: public, command: [sh, "@FETCH@", dnf, "https://repo.test/", --setopt, "sslcacert=${corporateCa.file}"]}
  pip-trust:
    proxy: {intercept: true}
    run: {trust: public, command: [sh, "@FETCH@", pip, "https://repo.test/"]}
  pip-trust-fixed:
    proxy: {intercept: true}
    run: {trust: public, env: {PIP_CERT: "${corporateCa.file}", REQUESTS_CA_BUNDLE: "${corporateCa.file}"}, command: [sh, "@FETCH@", pip, "https://repo.test/"]}
  npm-direct:
    run: {command: [sh, "@FETCH@", npm, "https://repo.test/", --noproxy, repo.test]}
  npm-direct-fixed:
    run: {command: [sh, "@FETCH@", npm, "https://repo.test/"]}
  npm-cafile:
    proxy: {intercept: true}
    run: {command: [sh, "@FETCH@", npm, "https://repo.test/", --cafile, "${ca.file}"]}
  npm-cafile-fixed:
    proxy: {intercept: true}
    run: {command: [sh, "@FETCH@", npm, "https://repo.test/", --cafile, "${corporateCa.file}"]}
  grpc-trust:
    proxy: {intercept: true}
    run: {trust: system, command: [sh, "@FETCH@", grpc, "https://repo.test/"]}
  grpc-trust-fixed:
    proxy: {intercept: true}
    run: {trust: system, env: {GRPC_DEFAULT_SSL_ROOTS_FILE_PATH: "${corporateCa.file}"}, command: [sh, "@FETCH@", grpc, "https://repo.test/"]}
  maven-login:
    proxy: {auth: {user: ci, password: pw}}
    run: {command: [sh, "@FETCH@", maven, "https://repo.test/", -s, "${workdir}/open.xml"]}
  maven-login-fixed:
    proxy: {auth: {user: ci, password: pw}}
    run: {command: [sh, "@FETCH@", maven, "https://repo.test/", -s, "${workdir}/login.xml"]}
  gradle-login:
    proxy: {auth: {user: ci, password: pw}}
    run: {proxyEnv: variables, env: {GRADLE_USER_HOME: "${workdir}"}, files: {gradle.properties: "systemProp.https.proxyHost=proxy.lab.test\nsystemProp.https.proxyPort=3128"}, command: [sh, "@FETCH@", gradle, "https://repo.test/"]}
  gradle-login-fixed:
    proxy: {auth: {user: ci, password: pw}}
    run: {proxyEnv: variables, env: {GRADLE_USER_HOME: "${workdir}"}, files: {gradle.properties: "systemProp.https.proxyHost=proxy.lab.test\nsystemProp.https.proxyPort=3128\nsystemProp.https.proxyUser=ci\nsystemProp.https.proxyPassword=pw"}, command: [sh, "@FETCH@", gradle, "https://repo.test/"]}
  fabric8-lower:
    run: {proxyEnv: lower, command: [sh, "@FETCH@", fabric8, "https://repo.test/"]}
  fabric8-lower-fixed:
    run: {proxyEnv: lower, env: {HTTPS_PROXY: "${proxy.url}"}, command: [sh, "@FETCH@", fabric8, "https://repo.test/"]}
  grpc-java-login:
    proxy: {auth: {user: ci, password: pw}}
    run: {env: {LOGIN: "ci:pw"}, command: [sh, "@FETCH@", grpc-java, "https://repo.test/"]}
  aws-https-only:
    run: {proxyEnv: variables, unset: [http_proxy, HTTP_PROXY], command: [sh, "@FETCH@", aws-sdk, "https://repo.test/"]}
  aws-https-only-fixed:
    run: {unset: [http_proxy, HTTP_PROXY], command: [sh, "@FETCH@", aws-sdk, "https://repo.test/"]}
  grpc-at:
    proxy: {auth: {user: ci@corp, password: pw}}
    run: {command: [sh, "@FETCH@", grpc, "https://repo.test/"]}
  grpc-at-fixed:
    proxy: {auth: {user: ci, password: "p:w/#%"}}
    run: {command: [sh, "@FETCH@", grpc, "https://repo.test/"]}
