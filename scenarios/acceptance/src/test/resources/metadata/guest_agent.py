"""Takes Azure's guest agent through protocol detection and its first reports."""
import json
import os
import sys

sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1] + "/usr/lib/python3/dist-packages")

from azurelinuxagent.common import conf, logger
from azurelinuxagent.common.protocol.restapi import ProvisionStatus
from azurelinuxagent.common.protocol.wire import WireProtocol

with open("waagent.conf", "w") as settings:
    settings.write("Lib.Dir=%s\nDebug.EnableFastTrack=y\n" % os.getcwd())
conf.load_conf_from_file("waagent.conf")
logger.add_logger_appender(logger.AppenderType.FILE, logger.LogLevel.WARNING, path="complaints.log")

protocol = WireProtocol("168.63.129.16")
protocol.detect()
plugin = protocol.client.get_host_plugin()
found = {
    "vm": protocol.get_vminfo().vmName,
    "config": plugin.role_config_name,
    "plugin": plugin.ensure_initialized() and plugin.get_health(),
}
ready = ProvisionStatus(status="Ready")
ready.properties.certificateThumbprint = "00"
protocol.report_provision_status(ready)
protocol.client.send_encoded_event("lab", b"<Event/>")
with open("agent.json", "w") as out:
    json.dump(found, out)
