# Clients of the proxy's logins. cntlm is only unpacked, since installing it would start a service.
apt_install curl git krb5-user gss-ntlmssp
apt_unpack cntlm cntlm
