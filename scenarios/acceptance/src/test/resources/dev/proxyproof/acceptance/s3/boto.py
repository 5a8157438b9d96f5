"""Uses S3 and STS through boto3's default credential chain. Any surprise ends it with an error."""
import io
import json
import os
import urllib.error
import urllib.request

import boto3
from boto3.s3.transfer import TransferConfig
from botocore import UNSIGNED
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
    assert refusal(s3.get_bucket_cors, Bucket="infra") == "NotImplemented"


def bucket_settings():
    statement = {"Effect": "Deny", "Principal": "*", "Action": "s3:*", "Resource": "arn:aws:s3:::set/*"}
    policy = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    tags = {"TagSet": [{"Key": "kubernetes.io/cluster/a", "Value": "owned"}]}
    block = {"BlockPublicAcls": True}
    rules = {"Rules": [{"ID": "a", "Status": "Enabled", "Filter": {}, "Expiration": {"Days": 1}}]}
    s3.create_bucket(Bucket="set")
    for name, argument, value, returned, unset in [
        ("bucket_tagging", "Tagging", tags, tags, "NoSuchTagSet"),
        ("bucket_policy", "Policy", policy, None, "NoSuchBucketPolicy"),
        ("public_access_block", "PublicAccessBlockConfiguration", block, None, "NoSuchPublicAccessBlockConfiguration"),
        ("bucket_lifecycle_configuration", "LifecycleConfiguration", rules, rules, "NoSuchLifecycleConfiguration"),
    ]:
        get = getattr(s3, "get_" + name)
        assert refusal(get, Bucket="set") == unset
        getattr(s3, "put_" + name)(Bucket="set", **{argument: value})
        assert (returned or {argument: value}).items() <= get(Bucket="set").items(), name
        getattr(s3, "delete_" + name.replace("_configuration", ""))(Bucket="set")
        assert refusal(get, Bucket="set") == unset

    def method():
        rule = s3.get_bucket_encryption(Bucket="set")["ServerSideEncryptionConfiguration"]["Rules"][0]
        return rule["ApplyServerSideEncryptionByDefault"]["SSEAlgorithm"]

    kms = {"Rules": [{"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "aws:kms"}}]}
    s3.put_bucket_encryption(Bucket="set", ServerSideEncryptionConfiguration=kms)
    assert method() == "aws:kms"
    s3.delete_bucket_encryption(Bucket="set")
    assert method() == "AES256"
    where = {"Bucket": "infra", "Key": "hello.txt"}
    s3.put_object_tagging(Tagging=tags, **where)
    assert s3.get_object_tagging(**where)["TagSet"] == tags["TagSet"]
    s3.delete_object_tagging(**where)
    assert s3.get_object_tagging(**where)["TagSet"] == []


def encrypted_upload_that_is_completed_twice():
    kms = {"ServerSideEncryption": "aws:kms", "SSEKMSKeyId": "key", "BucketKeyEnabled": True}
    where = {"Bucket": "set", "Key": "secret"}
    answers = [s3.put_object(Body=b"x", **where, **kms)]
    answers.append(s3.copy_object(CopySource="infra/hello.txt", **where, **kms))
    answers.append(s3.create_multipart_upload(**where, **kms))
    upload = dict(where, UploadId=answers[-1]["UploadId"])
    answers.append(s3.upload_part_copy(PartNumber=2, CopySource="infra/hello.txt", **upload))
    answers.append(s3.upload_part(PartNumber=1, Body=b"part", **upload))
    parts = {"Parts": [{"PartNumber": 1, "ETag": answers[-1]["ETag"]}]}
    answers += [s3.complete_multipart_upload(MultipartUpload=parts, **upload) for _ in range(2)]
    answers.append(s3.head_object(**where))
    assert all(kms.items() <= answer.items() for answer in answers), answers
    assert len({answer["ETag"] for answer in answers[-3:]}) == 1
    other = {"Parts": [{"PartNumber": 1, "ETag": "0" * 32}]}
    assert refusal(s3.complete_multipart_upload, MultipartUpload=other, **upload) == "NoSuchUpload"


def version_2_and_public_buckets():
    old = Config(signature_version="s3", s3={"addressing_style": "path"})
    v2 = boto3.client("s3", region_name="us-east-1", config=old)
    v2.create_bucket(Bucket="listed", ACL="public-read")
    v2.put_object(Bucket="listed", Key="private", Body=b"x")
    v2.put_object(Bucket="listed", Key="public", Body=b"x", ACL="public-read")
    v2.head_bucket(Bucket="listed")
    assert len(v2.list_objects(Bucket="listed")["Contents"]) == 2
    assert b"<Key>private" in fetch(v2.generate_presigned_url("list_objects", {"Bucket": "listed"}))
    anyone = boto3.client("s3", region_name="us-east-1", config=Config(signature_version=UNSIGNED))
    assert anyone.list_objects_v2(Bucket="listed")["KeyCount"] == 2
    assert read("listed", "public", anyone) == b"x"
    assert refusal(read, "listed", "private", anyone) == "AccessDenied"
    assert refusal(read, "listed", "absent", anyone) == "NoSuchKey"


def partitions():
    """Each partition that this boto3 knows, at the names that it works out itself."""
    session = boto3.Session()
    known = {name: session.get_available_regions("s3", name) for name in session.get_available_partitions()}
    others = {name: regions[0] for name, regions in known.items() if regions and name != "aws"}
    assert len(others) >= 4, others
    for name, region in others.items():
        there = session.client("s3", region_name=region)
        there.create_bucket(Bucket=name, CreateBucketConfiguration={"LocationConstraint": region})
        there.put_object(Bucket=name, Key="k", Body=b"x")
        assert read(name, "k", there) == b"x" and refusal(read, name, "k") == "NoSuchBucket"
        arn = session.client("sts", region_name=region).get_caller_identity()["Arn"]
        assert arn.startswith("arn:" + name + ":sts:"), arn


def services_that_are_not_simulated():
    """One for each protocol: query, JSON, REST with JSON and with XML, and EC2's own."""
    calls = {"sns": "list_topics", "secretsmanager": "list_secrets", "eks": "list_clusters",
             "route53": "list_hosted_zones", "ec2": "describe_regions"}
    for service, call in calls.items():
        client = boto3.client(service, region_name="us-east-1")
        assert refusal(getattr(client, call)) == "NotSimulated", service


for check in [awkward_keys, multipart, checksums, presigned, regions, identities, bucket_settings]:
    check()
for check in [encrypted_upload_that_is_completed_twice, version_2_and_public_buckets, partitions]:
    check()
services_that_are_not_simulated()
print("done")
