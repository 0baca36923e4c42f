# `make` builds the C tests and `make check` runs them. Each topics/SUBJECT/NAME.c is a topic, and
# becomes the program $(BUILD)/topics/NAME.
LIBDIR ?= ../target/release
BUILD ?= ../target/c_tests
INCLUDE ?= ../include

CFLAGS ?= -O1 -g
STRICT := -pedantic -Wall -Wextra -Werror -Wno-overlength-strings -I$(INCLUDE) -I.
c89 := $(CC) -std=c89 $(STRICT) $(CFLAGS)
c11 := $(CC) -std=c11 $(STRICT) $(CFLAGS)
cxx := $(CXX) -x c++ -std=c++11 $(STRICT) $(CFLAGS)

# A run path that LD_LIBRARY_PATH overrides, so that the build folder can move to another machine.
SEARCH := $(LDFLAGS) -L$(LIBDIR) -Wl,--enable-new-dtags,-rpath,$(abspath $(LIBDIR))
SHARED := $(LIBDIR)/libgpcogl.so
HEADERS := $(wildcard $(INCLUDE)/*.h) Makefile

TOPICS := $(patsubst %.c,$(BUILD)/topics/%,$(notdir $(wildcard topics/*/*.c)))
vpath %.c $(wildcard topics/*)
HARNESS := $(patsubst %,$(BUILD)/harness/%.o,runner checks numbers cells programs model volumes builder chance system)

# callers/linked.c is built once for each name: a language, then options from the table below.
CALLERS := $(foreach language,c89 c11 cxx,$(foreach place,flat folder,$(foreach gl,alone after_gl before_gl, \
		$(language)-$(place)-$(gl)-plain))) \
	$(addprefix c89-,pie-plain no_pie-plain pie-static no_pie-static noxgl_last noxgl_first glut_last glut_first)

option.folder := -DIN_FOLDER
option.after_gl := -DGL_BEFORE
option.before_gl := -DGL_AFTER
option.pie := -fPIE -pie
option.no_pie := -fno-PIE -no-pie
option.plain := -lgpcogl
option.static := $(LIBDIR)/libgpcogl.a -lstdc++ -lm -ldl -lpthread -s -Wl,--gc-sections
option.noxgl_last := -lgpcogl -lgpcogl_gli_noxgl
option.noxgl_first := -lgpcogl_gli_noxgl -lgpcogl
option.glut_last := -lgpcogl -lgpcogl_gli_glut
option.glut_first := -lgpcogl_gli_glut -lgpcogl

.PHONY: all check
.DELETE_ON_ERROR:
.SECONDARY: $(HARNESS)

all: $(TOPICS) $(addprefix $(BUILD)/callers/,$(CALLERS) dlopen) $(BUILD)/describe_device $(BUILD)/exports \
	$(BUILD)/no_null

check: all
	LD_LIBRARY_PATH=$(abspath $(LIBDIR))$${LD_LIBRARY_PATH:+:$$LD_LIBRARY_PATH} ./run.sh $(BUILD)

$(BUILD)/harness $(BUILD)/topics $(BUILD)/callers:
	mkdir -p $@

$(BUILD)/harness/%.o: harness/%.c $(wildcard harness/*.h) $(HEADERS) | $(BUILD)/harness
	$(c89) -D_GNU_SOURCE -c $< -o $@

OWN_GL_TOPICS := $(addprefix $(BUILD)/topics/,backlog host_gl adoption adopted_state drivers late_failures long_loops \
	recordings)
$(OWN_GL_TOPICS): $(BUILD)/harness/own_gl.o
$(OWN_GL_TOPICS): LDLIBS += -lEGL
$(BUILD)/topics/adopted_state: $(BUILD)/harness/gl_snapshot.o
$(BUILD)/topics/window $(BUILD)/topics/host_glx: $(BUILD)/harness/xvfb.o
$(BUILD)/topics/window: LDLIBS += -lX11
$(BUILD)/topics/host_glx: LDLIBS += -lGL -lX11
$(BUILD)/topics/model: $(wildcard topics/api/model/*)
$(BUILD)/topics/model: LDLIBS += $(wildcard topics/api/model/*.c)
$(BUILD)/topics/fusion: $(wildcard topics/computes/fusion/*)
$(BUILD)/topics/fusion: LDLIBS += $(wildcard topics/computes/fusion/*.c)
$(BUILD)/topics/%: %.c $(HARNESS) $(SHARED) | $(BUILD)/topics
	$(c89) -D_GNU_SOURCE -pthread $< $(filter %.o,$^) -o $@ $(SEARCH) -lgpcogl $(LDLIBS) -lm

$(BUILD)/callers/dlopen: callers/dlopen.c callers/tags.h $(HEADERS) | $(BUILD)/callers
	$(c89) $< -o $@ $(SEARCH) -ldl

$(BUILD)/callers/%: callers/linked.c callers/tags.h $(HEADERS) $(SHARED) $(LIBDIR)/libgpcogl.a | $(BUILD)/callers
	$($(firstword $(subst -, ,$*))) $< -o $@ $(SEARCH) $(foreach name,$(subst -, ,$*),$(option.$(name)))

$(BUILD)/describe_device: tools/describe_device.c $(HEADERS) $(SHARED) | $(BUILD)/harness
	$(c89) $< -o $@ $(SEARCH) -lgpcogl

# Each of its two calls must draw a warning.
$(BUILD)/no_null: callers/no_null.c $(HEADERS) | $(BUILD)/harness
	! $(c89) -fsyntax-only $< 2>$@
	test $$(grep -c 'missing sentinel' $@) = 2

$(BUILD)/exports: $(SHARED) | $(BUILD)/harness
	nm --dynamic --defined-only $< >$@
