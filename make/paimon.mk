# The Paimon jar: its tests, demo and benchmarks.

TESTS += test-paimon
DEMOS += demo-paimon
BENCHES += bench-paimon bench-paimon-loops

PAIMON_FIXTURES := java/paimon-fixtures/target
PAIMON_FILES := $(BUILD)/paimon-files
PAIMON_ROWS := 1200000
PAIMON_JVMS := 3
PAIMON_JAR := java/paimon/target/0-rowsift-paimon-$(VERSION).jar
PAIMON_STOCK = $(PAIMON_FIXTURES)/classes:$$(cat $(PAIMON_FIXTURES)/classpath)
PAIMON_BENCH = java -cp $(PAIMON_JAR):java/paimon-bench/target/classes:$(PAIMON_STOCK) \
	dev.rowsift.paimon.bench
# Runs the tests of the modules that follow against the packaged jar, and not those of the core.
PAIMON_VERIFY = $(JAVA_MVN) verify -DskipCoreTests --also-make --projects

.PHONY: paimon-jar paimon-files test-paimon test-paimon-engines
.PHONY: demo-paimon bench-paimon bench-paimon-loops

paimon-jar: java-natives
	$(JAVA_MVN) --projects paimon-bench --also-make -Dmaven.test.skip=true package

test-paimon: java-natives
	$(PAIMON_VERIFY) paimon-tests

# Spark and Flink are large downloads, so `make test` leaves them out.
test-paimon-engines: java-natives
	$(PAIMON_VERIFY) paimon-engines/spark,paimon-engines/flink --activate-profiles engines

demo-paimon: paimon-jar
	@$(PAIMON_BENCH).Demo

bench-paimon: paimon-jar
	$(PAIMON_BENCH).TableBenchmark $(BUILD)/paimon-tables $(PAIMON_ROWS) $(PAIMON_JVMS)

bench-paimon-loops: paimon-jar
	$(PAIMON_BENCH).LoopBenchmark

# paimon-{narrow,wide}-{zstd,snappy,none}.parquet, written by stock Paimon. Present files are kept.
paimon-files:
	$(JAVA_MVN) --projects paimon-fixtures compile
	java -cp $(PAIMON_STOCK) dev.rowsift.paimon.fixtures.SampleFiles $(PAIMON_FILES) $(PAIMON_ROWS)
