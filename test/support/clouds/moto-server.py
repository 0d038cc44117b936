"""Serves moto on loopback, with the faults mended that stop the real provider, until standard input closes.

They are mended here and not on the wire, so that moto can still check each request's signature.
"""

import logging
import os
import sys

from moto.ec2.models.security_groups import SecurityGroupRule
from moto.elbv2.exceptions import TargetGroupNotFoundError
from moto.elbv2.models import ELBv2Backend
from moto.moto_server.threaded_moto_server import ThreadedMotoServer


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


logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdin.read()
