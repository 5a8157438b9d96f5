name: proxyproof-example

x-lab: &lab
  image: ${PROXYPROOF_IMAGE:-proxyproof}
  pull_policy: never
  environment:
    # The control API is on the lab's loopback, and closed to the workload.
    PROXYPROOF_TOKEN: compose-example

services:
  lab:
    <<: *lab
    # With --container it does not start unless it can capture.
    command: serve /scenario/scenario.yaml --container
    cap_add: [NET_ADMIN]
    # Older engines switch IPv6 off, and attempts on it then fail unseen.
    sysctls: {net.ipv6.conf.lo.disable_ipv6: 0}
    volumes: [".:/scenario:ro", "client-files:/proxyproof"]

  workload:
    image: ${WORKLOAD_IMAGE:-curlimages/curl}
    network_mode: service:lab
    cap_drop: [NET_RAW]
    volumes: ["client-files:/proxyproof"]
    depends_on:
      lab: {condition: service_healthy}
    # Reads the proxy variables and CA paths that the lab wrote, then runs the command.
    entrypoint: [sh, -c, '. /proxyproof/proxyproof.env && exec "$$@"', sh]
    command: curl -fsS ${CURL_OPTIONS:-} https://mirror.corp.test/release.txt

  verify:
    <<: *lab
    command: verify /scenario/scenario.yaml --lab http://127.0.0.1:3129
    network_mode: service:lab
    volumes: [".:/scenario:ro"]
    depends_on:
      workload: {condition: service_completed_successfully}

volumes:
  client-files:
