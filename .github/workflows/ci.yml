name: CI

# A pull request's branch is not among the pushes, or each of its commits would run twice.
on:
  push:
    branches: [main]
    tags: ["**"]
  pull_request:

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - if: github.ref_type == 'tag'
        run: scripts/version "$GITHUB_REF_NAME"
      - uses: Swatinem/rust-cache@v2
        with:
          save-if: ${{ github.ref == 'refs/heads/main' }}
      - run: sh .ci/run

  # One wheel for each system serves every Python from 3.10 on.
  wheels:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --manifest-path python/Cargo.toml --out dist
          manylinux: auto
      - run: pip install dist/*.whl -r python/requirements.txt && pytest -q python
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl

  # It takes no cache, so that a release is built from its sources alone.
  release:
    if: github.ref_type == 'tag'
    needs: [test, wheels]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64 zip
      - run: rustup target add x86_64-pc-windows-gnu wasm32-unknown-unknown
      - run: scripts/package
      - uses: actions/download-artifact@v4
        with:
          pattern: wheel-*
          merge-multiple: true
          path: dist
      - name: Publish, with this version's section of the changelog
        run: |
          awk -v version="$(scripts/version)" '/^## / { wanted = $2 == version; next } wanted' CHANGELOG.md |
            gh release create "$GITHUB_REF_NAME" dist/* --notes-file -
        env:
          GH_TOKEN: ${{ github.token }}
