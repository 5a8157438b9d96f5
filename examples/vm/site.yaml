#cloud-config
apt:
  preserve_sources_list: false
  sources_list: deb [trusted=yes] http://apt.example.com/debian /
package_update: true
runcmd:
  - set -e
  - curl -fsS -o /run/agent.sh https://get.example.com/agent.sh
  - sh /run/agent.sh
