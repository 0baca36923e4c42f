#!/bin/sh
# Prints include/gpcogl.h. The argument is the cbindgen to run.
set -eu
cd "$(dirname "$0")/.."
generated=$("$1" --quiet --config cbindgen.toml src/capi/mod.rs)
# C89 has no // comments, and no comma after an enum's last name. A comment of one line gets only one.
printf '%s\n' "$generated" | perl -0pe 's| +// .*||g; s/,\n\};/\n};/g; s|/\*\*\n +\* (.*)\n +\*/|/** $1 */|g'
# A line of the trailer that has @CELL@ stands for one line for each cell type, whose name says what a shader sees.
cells=$(printf '%s\n' "$generated" | grep -oP '^ +GPCOGL_CT_\K\d_\w+') perl -ne '
	/\@CELL\@/ or print, next;
	for my $cell (split " ", $ENV{cells}) {
		my ($count, $scalar) = $cell =~ s/FLOAT64/DOUBLE/r =~ /^(\d)_(U?INT|DOUBLE)?/;
		my $prefix = lc substr $scalar, 0, 1;
		my $type = $count > 1 ? "${prefix}vec$count" : lc($scalar || "float");
		print s/\@CELL\@/$cell/r =~ s/\@TYPE\@/$type/r =~ s/\@PREFIX\@/$prefix/r;
	}' src/capi/trailer.h
