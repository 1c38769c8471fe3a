name: pulumi-refused
description: A stack that preview refuses, before any VM is made
runtime: nodejs
# State stays in this folder, so no Pulumi account is needed.
backend:
  url: file://.
config:
  hostward:simulator: .hostward
