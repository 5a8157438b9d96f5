proxy:
  auth: {user: alice, password: "p@ss/w#rd", domain: CORP}
web:
  "*.test":
    /ok: {text: hello}
    /ok/info/refs: {text: "0123456789012345678901234567890123456789\trefs/heads/main\n"}
    /ok/HEAD: {text: "ref: refs/heads/main\n"}
    /digest: {status: 401, headers: {WWW-Authenticate: 'Digest realm="origin", nonce="n", qop="auth"'}}
    # This origin repeats its challenge for ever.
    /ntlm:
      status: 401
      headers: {WWW-Authenticate: NTLM TlRMTVNTUAACAAAAAAAAAAAAAAABAggAMTIzNDU2NzgAAAAAAAAAAAAAAAAAAAAA}
expect: [{host: "*.test", route: proxy}]
run:
  proxyEnv: variables
  env: {OUT: "@OUT@", CNTLM: "@CNTLM@", JAVA: "@JAVA@", CLIENTS: "@CLASSPATH@", GIT_TERMINAL_PROMPT: "0"}
cases:
  basic:
    run: {command: [sh, "@SCRIPTS@/logins.sh", basic]}
  digest-md5:
    proxy: {auth: {schemes: [digest-md5]}}
    run: {command: [sh, "@SCRIPTS@/logins.sh", digest-md5]}
  digest-sha256:
    proxy: {auth: {schemes: [digest-sha256]}}
    run: {command: [sh, "@SCRIPTS@/logins.sh", digest-sha256]}
  ntlm:
    proxy: {auth: {schemes: [ntlm]}}
    run: {command: [sh, "@SCRIPTS@/logins.sh", ntlm]}
  ticket:
    proxy: {address: "gate.corp.example:8080", auth: {schemes: [negotiate]}}
    run: {command: [sh, "@SCRIPTS@/logins.sh", ticket]}
  kinit:
    proxy: {auth: {schemes: [negotiate]}}
    run: {command: [sh, "@SCRIPTS@/logins.sh", kinit]}
  ntlm-in-spnego:
    proxy: {auth: {schemes: [negotiate]}}
    run: {command: [sh, "@SCRIPTS@/logins.sh", ntlm-in-spnego]}
  other-scheme:
    proxy: {auth: {schemes: [digest, basic]}}
    run: {command: [curl, -s, --proxy-ntlm, "https://a.test/ok"]}
  leak:
    expect: [{host: "*.test", route: proxy, status: 401}]
    run:
      command:
        - sh
        - -c
        - |
          for scheme in digest ntlm; do
            curl -s --max-redirs 2 --$scheme -u 'alice:p@ss/w#rd' https://$scheme.test/$scheme
            curl -s --max-redirs 2 --$scheme -u 'alice:its-own' https://own.test/$scheme
          done
          exit 0
