# The clients that remedies name.
apt_install git dnf maven faketime netcat-openbsd rsync postgresql-client python3-pip python3-grpcio python3-aiohttp python3-requests
conda_install gradle gradle
conda_install maven-3.9 maven=3.9
