# `make install`, and `make dist`: the archive and the jars that a release is made of.

PREFIX ?= /usr/local
LIBDIR ?= lib

DIST := dist
DIST_ARCH := $(shell uname -m)
DIST_NAME := rowsift-$(VERSION)-linux-$(DIST_ARCH)
DIST_STAGE := $(BUILD)/dist
DIST_NATIVES := $(DIST_STAGE)/natives
# Zig links against an old glibc's symbols, whatever this machine has.
GLIBC := 2.17
ZIG_VENV := $(BUILD)/dist-venv
ZIG := $(abspath $(ZIG_VENV))/bin/python -m ziglang
ZIGBUILD := PATH="$(abspath $(ZIG_VENV))/bin:$$PATH" $(CARGO) zigbuild --locked --release --features jni
# $(call dist_dir,ARCH) is where that architecture's libraries are built.
dist_dir = $(TARGET_DIR)/$1-unknown-linux-gnu/release

# A rustc that has the standard library for aarch64 Linux, if the one on PATH does not.
AARCH64_RUSTC ?= rustc
AARCH64_STD = $(wildcard $(shell $(AARCH64_RUSTC) --print target-libdir --target aarch64-unknown-linux-gnu))
DIST_ARCHES = $(sort $(DIST_ARCH) $(if $(AARCH64_STD),aarch64))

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

# With Zig's defaults, libzstd takes up to a quarter longer to decompress than when GCC builds it.
dist-x86_64: export CFLAGS_x86_64_unknown_linux_gnu := -fno-unroll-loops -fomit-frame-pointer
dist-x86_64: zig-env
	$(ZIGBUILD) --target x86_64-unknown-linux-gnu.$(GLIBC)

dist-aarch64: zig-env
	RUSTC=$(AARCH64_RUSTC) $(ZIGBUILD) --target aarch64-unknown-linux-gnu.$(GLIBC)

$(BUILD)/THIRD-PARTY-LICENSES: packaging/third_party_licenses.py Cargo.lock | $(BUILD)
	$(SYSTEM_PYTHON) $< >$@

dist-archive: dist-$(DIST_ARCH) $(BUILD)/THIRD-PARTY-LICENSES
	rm -rf $(DIST_STAGE)/$(DIST_NAME)
	@packaging/install-tree $(VERSION) $(call dist_dir,$(DIST_ARCH)) $(DIST_STAGE)/$(DIST_NAME) lib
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
