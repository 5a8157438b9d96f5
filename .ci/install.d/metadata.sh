# Clients of the metadata services. cloud-init, Ignition and Azure's guest agent are only unpacked.
apt_install curl openssl rclone python3-boto3 python3-requests python3-google-auth python3-jwt \
  python3-cryptography python3-yaml python3-jinja2 python3-jsonpatch python3-jsonschema \
  python3-configobj python3-netifaces python3-oauthlib python3-serial python3-distro
apt_unpack cloud-init cloud-init
apt_unpack ignition ignition
apt_unpack waagent waagent
