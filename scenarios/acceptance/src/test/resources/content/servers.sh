#!/bin/sh
# Serves ./content, which the bootstrap example made, from nginx, git and docker-registry, as the
# real hosts would. It prints "ready", and runs until it is ended. Secrets contain "planted".
set -eu
servers=$1 address=$2 here=$PWD
mkdir temp client

hosts='get.example.com downloads.example.com github.com registry.npmjs.org pypi.org files.pythonhosted.org
  quay.io auth.quay.io cdn.quay.io ghcr.io pkg-containers.githubusercontent.com'
openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=servers -keyout key.pem -out cert.pem \
  -addext "subjectAltName=$(printf 'DNS:%s,' $hosts)DNS:servers" 2>/dev/null

base64url() { basenc --base64url -w0 | tr -d =; }
access() { printf '{"type":"repository","name":"%s","actions":["pull","push"]}' "$1"; }
jwt=$(printf '{"alg":"RS256","x5c":["%s"]}' "$(openssl x509 -in cert.pem -outform DER | base64 -w0)" | base64url)
jwt=$jwt.$(printf '{"iss":"servers","aud":"registry","exp":4000000000,"access":[%s,%s]}' \
  "$(access acme/agent)" "$(access acme/charts/agent)" | base64url)
signature=$(printf %s "$jwt" | openssl dgst -sha256 -sign key.pem | base64url)
jwt=$jwt.$signature
echo "{\"token\": \"$jwt\"}" >token.json

login=$(printf ci:planted-password | base64)
printf '%s\n' planted "$login" "$signature" >secrets.txt
echo "{\"auths\": {\"quay.io\": {\"auth\": \"$login\"}}}" >client/auth.json
printf 'cookie = "id=planted-cookie"\nheader = "X-Api-Key: planted-key"\n' >client/.curlrc
echo '//registry.npmjs.org/:_authToken=planted-npm' >client/npmrc
printf '[http]\nextraHeader = Authorization: Bearer planted-git\n' >client/gitconfig

cat >registry.yaml <<YAML
version: 0.1
log: {level: error, accesslog: {disabled: true}}
storage: {filesystem: {rootdirectory: $here/storage}}
http: {addr: "$address:5000"}
auth: {token: {realm: "https://auth.quay.io/issue", service: registry, issuer: servers, rootcertbundle: cert.pem}}
YAML

# site NAME DIRECTIVES
site() { echo "server { listen $address:443 ssl; listen $address:80; server_name $1; $2 }"; }
# demand VARIABLE VALUE
demand() { echo "if ($1 != \"$2\") { return 403; }"; }
# registry BLOB-HOST DIRECTIVES
registry() {
  echo "location / { proxy_pass http://$address:5000; $2 }
    location ~ /blobs/sha256:(..)(.*) {
      return 307 https://$1/\$1/\$1\$2/data?X-Amz-Date=\$msec&X-Amz-Signature=planted-signature; }"
}
cat >nginx.conf <<CONF
daemon off; master_process off; user root; pid nginx.pid; events {}
http {
  access_log off; gzip on; gzip_types *; gzip_min_length 1; gzip_proxied any;
  $(printf '%s_temp_path temp; ' client_body proxy fastcgi uwsgi scgi)
  ssl_certificate cert.pem; ssl_certificate_key key.pem;
  types { text/html html; } default_type application/octet-stream;
  $(site get.example.com "$(demand '$http_cookie' id=planted-cookie) add_header Set-Cookie session=planted-session;
    return 302 https://downloads.example.com/tool-1.0.sh?Expires=\$msec&Signature=planted-signature;")
  $(site downloads.example.com "$(demand '$arg_Signature' planted-signature) root content/downloads;")
  $(site registry.npmjs.org "$(demand '$http_authorization' 'Bearer planted-npm') root content/npm;")
  $(site pypi.org 'root content/pypi;')
  $(site files.pythonhosted.org 'root content/wheels;')
  $(site deb.example.com 'root content/apt;')
  $(site github.com "$(demand '$http_authorization' 'Bearer planted-git') location ~ ^/acme(/.*) {
    fastcgi_pass unix:$here/git.sock;
    fastcgi_param SCRIPT_FILENAME $(git --exec-path)/git-http-backend;
    fastcgi_param GIT_PROJECT_ROOT $here/content; fastcgi_param GIT_HTTP_EXPORT_ALL 1;
    fastcgi_param PATH_INFO \$1; fastcgi_param QUERY_STRING \$query_string;
    fastcgi_param REQUEST_METHOD \$request_method; fastcgi_param CONTENT_TYPE \$content_type; }")
  $(site quay.io "$(registry cdn.quay.io '')")
  $(site auth.quay.io "$(demand '$http_authorization' "Basic $login") location /issue { alias token.json; }")
  $(site ghcr.io "location /token { alias token.json; } $(registry pkg-containers.githubusercontent.com \
    "proxy_hide_header WWW-Authenticate;
    add_header WWW-Authenticate 'Bearer realm=\"https://ghcr.io/token\",service=\"registry\"' always;")")
  $(site 'cdn.quay.io pkg-containers.githubusercontent.com' "if (\$args !~ Signature=planted-signature) { return 403; }
    root storage/docker/registry/v2/blobs/sha256;")
}
CONF

start() {
  "$@" &
  started="${started:-} $!"
}
trap 'kill $started' EXIT
start "$servers/usr/bin/docker-registry" serve registry.yaml
start "$servers/usr/sbin/fcgiwrap" -s "unix:$here/git.sock"
start "$servers/usr/sbin/nginx" -p "$here" -c nginx.conf -e stderr
for port in 5000 80; do
  curl -s -o /dev/null --retry 30 --retry-delay 1 --retry-connrefused "http://$address:$port/"
done

push() {
  skopeo copy -q --all --dest-tls-verify=false --dest-registry-token "$jwt" "oci:content/$1" "docker://$address:5000/$2"
}
push agent-oci:1.0 acme/agent:1.0
push chart-oci:0.1.0 acme/charts/agent:0.1.0
echo ready
wait
