apt_install chromium chromium-driver python3-jsonschema
