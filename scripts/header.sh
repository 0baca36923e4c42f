#!/bin/sh
# Prints include/gpcogl.h. The argument is the cbindgen to run.
set -eu
cd "$(dirname "$0")/.."
generated=$("$1" --quiet --config cbindgen.toml src/capi/mod.rs)
# C89 has no // comments, and no comma after an enum's last name. A comment of one line gets only one.
printf '%s\n' "$generated" | perl -0pe 's| +// .*||g; s/,\n\};/\n};/g; s|/\*\*\n +\* (.*)\n +\*/|/** $1 */|g'
cat src/capi/trailer.h
