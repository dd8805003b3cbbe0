# The C header, the bitmap example, the ranges benchmark and the fuzz targets of the stored formats.

FORMAT_TARGETS := roaring32 roaring64 roaring64_java_legacy deletion_vector delta_inline
# For each target. Fuzzing needs cargo-fuzz and a nightly toolchain.
FUZZ_SECONDS ?= 900

DEMOS += demo-ranges
BENCHES += bench-ranges
LINTS += lint-header lint-fuzz

.PHONY: header lint-header demo-ranges bench-ranges fuzz-bitmaps lint-fuzz

header:
	ROWSIFT_WRITE_HEADER=1 $(CARGO) test --locked --quiet --test header

lint-header:
	$(CARGO) test --locked --quiet --test header

$(BUILD)/ranges: examples/ranges.c include/rowsift.h | native $(BUILD)
	$(CC) $(CFLAGS) $< -o $@ $(LINK_NATIVE)

demo-ranges: $(BUILD)/ranges
	@echo '== C: a bitmap as ranges, and against batches'
	@$(BUILD)/ranges

bench-ranges:
	$(CARGO) run --locked --release -p rowsift-bench --bin ranges
	ROWSIFT_KERNEL=scalar $(CARGO) run --locked --release -p rowsift-bench --bin ranges -- convert

fuzz-bitmaps:
	@scripts/require cargo-fuzz
	for target in $(FORMAT_TARGETS); do \
		$(CARGO) +nightly fuzz run --debug-assertions $$target -- \
			-max_total_time=$(FUZZ_SECONDS) -max_len=20000 -timeout=20 \
			-entropic_scale_per_exec_time=1 || exit; \
	done

lint-fuzz:
	$(CARGO) fmt --manifest-path fuzz/Cargo.toml --check
	RUSTFLAGS='--cfg fuzzing' $(CARGO) clippy --locked --manifest-path fuzz/Cargo.toml -- -D warnings
