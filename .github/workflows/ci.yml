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
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        python: ["3.11", "3.12", "3.13", "3.14"]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install
        run: |
          make .venv/installed
          .venv/bin/playwright install-deps chromium
          sudo apt-get install -y faketime redis-server
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0  # for Codex's sandbox
      - run: make lint test-processes THOROUGH=1 ARGS=--junitxml=junit/tests.xml
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: junit-tests-${{ matrix.runner }}-${{ matrix.python }}
          path: junit

  image:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build
        run: |
          make .venv/installed
          .venv/bin/playwright install-deps chromium
          .venv/bin/judgefarm image team-tasks > tag
          docker save "$(cat tag)" | zstd -T0 -o image.tar.zst
      - uses: actions/upload-artifact@v7
        with:
          name: image-${{ matrix.runner }}
          path: |
            tag
            image.tar.zst
          compression-level: 0
          retention-days: 1
      - run: make test-containers THOROUGH=1 ARGS=--junitxml=junit/containers.xml
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: junit-containers-${{ matrix.runner }}
          path: junit

  judge:
    needs: image
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        command: [selftest, audit]
        shard: [1, 2, 3, 4]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v8
        with:
          name: image-${{ matrix.runner }}
      - run: zstd --decompress --stdout image.tar.zst | docker load
      - run: .ci/shard "$(cat tag)" results ${{ matrix.command }} --shard ${{ matrix.shard }}/4
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.runner }}-${{ matrix.command }}-${{ matrix.shard }}
          path: results

  merge:
    needs: judge
    if: ${{ !cancelled() && needs.judge.result != 'skipped' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - name: Merge the shards' stores
        run: |
          make .venv/installed
          .venv/bin/judgefarm import shards/*/store --store store
      - uses: actions/upload-artifact@v7
        with:
          name: store
          path: store
