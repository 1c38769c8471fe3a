#!/bin/sh
# Drains this Kubernetes node before it stops, and puts it back at the all-clear.
set -eu
node=${NODE_NAME:-$(uname -n)}

case $HOSTWARD_EVENT:${HOSTWARD_EVENT_AFTER:-} in
  terminate: | preempt:) exec kubectl drain "$node" --ignore-daemonsets --delete-emptydir-data ;;
  # Only after our own drain: a node that an operator cordoned stays so through a migration.
  # Just after a boot the API server may be out of reach, so this tries until the hook's time is up.
  clear:terminate | clear:preempt) until kubectl uncordon "$node"; do sleep 5; done ;;
esac
