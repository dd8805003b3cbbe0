# The tests, the fuzzers and the lints. docs/contributing.md says what each needs.

TESTS := test-rust test-kernels test-c test-c-valgrind test-python test-java test-paimon test-abi \
	test-released-examples
LINTS := lint-rust lint-c lint-java lint-python lint-shell lint-actions

.PHONY: test lint $(TESTS) $(LINTS) test-tools java-test-files test-paimon-engines test-oldest-rust
.PHONY: test-neon
.PHONY: asan-build test-asan fuzz fuzz-bitmaps fuzz-parquet format-java

test: test-tools $(TESTS)
lint: $(LINTS)

test-tools: demo-tools
	@scripts/require $(SYSTEM_PYTHON)

# Rust

# A test that needs the corpus, or several GiB of memory, is ignored with that reason. A run that has
# the corpus is the full one.
WITH_CORPUS := $(if $(ROWSIFT_CORPUS),-- --include-ignored)
KERNELS := scalar avx2-nopext avx2 avx512 neon
OLDEST_RUST := $(shell sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
# Runs a command with that toolchain first on PATH.
WITH_OLDEST_RUST ?= rustup run $(OLDEST_RUST)

test-rust: rust-examples $(SAMPLE)
	$(CARGO) test --locked --no-fail-fast $(WITH_CORPUS)
	$(TARGET_DIR)/quick/read_rows $(SAMPLE) 31337 | grep -x '  position 31337: row-31337'

# tests/bitmaps runs itself on every kernel.
test-kernels: $(EXAMPLES)/ranges.c.out
	@scripts/on-other-kernels $< '$(KERNELS)' $(CARGO) test --locked --test parquet $(WITH_CORPUS)

# The NEON kernel under emulation. The unit tests run it beside the portable one. The tests that are
# left out do not depend on the kernel, and many start processes, which QEMU cannot follow.
NEON_RUSTC ?= $(AARCH64_RUSTC)
NEON_TEST = RUSTC=$(NEON_RUSTC) CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
	CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L $(AARCH64_SYSROOT)' \
	$(CARGO) test $(QUICK) $(foreach crate,rowsift roaring,--config profile.quick.package.$(crate).opt-level=1) \
	--target aarch64-unknown-linux-gnu --target-dir $(TARGET_DIR)/neon

test-neon:
	@scripts/require qemu-aarch64 aarch64-linux-gnu-gcc
	$(NEON_TEST) --no-run --lib --test bitmaps --test parquet
	$(NEON_TEST) --lib -- kernel:: arrays_of_like_size
	ROWSIFT_TEST_KERNEL=neon PROPTEST_CASES=30 $(NEON_TEST) --test bitmaps -- --skip memory::
	ROWSIFT_SEEDS=0..20 $(NEON_TEST) --test parquet -- properties::

test-oldest-rust:
	$(WITH_OLDEST_RUST) rustc --version | grep -F 'rustc $(OLDEST_RUST).'
	$(WITH_OLDEST_RUST) cargo build $(QUICK) --features jni,arrow-60,roaring-0_12 --target-dir $(TARGET_DIR)/oldest

# C, C++ and Python

# Each gets the path of the sample, and exits 0 when it passes.
C_TESTS ?= $(sort $(wildcard tests/c/*.c tests/cpp/*.cpp))
# $(call c_tests,VARIANT) names their programs.
c_tests = $(C_TESTS:%=$(BUILD)/$1/%.out)
VALGRIND := valgrind --quiet --error-exitcode=99 --leak-check=full \
	--show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect

test-c: $(SAMPLE) $(call c_tests,plain)
	@scripts/run-programs c '' $^

test-c-valgrind: $(SAMPLE) $(call c_tests,plain)
ifneq ($(CI)$(shell command -v valgrind),)
	@scripts/require valgrind
	@scripts/run-programs valgrind '$(VALGRIND)' $^
else
	@echo 'SKIPPED: the C tests under valgrind, which is not installed'
endif

test-python: native python-env
	$(NATIVE_PYTHON) -m pytest --quiet -rs tests/python $(PYTEST_FLAGS)

# Java

# The homes of more JDKs to run the binding's tests on, after Maven's own.
TEST_JDKS ?=
PANICKING := $(abspath $(TARGET_DIR))/panicking/$(LIBRARY)
CORE_VERIFY := $(JAVA_MVN) verify --projects core --activate-profiles hosts -Drowsift.test.panicking=$(PANICKING)
PAIMON_VERIFY := $(JAVA_MVN) verify --projects paimon-tests --also-make -DskipCoreTests

java-test-files: python-env
	$(PYTHON) java/core/src/test/python/write_files.py $(BUILD)/java-files

# A library that panics on request. It shares the release build's dependencies, but not its output.
$(PANICKING): $(shell find src -name '*.rs') Cargo.lock | native
	@mkdir -p $(@D)
	$(LEAN_CARGO) rustc $(RELEASE) --lib --crate-type cdylib -- \
		--cfg rowsift_inject_panics -C opt-level=0 --emit link=$@

test-java: java-natives java-test-files $(PANICKING)
	$(CORE_VERIFY) $(MVN_FLAGS)
	for jdk in $(TEST_JDKS); do $(CORE_VERIFY) $(MVN_FLAGS) -Djvm=$$jdk/bin/java || exit; done

test-paimon: java-natives
	$(PAIMON_VERIFY) $(MVN_FLAGS)

test-paimon-engines: java-natives
	$(PAIMON_VERIFY) --activate-profiles spark
	$(PAIMON_VERIFY) --activate-profiles flink
	$(PAIMON_VERIFY) --activate-profiles flink,flink-1

# What earlier releases promised

test-abi: native $(SAMPLE)
	@SAMPLE=$(SAMPLE) tests/abi/check $(NATIVE_DIR)

test-released-examples: java-examples $(SAMPLE)
	$(CARGO) build --locked --example released_read_rows
	@SAMPLE=$(SAMPLE) tests/abi/check-examples $(NATIVE_DIR) java/examples/target/classpath \
		$(TARGET_DIR)/debug/examples/released_read_rows

# AddressSanitizer and fuzzing

FUZZ_SECONDS ?= 900
FUZZ_FORMATS ?= roaring32 roaring64 roaring64_java_legacy deletion_vector delta_inline
FUZZ_LIMITS = -max_total_time=$(FUZZ_SECONDS) -timeout=20 -entropic_scale_per_exec_time=1 \
	-artifact_prefix=fuzz/artifacts/
COVERAGE := -Cpasses=sancov-module $(addprefix -Cllvm-args=-sanitizer-coverage-,level=4 \
	inline-8bit-counters pc-table trace-compares)
# With a target named, build scripts and macros do not get RUSTFLAGS.
HOST = $(shell rustc --print host-tuple)
ASAN_DIR = $(TARGET_DIR)/fuzz/$(HOST)/debug
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

# The fuzz targets, and under them an instrumented library. RUSTC_BOOTSTRAP lets stable Rust take -Z.
asan-build:
	RUSTC_BOOTSTRAP=1 RUSTFLAGS='--cfg fuzzing -Zsanitizer=address $(COVERAGE)' $(LEAN_CARGO) build --locked \
		--manifest-path fuzz/Cargo.toml --target $(HOST) --target-dir $(TARGET_DIR)/fuzz

$(eval $(call c_variant,asan,$$(CC) $$(SANITIZE),$$(CXX) $$(SANITIZE),$$(ASAN_DIR)/deps/librowsift.a -lm -pthread,asan-build))

test-asan: $(SAMPLE) $(call c_tests,asan)
	@scripts/run-programs asan '' $^
	RUSTC_WORKSPACE_WRAPPER=$(abspath scripts/rustc-asan) $(CARGO) test --locked --lib

fuzz: fuzz-bitmaps fuzz-parquet

fuzz-bitmaps: asan-build
	for target in $(FUZZ_FORMATS); do \
		mkdir -p fuzz/artifacts fuzz/corpus/$$target && \
		$(ASAN_DIR)/$$target fuzz/corpus/$$target $(FUZZ_LIMITS) -max_len=20000 || exit; \
	done

fuzz-parquet: asan-build
	@mkdir -p fuzz/artifacts
	$(CARGO) run --locked --example write_fuzz_seeds -- fuzz/corpus/parquet
	$(ASAN_DIR)/parquet fuzz/corpus/parquet $(FUZZ_LIMITS) -max_len=5000 -malloc_limit_mb=64

# Lints

CLANG_FORMAT ?= clang-format
PYTHON_SOURCES := tests/python bench/python packaging java/core/src/test/python

lint-rust:
	$(CARGO) fmt --all --check
	$(CARGO) fmt --manifest-path fuzz/Cargo.toml --check
	rustfmt --edition 2024 --check tests/install/consumers/*.rs
	$(LEAN_CARGO) clippy $(QUICK) --workspace --all-targets --features jni -- -D warnings
	$(LEAN_CARGO) clippy $(QUICK) -- -D warnings
	RUSTDOCFLAGS='-D warnings' $(LEAN_CARGO) doc $(QUICK) --no-deps --features arrow-60,roaring-0_12
	RUSTFLAGS='--cfg fuzzing' $(LEAN_CARGO) clippy $(QUICK) --manifest-path fuzz/Cargo.toml -- -D warnings

# cbindgen lays out rowsift.h, and a release's files never change.
lint-c:
	@scripts/require $(CLANG_FORMAT)
	$(CLANG_FORMAT) --dry-run --Werror \
		$$(find include examples tests -regex '.*\.[ch]\(pp\)?' ! -name rowsift.h ! -path 'tests/abi/*')

# The compiler's own lints are errors in every build.
lint-java:
	$(JAVA_MVN) spotless:check checkstyle:check

format-java:
	$(JAVA_MVN) spotless:apply

lint-python: python-env
	$(PYTHON) -m ruff format --check $(PYTHON_SOURCES)
	$(PYTHON) -m ruff check $(PYTHON_SOURCES)
	$(PYTHON) -m mypy $(PYTHON_SOURCES)

lint-shell:
	@scripts/require shellcheck git
	shellcheck --external-sources $$(git grep --untracked -lE '^#(!.*\b(ba)?sh| shellcheck shell=bash)$$')

lint-actions:
	@scripts/require actionlint
	actionlint
