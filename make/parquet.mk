# The Parquet reader's examples, its tests on the portable kernel and through pyarrow, its fuzz
# target, and its benchmark.

PARQUET_INPUTS := $(BUILD)/parquet-bench
PARQUET_PYTHON := ROWSIFT_LIBRARY=$(NATIVE_DIR)/librowsift.$(if $(filter Darwin,$(shell uname)),dylib,so) \
	PYTHONPATH=tests/python $(PYTHON)
# Narrows the benchmarks, as in `make bench-parquet CASES='wide zstd /1%,/90%'`.
CASES ?=

DEMOS += demo-parquet
TESTS += test-parquet-kernels test-python
BENCHES += bench-parquet bench-engines

.PHONY: demo-parquet test-parquet-kernels test-python parquet-inputs bench-parquet bench-engines \
	parquet-chart fuzz-parquet

$(BUILD)/read_rows: examples/read_rows.c include/rowsift.h | native $(BUILD)
	$(CC) $(CFLAGS) $< -o $@ $(LINK_NATIVE)

$(BUILD)/iceberg_deletes: examples/iceberg_deletes.cpp $(wildcard include/*) | native $(BUILD)
	$(CXX) $(CXXFLAGS) $< -o $@ $(LINK_NATIVE)

demo-parquet: $(BUILD)/read_rows $(BUILD)/iceberg_deletes $(SAMPLE)
	@echo '== C: four rows of a Parquet file'
	@$(BUILD)/read_rows $(SAMPLE)
	@echo '== C++: from an Iceberg deletion vector to rows'
	@$(BUILD)/iceberg_deletes $(SAMPLE)
	@echo '== Rust: two rows as Arrow batches'
	@$(CARGO) run --locked --quiet --example read_rows -- $(SAMPLE) 7 31337

# `test-rust` runs the suite on the best kernel that the processor has.
test-parquet-kernels:
	ROWSIFT_KERNEL=scalar $(CARGO) test --locked --quiet --test parquet

test-python: native python-env
	$(PARQUET_PYTHON) -m pytest --quiet -rs tests/python

fuzz-parquet:
	@scripts/require cargo-fuzz
	$(CARGO) run --locked --quiet --example write_fuzz_seeds -- fuzz/corpus/parquet
	$(CARGO) +nightly fuzz run --debug-assertions parquet -- -max_total_time=$(FUZZ_SECONDS) \
		-max_len=5000 -timeout=20 -malloc_limit_mb=64 -entropic_scale_per_exec_time=1

parquet-inputs: python-env paimon-files
	$(PYTHON) bench/python/write_inputs.py $(PARQUET_INPUTS)
	ln -f $(PAIMON_FILES)/*.parquet $(PARQUET_INPUTS)

bench-parquet: parquet-inputs
	$(CARGO) run --locked --release -p rowsift-bench --bin parquet -- $(PARQUET_INPUTS) $(CASES)

bench-engines: native parquet-inputs
	$(PARQUET_PYTHON) bench/python/engines.py $(PARQUET_INPUTS) $(CASES)

# Draws what the two benchmarks last recorded.
parquet-chart: python-env
	$(PYTHON) bench/python/chart.py $(PARQUET_INPUTS) docs/benchmarks/parquet.svg
