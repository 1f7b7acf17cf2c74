name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: rustup update stable --no-self-update
      - run: cargo test --locked --workspace
      - run: pip install -r crates/python/requirements.txt ./crates/python
      - run: pip install --no-deps stable-baselines3
      - run: pytest crates/python/tests
