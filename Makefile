PYTHON ?= python3
VENV ?= .venv

.PHONY: demo test lint benchmark

demo: $(VENV)/installed
	$(VENV)/bin/nifcat demo

test: $(VENV)/installed-test
	$(VENV)/bin/pytest -n auto --dist loadfile

lint: $(VENV)/installed-test
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

benchmark: $(VENV)/installed-test
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --editable '.[benchmark]'
	$(VENV)/bin/python -m benchmarks.run

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/installed-test: $(VENV)/installed
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --editable '.[categorize,test,lint]'
	touch $@
