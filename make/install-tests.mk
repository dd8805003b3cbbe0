# Tests of what is released. `make test` has the quick ones; `make test-install` builds a release and
# uses it from outside the checkout; `make test-aarch64` runs the C tests on the cross-built library.

CONSUMER_ENV = SAMPLE=$(SAMPLE) VERSION=$(VERSION)
AARCH64_SYSROOT ?= /usr/aarch64-linux-gnu
AARCH64_CC := $(ZIG) cc -target aarch64-linux-gnu.$(GLIBC)
AARCH64_DIR := $(abspath $(call dist_dir,aarch64))
AARCH64_LINK := -L$(AARCH64_DIR) -Wl,-rpath,$(AARCH64_DIR) -lrowsift -pthread
AARCH64_PROGRAMS = $(filter %.c.out,$(call c_programs,aarch64))

TESTS += test-abi

.PHONY: test-abi test-install test-aarch64
.PHONY: test-install-c test-install-native test-install-jars test-install-crate

test-abi: native $(SAMPLE)
	@$(CONSUMER_ENV) tests/abi/check $(NATIVE_DIR)

test-install: test-install-c test-install-native test-install-jars test-install-crate

# The released library has another linker and unwinder than `native`, whose place it takes here.
test-install-c: dist-$(DIST_ARCH) $(SAMPLE) $(call c_programs,plain)
	@scripts/run-programs released 'env LD_PRELOAD=$(call dist_dir,$(DIST_ARCH))/librowsift.so' \
		$(SAMPLE) $(call c_programs,plain)

test-install-native: dist-archive $(SAMPLE)
	@$(CONSUMER_ENV) ZIG='$(ZIG)' tests/install/check-native $(DIST)/$(DIST_NAME).tar.gz

test-install-jars: dist-jars $(SAMPLE)
	@$(CONSUMER_ENV) MVN='$(MVN)' tests/install/check-jars $(DIST) $(BUILD)/consumer-m2 $(DIST_ARCHES)

test-install-crate: $(SAMPLE)
	@$(CONSUMER_ENV) tests/install/check-crate $(TARGET_DIR)/consumer

$(eval $(call c_variant,aarch64,$$(AARCH64_CC),false,$$(AARCH64_LINK),dist-aarch64))

test-aarch64: dist-aarch64 $(SAMPLE) $(AARCH64_PROGRAMS)
	@scripts/require qemu-aarch64
	@scripts/run-programs aarch64 'qemu-aarch64 -L $(AARCH64_SYSROOT)' $(SAMPLE) $(AARCH64_PROGRAMS)
