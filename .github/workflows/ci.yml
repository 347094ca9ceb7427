name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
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
          path: |
            tests/**/*.actual.png
            tests/**/*.diff.png
          if-no-files-found: ignore

  windows:
    runs-on: windows-2025
    timeout-minutes: 90
    env:
      CARGO_INCREMENTAL: 0
      CARGO_TERM_COLOR: always
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95

      - uses: Swatinem/rust-cache@v2
        with:
          cache-on-failure: true

      - run: cargo xtask test --skip-monado

  archives:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # The oldest system that the Linux archives are to run on.
    container:
      image: rust:1.95-bookworm
      # `dist --arm` makes a Debian root, which needs mounts.
      options: --privileged
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      # The archives take their date from git, which distrusts a folder that another user owns.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: cargo xtask dist
      - run: cargo xtask dist --windows
      - run: cargo xtask dist --arm

      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: target/dist

  zip-on-windows:
    needs: archives
    runs-on: windows-2025
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/download-artifact@v4
        with:
          name: archives

      - run: Expand-Archive (Get-Item onigokko-*-windows.zip) unpacked
      # Recorded on Linux.
      - run: unpacked/onigokko.exe replay crates/game/onigokko/tests/present-rules.onirec

  release:
    if: github.ref_type == 'tag'
    needs: [test, windows, zip-on-windows]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: archives

      - name: Attach the archives to the tag
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md."
          gh release upload "$GITHUB_REF_NAME" --clobber ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
