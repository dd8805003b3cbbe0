name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      # Cargo cannot fetch a git dependency from a shallow clone.
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          cache: maven
          # The last one builds.
          java-version: |
            8
            25
            17
      - name: Install the tools
        run: |
          sudo apt-get update
          sudo apt-get install --yes clang-format-14 libzstd-dev shellcheck valgrind
          GOBIN="$HOME/.cargo/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
          rustup default 1.95.0 && rustup component add clippy rustfmt
          rustup toolchain install 1.90 --profile minimal
      - run: >-
          make --keep-going demo lint test test-asan fuzz test-oldest-rust test-paimon-engines test-install
          FUZZ_SECONDS=10 MVN='mvn --batch-mode --no-transfer-progress'
          CLANG_FORMAT=clang-format-14 TEST_JDKS="$JAVA_HOME_8_X64 $JAVA_HOME_25_X64"

  library:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04, file: librowsift.so }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm, file: librowsift.so }
          - { platform: macos-x86_64, runner: macos-15-intel, file: librowsift.dylib }
          - { platform: macos-aarch64, runner: macos-15, file: librowsift.dylib }
          - { platform: windows-x86_64, runner: windows-2025, file: rowsift.dll }
          - { platform: windows-aarch64, runner: windows-11-arm, file: rowsift.dll }
    env:
      LIBRARY: ${{ matrix.file }}
      NATIVES: natives/${{ matrix.platform }}
    steps:
      # The header test and the docs test compare text byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable && rustup default stable
      - run: cargo test --locked
      - name: Build against glibc 2.17
        if: runner.os == 'Linux'
        run: |
          make dist-archive
          install -D "target/$(uname -m)-unknown-linux-gnu/release/$LIBRARY" "$NATIVES/$LIBRARY"
      - name: Build
        if: runner.os != 'Linux'
        env:
          # A JVM's host need not have the Visual C++ runtime.
          RUSTFLAGS: ${{ runner.os == 'Windows' && '-C target-feature=+crt-static' || '' }}
        run: |
          cargo build --locked --release --features jni
          mkdir -p "$NATIVES" && cp "target/release/$LIBRARY" "$NATIVES"
      - uses: actions/upload-artifact@v4
        with:
          name: native-${{ matrix.platform }}
          path: natives
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: runner.os == 'Linux'
        with:
          name: archive-${{ matrix.platform }}
          path: dist/*.tar.gz
          if-no-files-found: error

  jars:
    needs: library
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17, cache: maven }
      - uses: actions/download-artifact@v4
        with: { pattern: native-*, merge-multiple: true, path: build/dist/natives }
      - run: make dist-jars-from-natives
      - uses: actions/upload-artifact@v4
        with:
          name: jars
          path: dist
          if-no-files-found: error

  load:
    name: load on ${{ matrix.runner }}
    needs: jars
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: microsoft, java-version: 21 }
      - uses: actions/download-artifact@v4
        with: { name: jars, path: dist }
      - run: java -cp dist/rowsift-core-*[0-9].jar tests/install/Probe.java
