"""Uses google-auth's default chain, and prints what Google's own verifier makes of the result."""

import google.auth
from google.auth.compute_engine import _metadata
from google.auth.transport import requests
from google.oauth2 import id_token

credentials, project = google.auth.default()
print("python project", project)

url = "https://storage.googleapis.com/download/storage/v1/b/infra/o/dir%2Fa%20b.txt?alt=media"
print("python object", requests.AuthorizedSession(credentials).get(url).text)

request = requests.Request()
identity = _metadata.get(request, "instance/service-accounts/default/identity?audience=me&format=full")
print("python verified", id_token.verify_oauth2_token(identity, request, "me")["email"])
