# Meets each fault over plain HTTP, then HTTP/1.1 and HTTP/2 in a tunnel, and writes what curl saw.
meet() {
  line=$2
  for way in http:--http1.1 https:--http1.1 https:--http2; do
    : >body
    status=$(curl -s $3 "${way#*:}" -o body -w '%{http_code}' "${way%:*}://$1.example.com/$2")
    case $? in
      0) line="$line, $status $(cat body)" ;;
      28) line="$line, timed out" ;;
      *) line="$line, failed" ;;
    esac
  done
  echo "$line"
}

{
  for fault in respond reset truncate delay throttle; do meet api $fault; done
  meet api hang "--max-time 0.5"
  meet silent idle
  meet down down
} >faults.txt
