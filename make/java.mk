# The Java binding: its jar, tests, examples, benchmark and lints.

TESTS += test-java
DEMOS += demo-java
BENCHES += bench-java
LINTS += lint-java
PYTHON_SOURCES += java/core/src/test/python

# The homes of more JDKs to run the tests on, after Maven's own.
TEST_JDKS ?=
# Some of: ranges small walk scale parquet. The default is all.
JAVA_BENCHES ?=

JAVA_MVN := $(MVN) --quiet --file java/pom.xml
# The directory of the jar that this machine's library goes into, as the class Platform names it.
JAVA_OS := $(subst darwin,macos,$(shell uname -s | tr A-Z a-z))
JAVA_ARCH := $(subst arm64,aarch64,$(shell uname -m))
JAVA_LIBC := $(if $(findstring musl,$(shell ldd /bin/sh 2>/dev/null)),-musl)
JAVA_NATIVES := $(BUILD)/natives/$(JAVA_OS)-$(JAVA_ARCH)$(JAVA_LIBC)
JAVA_LIBRARY := librowsift.$(if $(filter macos,$(JAVA_OS)),dylib,so)
JAVA_FILES := $(BUILD)/java-files
JAVA_PANICKING := $(abspath $(TARGET_DIR))/panicking/$(JAVA_LIBRARY)
JAVA_VERIFY := $(JAVA_MVN) --projects core --activate-profiles hosts \
	-Drowsift.test.panicking=$(JAVA_PANICKING) verify
# $(call java_build,MODULE) compiles a module, and $(call java_run,MODULE) runs a class of it.
java_build = $(JAVA_MVN) --projects $1 --also-make -Dmaven.test.skip=true \
	-Dmdep.outputFile=target/classpath package dependency:build-classpath
java_run = java --enable-native-access=ALL-UNNAMED \
	-cp java/$1/target/classes:$$(cat java/$1/target/classpath)

.PHONY: java-natives java-jar java-test-files test-java demo-java bench-java
.PHONY: lint-java format-java

# Puts the library where Maven takes it from.
java-natives: native
	@mkdir -p $(JAVA_NATIVES)
	cp -p $(NATIVE_DIR)/$(JAVA_LIBRARY) $(JAVA_NATIVES)

java-jar: java-natives
	$(JAVA_MVN) --projects core -Dmaven.test.skip=true package

java-test-files: python-env
	$(PYTHON) java/core/src/test/python/write_files.py $(JAVA_FILES)

# A library that panics on request. It shares the release build's dependencies, but not its output.
$(JAVA_PANICKING): $(shell find src -name '*.rs') Cargo.lock | native
	@mkdir -p $(@D)
	$(CARGO) rustc --locked --release --features jni --lib --crate-type cdylib -- \
		--cfg rowsift_inject_panics -C opt-level=0 --emit link=$@

test-java: java-natives java-test-files $(JAVA_PANICKING)
	$(JAVA_VERIFY)
	for jdk in $(TEST_JDKS); do $(JAVA_VERIFY) -Djvm=$$jdk/bin/java || exit; done

demo-java: java-natives $(SAMPLE)
	$(call java_build,examples)
	$(call java_run,examples) dev.rowsift.examples.Ranges
	$(call java_run,examples) dev.rowsift.examples.ReadRows $(SAMPLE)

bench-java: java-natives paimon-files
	$(call java_build,bench)
	$(call java_run,bench) dev.rowsift.bench.Report $(PAIMON_FILES)/paimon-wide-zstd.parquet $(JAVA_BENCHES)

# The compiler's own lints are errors in every build.
lint-java:
	$(JAVA_MVN) spotless:check checkstyle:check

format-java:
	$(JAVA_MVN) spotless:apply
