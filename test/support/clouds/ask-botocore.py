"""For each environment on standard input, prints what botocore signs with as the profile in PROFILE."""

import json
import os
import sys
from unittest import mock

import botocore.loaders
import botocore.session

# Shared, since loading the services' descriptions takes most of the time.
loader = botocore.loaders.create_loader()


def answer():
    session = botocore.session.Session(profile=os.environ["PROFILE"])
    session.register_component("data_loader", loader)
    region = session.get_config_variable("region") or "us-east-1"
    session.set_config_variable("region", region)
    key = session.get_credentials().get_frozen_credentials()
    return {
        "accessKeyId": key.access_key,
        "secretAccessKey": key.secret_key,
        "sessionToken": key.token or None,
        "region": region,
    }


answers = []
for environment in json.load(sys.stdin):
    with mock.patch.dict(os.environ, environment, AWS_EC2_METADATA_DISABLED="true"):
        try:
            answers.append(answer())
        except Exception as error:
            answers.append({"error": repr(error)})
json.dump(answers, sys.stdout)
