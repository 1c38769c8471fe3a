#!/bin/sh
# Starts a policy pack with its own copy of the SDK.
export PULUMI_NODEJS_TYPESCRIPT=true
exec node "$(node --print "require.resolve('@pulumi/pulumi/cmd/run-policy-pack')")" "$@"
