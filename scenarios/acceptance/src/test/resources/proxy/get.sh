# sh get.sh NAME URL... writes a line to NAME.txt for each URL: status, HTTP version and body.
name=$1
shift
for url; do
  : >body
  status=$(curl -s -o body -w '%{http_code} %{http_version}' "$url")
  echo "$status $(head -n 1 body)"
done >"$name.txt"
