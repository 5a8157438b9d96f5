# $1 is the AWS CLI.
set -eu
aws=$1
head -c 104857600 /dev/urandom > big
"$aws" s3 cp --quiet big 's3://infra/images/disk 1.raw'
"$aws" s3 cp --quiet --recursive s3://infra/ down
cmp big 'down/images/disk 1.raw'
rm big
cat down/hello.txt
"$aws" s3api head-object --bucket infra --key 'images/disk 1.raw' --query ETag --output text
