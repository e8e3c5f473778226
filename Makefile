PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
CYTHON := $(shell find src -name '*.pyx' -o -name '*.pxd')

.PHONY: demo test lint build benchmark clean

demo: build
	$(BIN)/python examples/million_boards.py

test: lint
	$(BIN)/pytest

lint: build $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(CYTHON)
	$(BIN)/mypy

benchmark: build $(VENV)/.dev $(VENV)/.peers
	$(BIN)/python -m benchmarks $(ONLY)

# Only what has changed is compiled again.
build: $(VENV)/.installed
	$(BIN)/python setup.py --quiet build_ext --inplace

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.1"
	$(BIN)/python -m pip install --quiet --group build
	$(BIN)/python -m pip install --quiet --no-build-isolation --editable .
	touch $@

$(VENV)/.dev $(VENV)/.peers: $(VENV)/.%: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --group $*
	touch $@

clean:
	rm -rf build dist wheelhouse $(VENV)
	find src -name '*.so' -delete
