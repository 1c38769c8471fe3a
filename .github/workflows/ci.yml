name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: Node ${{ matrix.node }}, ${{ matrix.pulumi }} Pulumi SDK
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - { node: 20, pulumi: locked }
          - { node: 22, pulumi: newest }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      # The suite installs from conda-forge the engines that the runner lacks.
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
          init-shell: none
      - run: echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
      # The locked SDK is the last that runs on Node 20.
      - if: matrix.pulumi == 'newest'
        run: npm install --save-dev --save-exact --package-lock-only --ignore-scripts @pulumi/pulumi@latest
      - run: .ci/run
