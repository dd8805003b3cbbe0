# Builds and runs every program in tests/c and tests/cpp: plain, under AddressSanitizer and under
# valgrind. Each gets the path of the sample Parquet file, and exits 0 when it passes.

C_TESTS := $(sort $(wildcard tests/c/*.c tests/cpp/*.cpp))
C_HEADERS := $(wildcard include/* tests/c/*.h tests/cpp/*.h tests/cpp/*.hpp)
C_SAMPLE := $(if $(wildcard examples/write_sample.rs),$(SAMPLE))
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
VALGRIND := valgrind --quiet --error-exitcode=99 --leak-check=full \
	--show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect

# $(call c_programs,VARIANT) names every test program of that variant.
c_programs = $(C_TESTS:%=$(BUILD)/$1/%.out)

# $(call c_variant,VARIANT,C COMPILER,C++ COMPILER,LINK FLAGS,LIBRARY TARGET) says how to build them.
define c_variant
$(BUILD)/$1/%.c.out: %.c $(C_HEADERS) | $5
	@mkdir -p $$(@D)
	$2 $$(CFLAGS) $$< -o $$@ $4
$(BUILD)/$1/%.cpp.out: %.cpp $(C_HEADERS) | $5
	@mkdir -p $$(@D)
	$3 $$(CXXFLAGS) $$< -o $$@ $4
endef

$(eval $(call c_variant,plain,$$(CC),$$(CXX),$$(LINK_NATIVE),native))
$(eval $(call c_variant,asan,$$(CC) $$(SANITIZE),$$(CXX) $$(SANITIZE),$$(LINK_NATIVE),native))

TESTS += test-c test-c-asan test-c-valgrind

.PHONY: test-c test-c-asan test-c-valgrind

test-c: native $(C_SAMPLE) $(call c_programs,plain)
	@scripts/run-programs c '' $(SAMPLE) $(call c_programs,plain)

test-c-asan: native $(C_SAMPLE) $(call c_programs,asan)
	@scripts/run-programs asan '' $(SAMPLE) $(call c_programs,asan)

test-c-valgrind: native $(C_SAMPLE) $(call c_programs,plain)
ifneq ($(CI)$(shell command -v valgrind),)
	@scripts/require valgrind
	@scripts/run-programs valgrind '$(VALGRIND)' $(SAMPLE) $(call c_programs,plain)
else
	@echo 'SKIPPED: the C tests under valgrind, which is not installed'
endif
