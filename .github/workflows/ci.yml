name: CI

on:
  push:
    branches: [main]
  pull_request:
  # A new advisory can concern code that has not changed.
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  everything:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - uses: oras-project/setup-oras@v2
      - run: apt-get update && apt-get install --yes python3-venv
      - run: .ci/run

  # The committed WebAssembly must be what its sources give. Its bytes depend on the versions of
  # rustc and clang and on the builder's architecture, so rebuild it with this job's.
  plugins:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    container: rust:1.95.0-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - run: apt-get update && apt-get install --yes --no-install-recommends clang-19 llvm-19 wasi-libc
      - run: rustup target add wasm32-wasip2
      - run: cargo xtask plugins --check

  advisories:
    strategy:
      fail-fast: false
      matrix:
        workspace: [., plugins/frameworks, plugins/languages, plugins/javascript]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - uses: taiki-e/install-action@v2
        with:
          tool: cargo-deny@0.19
      - run: >
          cargo deny --locked --workspace --manifest-path ${{ matrix.workspace }}/Cargo.toml
          check --config deny.toml advisories

  platforms:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo run --release --locked -- context read_bounded --strict
      - run: cargo test --release --locked
