# make      builds $(BUILD)/gpcogl-bench
# make run  runs the benchmark; ARGS goes to run.py, as in ARGS="--only kernels --kernels blur7x7"

LIBDIR ?= ../target/release
INCLUDE ?= ../include
BUILD ?= ../target/bench
CFLAGS ?= -O3
PYTHON ?= python3

SITE = $(abspath $(BUILD))/site
PIP = $(abspath $(BUILD))/python/tools/bin/pip --python $$(command -v $(PYTHON)) --quiet --disable-pip-version-check
SOURCES = $(sort $(wildcard */*.c */*/*.c)) conjugate_gradient.c
vpath conjugate_gradient.c ../examples_c
OBJECTS = $(SOURCES:%.c=$(BUILD)/%.o)
# Kernels leave out the fields that they do not need, and back ends ignore some arguments of their interface.
WARNINGS = -Wall -Wextra -Werror -Wno-missing-field-initializers -Wno-unused-parameter

.PHONY: all run
all: $(BUILD)/gpcogl-bench

run: $(BUILD)/gpcogl-bench $(SITE)
	PYTHONPATH=$(SITE)$${PYTHONPATH:+:$$PYTHONPATH} $(PYTHON) -B run.py --bin $< --json $(BUILD)/results.json $(ARGS)

# The package, and what it needs that $(PYTHON) lacks. A virtual environment would hide the rivals that are installed.
$(SITE): $(LIBDIR)/libgpcogl.so $(wildcard ../python/gpcogl/*.py)
	$(MAKE) -C ../python wheel LIBDIR=$(abspath $(LIBDIR)) BUILD=$(abspath $(BUILD))/python
	rm -rf $@ $@.new
	$(PIP) install --target $@.new --no-deps $(BUILD)/python/dist/*.whl
	for name in numpy cffi; do $(PYTHON) -c "import $$name" 2>/dev/null || $(PIP) install --target $@.new $$name || exit; done
	mv $@.new $@

# RUNPATH, unlike RPATH, gives way to LD_LIBRARY_PATH, so the program can be moved.
$(BUILD)/gpcogl-bench: $(OBJECTS)
	$(CC) $(LDFLAGS) -o $@ $^ -L$(LIBDIR) -Wl,--enable-new-dtags,-rpath,$(abspath $(LIBDIR)) -lgpcogl -lEGL -lOpenGL -lm

$(BUILD)/%.o: %.c $(wildcard */*.h */*/*.h) ../examples_c/conjugate_gradient.h $(INCLUDE)/gpcogl.h
	@mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -I$(INCLUDE) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<
