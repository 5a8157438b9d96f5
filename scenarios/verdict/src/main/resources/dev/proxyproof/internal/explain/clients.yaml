# All that remedies know of clients. The first that fits is taken, so a library comes before
# whatever it is built on. A test holds each client with a `column` to that column of the
# measured tables in docs/reference/clients.md. Client.java describes the keys, and NoProxyForm.java the forms.
clients:
  # On a store's hosts, a blocked attempt does not show which of Ignition's clients made it.
  - <<: &ignition
      name: Ignition
      command: ignition
      program: true
      childless: true
      systemRoots: true
      userAgent: ^Ignition/
      tunnelAgent: ^Go-http-client/
      list: ignition.proxy.noProxy
      forms: [bare-subdomains, dot-subdomains, star-subdomains, all, all-in-list, cidr, port, default-port, bare-ipv6, padded]
      direct: >-
        Ignition ignores the proxy variables; set ignition.proxy.httpProxy and httpsProxy in the
        config that names this URL, and keep the host out of its noProxy
      trust: &authorities >-
        add it to ignition.security.tls.certificateAuthorities (OpenShift's installer fills that from
        additionalTrustBundle, but on OpenStack from the cacert of clouds.yaml)
      ownRoots: *authorities
    name: Ignition's S3 client
    hosts: ^s3\.([a-z\d-]+\.)?amazonaws\.com(\.cn)?$|(^|\.)s3(-accesspoint)?\.dualstack\.
    direct: >-
      if it is an s3:// URL, Ignition before version 2.23 fetches it with a client that ignores
      ignition.proxy; use a later version, or give the object's https URL, presigned if it is private. Either needs
      ignition.proxy in the config that names it, and the host out of its noProxy
  - <<: *ignition
    name: Ignition on Cloud Storage
    hosts: ^storage\.googleapis\.com$
    direct: >-
      if it is a gs:// URL, Ignition fetches it with a client that ignores ignition.proxy; give the
      object's https URL, signed if it is private. An https URL needs ignition.proxy in the config
      that names it, and the host out of its noProxy
  - <<: *ignition
    name: Ignition on Azure Blob
    hosts: \.blob\.core\.windows\.net$
    direct: >-
      from version 2.21, Ignition on Azure first tries /container/file with a client that ignores
      ignition.proxy; store the blob as /container/folder/file, with a SAS if it is private. That
      needs ignition.proxy in the config that names it, and the host out of its noProxy
  - *ignition

  - name: curl
    column: curl
    command: curl
    program: true
    childless: true
    userAgent: ^curl/
    http: [http_proxy, all_proxy, ALL_PROXY]
    https: [https_proxy, HTTPS_PROXY, all_proxy, ALL_PROXY]
    noProxy: [no_proxy, NO_PROXY]
    forms: [bare-subdomains, dot-subdomains, dot-apex, all, cidr, bare-ipv6, padded, blank-separated]
    since: {cidr: "7.86"}
    until: {blank-separated: "8.9"}
    direct: look for --noproxy or an empty --proxy, in the command and in .curlrc
    systemRoots: true
    namesUnknownCa: true
    caVariables: [CURL_CA_BUNDLE]
    trust: give it with --cacert or CURL_CA_BUNDLE
    ownRoots: add it to the file that --cacert names, in the command or in .curlrc
  - name: git
    command: git|git-remote-https?
    program: true
    userAgent: ^git/
    http: [http_proxy, all_proxy, ALL_PROXY]
    https: [https_proxy, HTTPS_PROXY, all_proxy, ALL_PROXY]
    noProxy: [no_proxy, NO_PROXY]
    forms: [bare-subdomains, dot-subdomains, dot-apex, all, cidr, bare-ipv6, padded]
    direct: look for an empty http.proxy or remote.NAME.proxy, with git config --show-origin and in its -c options
    systemRoots: true
    caVariables: [GIT_SSL_CAINFO]
    trust: name it in GIT_SSL_CAINFO, which overrides http.sslCAInfo
    ownRoots: add it to the file that http.sslCAInfo names
  - name: BusyBox's wget
    command: busybox
    runtime: wget
    program: true
    childless: true
    userAgent: ^Wget$
    needsUserAgent: true
    http: [http_proxy]
    https: [http_proxy]
    direct: look for -Y off
    withoutList: BusyBox's wget reads no no-proxy list; give it -Y off for this URL, or use GNU wget or curl
    withoutTunnel: BusyBox's wget cannot open a tunnel, so use GNU wget or curl
  - name: wget
    column: wget
    command: wget
    program: true
    childless: true
    userAgent: ^Wget/
    http: [http_proxy]
    https: [https_proxy]
    noProxy: [no_proxy]
    forms: [bare-subdomains, dot-subdomains, bare-ipv6, padded]
    direct: look for --no-proxy, and for use_proxy = off in wgetrc
    systemRoots: true
    trust: give it with --ca-certificate
    ownRoots: give it with --ca-certificate
  - name: svn
    command: svn
    program: true
    userAgent: ^SVN/
    list: http-proxy-exceptions, in its servers file
    direct: >-
      svn ignores the proxy variables; set http-proxy-host = ${proxy.host} and http-proxy-port =
      ${proxy.port} under [global] in ~/.subversion/servers, and keep this host out of http-proxy-exceptions
  - name: dirmngr
    command: dirmngr
    program: true
    optIn: true
    direct: >-
      dirmngr, which fetches keys for gpg, reads only http_proxy, and only if dirmngr.conf has
      honor-http-proxy; see that it does, and restart it with gpgconf --kill dirmngr
    dns: fetch the key with curl, and give it to gpg --import

  - name: apt
    column: apt
    command: apt|apt-get|apt-helper
    process: ^https? < apt
    program: true
    userAgent: APT-HTTP/
    http: [http_proxy]
    https: [https_proxy, http_proxy]
    noProxy: [no_proxy]
    forms: [bare-subdomains, false-suffix, dot-subdomains, bare-ipv6]
    direct: look for an Acquire::http::Proxy or Acquire::https::Proxy that is DIRECT, with apt-config dump and in its -o options
    systemRoots: true
    trust: name it in Acquire::https::CAInfo
    ownRoots: add it to the file that Acquire::https::CAInfo names
  - name: dnf
    column: dnf
    command: dnf(-3|5)?|yum|microdnf
    program: true
    userAgent: ^libdnf
    http: [http_proxy, all_proxy, ALL_PROXY]
    https: [https_proxy, HTTPS_PROXY, all_proxy, ALL_PROXY]
    noProxy: [no_proxy, NO_PROXY]
    forms: [bare-subdomains, dot-subdomains, dot-apex, all, cidr, bare-ipv6, padded, blank-separated]
    direct: set proxy=${proxy.url} in dnf.conf
    systemRoots: true
    trust: name it in sslcacert, in dnf.conf
    ownRoots: add it to the file that sslcacert names
  - name: pip
    column: pip
    command: pip[0-9.]*
    program: true
    userAgent: ^pip/
    http: [http_proxy, HTTP_PROXY, all_proxy, ALL_PROXY]
    https: [https_proxy, HTTPS_PROXY, all_proxy, ALL_PROXY]
    noProxy: [no_proxy, NO_PROXY]
    emptyCancels: true
    forms: [bare-subdomains, false-suffix, dot-subdomains, dot-apex, all, cidr, port, bare-ipv6, padded]
    direct: give it --proxy ${proxy.url}
    namesUnknownCa: true
    caVariables: [PIP_CERT, REQUESTS_CA_BUNDLE]
    trust: name it in both PIP_CERT and REQUESTS_CA_BUNDLE, as the second can override the first and --cert
    ownRoots: add it to the file that --cert names, or cert in pip.conf
  - name: cargo
    command: cargo
    program: true
    userAgent: ^cargo[ /]
    http: [http_proxy, all_proxy, ALL_PROXY]
    https: [https_proxy, HTTPS_PROXY, all_proxy, ALL_PROXY]
    noProxy: [no_proxy, NO_PROXY]
    forms: [bare-subdomains, dot-subdomains, dot-apex, all, bare-ipv6, padded]
    direct: look for an empty http.proxy, in .cargo/config.toml and in git's configuration
    systemRoots: true
    caVariables: [CARGO_HTTP_CAINFO]
    trust: name it in CARGO_HTTP_CAINFO, or in http.cainfo in .cargo/config.toml
  - name: npm
    column: npm
    command: npm|npx|npm-cli\.js
    program: true
    userAgent: ^npm/
    http: [npm_config_https_proxy, npm_config_proxy, https_proxy, HTTPS_PROXY, http_proxy, HTTP_PROXY]
    https: [npm_config_https_proxy, npm_config_proxy, https_proxy, HTTPS_PROXY]
    noProxy: [npm_config_noproxy, NO_PROXY, no_proxy]
    emptyCancels: true
    forms: [bare-subdomains, dot-subdomains, dot-apex, padded]
    direct: look for noproxy, with npm config list and in its options
    caVariables: [NODE_EXTRA_CA_CERTS]
    trust: name it in NODE_EXTRA_CA_CERTS
    ownRoots: add it to the file that cafile names, which replaces all other roots

  - name: botocore
    column: botocore
    command: aws
    runtime: python[0-9.]*
    userAgent: (?i)botocore/|^aws-cli/|^Boto3/
    http: [http_proxy, HTTP_PROXY]
    https: [https_proxy, HTTPS_PROXY]
    noProxy: [no_proxy, NO_PROXY]
    emptyCancels: true
    forms: [bare-subdomains, dot-subdomains, dot-apex, all, port, bracketed-ipv6, padded]
    direct: look for a Config(proxies=...) without this scheme
    namesUnknownCa: true
    caVariables: [AWS_CA_BUNDLE]
    trust: name it in AWS_CA_BUNDLE
    ownRoots: add it to the file that verify= or --ca-bundle names
  - name: Python requests
    column: requests
    runtime: python[0-9.]*
    userAgent: ^python-requests/
    http: [http_proxy, HTTP_PROXY, all_proxy, ALL_PROXY]
    https: [https_proxy, HTTPS_PROXY, all_proxy, ALL_PROXY]
    noProxy: [no_proxy, NO_PROXY]
    emptyCancels: true
    forms: [bare-subdomains, false-suffix, dot-subdomains, dot-apex, all, cidr, port, bare-ipv6, padded]
    until: {false-suffix: "2.34"}
    direct: look for trust_env = False, and for Session.send(), which skips the variables
    namesUnknownCa: true
    caVariables: [REQUESTS_CA_BUNDLE]
    trust: name it in REQUESTS_CA_BUNDLE, since requests carries roots of its own
    ownRoots: add it to the file that verify= names, and leave trust_env on
  - name: Python urllib
    column: urllib
    runtime: python[0-9.]*
    userAgent: ^Python-urllib/
    http: [http_proxy, HTTP_PROXY]
    https: [https_proxy, HTTPS_PROXY]
    noProxy: [no_proxy, NO_PROXY]
    emptyCancels: true
    forms: [bare-subdomains, dot-subdomains, dot-apex, all, port, bracketed-ipv6, padded]
    direct: look for an opener with an empty ProxyHandler, and for http.client, which reads no variable
    systemRoots: true
    namesUnknownCa: true
    caVariables: [SSL_CERT_FILE]
    trust: name it in SSL_CERT_FILE
    ownRoots: load it into the SSLContext that the code builds
  - name: aiohttp
    userAgent: ^Python/[0-9.]+ aiohttp/
    optIn: true
    direct: aiohttp reads the proxy variables only in a ClientSession that has trust_env=True
    systemRoots: true
  - name: urllib3
    userAgent: ^python-urllib3/
    direct: urllib3 reads no proxy variable; use a ProxyManager in place of the PoolManager
  - name: LWP
    userAgent: ^libwww-perl/
    optIn: true
    direct: LWP reads the proxy variables only after env_proxy, or with PERL_LWP_ENV_PROXY=1

  - name: gRPC's C core
    column: gRPC
    userAgent: \bgrpc-c/|^grpc-httpcli/
    http: [grpc_proxy, https_proxy, http_proxy]
    https: [grpc_proxy, https_proxy, http_proxy]
    noProxy: [no_grpc_proxy, no_proxy]
    httpUrlOnly: true
    forms: [bare-subdomains, false-suffix, dot-subdomains, bare-ipv6]
    direct: look for the channel option grpc.enable_http_proxy = 0
    caVariables: [GRPC_DEFAULT_SSL_ROOTS_FILE_PATH]
    trust: name it in GRPC_DEFAULT_SSL_ROOTS_FILE_PATH
    ownRoots: add it to the root certificates of the channel's credentials

  - name: Go's net/http
    column: Go
    command: go|kubectl|oc|rclone|helm|terraform
    userAgent: ^(Go-http-client|aws-sdk-go(-v2)?|kubectl|kubelet|rclone|Helm|containerd)/
    http: [HTTP_PROXY, http_proxy]
    https: [HTTPS_PROXY, https_proxy]
    noProxy: [NO_PROXY, no_proxy]
    forms: [bare-subdomains, dot-subdomains, star-subdomains, all, all-in-list, cidr, port, default-port, bare-ipv6, padded]
    direct: "an http.Transport that is built by hand has no proxy; give it Proxy: http.ProxyFromEnvironment"
    systemRoots: true
    caVariables: [SSL_CERT_FILE]
    trust: name it in SSL_CERT_FILE, or add it to the client's own RootCAs
    ownRoots: add it to the RootCAs of the tls.Config that the code builds

  - name: Node
    column: Node, told to
    command: node(js)?
    userAgent: ^(node|undici)$
    switchedOnBy: NODE_USE_ENV_PROXY
    http: [http_proxy, HTTP_PROXY]
    https: [https_proxy, HTTPS_PROXY, http_proxy, HTTP_PROXY]
    noProxy: [no_proxy, NO_PROXY]
    emptyCancels: true
    forms: [bare-subdomains, dot-subdomains, dot-apex, star-subdomains, star-apex, all, port, default-port, bracketed-ipv6, padded, blank-separated]
    direct: >-
      look for an agent or dispatcher of the program's own, for a library that dials by itself and
      needs a proxy agent, as ws does, and for an older Node that does not know NODE_USE_ENV_PROXY
    caVariables: [NODE_EXTRA_CA_CERTS]
    trust: name it in NODE_EXTRA_CA_CERTS
    ownRoots: add it to the ca option, which replaces all other roots
  - name: Node
    column: Node
    command: node(js)?
    userAgent: ^(node|undici)$|^node-fetch
    optIn: true
    direct: >-
      Node ignores the proxy variables unless it is told to read them; on Node 24 or newer set
      NODE_USE_ENV_PROXY=1. On an older one, or with a library that dials by itself, as ws does, give
      the request a proxy agent
    caVariables: [NODE_EXTRA_CA_CERTS]
    trust: name it in NODE_EXTRA_CA_CERTS
    ownRoots: add it to the ca option, which replaces all other roots

  - name: Maven
    column: Maven
    process: ^java org\.codehaus\.plexus\.classworlds\.
    program: true
    userAgent: ^Apache-Maven/3\.[0-8]\.
    needsUserAgent: true
    properties: true
    jvmOptions: MAVEN_OPTS
    propertiesIn: add a <proxy> with the host ${proxy.host} and the port ${proxy.port} to settings.xml
    forms: [star-subdomains, trailing-star, all, all-in-list, bracketed-ipv6]
    direct: add a <proxy> with the host ${proxy.host} and the port ${proxy.port} to settings.xml, and keep this host out of its nonProxyHosts
    trust: add it to the trust store that javax.net.ssl.trustStore names
    auth: give its <proxy> in settings.xml a username and a password
  - name: Maven
    command: mvnw?
    process: ^java org\.codehaus\.plexus\.classworlds\.
    program: true
    userAgent: ^Apache-Maven/
    list: the nonProxyHosts of its <proxy> in settings.xml, or without one to http.nonProxyHosts
    direct: >-
      Maven ignores the proxy variables, and from version 3.9 the JVM's proxy properties too; add a
      <proxy> with the host ${proxy.host} and the port ${proxy.port} to settings.xml, and keep this
      host out of its nonProxyHosts
    trust: add it to the trust store that javax.net.ssl.trustStore names
    auth: give its <proxy> in settings.xml a username and a password
  - name: Gradle
    command: gradlew?
    process: ^java (org\.gradle\.|gradle-)
    program: true
    userAgent: ^Gradle/
    properties: true
    jvmOptions: GRADLE_OPTS
    propertiesIn: >-
      put systemProp.https.proxyHost=${proxy.host} and systemProp.https.proxyPort=${proxy.port} in
      gradle.properties, and the same for http
    forms: [star-subdomains, trailing-star, all, all-in-list, bracketed-ipv6]
    direct: look in gradle.properties for a systemProp that empties the proxy or lists this host, and for a plugin with a client of its own
    trust: add it to the trust store that javax.net.ssl.trustStore names
    auth: put systemProp.https.proxyUser and systemProp.https.proxyPassword in gradle.properties, and the same for http
  - name: the fabric8 Kubernetes client
    column: fabric8
    frames: [io.fabric8.kubernetes.]
    userAgent: ^fabric8-kubernetes-client/
    http: [HTTP_PROXY, ALL_PROXY]
    https: [HTTPS_PROXY, ALL_PROXY]
    noProxy: [NO_PROXY]
    forms: [bare-subdomains, false-suffix, dot-subdomains, cidr, bare-ipv6]
    direct: give its Config the proxy, with withHttpsProxy
    trust: add it to the kubeconfig's certificate-authority, or to the trust store that javax.net.ssl.trustStore names
  - name: gRPC for Java
    column: gRPC Java
    frames: [io.grpc.]
    userAgent: \bgrpc-java-
    properties: true
    proxyProperty: https.proxyHost
    forms: [star-subdomains, trailing-star, all, all-in-list, bracketed-ipv6]
    direct: this gRPC channel was built with a proxyDetector of its own, or for an address that is already resolved; remove that
    trust: add it to the trust store that javax.net.ssl.trustStore names
    ownRoots: add it to the trust manager of the channel's credentials
    auth: set a default java.net.Authenticator
  - name: the AWS SDK for Java
    column: AWS SDK Java
    frames: [software.amazon.awssdk.]
    userAgent: ^aws-sdk-java/2
    properties: true
    proxyProperty: http.proxyHost
    http: [http_proxy, HTTP_PROXY]
    https: [http_proxy, HTTP_PROXY]
    noProxy: [no_proxy, NO_PROXY]
    forms: [star-subdomains, trailing-star, all, all-in-list, padded]
    direct: >-
      this SDK client has an HTTP client with no proxy; give it a ProxyConfiguration, or leave
      useSystemPropertyValues on
    trust: add it to the trust store that javax.net.ssl.trustStore names
    ownRoots: add it to the KeyStore or TrustManager that the code or its library builds
  - name: Reactor Netty
    runtime: java
    frames: [reactor.netty.]
    userAgent: ^ReactorNetty/
    properties: true
    forms: [star-subdomains, trailing-star, all, all-in-list]
    direct: this Reactor Netty client was built without proxyWithSystemProperties() or a proxy of its own
    trust: add it to the trust store that javax.net.ssl.trustStore names
    ownRoots: add it to the KeyStore or TrustManager that the code or its library builds
    dns: give the client resolver(NoopAddressResolverGroup.INSTANCE)
  - name: Apache HttpClient
    frames: [org.apache.hc., org.apache.http.]
    userAgent: ^Apache-HttpClient/
    properties: true
    forms: [star-subdomains, trailing-star, all, all-in-list, bracketed-ipv6]
    direct: this Apache HttpClient was built without useSystemProperties() or a proxy of its own
    trust: add it to the trust store that javax.net.ssl.trustStore names
    ownRoots: add it to the KeyStore or TrustManager that the code or its library builds
    auth: give the client a CredentialsProvider for the proxy's host and port
  - name: OkHttp
    frames: [okhttp3.]
    userAgent: ^okhttp/
    properties: true
    forms: [star-subdomains, trailing-star, all, all-in-list, bracketed-ipv6]
    direct: this OkHttpClient was built with Proxy.NO_PROXY or a ProxySelector of its own; remove that, or give it the proxy
    trust: add it to the trust store that javax.net.ssl.trustStore names
    ownRoots: add it to the KeyStore or TrustManager that the code or its library builds
    plainProxyOnly: true
    auth: give the client a proxyAuthenticator
  - name: the JDK's HTTP client
    column: JDK properties
    frames: [jdk.internal.net.http., sun.net.www.]
    userAgent: ^Java(-http-client)?/
    properties: true
    forms: [star-subdomains, trailing-star, all, all-in-list, bracketed-ipv6]
    direct: this client was given NO_PROXY or a ProxySelector of its own; remove that, or give it the proxy
    trust: add it to the trust store that javax.net.ssl.trustStore names
    ownRoots: add it to the KeyStore or TrustManager that the code or its library builds
    plainProxyOnly: true
    auth: give the client an Authenticator
    basicOffInTunnels: true
  - name: Netty
    frames: [io.netty.]
    direct: a Netty channel reads no proxy setting; put an HttpProxyHandler first in its pipeline
    dns: give the bootstrap resolver(NoopAddressResolverGroup.INSTANCE)
  - name: a plain socket
    runtime: java
    frames: [java.net.Socket., sun.nio.ch.SocketChannelImpl.]
    direct: this code opens a socket itself, which no HTTP proxy setting affects; send CONNECT to the proxy first
    dns: make the address with InetSocketAddress.createUnresolved

# For a process whose library is not known.
runtimes:
  python[0-9.]*: >-
    Of Python's libraries, aiohttp needs trust_env=True, urllib3 a ProxyManager, and gRPC lower-case
    variables
  perl[0-9.]*: Of Perl's libraries, LWP needs a call to env_proxy, or PERL_LWP_ENV_PROXY=1
  php[0-9.]*: >-
    PHP's streams, as in file_get_contents, read no variable; give their context the http option
    proxy, as tcp://${proxy.host}:${proxy.port}
  java: >-
    Of Java's libraries, Apache HttpClient needs useSystemProperties(), Reactor Netty
    proxyWithSystemProperties(), and fabric8 HTTPS_PROXY
