# `make install`; `make dist`, the archive and the jars that a release is made of; and their tests.

PREFIX ?= /usr/local
LIBDIR ?= lib

DIST := dist
DIST_NAME := rowsift-$(VERSION)-linux-$(ARCH)
DIST_STAGE := $(BUILD)/dist
DIST_NATIVES := $(DIST_STAGE)/natives
# Zig links against an old glibc's symbols, whatever this machine has.
GLIBC := 2.17
ZIG_VENV := $(BUILD)/dist-venv
ZIG := $(abspath $(ZIG_VENV))/bin/python -m ziglang
ZIGBUILD := PATH="$(abspath $(ZIG_VENV))/bin:$$PATH" $(LEAN_CARGO) zigbuild $(RELEASE)
# $(call dist_dir,ARCH) is where that architecture's libraries are built.
dist_dir = $(TARGET_DIR)/$1-unknown-linux-gnu/release

# A rustc that has the standard library for aarch64 Linux, if the one on PATH does not.
AARCH64_RUSTC ?= rustc
AARCH64_STD = $(wildcard $(shell $(AARCH64_RUSTC) --print target-libdir --target aarch64-unknown-linux-gnu))
DIST_ARCHES = $(sort $(ARCH) $(if $(AARCH64_STD),aarch64))

.PHONY: install install-jars dist dist-archive dist-jars dist-jars-from-natives
.PHONY: dist-x86_64 dist-aarch64 zig-env

# Under sudo there is seldom a Cargo on PATH, and then this takes what `make` built.
install: $(if $(shell command -v $(firstword $(CARGO))),native)
	@packaging/install-tree $(VERSION) $(NATIVE_DIR) '$(DESTDIR)$(PREFIX)' '$(LIBDIR)' '$(PREFIX)'

install-jars: dist-jars
	@MVN='$(MVN)' packaging/install-jars $(VERSION) $(DIST)

dist: dist-archive dist-jars
	cd $(DIST) && sha256sum *.tar.gz *.jar *.pom >SHA256SUMS

zig-env:
	@scripts/python-env $(SYSTEM_PYTHON) $(ZIG_VENV) packaging/requirements.txt

# Zig only links. A libzstd that it compiles decompresses more slowly than the one in `native`.
ifeq ($(PLATFORM),linux-x86_64)
dist-x86_64: export CC_x86_64_unknown_linux_gnu := $(CC)
endif
dist-x86_64: zig-env
	$(ZIGBUILD) --target x86_64-unknown-linux-gnu.$(GLIBC)

dist-aarch64: zig-env
	RUSTC=$(AARCH64_RUSTC) $(ZIGBUILD) --target aarch64-unknown-linux-gnu.$(GLIBC)

$(BUILD)/THIRD-PARTY-LICENSES: packaging/third_party_licenses.py Cargo.lock | $(BUILD)
	$(SYSTEM_PYTHON) $< >$@

dist-archive: dist-$(ARCH) $(BUILD)/THIRD-PARTY-LICENSES
	rm -rf $(DIST_STAGE)/$(DIST_NAME)
	@packaging/install-tree $(VERSION) $(call dist_dir,$(ARCH)) $(DIST_STAGE)/$(DIST_NAME) lib
	cp $(BUILD)/THIRD-PARTY-LICENSES $(DIST_STAGE)/$(DIST_NAME)/share/doc/rowsift
	mkdir -p $(DIST)
	tar --create --gzip --file $(DIST)/$(DIST_NAME).tar.gz --sort=name --owner=0 --group=0 \
		--directory $(DIST_STAGE) $(DIST_NAME)

dist-jars:
	$(if $(AARCH64_STD),,@echo 'Leaving linux-aarch64 out of the jars: rustc lacks that target')
	rm -rf $(DIST_NATIVES)
	$(MAKE) $(DIST_ARCHES:%=dist-native-%) dist-jars-from-natives

dist-native-%: dist-%
	install -D $(call dist_dir,$*)/librowsift.so $(DIST_NATIVES)/linux-$*/librowsift.so

# On its own, this takes libraries that were built on other machines.
dist-jars-from-natives: $(BUILD)/THIRD-PARTY-LICENSES
	cp $< $(DIST_NATIVES)
	MVN='$(MVN)' packaging/build-jars $(VERSION) $(DIST_NATIVES) $(DIST)

# test-install builds a release and uses it from outside the checkout. test-aarch64 runs the C tests
# on the cross-built library.

CONSUMER_ENV = SAMPLE=$(SAMPLE) VERSION=$(VERSION)
AARCH64_SYSROOT ?= /usr/aarch64-linux-gnu
AARCH64_CC := $(ZIG) cc -target aarch64-linux-gnu.$(GLIBC)
AARCH64_DIR := $(abspath $(call dist_dir,aarch64))
AARCH64_LINK := -L$(AARCH64_DIR) -Wl,-rpath,$(AARCH64_DIR) -lrowsift -pthread
AARCH64_PROGRAMS = $(filter %.c.out,$(call c_tests,aarch64))

.PHONY: test-install test-aarch64
.PHONY: test-install-c test-install-native test-install-jars test-install-crate

test-install: test-install-c test-install-native test-install-jars test-install-crate

# The released library has another linker and unwinder than `native`, whose place it takes here.
test-install-c: dist-$(ARCH) $(SAMPLE) $(call c_tests,plain)
	@scripts/run-programs released 'env LD_PRELOAD=$(call dist_dir,$(ARCH))/librowsift.so' \
		$(SAMPLE) $(call c_tests,plain)

test-install-native: dist-archive $(SAMPLE)
	@$(CONSUMER_ENV) ZIG='$(ZIG)' tests/install/check-native $(DIST)/$(DIST_NAME).tar.gz

test-install-jars: dist-jars $(SAMPLE)
	@$(CONSUMER_ENV) MVN='$(MVN)' tests/install/check-jars $(DIST) $(BUILD)/consumer-m2 $(DIST_ARCHES)

test-install-crate: $(SAMPLE)
	@$(CONSUMER_ENV) tests/install/check-crate $(TARGET_DIR)/consumer

$(eval $(call c_variant,aarch64,$$(AARCH64_CC),false,$$(AARCH64_LINK),| dist-aarch64))

test-aarch64: dist-aarch64 $(SAMPLE) $(AARCH64_PROGRAMS)
	@scripts/require qemu-aarch64
	@scripts/run-programs aarch64 'qemu-aarch64 -L $(AARCH64_SYSROOT)' $(SAMPLE) $(AARCH64_PROGRAMS)
