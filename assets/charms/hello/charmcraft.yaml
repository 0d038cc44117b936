type: charm
name: hello
summary: A web page that says hello.
description: |
  Serves one line of text from every unit. It shows configuration, scaling and an action.
series: [kubernetes]

resources:
  image:
    type: oci-image
    description: An image with Python 3.10 or later.
    upstream-source: localhost/slipway/charm-base:python-3.12

config:
  options:
    greeting:
      type: string
      default: Hello, world
      description: What the page says.
    port:
      type: int
      default: 8080
      description: The port that the page is served on.
    shout:
      type: boolean
      default: false
      description: Say it in capitals.

actions:
  fetch:
    description: Fetch the page from inside the unit's own pod.
    params:
      times:
        type: integer
        description: How many times to fetch it.
        default: 1
        minimum: 1
        maximum: 10
    additionalProperties: false
