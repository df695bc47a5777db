name: Release

on:
  push:
    tags: ["v*"]
  # Builds and tries everything, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - name: Check the tag and the release address
        if: github.event_name == 'push'
        run: |
          test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
          test "$(jq -r .config.releaseUrl package.json)" = "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download"
      - run: npm run bun -- run release
      - name: Gather the release and the plugin that pins it
        run: |
          mv dist/release/v* dist/files
          tar -cf dist/plugin.tar .claude-plugin
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            dist/files
            dist/plugin.tar
          compression-level: 0

  smoke:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: darwin-arm64, runner: macos-15 }
          - { target: darwin-x64, runner: macos-15-intel }
          - { target: windows-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: dist
      - name: Install with install.sh, then get a brief and search by meaning
        run: |
          mv dist/files "dist/v$(jq -r .version package.json)"
          folder=$(pwd -W 2>/dev/null || pwd)
          KEEPSAKE_RELEASE_URL="file:///${folder#/}/dist" KEEPSAKE_INSTALL_DIR="$PWD/dist/bin" sh dist/v*/install.sh
          npx --yes "bun@$(jq -r .config.bun package.json)" test/release/smoke.ts dist/bin/keepsake*
      - name: Check the signature, without which newer Macs kill the binary
        if: runner.os == 'macOS'
        run: codesign --verify --strict dist/bin/keepsake

  publish:
    if: github.event_name == 'push'
    needs: smoke
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.repository.default_branch }}
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/files/* --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Pin the plugin to the release
        run: |
          tar -xf dist/plugin.tar
          git add .claude-plugin
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit -m "Pin the plugin to $GITHUB_REF_NAME"
          git push
