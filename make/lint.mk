# Lints for the C and C++ sources, the shell scripts and the GitHub workflow.

LINTS += lint-clang-format lint-shell lint-actions

# Generated and frozen headers keep the layout that cbindgen gave them.
FORMATTED_SOURCES = $(shell find include examples tests -regex '.*\.[ch]\(pp\)?' ! -name rowsift.h)
SHELL_SCRIPTS = $(shell git grep --untracked -lE '^\#!.*\b(ba)?sh$$' -- ':!*.md')

.PHONY: lint-clang-format lint-shell lint-actions

lint-clang-format:
	@scripts/require clang-format
	clang-format --dry-run --Werror $(FORMATTED_SOURCES)

lint-shell:
	@scripts/require shellcheck git
	shellcheck --external-sources $(SHELL_SCRIPTS)

lint-actions:
	@scripts/require actionlint
	actionlint
