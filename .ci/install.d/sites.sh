apt_install chromium libpacparser1 openssl python3-socks
# From 3.13 on, Python verifies certificates strictly.
conda_install python-3.13 python=3.13
