type: charm
name: web
summary: A web page that counts its visits in a database.
description: |
  Serves a page from every unit. Relate it to db, and the page shows what the database answers.
  It shows Pebble, an opened port, a relation and a secret that is granted over it.
base: ubuntu@24.04
platforms:
  amd64:
  arm64:
assumes:
  - k8s-api
  - juju >= 3.3

containers:
  web:
    resource: image

resources:
  image:
    type: oci-image
    description: An image with Python 3.10 or later.
    upstream-source: localhost/slipway/charm-base:python-3.12

requires:
  database:
    interface: counter
    limit: 1
    optional: true

config:
  options:
    title:
      type: string
      default: Hello from Slipway
      description: The page's heading.
    port:
      type: int
      default: 8080
      description: The port that the page is served on.

actions:
  fetch:
    description: Fetch the page from inside the unit's own pod.
    additionalProperties: false
