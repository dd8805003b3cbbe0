# The Java binding: its jar, tests, examples, benchmark and lints.

LINTS += lint-java

JAVA_MVN := $(MVN) --quiet --file java/pom.xml
# The directory of the jar that this machine's library goes into, as the class Platform names it.
JAVA_OS := $(subst darwin,macos,$(shell uname -s | tr A-Z a-z))
JAVA_ARCH := $(subst arm64,aarch64,$(shell uname -m))
JAVA_LIBC := $(if $(findstring musl,$(shell ldd /bin/sh 2>/dev/null)),-musl)
JAVA_NATIVES := $(BUILD)/natives/$(JAVA_OS)-$(JAVA_ARCH)$(JAVA_LIBC)
JAVA_LIBRARY := librowsift.$(if $(filter macos,$(JAVA_OS)),dylib,so)
JAVA_JAR := java/core/target/rowsift-core-$(VERSION).jar

.PHONY: java-natives java-jar lint-java format-java

# Puts the library where Maven takes it from.
java-natives: native
	@mkdir -p $(JAVA_NATIVES)
	cp -p $(NATIVE_DIR)/$(JAVA_LIBRARY) $(JAVA_NATIVES)

java-jar: java-natives
	$(JAVA_MVN) --projects core -Dmaven.test.skip=true package

# The compiler's own lints are errors in every build.
lint-java:
	$(JAVA_MVN) spotless:check checkstyle:check

format-java:
	$(JAVA_MVN) spotless:apply
