type: charm
name: db
summary: A small database that counts visits, behind a password.
description: |
  Each unit keeps its own count in SQLite, on its own volume. The leader makes the password and grants it to clients.
  It shows storage, a peer relation and a secret with revisions.
base: ubuntu@24.04
platforms:
  amd64:
  arm64:
assumes:
  - k8s-api
  - juju >= 3.3

containers:
  db:
    resource: image
    mounts:
      - storage: data
        location: /srv/data

storage:
  data:
    type: filesystem
    description: The counts.
    minimum-size: 16M

resources:
  image:
    type: oci-image
    description: An image with Python 3.10 or later.
    upstream-source: localhost/slipway/charm-base:python-3.12

provides:
  database:
    interface: counter

peers:
  cluster:
    interface: counter-peers

actions:
  rotate-password:
    description: Replace the password. Run it on the leader.
    additionalProperties: false
  get-password:
    description: Show the current password.
    additionalProperties: false
