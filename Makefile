PYTHON ?= python3
VENV ?= .venv
EXTRAS ?= dev,lora,onnx,opennre,ray,syntax,use
BIN = $(VENV)/bin

.PHONY: demo test lint install
demo: install
	$(BIN)/textattack-re demo

test: $(VENV)/.developing
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(VENV)/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(VENV)/.installed

$(VENV)/.installed: setup.cfg constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --upgrade pip
	$(BIN)/pip install --quiet -c constraints.txt -e .
	touch $@

$(VENV)/.developing: $(VENV)/.installed
	$(BIN)/pip install --quiet -c constraints.txt -e '.[$(EXTRAS)]'
	touch $@
