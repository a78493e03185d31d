PYTHON ?= python3
BIN := .venv/bin
export DENO_NO_UPDATE_CHECK := 1
APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq

.PHONY: run test test-outside bench lock chromium

run: .venv/.requirements
	$(BIN)/python -m mle_core.launcher $(ARGS)

test: .venv/.requirements-dev chromium
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/deno fmt --check
	$(BIN)/deno lint
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2

test-outside: .venv/.requirements-dev chromium
	Rscript -e 'library(survival)' && command -v nginx \
		|| { $(APT) update && $(APT) install -y r-base-core r-cran-survival nginx-light; }
	command -v firefox-esr && command -v WebKitWebDriver && command -v Xvfb \
		|| { $(APT) update && $(APT) install -y firefox-esr webkit2gtk-driver xvfb; }
	command -v geckodriver || test -x .venv/gecko/bin/geckodriver \
		|| micromamba create -q -y -p $(CURDIR)/.venv/gecko -c conda-forge geckodriver
	PATH="$$PATH:$(CURDIR)/.venv/gecko/bin" $(BIN)/pytest -q -m outside

bench: .venv/.requirements-dev chromium
	Rscript -e 'library(shiny)' || { $(APT) update && $(APT) install -y r-cran-shiny; }
	$(BIN)/python -m benchmarks $(ARGS)

# Each Python gets the newest release that supports it, since older ones have no wheels for it.
LOCK := $(BIN)/uv pip compile -q pyproject.toml --universal --python-version 3.11 \
	--prerelease disallow --no-header --no-annotate
lock: .venv/.requirements-dev
	$(LOCK) -o requirements.txt
	$(LOCK) --extra dev -c requirements.txt -o requirements-dev.txt
	for python in 3.11 3.12 3.13 3.14 3.15; do for system in linux windows macos; do \
		$(BIN)/uv pip compile -q requirements.txt --only-binary :all: \
			--python-version $$python --python-platform $$system >/dev/null || exit; \
	done; done

# Debian's Chromium where we may install it, and otherwise Playwright's own.
chromium: .venv/.requirements-dev
	@command -v chromium || command -v chromium-browser \
		|| { [ "$$(id -u)" = 0 ] && grep -qx ID=debian /etc/os-release \
			&& $(APT) update && $(APT) install -y chromium fonts-dejavu-core; } \
		|| $(BIN)/playwright install chromium

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.%: %.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r $<
	touch $@
