"""Uses S3 and STS through boto3's default credential chain. Any surprise ends it with an error."""
import io
import os
import urllib.error
import urllib.request

import boto3
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import ClientError

s3 = boto3.client("s3", region_name="us-east-1")


def read(bucket, key, client=s3, **more):
    return client.get_object(Bucket=bucket, Key=key, **more)["Body"].read()


def refusal(call, *arguments, **more):
    try:
        call(*arguments, **more)
    except ClientError as e:
        return e.response["Error"]["Code"]
    raise AssertionError("it was accepted")


def fetch(url, data=None):
    request = urllib.request.Request(url, data, method="PUT" if data else "GET")
    if data:
        request.add_header("Content-Type", "text/plain")
    try:
        return urllib.request.urlopen(request).read()
    except urllib.error.HTTPError as e:
        return e.read()


def pages(operation, field, **more):
    paging = {"PageSize": 2}
    found = s3.get_paginator(operation).paginate(Bucket="made", PaginationConfig=paging, **more)
    return [entry for page in found for entry in page.get(field, [])]


def awkward_keys():
    keys = ["a b", "a+b", "100%", "%41", "../../up", "x//y", "/lead", "dir/", "größe/日本", "<&>?#"]
    s3.create_bucket(Bucket="made")
    for key in keys:
        s3.put_object(Bucket="made", Key=key, Body=key.encode(), Metadata={"owner": "a  b"})
        assert read("made", key) == key.encode(), key
    for operation, field in [
        ("list_objects", "Contents"),
        ("list_objects_v2", "Contents"),
        ("list_object_versions", "Versions"),
    ]:
        assert [entry["Key"] for entry in pages(operation, field)] == sorted(keys), operation
        prefixes = [entry["Prefix"] for entry in pages(operation, "CommonPrefixes", Delimiter="/")]
        assert prefixes == ["../", "/", "dir/", "größe/", "x/"], prefixes
    s3.copy_object(Bucket="infra", Key="copy", CopySource={"Bucket": "made", "Key": "größe/日本"})
    assert s3.head_object(Bucket="infra", Key="copy")["Metadata"] == {"owner": "a  b"}
    assert refusal(s3.delete_bucket, Bucket="made") == "BucketNotEmpty"
    s3.delete_objects(Bucket="made", Delete={"Objects": [{"Key": key} for key in keys]})
    s3.delete_bucket(Bucket="made")


def multipart():
    data = os.urandom(11 << 20)
    parts = TransferConfig(multipart_threshold=5 << 20, multipart_chunksize=5 << 20)
    s3.upload_fileobj(io.BytesIO(data), "infra", "big", Config=parts)
    s3.copy({"Bucket": "infra", "Key": "big"}, "infra", "bigger", Config=parts)
    back = io.BytesIO()
    s3.download_fileobj("infra", "bigger", back, Config=parts)
    assert back.getvalue() == data
    assert s3.head_object(Bucket="infra", Key="bigger")["ETag"].endswith('-3"')


def checksums():
    for algorithm in ["CRC32", "SHA1", "SHA256"]:
        s3.put_object(Bucket="infra", Key="summed", Body=b"123456789", ChecksumAlgorithm=algorithm)
        assert read("infra", "summed", ChecksumMode="ENABLED") == b"123456789"


def presigned():
    version4 = boto3.client("s3", region_name="us-east-1", config=Config(signature_version="s3v4"))
    for client, mark in [(s3, "AWSAccessKeyId="), (version4, "X-Amz-Credential=")]:
        where = {"Bucket": "infra", "Key": "signed " + mark[:3]}
        put = client.generate_presigned_url("put_object", {**where, "ContentType": "text/plain"})
        get = client.generate_presigned_url("get_object", {**where, "ResponseContentType": "a/b"})
        assert mark in put and fetch(put, b"sent") == b"" and fetch(get) == b"sent"
        assert b"SignatureDoesNotMatch" in fetch(get.replace("/signed", "/other"))
    assert b"Request has expired" in fetch(s3.generate_presigned_url("get_object", where, -5))


def regions():
    assert s3.get_bucket_location(Bucket="far")["LocationConstraint"] == "eu-central-1"
    assert read("far", "where") == b"Frankfurt"
    assert read("far", "where", boto3.client("s3", region_name="us-west-2")) == b"Frankfurt"


def identities():
    sts = boto3.client("sts", region_name="us-east-1")
    assert ":assumed-role/" in sts.get_caller_identity()["Arn"]
    role = "arn:aws:iam::111122223333:role/deploy"
    got = sts.assume_role(RoleArn=role, RoleSessionName="boot")["Credentials"]
    key = got["AccessKeyId"], got["SecretAccessKey"], got["SessionToken"]
    assumed = boto3.Session(*key, region_name="us-east-1")
    arn = assumed.client("sts").get_caller_identity()["Arn"]
    assert arn == "arn:aws:sts::111122223333:assumed-role/deploy/boot"
    assert read("infra", "hello.txt", assumed.client("s3")) == b"hello\n"
    wrong = boto3.Session(key[0], "not the secret", key[2], region_name="us-east-1")
    code = refusal(wrong.client("s3").put_object, Bucket="infra", Key="never", Body=b"x")
    assert code == "SignatureDoesNotMatch" and refusal(read, "infra", "never") == "NoSuchKey"
    assert refusal(wrong.client("sts").get_caller_identity) == "SignatureDoesNotMatch"
    assert refusal(sts.get_session_token) == "NotImplemented"
    assert refusal(s3.get_bucket_policy, Bucket="infra") == "NotImplemented"


for check in [awkward_keys, multipart, checksums, presigned, regions, identities]:
    check()
print("done")
