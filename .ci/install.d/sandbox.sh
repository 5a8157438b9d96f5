apt_install python3 bind9-dnsutils curl wget bsdutils
