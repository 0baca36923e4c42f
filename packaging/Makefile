# make            turns cargo's output in $(LIBDIR) into the files that get installed
# make install    copies them to $(DESTDIR)$(PREFIX). After `make`, it builds nothing and needs no cargo
# make uninstall  removes them
# make dist       packs them as $(ARCHIVE), with the licences of what they bundle
# make check      uses all of that from outside the checkout

LIBDIR ?= ../target/release
BUILD ?= ../target/package
PREFIX ?= /usr/local
OBJCOPY ?= objcopy

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../Cargo.toml)
MAJOR := $(word 1,$(subst ., ,$(VERSION)))
# As in Cargo, each minor version before 1.0 may break its users.
ABI := $(if $(filter 0,$(MAJOR)),$(basename $(VERSION)),$(MAJOR))
SONAME := libgpcogl.so.$(ABI)
SHARED := libgpcogl.so.$(VERSION)
SYSTEM_LIBS := -lstdc++ -lm -ldl -lpthread
DIST := gpcogl-$(VERSION)-linux-$(shell uname -m)
ARCHIVE := $(BUILD)/$(DIST).tar.gz

# $(TREE) is an image of the prefix.
TREE := $(BUILD)/tree
ROOT = $(if $(filter /%,$(firstword $(PREFIX))),$(DESTDIR)$(PREFIX),$(error PREFIX must be an absolute path))
PROGRAMS := bin/gpcogl lib/$(SHARED)
HEADERS := $(patsubst ../%,%,$(wildcard ../include/*.h ../include/libgpcogl/*.h))
OLD_NAMES := lib/libgpcogl_gli_noxgl.a lib/libgpcogl_gli_glut.a
TEMPLATES := lib/pkgconfig/gpcogl.pc lib/cmake/gpcogl/gpcogl-config.cmake lib/cmake/gpcogl/gpcogl-config-version.cmake
DOC := share/doc/gpcogl
DATA := lib/libgpcogl.a $(OLD_NAMES) $(HEADERS) $(TEMPLATES) $(DOC)/LICENSE-MIT $(DOC)/LICENSE-APACHE
LINKS := lib/$(SONAME) lib/libgpcogl.so
OWN_FOLDERS := include/libgpcogl lib/cmake/gpcogl $(DOC)

.PHONY: all install uninstall dist check
.DELETE_ON_ERROR:
.SECONDEXPANSION:

all: $(addprefix $(TREE)/,$(PROGRAMS) $(DATA))

install: all
	@for file in $(PROGRAMS); do install -v -D -m 755 $(TREE)/$$file "$(ROOT)/$$file" || exit; done
	@for file in $(DATA); do install -v -D -m 644 $(TREE)/$$file "$(ROOT)/$$file" || exit; done
	@for link in $(LINKS); do ln -v -sf $(SHARED) "$(ROOT)/$$link" || exit; done

uninstall:
	@for file in $(PROGRAMS) $(DATA) $(LINKS); do rm -v -f "$(ROOT)/$$file" || exit; done
	@for folder in $(OWN_FOLDERS); do \
		[ ! -d "$(ROOT)/$$folder" ] || rmdir --ignore-fail-on-non-empty "$(ROOT)/$$folder" || exit; \
	done

dist: $(ARCHIVE)

check: dist
	@./check.sh $(abspath $(LIBDIR) $(BUILD) $(ARCHIVE)) $(VERSION)

$(ARCHIVE): $(addprefix $(TREE)/,$(PROGRAMS) $(DATA)) $(BUILD)/THIRD-PARTY.txt ../examples_c/first.c
	rm -rf $(BUILD)/$(DIST)
	$(MAKE) -s install DESTDIR=$(BUILD) PREFIX=/$(DIST) >/dev/null
	install -m 644 $(BUILD)/THIRD-PARTY.txt ../examples_c/first.c $(BUILD)/$(DIST)/$(DOC)
	install -m 644 "$$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" \
		$(BUILD)/$(DIST)/$(DOC)/THIRD-PARTY-RUST-STD.html
	tar -C $(BUILD) --sort=name --owner=0 --group=0 --numeric-owner -czf $@ $(DIST)
	rm -r $(BUILD)/$(DIST)

$(BUILD)/THIRD-PARTY.txt: notices.sh ../Cargo.toml ../Cargo.lock
	@mkdir -p $(@D)
	./notices.sh >$@

$(BUILD)/gpcogl.o: isolate.sh $(LIBDIR)/libgpcogl.a $(LIBDIR)/libgpcogl.so
	@mkdir -p $(@D)
	LD="$(LD)" OBJCOPY="$(OBJCOPY)" ./isolate.sh $(LIBDIR) $@

$(TREE)/lib/libgpcogl.a: $(BUILD)/gpcogl.o
$(TREE)/lib/libgpcogl.a $(addprefix $(TREE)/,$(OLD_NAMES)):
	@mkdir -p $(@D) && rm -f $@
	$(AR) rcs $@ $^

# nodelete: our threads and exit handlers outlive any dlclose.
# A type tag is known by its address, and a program may hold its own copy of one. -Bsymbolic would make the library
# look at the other copy, so it is taken out of the flags that some distributions pass.
$(TREE)/lib/$(SHARED): $(BUILD)/gpcogl.o exports.map
	@mkdir -p $(@D)
	$(CC) -shared -s $(filter-out %-Bsymbolic,$(LDFLAGS)) -o $@ $< -Wl,-soname,$(SONAME),--version-script=exports.map \
		-Wl,-z,nodelete,-z,defs,-z,relro,-z,now,--gc-sections,--as-needed $(SYSTEM_LIBS)

$(TREE)/bin/gpcogl: $(LIBDIR)/gpcogl
	@mkdir -p $(@D)
	$(OBJCOPY) --strip-all $< $@

$(addprefix $(TREE)/,$(TEMPLATES)): $$(@F).in ../Cargo.toml
	@mkdir -p $(@D)
	sed -e 's/@VERSION@/$(VERSION)/g; s/@ABI@/$(ABI)/g; s/@SYSTEM_LIBS@/$(SYSTEM_LIBS)/g' $< >$@

$(TREE)/include/%: ../include/%
	@install -D -m 644 $< $@

$(TREE)/$(DOC)/%: ../%
	@install -D -m 644 $< $@
