# Gates a browser tool's pull request. Copy this file to .github/workflows/ in the tool's repository,
# and the TOML files beside it to gate/. The variable JUDGEFARM_PACKAGE names the judgefarm to
# install, such as git+https://git.example/judgefarm@COMMIT.
name: Browser tool gate

on:
  pull_request:

permissions:
  contents: read

jobs:
  builds:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        include:
          - { name: base, ref: "${{ github.event.pull_request.base.sha }}" }
          - { name: head, ref: "${{ github.sha }}" }
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ matrix.ref }}
      - name: Pack
        run: |
          npm ci
          mv "$(npm pack --silent | tail -n 1)" ${{ matrix.name }}.tgz
      - uses: actions/upload-artifact@v7
        with:
          name: build-${{ matrix.name }}
          path: ${{ matrix.name }}.tgz

  # The same calls through both builds. It needs no model and no secret, so it runs for forks too.
  replay:
    needs: builds
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v8
        with: { pattern: build-*, merge-multiple: true, path: gate }
      - run: pipx install "$PACKAGE" && judgefarm doctor --fix
        env:
          PACKAGE: ${{ vars.JUDGEFARM_PACKAGE }}
      - name: Compare
        shell: bash
        run: >-
          judgefarm trial compare gate/base.toml gate/head.toml
          --fail-if browser_tool_wall_s:+10% --short | tee -a "$GITHUB_STEP_SUMMARY"

  # A real agent with each build. It costs money, so a maintainer asks for it with a label.
  pairs:
    needs: builds
    if: contains(github.event.pull_request.labels.*.name, 'measure')
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v8
        with: { pattern: build-*, merge-multiple: true, path: gate }
      - run: pipx install "$PACKAGE" && judgefarm doctor --fix
        env:
          PACKAGE: ${{ vars.JUDGEFARM_PACKAGE }}
      # A run that fails is a result, which the report weighs.
      - run: judgefarm pair gate/pairs.toml --shard ${{ matrix.shard }}/4 --parallel 2 --store store || [ $? = 1 ]
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: store-${{ matrix.shard }}
          path: store

  report:
    needs: pairs
    if: ${{ !cancelled() && needs.pairs.result != 'skipped' }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v8
        with: { pattern: store-*, path: stores }
      - run: pipx install "$PACKAGE"
        env:
          PACKAGE: ${{ vars.JUDGEFARM_PACKAGE }}
      - name: Join the shards, and decide
        shell: bash
        run: |
          for store in stores/*; do judgefarm import "$store"; done
          judgefarm report latest --fail-if duration_s:+10% --fail-if cost:+10% --short | tee -a "$GITHUB_STEP_SUMMARY"
