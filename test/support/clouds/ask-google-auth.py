"""For each environment on standard input, prints the headers that Google's library calls with, and its project."""

import json
import os
import sys
from unittest import mock

# Read as the library loads. It then never asks a metadata server.
os.environ["NO_GCE_CHECK"] = "true"

import google.auth
import google.auth.transport.requests


def answer():
    credentials, project = google.auth.default(scopes=["https://www.googleapis.com/auth/cloud-platform"])
    credentials.refresh(google.auth.transport.requests.Request())
    headers = {}
    credentials.apply(headers)
    return {
        "authorization": headers["authorization"],
        "billed": headers.get("x-goog-user-project"),
        "project": project,
    }


answers = []
for environment in json.load(sys.stdin):
    # With no PATH, it cannot run the gcloud of whoever runs the tests.
    with mock.patch.dict(os.environ, environment, PATH="", REQUESTS_CA_BUNDLE=environment["SSL_CERT_FILE"]):
        try:
            answers.append(answer())
        except Exception as error:
            answers.append({"error": repr(error)})
json.dump(answers, sys.stdout)
