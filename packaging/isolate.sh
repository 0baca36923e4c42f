#!/bin/sh
# Merges cargo's static library into one object that offers only the C API. A program can then link it beside its own
# glslang, SPIRV-Tools or Rust code.
set -eu

libdir=${1:?usage: isolate.sh LIBDIR OBJECT}
object=${2:?usage: isolate.sh LIBDIR OBJECT}
trap 'rm -f "$object.api" "$object.renames"' EXIT

nm -D --defined-only "$libdir/libgpcogl.so" | awk '{ print $3 }' >"$object.api"

# Section groups are dissolved, or the final link could drop our copy of an inline function for one that we cannot see.
# shellcheck disable=SC2046
${LD:-ld} -r --gc-sections --force-group-allocation --strip-debug $(sed 's/^/--require-defined=/' "$object.api") \
	-o "$object" "$libdir/libgpcogl.a"

# objcopy cannot make a unique symbol (a static variable of a C++ template) local, so those get names of our own.
readelf -sW "$object" | awk '$5 == "UNIQUE" { print $8, "gpcogl." $8 }' >"$object.renames"
${OBJCOPY:-objcopy} --keep-global-symbols="$object.api" --redefine-syms="$object.renames" \
	--remove-section=.llvmbc --remove-section=.llvmcmd "$object"
