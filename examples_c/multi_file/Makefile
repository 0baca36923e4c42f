# make        builds the example
# make check  checks its shaders with no device, then runs it

LIBDIR ?= ../../target/release
INCLUDE ?= ../../include
BUILD ?= ../../target/examples
CFLAGS ?= -O2

.PHONY: all check
all: $(BUILD)/morphology

check: all
	$(LIBDIR)/gpcogl compile -I shaders/lib -D RADIUS=1 --entry erode shaders/cells.glsl shaders/morphology.frag
	$(BUILD)/morphology shaders > $(BUILD)/morphology.txt
	diff expected.txt $(BUILD)/morphology.txt

$(BUILD)/morphology: morphology.c $(INCLUDE)/gpcogl.h
	mkdir -p $(BUILD)
	$(CC) -std=c11 -Wall -Wextra -Werror -I$(INCLUDE) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $< \
		-L$(LIBDIR) -Wl,--enable-new-dtags,-rpath,$(abspath $(LIBDIR)) -lgpcogl
