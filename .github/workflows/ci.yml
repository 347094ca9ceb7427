name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # The rig needs Monado 25, which Debian 13 has. And as root in a container, xtask installs without
    # asking, and Ubuntu's ban on ordinary users' namespaces does not apply.
    container:
      image: rust:1.95-trixie
      # The rig makes mount, network and process namespaces.
      options: --privileged
    env:
      CARGO_INCREMENTAL: 0
      CARGO_TERM_COLOR: always
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: Swatinem/rust-cache@v2
        with:
          # A failed test should not cost the next run its dependencies.
          cache-on-failure: true

      # Without this, xtask would make a second Debian 13 root inside the first.
      - name: Install Monado
        run: |
          apt-get update -qq
          apt-get install -y -q --no-install-recommends monado-service libopenxr1-monado
        env:
          DEBIAN_FRONTEND: noninteractive

      - run: cargo xtask test

      - name: Keep the pictures that differed
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: pictures
          path: tests/**/*.actual.png
          if-no-files-found: ignore
