#!/usr/bin/env python3
"""Serves one line of text from every unit."""

import http.client
import socket

import ops
import yaml


class HelloCharm(ops.CharmBase):
    def __init__(self, framework: ops.Framework):
        super().__init__(framework)
        # A refresh is always followed by config-changed, so upgrade-charm needs no handler.
        framework.observe(self.on.config_changed, self._configure)
        framework.observe(self.on.leader_elected, self._configure)
        framework.observe(self.on.fetch_action, self._fetch)

    def _configure(self, _: ops.EventBase):
        port = self.config["port"]
        if not 1 <= port <= 65535:
            self.unit.status = ops.BlockedStatus(f"port must be from 1 to 65535, not {port}")
            return
        if self.unit.is_leader():
            self.model.pod.set_spec(self._pod_spec(port))
            self.app.status = ops.ActiveStatus()
        self.unit.status = ops.ActiveStatus(f"serving on port {port}")

    def _pod_spec(self, port: int) -> dict:
        greeting = self.config["greeting"]
        image = yaml.safe_load(self.model.resources.fetch("image").read_text())
        container = {
            "name": "hello",
            "imageDetails": {
                "imagePath": image["registrypath"],
                "username": image.get("username", ""),
                "password": image.get("password", ""),
            },
            "imagePullPolicy": "IfNotPresent",
            "command": ["python3", "/srv/hello/server.py", str(port)],
            "ports": [{"name": "http", "containerPort": port}],
            "volumeConfig": [
                {
                    "name": "site",
                    "mountPath": "/srv/hello",
                    "files": [
                        {"path": "server.py", "content": (self.charm_dir / "src/server.py").read_text()},
                        {"path": "page.txt", "content": greeting.upper() if self.config["shout"] else greeting},
                    ],
                }
            ],
            "kubernetes": {"readinessProbe": {"tcpSocket": {"port": port}, "periodSeconds": 1}},
        }
        return {"version": 3, "containers": [container]}

    def _fetch(self, event: ops.ActionEvent):
        # Actions run in the workload's container, so the page is on loopback.
        for attempt in range(event.params["times"]):
            event.log(f"fetching, {attempt + 1} of {event.params['times']}")
            connection = http.client.HTTPConnection("127.0.0.1", self.config["port"], timeout=10)
            try:
                connection.request("GET", "/")
                page = connection.getresponse().read().decode()
            except OSError as error:
                event.fail(f"the page did not answer: {error}")
                return
            finally:
                connection.close()
        event.set_results({"page": page, "pod": socket.gethostname()})


if __name__ == "__main__":
    ops.main(HelloCharm)
