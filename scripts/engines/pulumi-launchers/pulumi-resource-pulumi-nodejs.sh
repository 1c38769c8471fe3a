#!/bin/sh
# Starts the host of dynamic providers from the stack's own copy of the SDK.
exec node "$(node --print "require.resolve('@pulumi/pulumi/cmd/dynamic-provider')")" "$@"
