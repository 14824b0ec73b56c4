PYTHON ?= python3
VENV ?= .venv
LOWEST ?= .venv-lowest

.PHONY: demo test test-lowest lint benchmark

demo: $(VENV)/installed
	$(VENV)/bin/nifcat demo

test: $(VENV)/installed-test
	$(VENV)/bin/pytest -n auto --dist loadfile

# The same tests, with each dependency at the lowest version that pyproject.toml allows.
test-lowest: $(LOWEST)/installed
	$(LOWEST)/bin/pytest -n auto --dist loadfile

lint: $(VENV)/installed-test
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

benchmark: $(VENV)/installed-test
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --editable '.[benchmark,categorize]'
	$(VENV)/bin/python -m benchmarks.run

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/installed-test: $(VENV)/installed
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --editable '.[test,lint]'
	touch $@

# Only what users install is pinned. The test tools take their newest versions that fit the pins.
$(LOWEST)/installed: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install --quiet --disable-pip-version-check uv
	$(LOWEST)/bin/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --no-deps \
		--extra parquet --output-file $(LOWEST)/pins.txt pyproject.toml
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --compile-bytecode \
		--constraint $(LOWEST)/pins.txt --editable '.[test]'
	touch $@
