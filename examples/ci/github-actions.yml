# Save as .github/workflows/proxy.yml. It expects the jar at tools/proxyproof.jar.
name: proxy
on: [push, pull_request]
permissions:
  contents: read

jobs:
  routes:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"

      - name: Prepare the sandbox
        # Ubuntu 24.04's AppArmor policy leaves a user namespace without capabilities.
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          sudo apt-get update -qq
          sudo apt-get install -y -qq nftables

      - name: Check the routes
        run: java -jar tools/proxyproof.jar run scenario.yaml --strict --out proxyproof-out

      - name: Put the verdict on the job page
        if: ${{ !cancelled() }}
        run: find proxyproof-out -name summary.md -exec cat {} + >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: proxyproof
          path: proxyproof-out
