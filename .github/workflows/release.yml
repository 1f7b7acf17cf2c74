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
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, glibc: "2.28" }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      GLIBC: ${{ matrix.glibc }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update && rustup target add "$TARGET"
      - run: cargo test --locked --workspace
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install "maturin[zig]" cargo-zigbuild
      - name: Build the binary and the wheel
        # Zig links against an older glibc than the runner has, so that older systems can run them.
        run: |
          flags=(--locked --profile dist)
          wheel=(maturin build "${flags[@]}" --manifest-path crates/python/Cargo.toml --out .)
          if [ -n "$GLIBC" ]; then
            cargo zigbuild "${flags[@]}" --target "$TARGET.$GLIBC"
            "${wheel[@]}" --zig --compatibility "manylinux_${GLIBC/./_}"
          else
            cargo build "${flags[@]}" --target "$TARGET"
            "${wheel[@]}"
          fi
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
      - name: Try the wheel
        run: pipx run --spec ./tileproof-*.whl tileproof verify --ranked fixtures/high-score.json
      - uses: actions/upload-artifact@v7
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
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum ./*.tar.gz ./*.whl > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*.tar.gz ./*.whl SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
