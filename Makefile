PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PACKAGES := app engine hardware models vision
# A strict editable install links each file, so it is redone whenever the list of files changes.
FILES := $(shell find $(PACKAGES) -type f ! -name '*.pyc' | LC_ALL=C sort | cat - pyproject.toml | cksum | cut -d' ' -f1)

.PHONY: demo test lint test-training test-install benchmark

demo: $(VENV)/play-$(FILES)
	$(BIN)/overhand demo

# Without npm, the browser tests skip and say why.
test: $(VENV)/dev-$(FILES) $(if $(shell command -v npm),node_modules)
	$(BIN)/pytest -n 2 --dist loadfile

# These two need PyTorch.
lint: $(VENV)/train-$(FILES) node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PYTHON=$(BIN)/python .ci/check-pages

test-training: $(VENV)/train-$(FILES)
	$(BIN)/pytest tests/slow/test_training.py

test-install: $(VENV)/dev-$(FILES)
	$(BIN)/pytest tests/slow/test_install.py

benchmark: $(VENV)/train-$(FILES)
	$(BIN)/python -m benchmarks.recognition $(PHOTOS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

EXTRAS_dev := [dev]
EXTRAS_train := [dev,train]
$(VENV)/%-$(FILES): | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".$(EXTRAS_$*)" --config-settings editable_mode=strict
	@find $(VENV) -maxdepth 1 -type f -name '*-[0-9]*' ! -name '*-$(FILES)' -delete
	@touch $@

node_modules: package.json
	.ci/install-page-tools
	@touch $@
