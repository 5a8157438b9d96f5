# Each -fixed case differs from the one above it by its remedy alone.
web:
  "*.example.com":
    /: {text: '{"ignition": {"version": "3.2.0"}}'}
expect:
  - {host: "*.example.com", route: proxy}
cases:
  ignition:
    network: &open {direct: open}
    cloud:
      userData:
        text: '{"ignition": {"version": "3.2.0", "config": {"replace": {"source": "https://config.example.com/"}}}}'
    run: &ignition
      command: ["@IGNITION@", -platform=aws, -stage=fetch, "-root=${workdir}", "-config-cache=${workdir}/cache",
                "-state-file=${workdir}/state", "-neednet=${workdir}/neednet", -log-to-stdout]
    reproduces: [bypass]
  ignition-fixed:
    network: *open
    cloud:
      userData:
        templateText: >-
          {"ignition": {"version": "3.2.0", "config": {"replace": {"source": "https://config.example.com/"}},
          "proxy": {"httpProxy": "${proxy.url}", "httpsProxy": "${proxy.url}"}}}
    run: *ignition

  child:
    run:
      command: ["@PYTHON@", parent.py]
      files: &parent
        parent.py: |
          import os, subprocess, sys, urllib.request
          urllib.request.urlopen("http://index.example.com/").read()
          env = {name: os.environ[name] for name in ["PATH", *sys.argv[1:]]}
          subprocess.run(["curl", "-fsS", "http://keys.example.com/"], env=env, check=True)
    reproduces: [bypass]
  child-fixed:
    run:
      command: ["@PYTHON@", parent.py, http_proxy, https_proxy]
      files: *parent

  resolver:
    network: &internal {dns: internal}
    run:
      command: &java ["@JAVA@", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", -cp, "@CLASSES@", "@CLIENT@"]
    reproduces: [not-seen]
  resolver-fixed:
    network: *internal
    run:
      command: *java
      env: {NOOP_RESOLVER: "yes"}
