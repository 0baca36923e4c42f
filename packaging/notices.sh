#!/bin/sh
# Prints the licences of the crates that are linked into the library and the command, and of the C++ projects in them.
# Fails if it finds no terms for one.
set -eu
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

heading() {
	printf '\n================================================================================\n%s\n' "$1"
}

# Most crates carry the same few texts, so each is printed once.
# print_text TITLE FILE
print_text() {
	first=$scratch/$(sha256sum <"$2" | cut -d ' ' -f 1)
	if [ -e "$first" ]; then
		printf '\n--- %s: the same text as %s\n' "$1" "$(cat "$first")"
	else
		echo "$1" >"$first"
		printf '\n--- %s\n\n' "$1"
		cat "$2"
	fi
}

# The copyright lines at the head of a C++ project's sources.
print_holders() {
	grep -rhE --include='*.[chi]*' '^[/* ]*(SPDX-FileCopyrightText|Copyright)\b.*[0-9]{4}' "$1" |
		sed 's|^[/* ]*||' | LC_ALL=C sort -u
}

print_mit_terms() {
	echo
	sed -n '/^Permission/,$p' LICENSE-MIT
}

# spirv-tools-sys ships its two C++ projects without their licence files.
print_spirv_tools() {
	heading "SPIRV-Tools (in spirv-tools-sys): Apache-2.0"
	print_holders "$1/spirv-tools/source"
	print_text "Apache-2.0" LICENSE-APACHE
	heading "SPIRV-Headers (in spirv-tools-sys): MIT"
	print_holders "$1/spirv-headers/include"
	print_mit_terms
}

# print_crate NAME LICENCE FOLDER AUTHORS
print_crate() {
	(cd "$3" && find . -type f | grep -iE '/((un)?licen[cs]e|copying|copyright|notice)[^/]*$|/LICENSES/' |
		grep -v '\.cfg$' | LC_ALL=C sort) >"$scratch/files"
	if ! grep -q '^\./[^/]*$' "$scratch/files"; then
		case $2 in
		Apache-2.0 | "MIT OR Apache-2.0") print_text "Apache-2.0" LICENSE-APACHE ;;
		MIT) printf '\nCopyright (c) %s\n' "${4:?$1 names no authors}" && print_mit_terms ;;
		*) echo "notices.sh: $1 has no licence file, and its terms are '$2'" >&2 && exit 1 ;;
		esac
	fi
	while read -r file; do
		print_text "$1/${file#./}" "$3/$file"
	done <"$scratch/files"
	case $1 in
	glslang-sys-* | spirv-cross-sys-*) printf '\n--- The holders of its C++ sources\n\n' && print_holders "$3/native" ;;
	spirv-tools-sys-*) print_spirv_tools "$3" ;;
	jpeg-encoder-*) printf '\nThis software is based in part on the work of the Independent JPEG Group.\n' ;;
	esac
}

# The tree leaves out what only runs at build time. The metadata knows where each crate is.
cargo tree --locked --edges normal,no-proc-macro --prefix none --format '{p}' >"$scratch/linked"
cargo metadata --locked --format-version 1 --filter-platform "$(rustc --print host-tuple)" >"$scratch/metadata"
jq -r --rawfile linked "$scratch/linked" '
	($linked | split("\n")) as $lines | .packages[] | select("\(.name) v\(.version)" | IN($lines[]))
	| ["\(.name)-\(.version)", .license // "unstated", (.manifest_path | rtrimstr("/Cargo.toml")),
		.repository // .homepage // "the crate of this name and version", (.authors | join(", "))]
	| @tsv' "$scratch/metadata" >"$scratch/crates"

echo "gpcogl's library and command contain the following software, unmodified."
while IFS=$(printf '\t') read -r name licence folder source authors; do
	heading "$name: $licence"
	echo "Source: $source"
	print_crate "$name" "$licence" "$folder" "$authors"
done <"$scratch/crates"
