PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test bench lint install requirements

# Options go in ARGS: make demo ARGS="--port 8080", make test ARGS="-m 'not live'".
demo: $(INSTALLED)
	$(BIN)/telerehab demo $(ARGS)

test: $(INSTALLED)
	$(BIN)/pytest $(ARGS)

# Needs Debian's postgresql and redis-server. ARGS="--quick --json".
bench: $(INSTALLED)
	@$(BIN)/python -m benchmarks.speed $(ARGS)

lint: $(INSTALLED) node_modules
	npm run --silent lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/django-admin makemigrations --check --dry-run --settings tests.settings --pythonpath .

install: $(INSTALLED)

# Needs uv. Pins that still fit stay as they are, unless ARGS=--upgrade.
requirements:
	uv pip compile pyproject.toml --universal --python-version 3.11 --extra dev \
		--no-header --no-annotate --quiet --output-file requirements.txt $(ARGS)

node_modules: package-lock.json
	npm ci --silent
	touch $@

$(INSTALLED): pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements.txt --editable .
	touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Telerehab needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
