"""Prints who STS takes boto3's default credentials for."""

import boto3

print(boto3.client("sts", region_name="us-east-1").get_caller_identity()["Arn"])
