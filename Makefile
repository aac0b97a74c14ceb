SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.NOTPARALLEL:
.PHONY: demo test bench bench-library bench-files bench-python tools lint test-rust test-examples test-python test-board test-arm

TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
VENV := .venv
# PROJ is C++, and makes its registry with SQLite's shell.
TO_BUILD := cc cmake sqlite3
export FLATCL_CACHE_DIR ?= $(TARGET)/kernels/flatcl
export POCL_CACHE_DIR ?= $(TARGET)/kernels/pocl
export CUDA_CACHE_PATH ?= $(TARGET)/kernels/nvidia

# The project's files that match a pattern.
files = $(shell find . \( -name target -o -name '.?*' \) -prune -o -name '$(1)' -print)
PYTHON_SOURCE = $(shell printf '%s\n' $(call files,*.py) | grep -v /tests/)
EXAMPLES = $(notdir $(wildcard examples/src/bin/*))
DEMO_JOIN = $(TARGET)/debug/flatcl join data/sample/cities.csv data/sample/countries.geojson \
	--predicate within --count --columns name

# The debug build is optimised enough for the sample, and is ready much sooner.
demo:
	@scripts/install.sh $(TO_BUILD) driver
	cargo build --locked --workspace --bin flatcl
	@$(DEMO_JOIN) | tail -n +2 | sort -t, -k2,2nr | awk -F, \
		'BEGIN { row = "%-26s %6s\n" } NR == 1 { printf row, "country", "cities" } NR <= 10 { printf row, $$1, $$2 }'
	@$(DEMO_JOIN) --quiet --title "Cities in each country" -o $(TARGET)/demo.png
	@echo "The map is in $(TARGET)/demo.png"

test: lint test-rust test-examples test-python test-board test-arm

bench: bench-library bench-files bench-python

# `make bench-library SECTIONS="join startup"` runs only those.
bench-library:
	@scripts/install.sh cc driver geos
	cargo build --locked --release --workspace --bin flatcl-bench
	$(TARGET)/release/flatcl-bench $(SECTIONS) | tee $(TARGET)/bench.md
	$(TARGET)/release/flatcl-bench --chart <$(TARGET)/bench.md >$(TARGET)/bench.svg

# `make bench-files OPTIONS="operations --rows 1000000 --only apply"` runs a part; --help lists them.
bench-files: $(VENV)/installed
	$(VENV)/bin/pip install --quiet --no-compile --requirement benches/files/requirements.txt
	cargo build --locked --release --workspace --bin flatcl
	$(VENV)/bin/python benches/files/run.py --binary $(TARGET)/release/flatcl $(OPTIONS)

# At its full size this holds some 20 million geometries; ROWS="1000 500000" takes less memory.
bench-python: $(VENV)/installed
	cargo build --locked --release --workspace $(LIBRARIES)
	$(call install_package,release)
	$(VENV)/bin/python python/benches/main.py $(if $(ROWS),--rows $(ROWS))

tools:
	@scripts/install.sh $(TO_BUILD) pocl geos venv clang clang-format oclgrind
	@{ cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1 || rustup component add rustfmt clippy

$(VENV)/installed: requirements-dev.txt | tools
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --no-compile --requirement requirements-dev.txt
	@touch $@

lint: tools $(VENV)/installed
	cargo fmt --all --check
	@clang-format --dry-run --Werror $(call files,*.cl)
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(if $(PYTHON_SOURCE),$(VENV)/bin/mypy --strict $(PYTHON_SOURCE))
	cargo clippy --locked --workspace --all-targets -- -D warnings

# Every debug build below names the whole workspace and its tests. Their dependencies then have the
# same features, and are built once.
BUILD = cargo build --locked --workspace --tests $(EXAMPLES:%=--bin %)
# Naming the derive would build it again with other settings, and then all that uses it.
LIBRARIES = --lib --exclude flatcl-derive

# maturin would build the extension's dependencies again, with other features than the workspace's.
define install_package
@package=$$(echo $(VENV)/lib/python3*/site-packages)/flatcl; rm -rf $$package; \
cp -R python/flatcl $$package; \
cp $(TARGET)/$(1)/libflatcl_python.$(if $(filter Darwin,$(shell uname)),dylib,so) $$package/_native.abi3.so
endef

test-rust: tools
	cargo test --locked --workspace --no-fail-fast

test-examples: tools
	$(BUILD)
	for example in $(EXAMPLES); do $(TARGET)/debug/$$example; done

test-python: tools $(VENV)/installed
	$(BUILD) $(LIBRARIES)
	$(call install_package,debug)
	$(VENV)/bin/pytest -q cli/tests
	$(VENV)/bin/pytest -q python/tests

test-board: tools
	$(BUILD)
	scripts/run-on-board.sh $(TARGET)/debug/deps/libflatcl_board.so

test-arm: tools
	scripts/build-arm.sh
