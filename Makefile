PYTHON ?= python3
BIN := .venv/bin
CHECK_VERSION := -c 'import sys; sys.exit(sys.version_info < (3, 15))'

.PHONY: run test test-install lint lint-python lint-javascript screenshots translations

run: .venv/.app
	$(BIN)/gnb-explorer $(FLAGS)

test: .venv/.tools
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

# Installs the last commit into new environments, so it needs the package index.
test-install: .venv/.tools
	$(BIN)/pytest -m network tests/browser/test_installed.py

lint: lint-python lint-javascript

lint-python: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-javascript: node_modules/.package-lock.json
	npm run --silent lint

screenshots: .venv/.tools
	$(BIN)/python -m benchmarks.screenshots

# LANGUAGES=de starts a new catalog.
translations: .venv/.tools
	$(BIN)/python -m tools.update_translations $(LANGUAGES)

# Recreate an environment that is missing, broken or from an older Python.
ifneq ($(shell $(BIN)/python $(CHECK_VERSION) 2>/dev/null && echo current),current)
.PHONY: .venv/pyvenv.cfg
endif

.venv/pyvenv.cfg:
	@$(PYTHON) $(CHECK_VERSION) || { echo "Python 3.15 or newer is required. Set PYTHON to its path." >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv

# Editable, so that exported scripts can import gnb from any directory.
.venv/.app: .venv/pyvenv.cfg pyproject.toml requirements.txt
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.tools: .venv/.app
	$(BIN)/python -m pip install --quiet --group dev
	@touch $@

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund
