description: |
  Loads the classes that a usual run needs, for the launcher's class archive
  Its verdicts do not matter. The case without the sandbox comes first, as that one runs anywhere.

s3:
  buckets:
    infra:
      objects:
        node.ign: '{"ignition": {"version": "3.2.0"}}'
web:
  example.com:
    /: hello

cases:
  fetch-stage:
    cloud:
      userData:
        templateText: |
          {"ignition": {"version": "3.2.0", "proxy": {"httpsProxy": "${proxy.url}"},
            "config": {"replace": {"source": "${presign:infra/node.ign}"}}}}
    run: {ignition: {}}
  sandbox:
    run:
      command: [sh, -c, "curl https://example.com/ http://example.com/; curl --noproxy '*' https://example.com/"]
      timeout: 10s
      exit: any
    reproduces: [bypass]
