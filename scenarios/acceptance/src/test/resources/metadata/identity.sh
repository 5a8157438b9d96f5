#!/bin/sh
# Checks the identity document's signatures with OpenSSL, over IPv6 and IMDSv2.
set -eu
base='http://[fd00:ec2::254]/latest'
token=$(curl -fsS -g -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 60' "$base/api/token")
for name in document signature rsa2048; do
  curl -fsS -g -H "X-aws-ec2-metadata-token: $token" "$base/dynamic/instance-identity/$name" >$name
done
base64 -d rsa2048 | openssl smime -verify -inform DER -CAfile "$SSL_CERT_FILE" -signer signer.pem -out signed
cmp signed document
openssl x509 -in signer.pem -pubkey -noout >key.pem
base64 -d signature >signature.bin
openssl dgst -sha256 -verify key.pem -signature signature.bin document
