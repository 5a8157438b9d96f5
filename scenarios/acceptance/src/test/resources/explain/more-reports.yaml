description: More public bug reports, staged with their real clients. A case that ends in -fixed applies the remedy.
web: {repo.test: {/*: "{}"}, files.corp.test: {/*: "{}"}, 10.4.5.6: {/*: "{}"}}
expect: [{host: repo.test, route: proxy}]
run:
  exit: any
  env: {NODE_PATH: /usr/share/nodejs}
  files:
    get.pl: |
      use LWP::UserAgent;
      LWP::UserAgent->new->get("https://repo.test/");
    get.php: |
      <?php
      $http = $argc > 1 ? ["proxy" => $argv[1]] : [];
      file_get_contents("https://repo.test/", false, stream_context_create(["http" => $http]));
    socket.js: |
      const agent = process.argv[2] && new (require("https-proxy-agent"))(process.env.https_proxy);
      new (require("ws"))("wss://repo.test/", {agent}).on("error", () => {});
cases:
  busybox-list:
    description: gliderlabs/docker-alpine#259
    network: &corp {reachable: [files.corp.test]}
    expect: &direct [{host: files.corp.test, route: direct}]
    run: {noProxy: [.corp.test], command: [sh, -c, 'ln -s "$(command -v busybox)" wget; ./wget -qO- http://files.corp.test/']}
  busybox-list-fixed:
    network: *corp
    expect: *direct
    run: {noProxy: [.corp.test], command: [busybox, wget, -qO-, -Y, "off", "http://files.corp.test/"]}
  busybox-https:
    description: alpinelinux/docker-alpine#51
    run: {command: [sh, -c, 'ln -s "$(command -v busybox)" wget; ./wget -qO- https://repo.test/']}
  busybox-https-fixed:
    run: {command: [wget, -qO-, "https://repo.test/"]}
  raw-password:
    description: psf/requests#2703
    proxy: &login {auth: {user: ci, password: "hun@ter2#"}}
    run:
      command: ["@PYTHON@", -c, "import requests; requests.get('http://repo.test/', proxies={'http': 'http://ci:hun@ter2#@proxy.lab.test:3128'})"]
  raw-password-fixed:
    proxy: *login
    run:
      command: ["@PYTHON@", -c, "import requests; requests.get('http://repo.test/', proxies={'http': 'http://ci:hun%40ter2%23@proxy.lab.test:3128'})"]
  gpg:
    description: docker-library/postgres#671
    run: {command: &gpg [sh, -c, "gpg --homedir . --batch --keyserver hkp://repo.test:80 --recv-keys 0123456789ABCDEF; gpgconf --homedir . --kill all"]}
  gpg-fixed:
    run: {files: {dirmngr.conf: "honor-http-proxy\n"}, command: *gpg}
  svn:
    description: chef/chef#4214
    run: {command: &svn [svn, info, --config-dir, "${workdir}", "http://repo.test/trunk"]}
  svn-fixed:
    run: {files: {servers: "[global]\nhttp-proxy-host = proxy.lab.test\nhttp-proxy-port = 3128\n"}, command: *svn}
  lwp:
    description: privacyidea/FreeRADIUS#2
    run: {command: [perl, get.pl]}
  lwp-fixed:
    run: {env: {PERL_LWP_ENV_PROXY: "1"}, command: [perl, get.pl]}
  php:
    description: sensiolabs/security-checker#134
    run: {command: [php, get.php]}
  php-fixed:
    run: {command: [php, get.php, "tcp://proxy.lab.test:3128"]}
  httplib2:
    description: jcgregorio/httplib2#323
    network: &private {reachable: [10.4.5.6]}
    expect: &byAddress [{host: 10.4.5.6, route: direct}]
    run: {noProxy: [10.0.0.0/8], command: &httplib2 ["@PYTHON@", -c, "import httplib2; httplib2.Http().request('http://10.4.5.6/')"]}
  httplib2-fixed:
    network: *private
    expect: *byAddress
    run: {noProxy: [10.0.0.0/8, 10.4.5.6], command: *httplib2}
  ws:
    description: websockets/ws#690
    run: {command: [node, socket.js]}
  ws-fixed:
    run: {command: [node, socket.js, agent]}
  cargo:
    description: rust-lang/cargo#2953
    proxy: {intercept: true}
    run: {trust: public, command: &cargo [cargo, search, --index, "sparse+https://repo.test/", --config, net.retry=0, lib]}
  cargo-fixed:
    proxy: {intercept: true}
    run: {trust: public, env: {CARGO_HTTP_CAINFO: "${corporateCa.file}"}, command: *cargo}

  # Faults of the same kinds.
  cargo-direct:
    run: {env: {CARGO_HOME: "${workdir}"}, files: {config.toml: "[http]\nproxy = ''\n"}, command: *cargo}
  cargo-direct-fixed:
    run: {env: {CARGO_HOME: "${workdir}"}, command: *cargo}
  ruby:
    run: {unset: [http_proxy, HTTP_PROXY], command: &ruby [ruby, -rnet/http, -e, "Net::HTTP.get(URI('https://repo.test/'))"]}
  ruby-fixed:
    run: {unset: [HTTP_PROXY], command: *ruby}
  ws-switched:
    run: {env: {NODE_USE_ENV_PROXY: "1"}, command: ["@NODE24@", socket.js]}
  ws-switched-fixed:
    run: {env: {NODE_USE_ENV_PROXY: "1"}, command: ["@NODE24@", socket.js, agent]}
  svn-list:
    network: *corp
    expect: *direct
    run:
      files: {servers: "[global]\nhttp-proxy-host = proxy.lab.test\nhttp-proxy-port = 3128\n"}
      command: &inside [svn, info, --config-dir, "${workdir}", "http://files.corp.test/trunk"]
  svn-list-fixed:
    network: *corp
    expect: *direct
    run:
      files: {servers: "[global]\nhttp-proxy-host = proxy.lab.test\nhttp-proxy-port = 3128\nhttp-proxy-exceptions = files.corp.test\n"}
      command: *inside
