# A Python environment of pinned packages: Arrow consumers for the tests, peers for the benchmarks,
# and the Python linters.

SYSTEM_PYTHON ?= python3
VENV ?= $(BUILD)/venv
PYTHON := $(VENV)/bin/python
PYTHON_SOURCES := $(wildcard tests/python bench/python packaging/*.py)

LINTS += lint-python

.PHONY: python-env lint-python

python-env:
	@scripts/python-env $(SYSTEM_PYTHON) $(VENV) make/requirements.txt

lint-python: python-env
	$(PYTHON) -m ruff format --check $(PYTHON_SOURCES)
	$(PYTHON) -m ruff check $(PYTHON_SOURCES)
	$(PYTHON) -m mypy $(PYTHON_SOURCES)
