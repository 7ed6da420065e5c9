BIN := .venv/bin
UV := .tools/bin/uv
PYTHON ?= python3
CONSOLE := web/console
CONSOLE_SOURCES := $(shell find $(CONSOLE)/src -type f -not -path '*/gql/*') schema/schema.graphql

# Many container images set this, and every command then compiles its libraries anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup demo test test-scaled test-browser test-faults test-slow check bench lock schema docs migration

setup: .venv/.ready web/graphiql/node_modules $(CONSOLE)/dist/index.html

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv

.venv/.ready: requirements.lock | $(UV)
	$(UV) venv --quiet --allow-existing --python .tools/bin/python .venv
	$(UV) pip install --quiet --python $(BIN)/python --requirement requirements.lock --editable .
	touch $@

%/node_modules: %/package-lock.json
	npm ci --prefix $* --no-audit --no-fund --loglevel error
	touch $@

$(CONSOLE)/dist/index.html: $(CONSOLE)/node_modules $(CONSOLE_SOURCES)
	npm run --silent --prefix $(CONSOLE) build -- --logLevel warn

# Without a terminal nobody could stop the server, so the demo then ends with its result.
demo: setup
	@if [ -t 0 ]; then $(BIN)/redraft demo; else $(BIN)/redraft demo --no-serve; fi

test: setup tests/clients/node_modules
	$(BIN)/pytest --numprocesses auto --dist loadfile

test-scaled: setup
	$(BIN)/python -m tests.scaled --numprocesses auto --dist loadfile

test-browser: setup
	$(BIN)/pytest --numprocesses auto -m browser

test-faults: setup
	$(BIN)/pytest --numprocesses 2 -m faults

test-slow: setup
	$(BIN)/pytest -m "local_model or installed"

check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/deptry .
	npm run --silent --prefix $(CONSOLE) check

bench: setup
	$(BIN)/python -m benchmarks.peers
	$(BIN)/python -m benchmarks

lock: $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --all-extras --group dev \
		--no-header --no-annotate pyproject.toml --output-file requirements.lock

schema:
	$(BIN)/python -m web.print_schema > schema/schema.graphql

docs:
	$(BIN)/python -m tests.docs.references

migration:
	$(BIN)/python -m models.migrations.regenerate
	$(BIN)/ruff format --quiet models/migrations
