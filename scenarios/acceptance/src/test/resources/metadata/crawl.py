"""Reads one platform's metadata with cloud-init's own code, and prints what it understood."""

import base64
import json
import logging
import sys

from cloudinit import helpers, sources


def aws():
    from cloudinit.sources import DataSourceEc2

    source = DataSourceEc2.DataSourceEc2({}, None, helpers.Paths({}))
    # cloud-init learns its platform from DMI, and only on AWS does it ask for a token.
    source._cloud_name = DataSourceEc2.CloudNames.AWS
    found = source.crawl_metadata()
    meta = found["meta-data"]
    return {
        "userData": found["user-data"],
        "keys": sources.normalize_pubkey_data(meta["public-keys"]),
        "address": meta["network"]["interfaces"]["macs"][meta["mac"]]["local-ipv4s"],
        "tag": meta["tags"]["instance"]["team"],
        "region": found["dynamic"]["instance-identity"]["document"]["region"],
    }


def azure():
    from cloudinit.sources import DataSourceAzure
    from cloudinit.sources.helpers import azure as fabric

    found = DataSourceAzure.get_metadata_from_imds(0, api_version=DataSourceAzure.IMDS_VER_WANT)
    network = DataSourceAzure.generate_network_config_from_instance_network_metadata(found["network"])
    # Its diagnostics read the machine's log files, and are no part of metadata.
    fabric.push_log_to_kvp = lambda *_: None
    fabric.get_metadata_from_fabric(endpoint=fabric.DEFAULT_WIRESERVER_ENDPOINT)
    return {
        "userData": base64.b64decode(DataSourceAzure._userdata_from_imds(found)),
        "keys": [key["keyData"] for key in found["compute"]["publicKeys"]],
        "mac": network["ethernets"]["eth0"]["match"]["macaddress"],
    }


def gcp():
    from cloudinit.sources import DataSourceGCE

    found = DataSourceGCE.read_md(url_params=sources.URLParams(0, 10, 0, 0), platform_check=False)
    meta = found["meta-data"]
    DataSourceGCE._write_host_key_to_guest_attributes("ssh-ed25519", "AAAA")
    return {
        "userData": found["user-data"],
        "keys": DataSourceGCE._parse_public_keys(meta["public-keys-data"], "core"),
        "zone": meta["availability-zone"],
    }


def openstack():
    from cloudinit.sources import DataSourceOpenStack
    from cloudinit.sources.helpers.openstack import convert_net_json

    found = DataSourceOpenStack.read_metadata_service(DataSourceOpenStack.DEF_MD_URL, retries=0)
    network = convert_net_json(found["networkdata"], {"02:00:0a:00:00:05": "eth0"})
    return {
        "userData": found["userdata"],
        "keys": sources.normalize_pubkey_data(found["metadata"]["public_keys"]),
        "address": network["config"][0]["subnets"][0]["address"],
        "ec2Address": found["ec2-metadata"]["local-ipv4"],
        "vendorData": found["vendordata"]["motd"],
    }


class Complaints(logging.Handler):
    """cloud-init logs most failures and carries on."""

    seen = []

    def emit(self, record):
        self.seen.append(record.getMessage())


logging.getLogger().addHandler(Complaints(logging.WARNING))
result = globals()[sys.argv[1]]()
json.dump({**result, "complaints": Complaints.seen}, sys.stdout, default=bytes.decode)
