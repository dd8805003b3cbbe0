# The benchmarks and their inputs. docs/benchmarks.md says what each measures.

BENCHES := bench-ranges bench-java bench-parquet bench-engines bench-lookups bench-filters \
	bench-paimon bench-paimon-loops bench-spark

# Narrows the Parquet benchmarks, as in `make bench-parquet CASES='wide zstd /1%,/90%'`.
CASES ?=
# Some of: ranges small walk scale parquet. The default is all.
JAVA_BENCHES ?=
PAIMON_ROWS := 1200000
PAIMON_JVMS := 3
TPCH_SCALE := 0.2
PAIMON_FILES := $(BUILD)/paimon-files
PARQUET_INPUTS := $(BUILD)/parquet-bench
RUST_BENCH := $(CARGO) run --locked --release --package rowsift-bench --bin

.PHONY: bench $(BENCHES) paimon-files parquet-inputs lineitem parquet-chart

bench: test-tools $(BENCHES)

# paimon-{narrow,wide}-{zstd,snappy,none}.parquet, written by stock Paimon. Present files are kept.
paimon-files:
	$(JAVA_MVN) compile --also-make --projects paimon-tests
	java -cp $(STOCK_PAIMON) dev.rowsift.paimon.fixtures.SampleFiles $(PAIMON_FILES) $(PAIMON_ROWS)

parquet-inputs: python-env paimon-files
	$(PYTHON) bench/python/write_inputs.py $(PARQUET_INPUTS)
	ln -f $(PAIMON_FILES)/*.parquet $(PARQUET_INPUTS)

lineitem: python-env
	$(PYTHON) bench/python/lineitem.py $(BUILD)/lineitem

bench-ranges:
	$(RUST_BENCH) ranges
	for kernel in avx2 scalar; do ROWSIFT_KERNEL=$$kernel $(RUST_BENCH) ranges -- convert walk combine || exit; done

bench-java: java-natives paimon-files
	$(JAVA_PACKAGE) examples --activate-profiles bench
	$(JAVA) -cp $(call classpath,java/examples/target/bench) dev.rowsift.bench.Report \
		$(PAIMON_FILES)/paimon-wide-zstd.parquet $(JAVA_BENCHES)

bench-parquet: parquet-inputs
	$(RUST_BENCH) parquet -- $(PARQUET_INPUTS) $(CASES)

bench-engines: native parquet-inputs
	$(NATIVE_PYTHON) bench/python/engines.py $(PARQUET_INPUTS) $(CASES)

bench-lookups: native lineitem
	$(NATIVE_PYTHON) bench/python/lookups.py $(BUILD)/lineitem $(CASES)

bench-filters: native lineitem
	$(NATIVE_PYTHON) bench/python/filters.py $(BUILD)/lineitem $(CASES)

# Draws what the Parquet and engine benchmarks last recorded.
parquet-chart: python-env
	$(PYTHON) bench/python/chart.py $(PARQUET_INPUTS) docs/benchmarks/parquet.svg

bench-paimon: paimon-programs
	$(PAIMON_JAVA) dev.rowsift.paimon.bench.TableBenchmark $(BUILD)/paimon-tables $(PAIMON_ROWS) $(PAIMON_JVMS)

bench-paimon-loops: paimon-programs
	$(PAIMON_JAVA) dev.rowsift.paimon.bench.LoopBenchmark

bench-spark: java-natives
	$(JAVA_MVN) package -DskipTests --also-make --projects paimon-tests --activate-profiles spark
	java -cp java/paimon/target/0-rowsift-paimon-$(VERSION).jar:java/paimon-tests/target/spark/test-classes:$(call classpath,java/paimon-tests/target/spark) \
		dev.rowsift.paimon.spark.TpchBenchmark $(BUILD)/tpch $(TPCH_SCALE) $(PAIMON_JVMS)
