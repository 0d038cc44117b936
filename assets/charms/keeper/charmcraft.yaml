type: charm
name: keeper
summary: Keeps notes on a volume, and a password that rotates.
description: |
  Gives each unit a volume for notes. The leader makes a password and replaces it on a schedule.
  It shows storage, leadership and secrets.
series: [kubernetes]
deployment:
  type: stateful
  service: omit

storage:
  notes:
    type: filesystem
    location: /srv/notes
    minimum-size: 16M

resources:
  image:
    type: oci-image
    description: An image with Python 3.10 or later.
    upstream-source: localhost/slipway/charm-base:python-3.12

config:
  options:
    rotate:
      type: string
      default: daily
      description: How often the password is replaced (never, hourly, daily, weekly, monthly, quarterly or yearly).

actions:
  add-note:
    description: Add a note to this unit's volume, and list them all.
    params:
      text:
        type: string
        description: The note.
    required: [text]
    additionalProperties: false
  get-password:
    description: Show the current password.
    additionalProperties: false
