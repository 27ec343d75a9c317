# A tag such as v0.1.0 drafts a release, with the program and a Python wheel for each system, and the site.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo xtask site
      - run: deploy/notices/generate > site/NOTICES.txt
      - run: tar -czf propertime-site.tar.gz site
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: propertime-site.tar.gz

  program:
    needs: site
    strategy:
      matrix:
        include:
          # The program needs a C library as new as this one's, so it is named, and not the latest.
          - { system: ubuntu-24.04, name: linux-x86_64 }
          - { system: macos-latest, name: macos-arm64 }
          - { system: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    env:
      # Where the desktop game's links point; set it as a repository variable.
      PROPERTIME_SITE: ${{ vars.PROPERTIME_SITE }}
      NAME: propertime-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: site
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libasound2-dev libudev-dev
      - run: cargo install --locked --path crates/cli --features sound,gamepad --root staged
      - run: staged/bin/propertime verify
      - name: Check that it needs no Visual C++ runtime
        if: runner.os == 'Windows'
        run: test "$(grep -aci vcruntime140.dll staged/bin/propertime.exe)" = 0
      - name: Pack it with the site, which `serve` finds beside it
        run: |
          mv staged/bin "$NAME"
          tar -xzf propertime-site.tar.gz -C "$NAME"
          cp -r README.md LICENSE-* CHANGELOG.md docs deploy "$NAME/site/NOTICES.txt" "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ env.NAME }}.tar.gz

  wheel:
    strategy:
      matrix:
        include:
          - { system: ubuntu-latest, target: x86_64 }
          - { system: ubuntu-24.04-arm, target: aarch64 }
          - { system: macos-latest, target: universal2-apple-darwin }
          - { system: windows-latest, target: x64 }
    needs: site
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.symlinks true
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - uses: actions/download-artifact@v4
        with:
          name: site
      - run: tar -xzOf propertime-site.tar.gz site/NOTICES.txt > python/licences/NOTICES.txt
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          args: --release --locked --out dist --manifest-path python/Cargo.toml
          manylinux: auto
      - if: matrix.target == 'x86_64'
        uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist --manifest-path python/Cargo.toml
      - run: pip install dist/*.whl
      - run: python -c "import propertime; print(propertime.load('twins').run(until=1))"
        working-directory: dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.target }}
          path: dist/*

  release:
    needs: [program, wheel]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*.tar.gz ./*.whl
        env:
          GH_TOKEN: ${{ github.token }}
