# Builds the library, the jars and the demo. make/ has the checks, the benchmarks and the release.
# `make help` lists the entry points.

.DEFAULT_GOAL := native
.DELETE_ON_ERROR:
# Cargo and Maven use every core already, and two Maven runs must not share a module.
.NOTPARALLEL:

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
BUILD := build
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
NATIVE_DIR := $(TARGET_DIR)/release
SAMPLE := $(BUILD)/sample.parquet

# This machine, as the Java class Platform names it.
SYSTEM := $(subst darwin,macos,$(shell uname -s | tr A-Z a-z))
ARCH := $(subst arm64,aarch64,$(shell uname -m))
PLATFORM := $(SYSTEM)-$(ARCH)$(if $(findstring musl,$(shell ldd /bin/sh 2>/dev/null)),-musl)
LIBRARY := librowsift.$(if $(filter macos,$(SYSTEM)),dylib,so)

CARGO ?= cargo
MVN ?= mvn --batch-mode
SYSTEM_PYTHON ?= python3
VENV ?= $(BUILD)/venv
PYTHON := $(VENV)/bin/python
# Python that can import the binding in tests/python.
NATIVE_PYTHON := ROWSIFT_LIBRARY=$(NATIVE_DIR)/$(LIBRARY) PYTHONPATH=tests/python $(PYTHON)

WARNINGS := -Wall -Wextra -Werror
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
override CFLAGS += -std=c11 $(WARNINGS) -Iinclude
override CXXFLAGS += -std=c++17 $(WARNINGS) -Iinclude
LINK_NATIVE := -L$(NATIVE_DIR) -Wl,-rpath,$(abspath $(NATIVE_DIR)) -lrowsift -pthread
# These flags are for our own C and C++. Cargo would apply them to the C in its dependencies.
unexport CFLAGS CXXFLAGS

# rowsift only decompresses, and most of libzstd's build time goes to these compressors.
LEAN_ZSTD := $(foreach strategy,DFAST GREEDY LAZY LAZY2 BTLAZY2 BTOPT BTULTRA,-DZSTD_EXCLUDE_$(strategy)_BLOCK_COMPRESSOR)
LEAN_CARGO := CFLAGS='$(LEAN_ZSTD)' $(CARGO)
RELEASE := --locked --release --features jni
QUICK := --locked --profile quick

JAVA_MVN := $(MVN) --file java/pom.xml
JAVA_PACKAGE := $(JAVA_MVN) package -Dmaven.test.skip=true --also-make --projects
JAVA := java --enable-native-access=ALL-UNNAMED
# $(call classpath,DIRECTORY): the classes that Maven built there, and what they need.
classpath = $1/classes:$$(cat $1/classpath)
EXAMPLES_PATH := $(call classpath,java/examples/target)
STOCK_PAIMON := $(call classpath,java/paimon-tests/target/stock)
PAIMON_JAVA := $(JAVA) -cp java/paimon/target/0-rowsift-paimon-$(VERSION).jar:$(STOCK_PAIMON)

C_HEADERS := $(wildcard include/* tests/c/*.h tests/cpp/*.hpp)
# $(call c_variant,VARIANT,C COMPILER,C++ COMPILER,LINK FLAGS,LIBRARY TARGET) says how a C or C++
# FILE becomes build/VARIANT/FILE.out.
define c_variant
$(BUILD)/$1/%.c.out: %.c $(C_HEADERS) $5
	@mkdir -p $$(@D)
	$2 $$(CFLAGS) $$< -o $$@ $4
$(BUILD)/$1/%.cpp.out: %.cpp $(C_HEADERS) $5
	@mkdir -p $$(@D)
	$3 $$(CXXFLAGS) $$< -o $$@ $4
endef
$(eval $(call c_variant,plain,$$(CC),$$(CXX),$$(LINK_NATIVE),| native))
EXAMPLES := $(BUILD)/plain/examples

include make/check.mk make/bench.mk make/release.mk

.PHONY: native header rust-examples java-natives java-jar java-examples paimon-jar paimon-programs
.PHONY: python-env demo demo-tools demo-ranges demo-parquet demo-java demo-paimon clean help

native:
	@scripts/require cargo $(firstword $(CC))
	@echo '== Building the library. Its last crate, rowsift, takes the longest.'
	$(LEAN_CARGO) build $(RELEASE)

header:
	ROWSIFT_WRITE_HEADER=1 $(CARGO) test --locked --test header

rust-examples:
	@echo '== Building the Rust examples'
	$(LEAN_CARGO) build $(QUICK) --package rowsift-examples

$(SAMPLE): examples/write_sample.rs | $(BUILD)
	$(LEAN_CARGO) run $(QUICK) --package rowsift-examples --bin write_sample -- $@

# Puts the library where Maven takes it from.
java-natives: native
	@mkdir -p $(BUILD)/natives/$(PLATFORM)
	cp -p $(NATIVE_DIR)/$(LIBRARY) $(BUILD)/natives/$(PLATFORM)

java-jar: java-natives
	$(JAVA_PACKAGE) core

java-examples: java-natives
	@echo '== Building the Java binding and its examples'
	$(JAVA_PACKAGE) examples

paimon-jar: java-natives
	$(JAVA_PACKAGE) paimon

paimon-programs: java-natives
	@echo '== Building the Paimon jar, its demo and its benchmarks'
	$(JAVA_PACKAGE) paimon-tests

# Arrow consumers for the tests, peers for the benchmarks, and the Python linters.
python-env:
	@scripts/python-env $(SYSTEM_PYTHON) $(VENV) make/requirements.txt

$(BUILD):
	mkdir -p $@

# Everything is built first, so that no build's output scrolls a result away.
demo: demo-tools native rust-examples java-examples paimon-programs \
	$(EXAMPLES)/ranges.c.out $(EXAMPLES)/read_rows.c.out $(EXAMPLES)/iceberg_deletes.cpp.out \
	$(EXAMPLES)/find_rows.cpp.out $(SAMPLE) demo-ranges demo-parquet demo-java demo-paimon

demo-tools:
	@scripts/require cargo $(firstword $(CC)) $(firstword $(CXX)) javac $(firstword $(MVN))

demo-ranges: $(EXAMPLES)/ranges.c.out
	@echo '== C: a bitmap as ranges, and against batches'
	@$<

demo-parquet: $(EXAMPLES)/read_rows.c.out $(EXAMPLES)/iceberg_deletes.cpp.out \
	$(EXAMPLES)/find_rows.cpp.out rust-examples $(SAMPLE)
	@echo '== C: four rows of a Parquet file'
	@$(EXAMPLES)/read_rows.c.out $(SAMPLE)
	@echo '== C++: from an Iceberg deletion vector to rows'
	@$(EXAMPLES)/iceberg_deletes.cpp.out $(SAMPLE)
	@echo '== C++: a filter, and lookups through a cache'
	@$(EXAMPLES)/find_rows.cpp.out $(SAMPLE)
	@echo '== Rust: two rows as Arrow batches'
	@$(TARGET_DIR)/quick/read_rows $(SAMPLE) 7 31337

demo-java: java-examples $(SAMPLE)
	@echo '== Java: the hits of an index as ranges, and within one file'
	@$(JAVA) -cp $(EXAMPLES_PATH) dev.rowsift.examples.Ranges
	@echo '== Java: the rows that were hit and are not deleted'
	@$(JAVA) -cp $(EXAMPLES_PATH) dev.rowsift.examples.ReadRows $(SAMPLE)

demo-paimon: paimon-programs
	@echo '== Paimon: one query, with its own reader and with rowsift'
	@$(PAIMON_JAVA) dev.rowsift.paimon.bench.Demo

clean:
	rm -rf $(BUILD) dist java/target java/*/target
	$(CARGO) clean

help:
	@echo 'make               the release library, in $(NATIVE_DIR)'
	@echo 'make demo          the C, C++, Rust and Java examples, and a Paimon query'
	@echo 'make test          $(TESTS)'
	@echo 'make lint          $(LINTS)'
	@echo 'make bench         $(BENCHES)'
	@echo 'make fuzz          every fuzz target, for FUZZ_SECONDS each ($(FUZZ_SECONDS))'
	@echo 'make install       the libraries and headers, under PREFIX ($(PREFIX))'
	@echo 'make install-jars  the jars, in the local Maven repository'
	@echo 'make dist          the release archive and jars, in $(DIST)'
	@echo 'docs/contributing.md has the slower checks.'
