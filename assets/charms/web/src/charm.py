#!/usr/bin/env python3
"""Serves a page that counts its visits in a related database."""

import http.client
import json
import typing

import ops

SERVER = "/srv/web/server.py"
SETTINGS = "/srv/web/settings.json"


class WebCharm(ops.CharmBase):
    def __init__(self, framework: ops.Framework):
        super().__init__(framework)
        database = self.on["database"]
        for event in (
            self.on["web"].pebble_ready,
            self.on.config_changed,
            self.on.secret_changed,
            database.relation_changed,
            database.relation_departed,
            database.relation_broken,
        ):
            framework.observe(event, self._configure)
        framework.observe(self.on.fetch_action, self._fetch)

    def _configure(self, _: ops.EventBase):
        port = self.config["port"]
        if not 1 <= port <= 65535:
            self.unit.status = ops.BlockedStatus(f"port must be from 1 to 65535, not {port}")
            return
        self.unit.set_ports(port)
        database = self._database()
        try:
            self._serve(port, {"title": self.config["title"], "unit": self.unit.name, "database": database})
        except ops.pebble.ConnectionError:
            self.unit.status = ops.MaintenanceStatus("waiting for the workload's container")
            return
        using = database["name"] if database else "no database"
        self.unit.status = ops.ActiveStatus(f"serving on port {port} with {using}")

    def _serve(self, port: int, settings: dict):
        container = self.unit.get_container("web")
        container.push(SERVER, (self.charm_dir / "src/server.py").read_text(), make_dirs=True)
        container.push(SETTINGS, json.dumps(settings), permissions=0o600)
        service = {"override": "replace", "startup": "enabled", "command": f"python3 {SERVER} {port}"}
        container.add_layer("web", {"services": {"web": service}}, combine=True)
        container.replan()

    def _database(self) -> typing.Optional[dict]:
        relation = self.model.get_relation("database")
        if relation is None or "secret-id" not in relation.data[relation.app]:
            return None
        try:
            secret = self.model.get_secret(id=relation.data[relation.app]["secret-id"])
            password = secret.get_content(refresh=True)["password"]
        except ops.ModelError:
            # A database that is being removed takes its secret away before the relation ends.
            return None
        bags = {unit.name: relation.data[unit] for unit in relation.units}
        addresses = {unit: bag["address"] for unit, bag in bags.items() if "address" in bag}
        return {"name": relation.app.name, "password": password, "addresses": addresses} if addresses else None

    def _fetch(self, event: ops.ActionEvent):
        # A pod's containers share its network, so the page is on loopback.
        connection = http.client.HTTPConnection("127.0.0.1", self.config["port"], timeout=30)
        try:
            connection.request("GET", "/")
            event.set_results({"page": connection.getresponse().read().decode()})
        except OSError as error:
            event.fail(f"the page did not answer: {error}")
        finally:
            connection.close()


if __name__ == "__main__":
    ops.main(WebCharm)
