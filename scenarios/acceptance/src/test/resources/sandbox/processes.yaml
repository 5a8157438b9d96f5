proxy: {deny: [denied.test]}
web: {cdn.test: {/*: ok}}
run:
  timeout: 100s
  command: [./bootstrap.sh, hunter2]
  files:
    bootstrap.sh: |
      #!/bin/sh
      curl -s https://cdn.test/tool
      wget -qO- https://cdn.test/tool
      git ls-remote https://cdn.test/lib.git
      python3 -c 'import urllib.request as r; r.urlopen("https://cdn.test/tool")'
      perl -MHTTP::Tiny -e 'HTTP::Tiny->new->get("http://cdn.test/tool")'
      openssl s_client -proxy proxy.lab.test:3128 -connect cdn.test:443 </dev/null >/dev/null
      npm install --no-audit --no-fund --no-update-notifier --cache .npm --tag hunter2

      curl -s -H 'Connection: close' 'http://cdn.test/[1-100]'
      no_proxy= wget -qO- http://169.254.169.254/latest/meta-data/instance-id
      curl -s https://denied.test/
      ./step.sh hunter2
      wget -q --tries=1 --no-proxy https://twice.test/
      python3 clock.py hunter2
    step.sh: |
      #!/bin/sh
      unset https_proxy HTTPS_PROXY
      no_proxy=hunter2 curl -s -u ci:hunter2 https://twice.test/
      true
    clock.py: |
      import socket
      for host in "ntp.test", "192.0.2.1":
          socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", (host, 123))
    package.json: '{"name": "app", "version": "1.0.0", "scripts": {"postinstall": "node post.js hunter2"}}'
    post.js: |
      require('https').get('https://cdn.test/tool').on('error', () => {});
