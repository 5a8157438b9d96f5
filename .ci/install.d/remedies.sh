# The clients that remedies name.
apt_install git dnf maven faketime postgresql-client python3-pip python3-grpcio python3-aiohttp
conda_install gradle gradle
