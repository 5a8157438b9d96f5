description: Public bug reports, staged with their real clients. A case that ends in -fixed applies the remedy.
web: {repo.test: {/*: "{}"}, "repo.test:50051": {/*: "{}"}, evilcorp.test: {/*: "{}"}}
expect: [{host: repo.test, route: proxy}]
run:
  exit: any
  timeout: 3m
  env: {CLASSPATH: "@CLASSES@", GRADLE: "@GRADLE@"}
  files:
    aio.py: |
      import aiohttp, asyncio, sys
      async def main():
          async with aiohttp.ClientSession(trust_env=len(sys.argv) > 1) as session:
              await (await session.get("https://repo.test/")).read()
      asyncio.run(main())
    pool.py: |
      import os, sys, urllib3
      pool = urllib3.ProxyManager(os.environ["https_proxy"]) if len(sys.argv) > 1 else urllib3.PoolManager()
      pool.request("GET", "https://repo.test/", retries=False)
    settings.xml: <settings><proxies><proxy><host>proxy.lab.test</host><port>3128</port></proxy></proxies></settings>
cases:
  aiohttp:
    description: aio-libs/aiohttp#2963
    run: {command: ["@PYTHON@", aio.py]}
  aiohttp-fixed:
    run: {command: ["@PYTHON@", aio.py, trust]}
  aiohttp-https-url:
    description: aio-libs/aiohttp#3075
    run: {env: {https_proxy: "https://proxy.lab.test:3128", HTTPS_PROXY: "https://proxy.lab.test:3128"}, command: ["@PYTHON@", aio.py, trust]}
  aiohttp-https-url-fixed:
    run: {env: {https_proxy: "http://proxy.lab.test:3128"}, command: ["@PYTHON@", aio.py, trust]}
  urllib3:
    description: urllib3/urllib3#1785
    run: {command: ["@PYTHON@", pool.py]}
  urllib3-fixed:
    run: {command: ["@PYTHON@", pool.py, proxy]}
  git-protocol:
    description: FOGProject/fos#87
    run: {command: [git, ls-remote, "git://repo.test/firmware.git"]}
  git-protocol-fixed:
    run: {command: [git, -c, "url.https://.insteadOf=git://", ls-remote, "git://repo.test/firmware.git"]}
  maven:
    description: yamcs/yamcs#971
    run:
      proxyEnv: variables
      env: {MVN: "@MAVEN39@", MAVEN_OPTS: -Dhttps.proxyHost=proxy.lab.test -Dhttps.proxyPort=3128}
      command: [sh, "@FETCH@", maven, "https://repo.test/"]
  maven-fixed:
    run: {proxyEnv: variables, env: {MVN: "@MAVEN39@"}, command: [sh, "@FETCH@", maven, "https://repo.test/", -s, "${workdir}/settings.xml"]}
  gradle:
    description: syslog-ng/syslog-ng#640
    run: {proxyEnv: variables, command: [sh, "@FETCH@", gradle, "https://repo.test/"]}
  gradle-fixed:
    run:
      proxyEnv: variables
      env: {GRADLE_USER_HOME: "${workdir}"}
      files: {gradle.properties: "systemProp.https.proxyHost=proxy.lab.test\nsystemProp.https.proxyPort=3128"}
      command: [sh, "@FETCH@", gradle, "https://repo.test/"]
  grpc:
    description: bradleyjkemp/grpc-tools#14
    run: {proxyEnv: false, env: {http_proxy: "proxy.lab.test:3128"}, command: [sh, "@FETCH@", grpc, "http://repo.test:50051/"]}
  grpc-fixed:
    run: {proxyEnv: false, env: {http_proxy: "http://proxy.lab.test:3128"}, command: [sh, "@FETCH@", grpc, "http://repo.test:50051/"]}
  npm:
    description: npm/npm#7519
    proxy: {intercept: true}
    run: {trust: system, command: [sh, "@FETCH@", npm, "https://repo.test/"]}
  npm-fixed:
    proxy: {intercept: true}
    run: {trust: system, env: {NODE_EXTRA_CA_CERTS: "${corporateCa.file}"}, command: [sh, "@FETCH@", npm, "https://repo.test/"]}
  fabric8:
    description: fabric8io/kubernetes-client#7950
    expect: [{host: evilcorp.test, route: proxy}]
    run: {proxyEnv: variables, noProxy: [corp.test], command: [sh, "@FETCH@", fabric8, "https://evilcorp.test/"]}
  fabric8-fixed:
    expect: [{host: evilcorp.test, route: proxy}]
    run: {proxyEnv: variables, noProxy: [.corp.test], command: [sh, "@FETCH@", fabric8, "https://evilcorp.test/"]}
  clock:
    description: curl/curl#12516
    run: {command: [faketime, "2015-01-01", curl, -s, "https://repo.test/"]}
  clock-fixed:
    run: {command: [curl, -s, "https://repo.test/"]}
