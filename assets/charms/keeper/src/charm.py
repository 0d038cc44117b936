#!/usr/bin/env python3
"""Keeps notes on a volume, and a password that rotates."""

import pathlib
import secrets

import ops
import yaml

LABEL = "password"
NOTES = pathlib.Path("/srv/notes/notes.txt")


def new_password() -> dict:
    return {"password": secrets.token_urlsafe(18)}


class KeeperCharm(ops.CharmBase):
    def __init__(self, framework: ops.Framework):
        super().__init__(framework)
        framework.observe(self.on.config_changed, self._configure)
        framework.observe(self.on.leader_elected, self._configure)
        framework.observe(self.on.secret_rotate, self._rotate)
        framework.observe(self.on.secret_remove, self._forget)
        framework.observe(self.on.add_note_action, self._add_note)
        framework.observe(self.on.get_password_action, self._get_password)

    def _configure(self, _: ops.EventBase):
        try:
            rotate = ops.SecretRotate(self.config["rotate"])
        except ValueError:
            self.unit.status = ops.BlockedStatus(f"rotate cannot be {self.config['rotate']!r}")
            return
        if self.unit.is_leader():
            try:
                self.model.get_secret(label=LABEL).set_info(rotate=rotate)
            except ops.SecretNotFoundError:
                self.app.add_secret(new_password(), label=LABEL, rotate=rotate)
            self.model.pod.set_spec(self._pod_spec())
            self.app.status = ops.ActiveStatus()
        self.unit.status = ops.ActiveStatus()

    def _pod_spec(self) -> dict:
        image = yaml.safe_load(self.model.resources.fetch("image").read_text())
        container = {
            "name": "keeper",
            "imageDetails": {
                "imagePath": image["registrypath"],
                "username": image.get("username", ""),
                "password": image.get("password", ""),
            },
            "imagePullPolicy": "IfNotPresent",
            "command": ["sh", "-c", "trap exit TERM; while :; do sleep 3600 & wait; done"],
        }
        return {"version": 3, "containers": [container]}

    def _rotate(self, event: ops.SecretRotateEvent):
        event.secret.set_content(new_password())

    def _forget(self, event: ops.SecretRemoveEvent):
        event.remove_revision()

    def _add_note(self, event: ops.ActionEvent):
        with NOTES.open("a") as notes:
            print(event.params["text"], file=notes)
        event.set_results({"notes": NOTES.read_text()})

    def _get_password(self, event: ops.ActionEvent):
        event.set_results(self.model.get_secret(label=LABEL).get_content(refresh=True))


if __name__ == "__main__":
    ops.main(KeeperCharm)
