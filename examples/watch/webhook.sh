#!/bin/sh
# Posts the event, as JSON, to WEBHOOK_URL.
set -eu

printf '%s' "$HOSTWARD_EVENT_JSON" |
  curl --silent --show-error --fail --max-time 10 --retry 3 \
    --header 'Content-Type: application/json' --header "X-Host: $(uname -n)" \
    --data-binary @- --url "$WEBHOOK_URL"
