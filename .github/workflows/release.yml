name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup target add "$TARGET"
      - run: cargo test --locked --workspace
      - run: cargo build --locked --profile dist --target "$TARGET"
      - name: Try the binary, and pack it with its man pages and completions
        run: |
          name="tileproof-$GITHUB_REF_NAME-$TARGET"
          binary="target/$TARGET/dist/tileproof"
          if [ "$RUNNER_OS" = Windows ]; then binary="$binary.exe"; fi
          "$binary" verify --ranked fixtures/high-score.json
          "$binary" man -o "$name/man"
          for shell in bash zsh fish powershell; do
            "$binary" completions "$shell" > "$name/tileproof.$shell"
          done
          cp "$binary" README.md LICENSE-APACHE LICENSE-MIT "$name"
          tar -czf "$name.tar.gz" "$name"
      - name: Build the wheel, and try it
        run: |
          pipx run maturin build --locked --profile dist --manifest-path crates/python/Cargo.toml --out .
          pipx run --spec ./tileproof-*.whl tileproof verify --ranked fixtures/high-score.json
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            *.tar.gz
            *.whl

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum ./*.tar.gz ./*.whl > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*.tar.gz ./*.whl SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
