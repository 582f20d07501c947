name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        # A frozen program needs a C library at least as new as its builder's, hence the older Ubuntu.
        include:
          - { target: universal, runner: ubuntu-22.04, script: package }
          - { target: linux-x64, runner: ubuntu-22.04, script: "package:frozen" }
          - { target: linux-arm64, runner: ubuntu-22.04-arm, script: "package:frozen" }
          - { target: darwin-arm64, runner: macos-15, script: "package:frozen" }
          - { target: win32-x64, runner: windows-2022, script: "package:frozen" }
    defaults:
      run:
        shell: bash
        working-directory: vscode-extension
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - run: npm ci --ignore-scripts
      - run: npm run ${{ matrix.script }}
      - name: Save and find a note with the frozen server
        if: matrix.target != 'universal'
        env:
          KEEPLINE_HOME: ${{ runner.temp }}/keepline
        run: |
          bundled/frozen/keepline save "Package manager" "pnpm 9 through corepack"
          bundled/frozen/keepline search "package manager" | grep pnpm
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: vscode-extension/*.vsix
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" ./*.vsix --repo "$GITHUB_REPOSITORY" --draft --generate-notes
