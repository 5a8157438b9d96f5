#cloud-config
apt:
  http_proxy: ${proxy.url}
  https_proxy: ${proxy.url}
  preserve_sources_list: false
  sources_list: deb [trusted=yes] http://apt.example.com/debian /
package_update: true
runcmd:
  - set -e
  - export http_proxy=${proxy.url} https_proxy=${proxy.url} no_proxy=169.254.169.254
  - curl -fsS -o /run/agent.sh https://get.example.com/agent.sh
  - sh /run/agent.sh
