"""For each environment on standard input, prints the sign-in that openstacksdk makes. Nothing is sent."""

import importlib
import json
import logging
import os
import sys
import warnings
from unittest import mock

from keystoneauth1 import exceptions, session
from openstack.config import loader

logging.disable()
warnings.simplefilter("ignore")


class Caught(Exception):
    pass


class Recorder(session.Session):
    def request(self, url, method, **options):
        if method != "POST":
            raise exceptions.ConnectFailure()
        raise Caught(url, options["json"]["auth"])


def answer():
    os.chdir(os.environ["HOME"] + "/work")
    # It works out its folders when it is imported.
    importlib.reload(loader)
    # As the openstack command passes them.
    cloud = loader.OpenStackConfig().get_one(os.environ.get("OS_CLOUD"), region_name=os.environ.get("OS_REGION_NAME"))
    try:
        cloud.get_auth().get_auth_ref(Recorder())
    except Caught as caught:
        url, auth = caught.args
    return {
        "url": url,
        "auth": json.loads(json.dumps(auth)),
        "region": cloud.get_region_name() or None,
        "interface": cloud.get_interface("compute"),
        "verify": cloud.get_requests_verify_args()[0],
    }


answers = []
for environment in json.load(sys.stdin):
    with mock.patch.dict(os.environ, environment):
        try:
            answers.append(answer())
        except Exception as error:
            answers.append({"error": repr(error)})
json.dump(answers, sys.stdout)
