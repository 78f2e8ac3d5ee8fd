PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
CORES ?= all
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

.DEFAULT_GOAL := demo
.PHONY: install demo test lint bench docs lock

# The cluster plugins slow every start of Snakemake, so they are installed only where there is a scheduler.
CLUSTER ?= $(shell command -v sbatch || command -v qsub || command -v bsub)

install: .venv/installed $(if $(CLUSTER),.venv/installed-cluster)

demo: install
	snakemake --cores $(CORES)

test: lint
	pytest --numprocesses auto --dist loadfile

lint: .venv/installed-dev
	ruff check .
	ruff format --check .
	mypy
	snakefmt --check Snakefile workflow
	snakemake --lint

bench: .venv/installed-dev benchmarks/.venv/installed
	python benchmarks/run.py $(BENCH)

# After a change to the config's definition.
docs: .venv/installed
	python -m annorisk.config.manual > config/README.md

# After a change to the dependencies in pyproject.toml. Needs uv.
lock:
	uv pip compile --quiet --universal --python-version $(PYTHON_VERSION) --no-header --no-annotate \
		pyproject.toml --output-file envs/requirements.txt
	for extra in cluster dev; do \
		uv pip compile --quiet --universal --python-version $(PYTHON_VERSION) --no-header --no-annotate pyproject.toml \
			--extra $$extra --constraint envs/requirements.txt --output-file envs/requirements-$$extra.txt || exit; \
	done

# Without NOCURL, pyBigWig fails to compile where conda is on the path. Only local bigWig files are read.
.venv/installed: envs/requirements.txt pyproject.toml
	test -x "$(BIN)/python" || $(PYTHON) -m venv .venv
	CPPFLAGS=-DNOCURL "$(BIN)/python" -m pip install --quiet --no-deps --requirement $< --editable .
	touch $@

benchmarks/.venv/installed:
	$(PYTHON) -m venv benchmarks/.venv
	benchmarks/.venv/bin/python -m pip install --quiet imbalanced-learn lightgbm
	touch $@

.venv/installed-%: envs/requirements-%.txt .venv/installed
	"$(BIN)/python" -m pip install --quiet --no-deps --requirement $<
	touch $@
