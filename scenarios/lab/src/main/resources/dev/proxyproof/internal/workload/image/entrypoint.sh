#!/bin/bash
# The image's `proxyproof`. It gives `serve` the defaults of a container, and adds `health`.
set -eu
PORT_FILE=/tmp/proxyproof-control-port
NET_ADMIN=12

health() {
  local port=3129 status
  [ ! -f $PORT_FILE ] || port=$(<$PORT_FILE)
  exec 3<>"/dev/tcp/127.0.0.1/$port"
  printf 'GET /v1/health HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n' >&3
  read -r _ status _ <&3
  [ "$status" = 200 ]
}

# Whether an option is among the arguments. Its value is left in $value.
given() {
  local i
  for i in "${!arguments[@]}"; do
    case ${arguments[i]} in
      "$1") value=${arguments[i + 1]:-} && return ;;
      "$1"=*) value=${arguments[i]#*=} && return ;;
    esac
  done
  return 1
}

status_field() {
  sed -n "s/^$1:\s*//p" /proc/self/status
}

refuse() {
  echo "proxyproof: $1" >&2
  exit 3
}

serve_defaults() {
  [ -w /tmp ] || refuse "the lab must write to /tmp; with --read-only, add --tmpfs /tmp:exec"
  if (((0x$(status_field CapBnd) >> NET_ADMIN) & 1)); then
    if ! given --container && ! given --gateway; then
      # A container's own network has neither a card nor a bridge.
      if compgen -G '/sys/class/net/*/device' >/dev/null || compgen -G '/sys/class/net/*/bridge' >/dev/null; then
        refuse "this looks like a machine's own network, and capture would cut it off; drop --network host or NET_ADMIN, or choose with --gateway or --container"
      fi
      arguments+=(--container)
    fi
    if [ $EUID != 0 ]; then
      [ "$(status_field NoNewPrivs)" != 1 ] ||
        refuse "under no-new-privileges only root gets NET_ADMIN; add --user 0:31280"
      launcher=(/opt/proxyproof/with-net-admin --inh-caps +net_admin --ambient-caps +net_admin)
    fi
  elif ! given --container && ! given --bind; then
    arguments+=(--bind 0.0.0.0)
  fi
  given --control-port || { arguments+=(--control-port 3129) && value=3129; }
  echo "$value" >$PORT_FILE
  given --client-files || [ ! -w /proxyproof ] || arguments+=(--client-files /proxyproof)
}

arguments=("$@")
launcher=()
case ${1:-} in
  health) health && exit || exit 1 ;;
  serve) serve_defaults ;;
esac
export LC_ALL=C.UTF-8
# Two containers of a pod share /tmp, where their JVMs would both want one file of statistics.
exec "${launcher[@]}" java -XX:+UseSerialGC -XX:-UsePerfData -XX:SharedArchiveFile=/opt/proxyproof/classes.jsa \
  -jar /opt/proxyproof/proxyproof.jar "${arguments[@]}"
