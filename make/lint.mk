# Lints for the C and C++ sources, the shell scripts and the GitHub workflow.

CLANG_FORMAT ?= clang-format

LINTS += lint-clang-format lint-shell lint-actions

# Generated and frozen headers keep the layout that cbindgen gave them.
FORMATTED_SOURCES = $(shell find include examples tests -regex '.*\.[ch]\(pp\)?' ! -name rowsift.h)
SHELL_SCRIPTS = $(shell git grep --untracked -lE '^\#(!.*\b(ba)?sh| shellcheck shell=bash)$$')

.PHONY: lint-clang-format lint-shell lint-actions

lint-clang-format:
	@scripts/require $(CLANG_FORMAT)
	$(CLANG_FORMAT) --dry-run --Werror $(FORMATTED_SOURCES)

lint-shell:
	@scripts/require shellcheck git
	shellcheck --external-sources $(SHELL_SCRIPTS)

lint-actions:
	@scripts/require actionlint
	actionlint
