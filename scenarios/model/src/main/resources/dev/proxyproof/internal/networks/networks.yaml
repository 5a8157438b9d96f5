plain:
  who: Any site with a proxy that asks for nothing. The other networks are compared with this one.
  must: Follow the proxy variables, and reach cloud metadata directly.
  uses: anything
  scenario: {}

upper-case:
  who: Sites whose variables come from Kubernetes, OpenShift or systemd units, in upper case only.
  must: Read HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
  scenario: {run: {proxyEnv: upper}}

lower-case:
  who: Sites whose variables come from a shell profile, in lower case only.
  must: Read http_proxy, https_proxy and no_proxy.
  scenario: {run: {proxyEnv: lower}}

basic-auth:
  who: Sites whose proxy asks for a password, which here has characters that a URL must encode.
  must: Decode the credentials in the proxy's URL, and send them to the proxy alone.
  scenario: {proxy: {auth: {user: alice, password: "p@ss:word", schemes: [basic]}}}

digest:
  who: Sites that allow no password in the clear, and have no Windows domain.
  must: Answer a Digest challenge.
  scenario: {proxy: {auth: {user: alice, password: "p@ss:word", schemes: [digest]}}}

ntlm:
  who: Sites whose proxy checks logins against a Windows domain.
  must: Log in by NTLMv2, with all three messages on one connection.
  scenario: {proxy: {auth: {user: alice, password: "p@ss:word", domain: CORP, schemes: [ntlm]}}}

negotiate:
  who: Sites with single sign-on, where the machine holds a Kerberos ticket.
  must: Answer a Negotiate challenge with the ticket, as the proxy's URL has no login.
  scenario: {proxy: {auth: {user: alice, password: "p@ss:word", domain: CORP, schemes: [negotiate], inUrl: false}}}

socks5:
  who: Sites whose only way out is a SOCKS gateway or an SSH tunnel.
  must: Accept a socks5h:// URL in the proxy variables.
  scenario: {proxy: {socks: only, tls: false}}

pac-only:
  who: Sites that set up desktops by WPAD, and set no proxy variable.
  must: Fetch the PAC file and follow it.
  scenario: {proxy: {pac: {enabled: true}}, run: {proxyEnv: pac}}

tls-proxy:
  who: Sites that encrypt the way to the proxy, as cloud gateways do.
  must: Accept an https:// proxy URL, and trust the corporate CA in the system's bundle.
  scenario: {proxy: {tls: true}}

intercept:
  who: Sites whose proxy opens TLS to inspect it.
  must: Trust the corporate CA in the system's bundle, and pin no certificate.
  uses: tls
  scenario: {proxy: {intercept: {enabled: true, certificates: proper}}}

intercept-sloppy:
  who: Sites whose inspecting appliance leaves the key identifiers out of its certificates.
  must: As under intercept, without strict X.509 checks.
  uses: tls
  scenario: {proxy: {intercept: {enabled: true, certificates: sloppy}}}

intercept-no-http2:
  who: Sites whose inspecting proxy speaks only HTTP/1.1.
  must: As under intercept, and work without HTTP/2.
  uses: tls
  scenario: {proxy: {intercept: {enabled: true, certificates: proper}, http2: false}}

no-dns:
  who: Sites whose DNS knows no public name.
  must: Leave the look-up to the proxy.
  scenario: {network: {dns: internal}}

connect-443-only:
  who: Sites that keep Squid's default, which tunnels to port 443 alone.
  must: Send plain HTTP without CONNECT, and use TLS only on port 443.
  scenario: {proxy: {connectPorts: [443]}}

silent-firewall:
  who: Sites whose firewall drops packets without an answer.
  must: Finish in time, without waiting for a direct connection.
  uses: anything
  scenario: {network: {direct: blackhole}}

flaky-proxy:
  who: Sites whose proxy is restarted or overloaded. Here it resets the first request.
  must: Try again through the proxy, and never fall back to a direct connection.
  scenario: {faults: [{route: proxy, reset: true, times: 1}]}

block-page:
  who: Sites whose filter refuses every tunnel, and answers plain HTTP with a page and status 200.
  must: Exit with an error, and never fall back to a direct connection.
  ending: fails
  scenario: {proxy: {deny: ["*"], blockPage: {status: 200}}}

imds-hop-limit:
  who: AWS accounts that run containers under EC2's hop limit of 1, so that no token arrives.
  must: Give up on the IMDSv2 token in time, and go on without it.
  uses: aws-metadata
  ending: copes
  scenario: {cloud: {aws: {hops: 2, hopLimit: 1, tokens: optional}}}
