BIN := .venv/bin
UV := .tools/bin/uv
PYTHON ?= python3

.PHONY: setup demo test test-scaled test-slow check bench lock schema migration

setup: .venv/.ready web/graphiql/node_modules

%/node_modules: %/package-lock.json
	npm ci --prefix $* --no-audit --no-fund --loglevel error
	touch $@

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv

.venv/.ready: requirements.lock | $(UV)
	$(UV) venv --quiet --allow-existing --python .tools/bin/python .venv
	$(UV) pip install --quiet --python $(BIN)/python --requirement requirements.lock --editable .
	touch $@

demo: setup
	@# Without a terminal nobody could stop the server, so it ends with the result.
	if [ -t 0 ]; then $(BIN)/redraft demo; else $(BIN)/redraft demo --no-serve; fi

test: setup tests/clients/node_modules
	$(BIN)/pytest --numprocesses auto

test-slow: setup
	$(BIN)/pytest -m "local_model or installed"

check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry .

bench: setup
	$(BIN)/python -m benchmarks

lock: $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --all-extras --group dev \
		--no-header --no-annotate pyproject.toml --output-file requirements.lock

schema:
	$(BIN)/python -m web.print_schema > schema/schema.graphql

migration:
	$(BIN)/python -m models.migrations.regenerate
	$(BIN)/ruff format --quiet models/migrations

test-scaled: setup
	$(BIN)/python -m tests.scaled
