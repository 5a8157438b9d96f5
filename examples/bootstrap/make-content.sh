#!/bin/sh
# Makes what scenario.yaml serves, in ./content: a download, a git repository, a package each for
# npm, pip and apt, an image and a chart. It needs no network.
set -eu
cd "$(dirname "$0")"
rm -rf content
mkdir -p content/source
cd content

sha256() { sha256sum "$1" | cut -c1-64; }

mkdir downloads
printf '#!/bin/sh\necho tool 1.0\n' >downloads/tool-1.0.sh

git init -q -b main source/git
for version in 1 2; do
  echo "version $version" >source/git/README
  git -C source/git add README
  git -C source/git -c user.name=example -c user.email=example@example.com commit -q -m "Version $version"
done
git clone -q --bare source/git lib.git

mkdir -p source/package npm/tarballs
echo '{"name": "tiny", "version": "1.0.0"}' >source/package/package.json
tar -C source -czf npm/tarballs/tiny-1.0.0.tgz package
cat >npm/tiny <<JSON
{"name": "tiny", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": {"name": "tiny", "version": "1.0.0",
  "dist": {"tarball": "https://registry.npmjs.org/tarballs/tiny-1.0.0.tgz"}}}}
JSON

mkdir -p source/wheel/tiny-1.0.dist-info pypi/simple/tiny wheels
wheel=tiny-1.0-py3-none-any.whl
echo 'VERSION = 1' >source/wheel/tiny.py
printf 'Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n' >source/wheel/tiny-1.0.dist-info/METADATA
printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >source/wheel/tiny-1.0.dist-info/WHEEL
: >source/wheel/tiny-1.0.dist-info/RECORD
(cd source/wheel && python3 -m zipfile -c "../../wheels/$wheel" ./*)
echo "<!DOCTYPE html><a href=\"https://files.pythonhosted.org/$wheel#sha256=$(sha256 "wheels/$wheel")\">$wheel</a>" \
  >pypi/simple/tiny/index.html

mkdir -p -m 755 source/deb/DEBIAN apt
printf 'Package: tiny\nVersion: 1\nArchitecture: all\nMaintainer: example\nDescription: tiny\n' >source/deb/DEBIAN/control
dpkg-deb --root-owner-group -b source/deb apt/tiny.deb >/dev/null
{
  cat source/deb/DEBIAN/control
  printf 'Filename: tiny.deb\nSize: %s\nSHA256: %s\n' "$(wc -c <apt/tiny.deb)" "$(sha256 apt/tiny.deb)"
} >apt/Packages

# blob LAYOUT TYPE FILE: stores the file, and prints the fields of its descriptor.
blob() {
  mkdir -p "$1/blobs/sha256"
  cp "$3" "$1/blobs/sha256/$(sha256 "$3")"
  printf '"mediaType": "%s", "digest": "sha256:%s", "size": %s' "$2" "$(sha256 "$3")" "$(wc -c <"$3")"
}

# manifest LAYOUT CONFIG-TYPE CONFIG LAYER-TYPE LAYER
manifest() {
  type=application/vnd.oci.image.manifest.v1+json
  echo "{\"schemaVersion\": 2, \"mediaType\": \"$type\",
    \"config\": {$(blob "$1" "$2" "$3")}, \"layers\": [{$(blob "$1" "$4" "$5")}]}" >source/manifest.json
  blob "$1" $type source/manifest.json
}

# tag LAYOUT TAG DESCRIPTOR
tag() {
  echo '{"imageLayoutVersion": "1.0.0"}' >"$1/oci-layout"
  echo "{\"schemaVersion\": 2, \"manifests\": [{$3,
    \"annotations\": {\"org.opencontainers.image.ref.name\": \"$2\"}}]}" >"$1/index.json"
}

tar -C downloads -cf source/layer.tar tool-1.0.sh
gzip -k source/layer.tar
images=
for arch in amd64 arm64; do
  platform="\"architecture\": \"$arch\", \"os\": \"linux\""
  echo "{$platform, \"rootfs\": {\"type\": \"layers\", \"diff_ids\": [\"sha256:$(sha256 source/layer.tar)\"]}}" \
    >source/config.json
  images="$images${images:+, }{$(manifest agent-oci application/vnd.oci.image.config.v1+json source/config.json \
    application/vnd.oci.image.layer.v1.tar+gzip source/layer.tar.gz), \"platform\": {$platform}}"
done
type=application/vnd.oci.image.index.v1+json
echo "{\"schemaVersion\": 2, \"mediaType\": \"$type\", \"manifests\": [$images]}" >source/index.json
tag agent-oci 1.0 "$(blob agent-oci $type source/index.json)"

mkdir source/agent
echo '{"apiVersion": "v2", "name": "agent", "version": "0.1.0"}' >source/agent/Chart.yaml
tar -C source -czf source/chart.tgz agent
tag chart-oci 0.1.0 "$(manifest chart-oci application/vnd.cncf.helm.config.v1+json source/agent/Chart.yaml \
  application/vnd.cncf.helm.chart.content.v1.tar+gzip source/chart.tgz)"

rm -rf source
