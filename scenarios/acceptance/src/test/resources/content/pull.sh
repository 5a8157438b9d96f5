#!/bin/sh
# Pulls one image with each of three clients, and prints the digest that each got, or "failed".
image=$1
HOME=$(mktemp -d)
export HOME
cd "$HOME" || exit

cat >containerd.toml <<TOML
version = 2
root = "$HOME/root"
state = "$HOME/state"
disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]
grpc = {address = "$HOME/sock", uid = $(id -u), gid = $(id -g)}
ttrpc = {address = "$HOME/ttrpc", uid = $(id -u), gid = $(id -g)}
TOML
containerd --config containerd.toml 2>containerd.log &
trap 'kill $!; wait; rm -rf "$HOME"' EXIT

login=$(printf ci:secret | base64)
mkdir .docker
echo "{\"auths\": {\"quay.io\": {\"auth\": \"$login\"}}}" >.docker/config.json

if skopeo copy -q --all --digestfile digest "docker://$image" oci:skopeo; then cat digest && echo; else echo failed; fi
if crane pull "$image" crane.tar; then crane digest "$image"; else echo failed; fi

export CONTAINERD_ADDRESS="$HOME/sock"
if ctr --connect-timeout 60s content fetch --user ci:secret "$image" >/dev/null; then
  ctr images ls | grep -o 'sha256:[0-9a-f]*' | uniq
else
  echo failed
fi
