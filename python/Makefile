# make wheel  builds a wheel around $(LIBDIR)/libgpcogl.so, into $(BUILD)/dist
# make check  installs it in a fresh virtual environment, and runs the tests outside the checkout
# make lint   runs ruff on all Python in the repository, and mypy on all but the tests

LIBDIR ?= ../target/release
BUILD ?= ../target/python
PYTHON ?= python3

DIST = $(abspath $(BUILD))/dist
TESTED = $(abspath $(BUILD))/tested
TOOLS = $(abspath $(BUILD))/tools
PIP = $(TOOLS)/bin/pip --quiet --disable-pip-version-check
SOURCES = gpcogl build_hook.py ../bench ../examples_python
CHECKED = tests/*.py ../docs/python.md ../docs/porting.md ../docs/primitives.md ../examples_python/*.*

.PHONY: wheel check lint
wheel: $(TOOLS)/made
	rm -rf $(DIST)
	GPCOGL_PREBUILT=$(abspath $(LIBDIR))/libgpcogl.so $(PIP) wheel --no-deps --wheel-dir $(DIST) ..

check: wheel
	$(PYTHON) -m venv --clear --without-pip $(TESTED)
	$(TOOLS)/bin/pip --python $(TESTED)/bin/python --quiet --disable-pip-version-check \
		install --no-compile $(DIST)/*.whl pytest pillow scipy
	away=$$(mktemp -d) && trap 'rm -rf "$$away"' EXIT && cp $(CHECKED) "$$away" && cd "$$away" && \
		env -u GPCOGL_LIBRARY -u PYTHONPATH XDG_CACHE_HOME="$$away" \
		xvfb-run -a $(TESTED)/bin/python -m pytest -q -W error $(ARGS)

lint: $(TOOLS)/linters
	$(TOOLS)/bin/ruff check --no-cache $(SOURCES) tests
	$(TOOLS)/bin/ruff format --no-cache --check $(SOURCES) tests
	$(TOOLS)/bin/mypy --strict --cache-dir $(TOOLS)/mypy-cache $(SOURCES)

$(TOOLS)/made:
	$(PYTHON) -m venv $(TOOLS)
	$(PIP) install 'pip>=22.3'
	touch $@

$(TOOLS)/linters: $(TOOLS)/made
	$(PIP) install --no-compile ruff mypy numpy matplotlib hatchling types-cffi
	touch $@
