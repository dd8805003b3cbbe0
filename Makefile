# The entry points of the build. Each file in make/ adds its own targets to TESTS, DEMOS, BENCHES
# and LINTS; `make help` lists them.

.DEFAULT_GOAL := native
.DELETE_ON_ERROR:
# Cargo and Maven use every core already, and two Maven runs must not share a module.
.NOTPARALLEL:

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
BUILD := build
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
NATIVE_DIR := $(TARGET_DIR)/release
SAMPLE := $(BUILD)/sample.parquet

CARGO ?= cargo
MVN ?= mvn --batch-mode --no-transfer-progress
WARNINGS := -Wall -Wextra -Werror
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
override CFLAGS += -std=c11 $(WARNINGS) -Iinclude
override CXXFLAGS += -std=c++17 $(WARNINGS) -Iinclude
# Links a program against the library that `native` builds.
LINK_NATIVE := -L$(NATIVE_DIR) -Wl,-rpath,$(abspath $(NATIVE_DIR)) -lrowsift -pthread
# These flags are for our own C and C++. Cargo would apply them to the C in its dependencies.
unexport CFLAGS CXXFLAGS

TESTS :=
DEMOS :=
BENCHES :=
LINTS :=

# The demos run in this order.
FIRST := $(wildcard $(foreach part,python rust c bitmaps java parquet paimon,make/$(part).mk))
include $(FIRST) $(filter-out $(FIRST),$(sort $(wildcard make/*.mk)))

.PHONY: native demo test bench lint clean help demo-tools test-tools

native:
	@scripts/require cargo $(firstword $(CC))
	$(CARGO) build --locked --release --features jni

demo: demo-tools $(DEMOS)
test: test-tools $(TESTS)
bench: test-tools $(BENCHES)
lint: $(LINTS)

demo-tools:
	@scripts/require cargo $(firstword $(CC)) $(firstword $(CXX)) javac $(firstword $(MVN))

test-tools: demo-tools
	@scripts/require $(SYSTEM_PYTHON)

$(BUILD):
	mkdir -p $@

clean:
	rm -rf $(BUILD) dist java/target java/*/target
	$(CARGO) clean

help:
	@echo 'make               the release library, in $(NATIVE_DIR)'
	@echo 'make demo         $(DEMOS)'
	@echo 'make test         $(TESTS)'
	@echo 'make bench        $(BENCHES)'
	@echo 'make lint         $(LINTS)'
	@echo 'make install       the libraries and headers, under PREFIX ($(PREFIX))'
	@echo 'make install-jars  the jars, in the local Maven repository'
	@echo 'make dist          the release archive and jars, in $(DIST)'
	@echo 'make test-install  C, C++, Maven and Rust programs built against a release'
