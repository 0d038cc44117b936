#!/usr/bin/env python3
"""Runs a small database, and shares its password with clients as a secret."""

import json
import secrets

import ops

PORT = 7070
SERVER = "/srv/db/server.py"
SETTINGS = "/srv/db/settings.json"


def new_password() -> dict:
    return {"password": secrets.token_urlsafe(18)}


class DbCharm(ops.CharmBase):
    def __init__(self, framework: ops.Framework):
        super().__init__(framework)
        for event in (
            self.on["db"].pebble_ready,
            self.on.config_changed,
            self.on.leader_elected,
            self.on["cluster"].relation_created,
            self.on["cluster"].relation_changed,
            self.on["database"].relation_created,
        ):
            framework.observe(event, self._configure)
        framework.observe(self.on.secret_remove, self._forget)
        framework.observe(self.on.rotate_password_action, self._rotate_password)
        framework.observe(self.on.get_password_action, self._get_password)

    @property
    def _shared(self):
        """What the leader tells its peers: the secret's id, and how many passwords there have been."""
        peers = self.model.get_relation("cluster")
        return peers.data[self.app] if peers else None

    def _secret(self) -> ops.Secret:
        return self.model.get_secret(id=self._shared["secret-id"])

    def _configure(self, _: ops.EventBase):
        shared = self._shared
        if shared is not None and not shared and self.unit.is_leader():
            shared.update({"secret-id": self.app.add_secret(new_password()).id, "generation": "1"})
        if not shared:
            self.unit.status = ops.WaitingStatus("waiting for the leader to make a password")
            return
        self.unit.set_ports(PORT)
        secret = self._secret()
        try:
            self._serve(secret.get_content(refresh=True))
        except ops.pebble.ConnectionError:
            self.unit.status = ops.MaintenanceStatus("waiting for the workload's container")
            return
        for client in self.model.relations["database"]:
            self._welcome(client, secret)

    def _serve(self, content: dict):
        generation = self._shared["generation"]
        container = self.unit.get_container("db")
        container.push(SERVER, (self.charm_dir / "src/server.py").read_text(), make_dirs=True)
        container.push(SETTINGS, json.dumps({**content, "generation": generation}), permissions=0o600)
        service = {"override": "replace", "startup": "enabled", "command": f"python3 {SERVER} {PORT}"}
        container.add_layer("db", {"services": {"db": service}}, combine=True)
        container.replan()
        self.unit.status = ops.ActiveStatus(f"using password {generation}")

    def _welcome(self, client: ops.Relation, secret: ops.Secret):
        # Unlike its address, a pod's name outlives it.
        pod = self.unit.name.replace("/", "-")
        client.data[self.unit]["address"] = f"{pod}.{self.app.name}-endpoints.{self.model.name}.svc:{PORT}"
        if self.unit.is_leader() and "secret-id" not in client.data[self.app]:
            secret.grant(client)
            client.data[self.app]["secret-id"] = secret.id

    def _forget(self, event: ops.SecretRemoveEvent):
        event.remove_revision()

    def _rotate_password(self, event: ops.ActionEvent):
        if not self.unit.is_leader() or not self._shared:
            event.fail(f"run it on {self.app.name}/leader, once that is active")
            return
        content = new_password()
        self._secret().set_content(content)
        self._shared["generation"] = str(int(self._shared["generation"]) + 1)
        self._serve(content)
        event.set_results({"generation": self._shared["generation"]})

    def _get_password(self, event: ops.ActionEvent):
        if self._shared:
            event.set_results(self._secret().get_content(refresh=True))
        else:
            event.fail("the leader has not made a password yet")


if __name__ == "__main__":
    ops.main(DbCharm)
