"""Verifies the access token on standard input against the tenant's published keys."""

import sys

import jwt

token = sys.stdin.read().strip()
keys = jwt.PyJWKClient("https://login.microsoftonline.com/common/discovery/v2.0/keys")
key = keys.get_signing_key_from_jwt(token).key
claims = jwt.decode(token, key, algorithms=["RS256"], audience="https://vault.azure.net")
print("azure verified", claims["xms_mirid"].rsplit("/", 1)[1])
