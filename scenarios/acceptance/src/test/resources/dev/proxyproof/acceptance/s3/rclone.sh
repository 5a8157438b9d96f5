# $1 is rclone.
set -eu
export RCLONE_CONFIG=/dev/null RCLONE_S3_PROVIDER=AWS RCLONE_S3_ENV_AUTH=true
export RCLONE_RETRIES=1 RCLONE_LOW_LEVEL_RETRIES=1 RCLONE_S3_UPLOAD_CUTOFF=5M RCLONE_S3_LIST_CHUNK=2
# rclone 1.60 refuses to start with this variable; it obeys SSL_CERT_FILE.
unset AWS_CA_BUNDLE
mkdir -p 'up/a b'
head -c 12000000 /dev/urandom > up/big
for name in 'a b/c+d' '100%' 'größe' plain; do echo "$name" > "up/$name"; done
"$1" copy up :s3:made/tree
"$1" move :s3:made/tree/plain :s3:infra/moved
"$1" copy :s3:made/tree down
"$1" copy :s3:infra/moved down
diff -r up down
"$1" purge :s3:made
"$1" lsf :s3:
