# Builds the wheels and an archive for each system, and attaches them to the release of a pushed tag.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions: { contents: read }
jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      # On Linux this builds in a container with an old C library, so the binary runs on old systems.
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2_28"
          rust-toolchain: stable
      - name: Pack the wheel's binary
        run: |
          python3 -m venv "$RUNNER_TEMP/clean"
          "$RUNNER_TEMP/clean/bin/pip" install --no-index dist/*.whl
          mkdir files
          cp dist/*.whl files
          scripts/archive "$RUNNER_TEMP/clean/bin/forewarn" files
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: files
  worker:
    strategy:
      matrix:
        # PyTorch has no build for Macs with Intel processors.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - run: pip install maturin
      - run: scripts/torch-wheel --release --out "$PWD/files"
      - uses: actions/upload-artifact@v4
        with:
          name: worker-${{ matrix.runner }}
          path: files
  publish:
    needs: [build, worker]
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions: { contents: write }
    steps:
      - uses: actions/download-artifact@v4
        with: { path: files, merge-multiple: true }
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" files/* --repo "$GITHUB_REPOSITORY" --generate-notes
