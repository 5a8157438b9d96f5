#!/bin/sh
# An install script, as a node might run it. It works in a folder of its own, with empty caches.
set -eu
HOME=$(mktemp -d)
export HOME
trap 'rm -rf "$HOME"' EXIT
cd "$HOME"

curl -fsSL https://get.example.com/latest | sh

git clone -q --depth 1 https://github.com/acme/lib.git
cat lib/README

npm install --registry https://registry.npmjs.org/ --no-audit --no-update-notifier --prefix app tiny

python3 -m pip install -q --isolated --disable-pip-version-check --target site tiny

mkdir -p apt/etc/apt.conf.d apt/etc/preferences.d apt/lists/partial
echo 'deb [trusted=yes] http://deb.example.com/ /' >apt/etc/sources.list
echo "Dir::Etc \"$HOME/apt/etc\"; Dir::State \"$HOME/apt\"; Dir::Cache \"$HOME/apt\";
  APT::Sandbox::User \"$(id -un)\";" >apt.conf
APT_CONFIG=apt.conf apt-get -qq update
APT_CONFIG=apt.conf apt-get -qq download tiny

skopeo copy -q docker://quay.io/acme/agent:1.0 oci:agent:1.0

helm pull oci://ghcr.io/acme/charts/agent --version 0.1.0

ls app/node_modules/tiny/package.json site/tiny.py tiny_1_all.deb agent/index.json agent-0.1.0.tgz
