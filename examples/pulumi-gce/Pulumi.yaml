name: pulumi-gce
description: Four Compute Engine VMs in the simulator, each with the policy that suits it
runtime: nodejs
# State stays in this folder, so no Pulumi account is needed.
backend:
  url: file://.
config:
  hostward:simulator: .hostward
