#!/usr/bin/env python3
"""A charm on the real `ops` whose one action runs the Python that a test sends it."""

import datetime
import json

import ops


class Probe(ops.CharmBase):
    stored = ops.StoredState()

    def __init__(self, framework):
        super().__init__(framework)
        self.stored.set_default(seen=[], deferred=False)
        for event in self.on.events().values():
            if issubclass(event.event_type, ops.HookEvent):
                framework.observe(event, self.note)
        framework.observe(self.on.probe_action, self.probe)

    def note(self, event):
        kind = event.handle.kind
        if kind == "config_changed" and self.config.get("name") == "later" and not self.stored.deferred:
            return event.defer()
        if isinstance(event, ops.SecretEvent):
            kind += f":{event.secret.label}:{getattr(event, 'revision', '')}"
        if isinstance(event, ops.StorageEvent):
            kind += f":{event.storage.full_id}:{event.storage.location}"
        if isinstance(event, ops.PebbleNoticeEvent):
            kind += f":{event.notice.key}"
        if isinstance(event, ops.PebbleCheckEvent):
            kind += f":{event.info.name}"
        if isinstance(event, ops.SecretRotateEvent) and self.config["size"] > 1:
            event.secret.set_content({"key": "rotated"})
        self.stored.seen.append(kind)

    def probe(self, event):
        def raised(call):
            try:
                call()
            except Exception as error:
                return type(error).__name__

        scope = dict(ops=ops, datetime=datetime, self=self, event=event, model=self.model, raised=raised, result=None)
        exec(event.params["code"], scope)
        event.set_results({"json": json.dumps(scope["result"], default=str)})


ops.main(Probe)
