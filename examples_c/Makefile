# make        builds the examples
# make demo   grows a reaction-diffusion pattern and writes it as $(PICTURE)
# make check  runs them all and the programs in $(RECIPES), and compares the edge finder with a CPU version on $(PHOTO)

LIBDIR ?= ../target/release
INCLUDE ?= ../include
BUILD ?= ../target/examples
PICTURE ?= $(BUILD)/reaction_diffusion.png
PHOTO ?= $(PICTURE)
PNG_LIBS ?= -lpng
CFLAGS ?= -O2
RECIPES = ../docs/recipes.md
# What gives `life` an X display. Empty, it uses $DISPLAY.
WITH_DISPLAY ?= xvfb-run -a

C11 = $(CC) -std=c11 -Wall -Wextra -Werror -I$(INCLUDE) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)
COMPILE = $(C11) -o $@ $(filter %.c,$^)
# RUNPATH, unlike RPATH, gives way to LD_LIBRARY_PATH, so the programs can be moved.
GPCOGL_LIBS = -L$(LIBDIR) -Wl,--enable-new-dtags,-rpath,$(abspath $(LIBDIR)) -lgpcogl

.PHONY: all demo check check-recipes
all: $(addprefix $(BUILD)/,first dlopen reaction_diffusion edges edges_check poisson cavity life)

demo: $(BUILD)/reaction_diffusion
	$< $(PICTURE)

check: all demo check-recipes
	test "$$($(BUILD)/first)" = "18 27 36 45 54 63 72 81"
	test "$$($(BUILD)/dlopen $(abspath $(LIBDIR))/libgpcogl.so)" = "10 20 30"
	$(BUILD)/edges $(PHOTO) $(BUILD)/edges.png 4294967295 > $(BUILD)/points.txt
	$(BUILD)/edges_check $(PHOTO) $(BUILD)/edges.png < $(BUILD)/points.txt
	$(BUILD)/poisson
	$(BUILD)/cavity $(BUILD)/cavity.png
	$(WITH_DISPLAY) $(BUILD)/life 30

# Each C block of the page is a program. If there is none, the pattern matches no file and the compiler fails.
check-recipes: | $(BUILD)
	rm -f $(BUILD)/recipe_*
	awk '/^```/ { file = /^```c$$/ ? "$(BUILD)/recipe_" ++count ".c" : ""; next } file { print > file }' $(RECIPES)
	for source in $(BUILD)/recipe_*.c; do \
		$(C11) -o $${source%.c} $$source $(GPCOGL_LIBS) -lm && $${source%.c} || { echo "$$source failed"; exit 1; }; \
	done

$(BUILD)/poisson: conjugate_gradient.c conjugate_gradient.h
$(addprefix $(BUILD)/,first poisson life): $(BUILD)/%: %.c $(INCLUDE)/gpcogl.h | $(BUILD)
	$(COMPILE) $(GPCOGL_LIBS) -lm

$(BUILD)/dlopen: dlopen.c $(INCLUDE)/gpcogl.h | $(BUILD)
	$(COMPILE) -ldl

$(BUILD)/edges_check: edges_check.c picture.c picture.h | $(BUILD)
	$(COMPILE) $(PNG_LIBS) -lm

$(BUILD)/%: %.c picture.c picture.h $(INCLUDE)/gpcogl.h | $(BUILD)
	$(COMPILE) $(GPCOGL_LIBS) $(PNG_LIBS) -lm

$(BUILD):
	mkdir -p $@
