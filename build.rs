//! Compiles the C part of the ABI, sets the link options, and fingerprints the source for the cache's keys.

use xxhash_rust::xxh3::Xxh3;

fn main() {
    // Nothing in Rust calls the variadic functions, so the linker must be told to keep and export them.
    cc::Build::new()
        .file("src/capi/varargs.c")
        .include("include")
        .warnings_into_errors(true)
        .link_lib_modifier("+whole-archive")
        .link_lib_modifier("+export-symbols")
        .compile("gpcogl_varargs");
    // Our threads and exit handlers outlive any dlclose.
    println!("cargo:rustc-cdylib-link-arg=-Wl,-z,nodelete");

    // Two builds of one version may generate different shaders, so a cache entry belongs to its exact source.
    let mut source = Xxh3::new();
    for path in glob::glob("src/**/*.*").expect("the pattern is valid").flatten() {
        source.update(&std::fs::read(path).expect("the source is readable"));
    }
    println!("cargo:rustc-env=GPCOGL_BUILD={}+{:016x}", env!("CARGO_PKG_VERSION"), source.digest());
    println!("cargo:rerun-if-changed=src");
    println!("cargo:rerun-if-changed=include");
}
