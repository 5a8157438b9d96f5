#!/bin/sh
# Usage: logins.sh CASE. Each client fetches by http and https from CLIENT.right.test with the right
# password, and from CLIENT.wrong.test with a wrong one.
right='p@ss/w#rd' wrong=other
proxy=${http_proxy##*@}
exec >"$OUT/$1.txt"

fetch() {
  host=$1
  shift
  for url in "http://$host.test/ok" "https://$host.test/ok"; do
    echo "$url $("$@" "$url" </dev/null || echo failed)"
  done
}
with_curl() { fetch "$1" curl -sf --proxy "$proxy" --proxy-anyauth --proxy-user "$2"; }
list_refs() { git -c http.proxy="$1" ls-remote "$2" >/dev/null && echo hello; }
with_git() { fetch "$1" list_refs "$2"; }
with_java() {
  "$JAVA" -XX:TieredStopAtLevel=1 -Djdk.http.auth.tunneling.disabledSchemes= \
    -Djavax.security.auth.useSubjectCredsOnly=false -cp "$CLIENTS" \
    dev.proxyproof.acceptance.proxy.JavaLogins "$@"
}
# It goes into the background once it listens.
with_cntlm() {
  "$CNTLM" -c /dev/null -P "$PWD/$1.pid" -l "$3" -a ntlmv2 -d CORP -u alice -p "$2" "$proxy" >&2
  fetch "$1" curl -sf --proxy "127.0.0.1:$3"
  kill -9 "$(cat "$1.pid")"
}

case $1 in
  ticket)
    with_curl curl.right :
    with_git git.right "http://:@$proxy"
    with_java jdk right unused apache right unused
    ;;
  kinit)
    export KRB5CCNAME="FILE:$PWD/own-cache"
    echo $wrong | kinit alice >&2
    with_curl curl.wrong :
    with_java jdk wrong $wrong
    with_java jdk right $right
    echo $right | kinit alice >&2
    with_curl curl.right :
    ;;
  ntlm-in-spnego)
    export KRB5CCNAME="FILE:$PWD/no-cache" NTLM_USER_FILE="$PWD/users"
    echo "CORP:alice:$wrong" >users
    with_curl curl.wrong :
    echo "CORP:alice:$right" >users
    with_curl curl.right :
    ;;
  *)
    with_curl curl.wrong "alice:$wrong"
    with_curl curl.right "CORP\\alice:$right"
    with_git git.wrong "http://alice:$wrong@$proxy"
    with_git git.right "$http_proxy"
    with_java jdk wrong $wrong jdk right $right apache wrong $wrong apache right $right
    if [ "$1" = ntlm ]; then
      with_cntlm cntlm.wrong $wrong 3001
      with_cntlm cntlm.right $right 3002
    fi
    ;;
esac
