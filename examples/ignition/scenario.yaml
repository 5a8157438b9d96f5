description: |
  The real Ignition binary reads a bootstrap config from S3, around the proxy and through it
  An OpenShift bootstrap node's user data is a stub that points at the full config in S3. When the
  stub has no ignition.proxy, that fetch goes direct (Red Hat Bugzilla 2090836).

# Direct traffic is served, as in a VPC with a NAT gateway: the node boots, and nobody notices.
network:
  direct: open

s3:
  buckets:
    infra:
      objects:
        bootstrap.ign: {file: bootstrap.ign}

run:
  proxyEnv: false # An initramfs has no proxy variables.
  command:
    - ignition
    - -platform=aws
    - -stage=fetch
    - -root=${workdir}
    - -config-cache=${workdir}/config.json
    - -state-file=${workdir}/state
    - -neednet=${workdir}/neednet
    - -log-to-stdout

expect:
  - {host: 169.254.169.254, route: direct}
  - {host: "*.amazonaws.com", path: /bootstrap.ign, route: proxy}

cases:
  broken:
    cloud: {userData: {template: stub-broken.ign}}
    reproduces: [bypass]
  fixed:
    cloud: {userData: {template: stub-fixed.ign}}
  # Ignition hands s3:// URLs to the AWS SDK, and does not give it the stub's proxy.
  s3-scheme:
    cloud: {userData: {template: stub-s3-scheme.ign}}
    reproduces: [bypass]
