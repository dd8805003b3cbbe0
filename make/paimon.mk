# The Paimon module.

PAIMON_MVN := $(MVN) --quiet --file java/pom.xml
PAIMON_FIXTURES := java/paimon-fixtures/target
PAIMON_FILES := $(BUILD)/paimon-files
PAIMON_ROWS := 1200000

.PHONY: paimon-files

# paimon-{narrow,wide}-{zstd,snappy,none}.parquet, written by stock Paimon. Present files are kept.
paimon-files:
	$(PAIMON_MVN) --projects paimon-fixtures compile
	java -cp $(PAIMON_FIXTURES)/classes:$$(cat $(PAIMON_FIXTURES)/classpath) \
		dev.rowsift.paimon.fixtures.SampleFiles $(PAIMON_FILES) $(PAIMON_ROWS)
