# `make demo` and `make test` set up everything that they need. See the README.
LIBDIR := $(abspath target/release)
CBINDGEN := target/tools/bin/cbindgen
# libgpcogl's link lines name these too. Everything is in the one library, so they are empty.
OLD_NAMES := $(LIBDIR)/libgpcogl_gli_noxgl.a $(LIBDIR)/libgpcogl_gli_glut.a
export PATH := $(PATH):$(HOME)/.cargo/bin

.PHONY: all demo test bench header lint clean

all:
	@scripts/setup.sh build
	cargo build --release --locked
	@for name in $(OLD_NAMES); do [ -e $$name ] || $(AR) rc $$name; done

demo: all
	$(MAKE) -C examples_c LIBDIR=$(LIBDIR) demo

test: all
	@scripts/setup.sh test
	cargo test --release --locked
	$(MAKE) -C examples_c LIBDIR=$(LIBDIR) check
	$(MAKE) -j2 -C c_tests LIBDIR=$(LIBDIR) check

bench: all
	@scripts/setup.sh test
	$(MAKE) -C bench LIBDIR=$(LIBDIR) run

$(CBINDGEN):
	cargo install cbindgen --version '^0.29' --locked --debug --root target/tools

header: $(CBINDGEN)
	scripts/header.sh $(CBINDGEN) >target/gpcogl.h
	cp target/gpcogl.h include/gpcogl.h

clean:
	rm -rf target
