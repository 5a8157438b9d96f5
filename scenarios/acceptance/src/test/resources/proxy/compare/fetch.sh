# sh fetch.sh curl|wget. Like the other clients here, it reads "NAME METHOD URL PROXY" lines from
# requests.txt, and prints "NAME STATUS BODY" for each, or "NAME failed ERROR".
export LC_ALL=C
while read -r name method url proxy; do
  export http_proxy=$proxy https_proxy=$proxy
  : >body
  if [ "$1" = curl ]; then
    case $method in GET) how= ;; HEAD) how="-I" ;; POST) how="--data-binary @upload" ;; esac
    status=$(curl -gsSL --cacert origin.pem -o body -w '%{http_code}' $how "$url" 2>log) ||
      status="failed $(cat log)"
    [ "$method" != HEAD ] || : >body
  else
    case $method in GET) how= ;; HEAD) how="--method HEAD" ;; POST) how="--post-file upload" ;; esac
    wget -S --no-hsts --tries 1 --ca-certificate origin.pem -O body $how "$url" 2>log
    case $? in
      0 | 8) status=$(sed -n 's|^  HTTP/1.1 \([0-9]*\).*|\1|p' log | tail -n 1) ;;
      *) status="failed $(grep -o 'tunneling failed: [A-Z][A-Za-z ]*\|closed at byte [0-9]*' log)" ;;
    esac
  fi
  [ "$status" = 200 ] || : >body
  echo "$name $status" "$(cat body)"
done <requests.txt
