//! Compiles the parts in C and C++, sets the link options, and fingerprints the source for the cache's keys.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

fn main() {
    // Nothing in Rust calls the variadic functions, so the linker must be told to keep and export them.
    cc::Build::new()
        .file("src/capi/compute/varargs.c")
        .include("include")
        .warnings_into_errors(true)
        .link_lib_modifier("+whole-archive")
        .link_lib_modifier("+export-symbols")
        .compile("gpcogl_varargs");
    cc::Build::new()
        .cpp(true)
        .file("src/compiler/spirv/exceptions.cpp")
        .warnings_into_errors(true)
        .compile("gpcogl_exceptions");
    // Our threads and exit handlers outlive any dlclose.
    println!("cargo:rustc-cdylib-link-arg=-Wl,-z,nodelete");

    // Two builds of one version may generate different shaders, so a cache entry belongs to its exact source,
    // and to the versions of the compilers that it links.
    let mut source = Xxh3::new();
    for path in glob::glob("src/**/*.*").expect("the pattern is valid").flatten() {
        source.update(&std::fs::read(path).expect("the source is readable"));
    }
    for path in dependency_lists() {
        source.update(&std::fs::read(&path).expect("the list of dependencies is readable"));
        println!("cargo:rerun-if-changed={}", path.display());
    }
    println!("cargo:rustc-env=GPCOGL_BUILD={}+{:016x}", env!("CARGO_PKG_VERSION"), source.digest());
    println!("cargo:rerun-if-changed=src");
    println!("cargo:rerun-if-changed=include");
}

/// The manifest and the lock files. When this is another crate's dependency, the lock that counts is that crate's,
/// which normally stands above the build's output.
fn dependency_lists() -> Vec<PathBuf> {
    let output = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo names the output folder"));
    let outer_lock = output.ancestors().map(|folder| folder.join("Cargo.lock")).find(|lock| lock.is_file());
    let own = ["Cargo.toml", "Cargo.lock"].map(Path::new).into_iter().filter(|path| path.is_file());
    own.map(Path::to_owned).chain(outer_lock).collect()
}
