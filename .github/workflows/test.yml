name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  server:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install -c constraints.txt -e ".[mcp,test]"
      - run: python -m keepline demo
      - run: python -m pytest -n auto

  everything:
    runs-on: ubuntu-latest
    container: node:22-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y python3-venv python3-dev python-is-python3
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory '*' && bash .ci/run
