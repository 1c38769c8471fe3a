#!/bin/sh
# Installs the dependencies unless they match the lock file. Shell, because nothing can run TypeScript yet.
set -eu
stamp=node_modules/.installed-lock.json
if ! cmp -s package-lock.json "$stamp"; then
  echo 'Installing dependencies...'
  npm ci --ignore-scripts --include=dev --no-audit --no-fund --loglevel=error
  cp package-lock.json "$stamp"
fi

# The examples import `hostward` by name, as users' programs do.
mkdir -p examples/node_modules
ln -sfn ../.. examples/node_modules/hostward
