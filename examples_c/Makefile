# make        builds the examples
# make demo   grows a reaction-diffusion pattern and writes it as $(PICTURE)
# make check  runs them all, and compares the edge finder with a CPU version on $(PHOTO)

LIBDIR ?= ../target/release
INCLUDE ?= ../include
BUILD ?= ../target/examples
PICTURE ?= $(BUILD)/reaction_diffusion.png
PHOTO ?= $(PICTURE)
PNG_LIBS ?= -lpng
CFLAGS ?= -O2

COMPILE = $(CC) -std=c11 -Wall -Wextra -Werror -I$(INCLUDE) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^)
# RUNPATH, unlike RPATH, gives way to LD_LIBRARY_PATH, so the programs can be moved.
GPCOGL_LIBS = -L$(LIBDIR) -Wl,--enable-new-dtags,-rpath,$(abspath $(LIBDIR)) -lgpcogl

.PHONY: all demo check
all: $(addprefix $(BUILD)/,first reaction_diffusion edges edges_check)

demo: $(BUILD)/reaction_diffusion
	$< $(PICTURE)

check: all demo
	test "$$($(BUILD)/first)" = "18 27 36 45 54 63 72 81"
	$(BUILD)/edges $(PHOTO) $(BUILD)/edges.png 4294967295 > $(BUILD)/points.txt
	$(BUILD)/edges_check $(PHOTO) $(BUILD)/edges.png < $(BUILD)/points.txt

$(BUILD)/first: first.c $(INCLUDE)/gpcogl.h | $(BUILD)
	$(COMPILE) $(GPCOGL_LIBS)

$(BUILD)/edges_check: edges_check.c picture.c picture.h | $(BUILD)
	$(COMPILE) $(PNG_LIBS) -lm

$(BUILD)/%: %.c picture.c picture.h $(INCLUDE)/gpcogl.h | $(BUILD)
	$(COMPILE) $(GPCOGL_LIBS) $(PNG_LIBS) -lm

$(BUILD):
	mkdir -p $@
