#!/bin/sh
# Real clients against the folders and the repository that packages.sh and mirrors.sh made.
set -eux
cd "$1"
export HOME="$PWD"
status() { curl -s -o /dev/null -w '%{http_code}' "$@"; }

url=https://mirror.test/pub/numbers.txt
[ "$(curl -fsS -r 2-4 $url)" = 234 ]
printf 01234 >part
curl -fsS -C - -o part --etag-save etag $url
cmp part mirror/numbers.txt
[ "$(status --etag-compare etag $url)" = 304 ]
[ "$(status -z mirror/numbers.txt $url)" = 304 ]
[ "$(status -r 2-4 -H 'If-Range: "old"' $url)" = 200 ]
[ "$(status -r 99- $url)" = 416 ]
[ "$(status --path-as-is https://mirror.test/pub/../scenario.yaml)" = 404 ]
[ "$(status https://mirror.test/pub/out)" = 404 ]
[ "$(curl -fsS --retry 1 https://mirror.test/job)" = done ]

mkdir -p apt/lists/partial
echo 'deb [trusted=yes] http://apt.test/ ./' >apt/sources.list
apt="apt-get -o Dir::Etc=$PWD/apt -o Dir::State=$PWD/apt -o Dir::Cache=$PWD/apt -o Dir::State::status=/dev/null -o APT::Sandbox::User=root"
$apt update
$apt download tiny
cmp tiny_1_all.deb site/apt.test/tiny.deb

/usr/bin/python3 -m pip install -q --no-compile --disable-pip-version-check --target python -i https://mirror.test/pub/simple tiny
[ -f python/tiny.py ]

npm install --prefix node --no-audit --no-update-notifier --registry https://mirror.test/pub/npm/ @team/tiny
[ -f node/node_modules/@team/tiny/package.json ]

# A parent needs no plugin, and its range makes Maven read the list of versions.
echo '<settings><mirrors><mirror><id>lab</id><mirrorOf>*</mirrorOf><url>https://mirror.test/pub/maven/</url></mirror></mirrors></settings>' >settings.xml
echo '<project><modelVersion>4.0.0</modelVersion><artifactId>app</artifactId><version>1</version>
  <parent><groupId>team</groupId><artifactId>parent</artifactId><version>[1,2)</version></parent></project>' >pom.xml
MAVEN_OPTS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' mvn -B -q --strict-checksums -s settings.xml -Dmaven.repo.local="$PWD/m2" validate
cmp m2/team/parent/1.1/parent-1.1.pom mirror/maven/team/parent/1.1/parent-1.1.pom

repo=https://git.test/team/lib.git
for version in 0 2; do
  git="git -c protocol.version=$version -c user.name=test -c user.email=test@example.com"
  $git clone -q $repo full$version
  $git clone -q --depth 1 $repo shallow$version
  [ "$(git -C shallow$version rev-list --count HEAD)" = 1 ]
  $git -C shallow$version fetch -q --unshallow
  $git clone -q --filter=blob:none $repo partial$version
  cmp partial$version/file work/file

  $git -C work commit -q --allow-empty -m later
  $git -C full$version pull -q
  [ "$(git -C full$version rev-parse HEAD)" = "$(git -C work rev-parse HEAD)" ]
done
$git -C full2 push origin HEAD:refs/heads/pushed 2>&1 | grep 'remote: proxyproof: this repository is read-only'
[ -z "$(git -C work branch --list pushed)" ]
$git -C full2 fetch origin 1111111111111111111111111111111111111111 2>&1 | grep 'not our ref'
[ "$(status $repo/config)" = 404 ]

export GIT_TERMINAL_PROMPT=0
$git ls-remote https://git.test/private.git 2>&1 | grep 'could not read Username'
$git clone -q https://alice:pw@git.test/private.git private
