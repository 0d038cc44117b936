"""Serves moto on loopback, with the faults mended that stop the real provider, until standard input closes.

They are mended here and not on the wire, so that moto can still check each request's signature.
"""

import ipaddress
import itertools
import logging
import os
import sys

from moto.ec2.models.security_groups import SecurityGroupRule
from moto.ec2.models.subnets import Subnet
from moto.elbv2.exceptions import TargetGroupNotFoundError
from moto.elbv2.models import ELBv2Backend
from moto.iam.access_control import IAMPolicyStatement
from moto.moto_server.threaded_moto_server import ThreadedMotoServer
from moto.secretsmanager.responses import SecretsManagerResponse


def mend(owner, name):
    def replace(mended):
        original = getattr(owner, name)
        setattr(owner, name, lambda *args, **named: mended(original, *args, **named))

    return replace


@mend(SecurityGroupRule, "__init__")
def rule_without_ports(original, self, ec2_backend, ip_protocol, group_id, from_port, to_port, *args, **named):
    """IP-in-IP has no ports, and moto fails without them."""
    ports = [-1 if port is None else port for port in (from_port, to_port)]
    original(self, ec2_backend, ip_protocol, group_id, *ports, *args, **named)


@mend(ELBv2Backend, "describe_target_groups")
def no_target_groups_yet(original, self, load_balancer_arn, *args, **named):
    """For a load balancer that has none, AWS gives an empty list."""
    try:
        return original(self, load_balancer_arn, *args, **named)
    except TargetGroupNotFoundError:
        if not load_balancer_arn:
            raise
        return []


@mend(ELBv2Backend, "create_load_balancer")
def address_on_loopback(original, *args, **named):
    """The controllers look this name up and connect to it."""
    balancer = original(*args, **named)
    balancer.dns_name = os.environ["LOAD_BALANCER_ADDRESS"]
    return balancer


@mend(IAMPolicyStatement, "_check_principal")
def admin_acts_for_ec2(original, self, principal):
    """The test's metadata service hands out an instance's credentials, as EC2 would."""
    if "ec2.amazonaws.com" in self._statement.get("Principal", {}).get("Service", []):
        return principal.endswith(":user/admin")
    return original(self, principal)


def secret_of(self):
    """An instance's role may read only the provider's secrets, and moto would check its rights on "*"."""
    name = self._get_param("SecretId") or self._get_param("Name")
    return f"arn:aws:secretsmanager:{self.region}:{self.current_account}:secret:{name}" if name else "*"


SecretsManagerResponse._determine_resource = secret_of

if first := os.environ.get("FIRST_INSTANCE_ADDRESS"):
    # Real guests are all on one bridge, whichever subnet they are in.
    offsets = itertools.count()
    Subnet.get_available_subnet_ip = lambda self, instance: str(ipaddress.ip_address(first) + next(offsets))

logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdin.read()
