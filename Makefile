# `make demo` and `make test` install what they need. The README says what each target does.
LIBDIR := $(abspath target/release)
CBINDGEN := target/tools/bin/cbindgen
# libgpcogl's link lines name these too. Everything is in the one library, so they are empty.
OLD_NAMES := $(LIBDIR)/libgpcogl_gli_noxgl.a $(LIBDIR)/libgpcogl_gli_glut.a
IN := $(MAKE) --no-print-directory LIBDIR=$(LIBDIR) -C
MESA := target/mesa
# A name with a colon is a GPU's compiler, which executes nothing. docs/drivers.md has more.
DRIVERS := llvmpipe llvmpipe-as-gpu zink softpipe radeonsi:navi21 nouveau:120
JOBS := -j$(shell nproc)
export PATH := $(HOME)/.cargo/bin:$(PATH)

.PHONY: all library test-tools demo test drivers soak bench lint header install uninstall dist clean

all: library
	$(IN) packaging all

library:
	@scripts/setup.sh build
	cargo build --release --locked
	@for name in $(OLD_NAMES); do [ -e $$name ] || $(AR) rc $$name; done

test-tools:
	@scripts/setup.sh test

demo: library
	$(IN) examples_c demo

test: test-tools all
	$(IN) c_tests $(JOBS) all
	$(IN) c_tests check
	$(IN) examples_c check
	$(IN) examples_c/multi_file check
	$(IN) examples_c/mpi check
	$(IN) packaging check
	$(IN) python check
	scripts/check_readme.sh
	cargo test --release --locked

drivers: test-tools library $(MESA)/root
	$(IN) c_tests $(JOBS) all
	drivers/run.sh $(MESA) target/c_tests $(DRIVERS)

$(MESA)/root:
	drivers/unpack.sh $(MESA)

soak: test-tools library
	$(IN) c_tests $(JOBS) all
	c_tests/soak.sh target/c_tests
	GPCOGL_FUZZ_SECONDS=400 cargo test --release --locked --test fuzz

bench: test-tools library
	$(IN) bench run
	python3 -B bench/compile_scaling.py $(LIBDIR)/gpcogl --commands compile

lint: test-tools library $(CBINDGEN)
	cargo fmt --check
	cargo clippy --release --locked --all-targets -- -D warnings
	scripts/header.sh $(CBINDGEN) | diff include/gpcogl.h - || { echo "The header is stale: run make header"; exit 1; }
	$(IN) python lint

header: $(CBINDGEN)
	scripts/header.sh $(CBINDGEN) >target/gpcogl.h
	cp target/gpcogl.h include/gpcogl.h

$(CBINDGEN):
	cargo install cbindgen --version '^0.29' --locked --debug --root target/tools

# These use what `make` built, so they need no Rust and can run under sudo.
install uninstall:
	$(IN) packaging $@

dist: all
	@scripts/setup.sh dist
	$(IN) packaging dist

clean:
	rm -rf target
