# Three kubelets ask to join. The installer approves whatever is pending, then counts the nodes.
API=https://api.cluster.test:6443
CSRS=$API/apis/certificates.k8s.io/v1/certificatesigningrequests
BOOTSTRAPPER=system:serviceaccount:openshift-infra:node-bootstrapper

# call USER CURL_ARGUMENTS...
call() {
  user=$1
  shift
  curl -fsS -H "Authorization: Bearer $user" -H 'Content-Type: application/json' "$@"
}

# on NUMBER USER CURL_ARGUMENTS...: a call from that node's address, with its own settings.
on() (
  number=$1
  shift
  if [ "$number" = 3 ]; then export no_proxy="$NODE_3_NO_PROXY" NO_PROXY="$NODE_3_NO_PROXY"; fi
  call "$@" --interface "10.0.0.1$number"
)

# ask NUMBER client|server SIGNER USER
ask() {
  request=$(sed -n "s/^node-$1 $2 //p" requests.txt)
  on "$1" "$4" -o /dev/null "$CSRS" -d '{
    "metadata": {"name": "node-'"$1-$2"'"},
    "spec": {
      "request": "'"$request"'",
      "signerName": "kubernetes.io/'"$3"'",
      "usages": ["digital signature", "'"$2"' auth"]}}'
}

names() {
  call system:admin "$1" | tr '{,' '\n\n' | sed -n 's/^"name":"\([^"]*\)".*/\1/p'
}

approve_pending() {
  for csr in $(names "$CSRS"); do
    case $(call system:admin "$CSRS/$csr") in *'"status":{}'*)
      call system:admin -X PUT -o /dev/null "$CSRS/$csr/approval" -d '{
        "metadata": {"name": "'"$csr"'"},
        "status": {"conditions": [{"type": "Approved", "status": "True"}]}}' && echo "approved $csr" ;;
    esac
  done
}

asked=
for n in 1 2 3; do
  ask $n client kube-apiserver-client-kubelet $BOOTSTRAPPER && asked="$asked $n"
done
approve_pending

# A kubelet that has its client certificate registers, and asks for its serving certificate.
for n in $asked; do
  case $(on "$n" $BOOTSTRAPPER "$CSRS/node-$n-client") in *'"certificate":'*)
    on "$n" "system:node:node-$n" -o /dev/null "$API/api/v1/nodes" -d '{"metadata": {"name": "node-'"$n"'"}}'
    ask "$n" server kubelet-serving "system:node:node-$n" ;;
  esac
done
approve_pending

joined=0
for node in $(names "$API/api/v1/nodes"); do
  call system:admin -o /dev/null "$API/api/v1/nodes/$node/proxy/healthz" && joined=$((joined + 1))
done
echo "no request is pending; $joined of 3 nodes have joined"
[ $joined = 3 ]
