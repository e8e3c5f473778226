PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
CYTHON := $(shell find src -name '*.pyx' -o -name '*.pxd')
STUBBED := $(subst /,.,$(patsubst src/%.pyi,%,$(shell find src -name '*.pyi')))

# Some of the tools call others by name.
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: demo test lint build benchmark sanitize wheel clean

demo: build
	$(BIN)/python examples/million_boards.py

test: lint
	$(BIN)/pytest

lint: build $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(CYTHON)
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy
	$(BIN)/stubtest --concise --ignore-missing-stub --allowlist tests/stubtest_allowlist.txt \
		$(STUBBED)

benchmark: build $(VENV)/.dev $(VENV)/.peers
	$(BIN)/python -m benchmarks $(ONLY)

# The tests, on a separate build with AddressSanitizer and UBSan. It needs gcc on Linux.
sanitize: SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
sanitize: $(VENV)/.installed $(VENV)/.dev
	FASTSEARCH_CFLAGS="-O1 -g1 -fno-wrapv $(SANITIZERS)" LDFLAGS="$(SANITIZERS)" \
		$(BIN)/python setup.py --quiet build --build-base build/sanitize --build-lib build/sanitize/lib
	LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc \
		PYTHONPATH=$(CURDIR)/build/sanitize/lib $(BIN)/pytest --capture=sys $(ONLY)

# For Linux. It is built from the sdist, so no file of an earlier build gets in. Python's own
# link command may name its folder, where the wheel would then look for libraries on every machine.
wheel: $(VENV)/.packaging
	rm -rf dist
	LDSHARED="$(CC) -shared" $(BIN)/python -m build
	$(BIN)/auditwheel repair --strip --wheel-dir wheelhouse \
		--plat manylinux_2_28_$$(uname -m) dist/*.whl

# Only what has changed is compiled again.
build: $(VENV)/.installed
	$(BIN)/python setup.py --quiet build_ext --inplace

$(VENV)/.created: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.1"
	touch $@

$(VENV)/.installed: $(VENV)/.build
	$(BIN)/python -m pip install --quiet --no-build-isolation --editable .
	touch $@

$(addprefix $(VENV)/.,build dev peers packaging): $(VENV)/.%: $(VENV)/.created
	$(BIN)/python -m pip install --quiet --group $*
	touch $@

clean:
	rm -rf build dist wheelhouse $(VENV)
	find src -name '*.so' -delete
