description: |
  The bootstrap machine fetches its Ignition config from S3 around the proxy.
  The OpenShift installer gave the machine a stub with a presigned S3 URL and no `ignition.proxy`,
  so behind a corporate proxy the download never arrived (Red Hat Bugzilla 2090836, fixed in 4.11).
