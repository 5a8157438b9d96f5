description: |
  A Debian machine's cloud-init fetches an #include, packages and a script, around the proxy and through it
  The image has its own boot loader, and knows nothing of the lab. build-image.sh makes it.

# Direct traffic is served, as in a VPC with a NAT gateway: the machine boots, and nobody notices.
network:
  direct: open

web:
  config.example.com:
    /site.yaml: {file: site.yaml}
  apt.example.com:
    /debian/*: {dir: repository}
  get.example.com:
    /agent.sh: {text: "echo the agent is installed"}

run:
  vm: {disk: debian.qcow2}

expect:
  - {host: apt.example.com, path: /debian/Packages, route: proxy}
  - {host: get.example.com, path: /agent.sh, route: proxy}
  # apt asks for signatures and compressed lists that this small repository does not have.
  - {host: apt.example.com, route: proxy, optional: true}

cases:
  broken:
    cloud: {userData: {file: broken.txt}}
    reproduces: [bypass]
  # No user data can give its own #include a proxy, so the fix holds that content itself.
  fixed:
    cloud: {userData: {template: fixed.yaml}}
  # The first user data is right for an image whose units have proxy variables.
  proxy-in-image:
    cloud: {provider: gcp, userData: {file: broken.txt}}
    run: {proxyEnv: true, vm: {firmware: uefi}}
