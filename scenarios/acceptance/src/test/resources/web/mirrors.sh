#!/bin/sh
# After packages.sh: a folder for curl, pip, npm and Maven, and a work tree with some history.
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

mkdir -p mirror/maven/team/parent/1.1
(
  cd mirror/maven/team/parent
  echo '<metadata><versioning><versions><version>1.1</version></versions></versioning></metadata>' >maven-metadata.xml
  echo '<project><modelVersion>4.0.0</modelVersion><groupId>team</groupId><artifactId>parent</artifactId>
    <version>1.1</version><packaging>pom</packaging></project>' >1.1/parent-1.1.pom
  for file in maven-metadata.xml 1.1/parent-1.1.pom; do sha1sum $file | cut -c1-40 >$file.sha1; done
)

# With this many branches, git compresses its request.
git init -q work
for i in $(seq 30); do
  head -c 20000 /dev/urandom >work/file
  git -C work add file
  git -C work -c user.name=test -c user.email=test@example.com commit -qm "change $i"
  git -C work branch "b$i"
done
