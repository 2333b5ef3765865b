# Builds the addon for each platform, tries it there, and publishes the packages when a version tag is pushed.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # --use-napi-cross links against glibc 2.17. Nothing sets target-cpu, so each runs on any CPU of its kind.
          - { target: x86_64-unknown-linux-gnu, host: ubuntu-24.04, flags: --use-napi-cross }
          - { target: aarch64-unknown-linux-gnu, host: ubuntu-24.04-arm, flags: --use-napi-cross }
          - { target: x86_64-unknown-linux-musl, host: ubuntu-24.04, flags: --cross-compile }
          - { target: aarch64-unknown-linux-musl, host: ubuntu-24.04-arm, flags: --cross-compile }
          - { target: x86_64-apple-darwin, host: macos-15-intel }
          - { target: aarch64-apple-darwin, host: macos-15 }
          - { target: x86_64-pc-windows-msvc, host: windows-2025 }
    runs-on: ${{ matrix.host }}
    defaults:
      run:
        shell: bash
    env:
      CHECK: cp artifacts/*.node rbundle.node && node scripts/build-helpers.js && node scripts/check-install.js
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - uses: dtolnay/rust-toolchain@1.100.1 # A profile fits only the compiler that recorded it.
        with:
          targets: ${{ matrix.target }}
      - if: endsWith(matrix.target, 'musl')
        run: pipx install cargo-zigbuild && echo "$(pipx environment --value PIPX_LOCAL_VENVS)/cargo-zigbuild/bin" >> "$GITHUB_PATH"
      - run: npm ci
      - if: matrix.target == 'x86_64-unknown-linux-gnu'
        run: echo "RUSTFLAGS=$(node --print "require('./pgo/profile.js').profileFlags().join(' ')")" >> "$GITHUB_ENV"
      # Without --binary-only, napi would generate an index.js and an index.d.ts.
      - run: npx napi build --release --platform --binary-only --output-dir artifacts --target ${{ matrix.target }} ${{ matrix.flags }}
      - if: ${{ !endsWith(matrix.target, 'musl') }}
        run: sh -c "$CHECK"
      - if: endsWith(matrix.target, 'musl')
        run: docker run --rm --volume "$PWD:/rbundle" --workdir /rbundle node:26-alpine sh -c "$CHECK"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: artifacts/*.node
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    env:
      NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: test "v$(node --print "require('./package.json').version")" = "$GITHUB_REF_NAME"
      - run: npm ci
      - uses: actions/download-artifact@v5
        with:
          path: artifacts
          merge-multiple: true
      - run: npx napi artifacts
      # The main package has the helpers, but no addon.
      - run: cp artifacts/rbundle.linux-x64-gnu.node rbundle.node && node scripts/build-helpers.js && rm rbundle.node
      - run: echo "$(npm config get registry | sed 's/^https://'):_authToken=\${NODE_AUTH_TOKEN}" > ~/.npmrc
      # Publishes the platform packages in npm/, and lists those packages as optional dependencies.
      - run: npx napi pre-publish --tag-style npm --no-gh-release
      - run: npm publish --ignore-scripts
      # This package has esbuild's version and accepts any rbundle, so most releases find it already published.
      - working-directory: npm/esbuild
        run: npm view "$(node --print "require('./package.json').name + '@' + require('./package.json').version")" version || npm publish
