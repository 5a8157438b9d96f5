#!/bin/sh
# Usage: boot.sh PLATFORM TOOLS. Runs cloud-init's reader and then Ignition's fetch stage, as a
# machine would at its first boot. Both write under /run, so they get one of their own.
set -eu
if [ -z "${PRIVATE_RUN:-}" ]; then
  PRIVATE_RUN=yes exec unshare -Urm sh "$0" "$@"
fi
mount -t tmpfs tmpfs /run
mkdir /run/cloud-init "$1"

PYTHONDONTWRITEBYTECODE=1 PYTHONPATH="$2/cloud-init/usr/lib/python3/dist-packages" \
  /usr/bin/python3 "$(dirname "$0")/crawl.py" "$1" >"$1/cloud-init.json"

"$2/ignition/usr/lib/dracut/modules.d/30ignition/ignition" -platform "$1" -stage fetch \
  -root "$PWD/$1" -config-cache "$1/ignition.json" -state-file "$1/state" \
  -neednet "$1/neednet" -log-to-stdout
