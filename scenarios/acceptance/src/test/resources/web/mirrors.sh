#!/bin/sh
# After packages.sh: a folder for curl, pip and npm, and a work tree with some history.
set -eu
mkdir -p mirror/simple/tiny mirror/npm/@team/tiny/- source/wheel/tiny-1.0.dist-info
printf 0123456789 >mirror/numbers.txt
ln -s ../scenario.yaml mirror/out

cp site/registry.test/tiny.tgz mirror/npm/@team/tiny/-/
sed 's|https://registry.test|https://mirror.test/pub/npm/@team/tiny/-|' site/registry.test/tiny >mirror/npm/@team/tiny/index.json

(
  cd source/wheel
  touch tiny.py tiny-1.0.dist-info/RECORD
  printf 'Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n' >tiny-1.0.dist-info/METADATA
  printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >tiny-1.0.dist-info/WHEEL
  python3 -m zipfile -c ../../mirror/simple/tiny/tiny-1.0-py3-none-any.whl ./*
)

# With this many branches, git compresses its request.
git init -q work
for i in $(seq 30); do
  head -c 20000 /dev/urandom >work/file
  git -C work add file
  git -C work -c user.name=test -c user.email=test@example.com commit -qm "change $i"
  git -C work branch "b$i"
done
