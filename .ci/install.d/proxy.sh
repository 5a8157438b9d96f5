apt_install squid golang-go python3 wget
command -v npm >/dev/null || apt_install nodejs npm
# axios 1.2 still has the reported proxy bugs which the tests reproduce.
[ -d "$TOOLS/node/node_modules/axios" ] ||
  npm install --silent --ignore-scripts --prefix "$TOOLS/node" axios@1.2.1 @aws-sdk/client-lambda@3.100.0
