description: Seven tools fetch through the proxy, from hosts that this file declares.
proxy:
  allow:
    - "*.example.com"
    - github.com
    - registry.npmjs.org
    - pypi.org
    - files.pythonhosted.org
    - quay.io
    - auth.quay.io
    - cdn.quay.io
    - ghcr.io
    - pkg-containers.githubusercontent.com
web:
  get.example.com: {/latest: {redirect: "https://downloads.example.com/tool-1.0.sh"}}
  downloads.example.com: {/*: {dir: content/downloads}}
  github.com: {/acme/lib.git/*: {git: content/lib.git}}
  registry.npmjs.org: {/*: {dir: content/npm}}
  pypi.org: {/*: {dir: content/pypi}}
  files.pythonhosted.org: {/*: {dir: content/wheels}}
  deb.example.com: {/*: {dir: content/apt}}
registry:
  quay.io:
    images: {acme/agent: {layout: content/agent-oci}}
    tokenHost: auth.quay.io
    blobHost: cdn.quay.io
  ghcr.io:
    images: {acme/charts/agent: {layout: content/chart-oci}}
    tokenHost: ghcr.io
    blobHost: pkg-containers.githubusercontent.com
run:
  files: {bootstrap.sh: {file: bootstrap.sh}}
  command: [sh, bootstrap.sh]
  timeout: 3m
expect:
  - host:
      - downloads.example.com
      - github.com
      - registry.npmjs.org
      - files.pythonhosted.org
      - deb.example.com
      - cdn.quay.io
      - pkg-containers.githubusercontent.com
    route: proxy
