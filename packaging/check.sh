#!/bin/sh
# Installs gpcogl and uses it as a user would, in a scratch folder. Prints only failures and totals.
# shellcheck disable=SC2046,SC2086
set -u

[ $# -eq 4 ] || { echo "usage: check.sh LIBDIR BUILD ARCHIVE VERSION" >&2 && exit 2; }
libdir=$1 build=$2 archive=$3 version=$4
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

prefix=$scratch/prefix
first=$here/../examples_c/first.c
cc="${CC:-cc} -Wall -Wextra -Werror"
export XDG_CACHE_HOME="$scratch/cache" PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig"
unset MAKEFLAGS DESTDIR LD_LIBRARY_PATH PKG_CONFIG_PATH

packaging() {
	make -s -C "$here" LIBDIR="$libdir" BUILD="$build" "$@"
}

# `set -e` ignores a command that starts with `!`.
not() {
	! "$@"
}

computes() {
	[ "$("$@")" = "18 27 36 45 54 63 72 81" ]
}

dynamic_entries() {
	readelf -d "$1" | sed -n "s/.*($2).*\[\(.*\)\]/\1/p"
}

# runs_shared PROGRAM PREFIX
runs_shared() {
	LD_LIBRARY_PATH=$2/lib ldd "$1" | grep -F "=> $2/lib/libgpcogl.so."
	computes env LD_LIBRARY_PATH="$2/lib" "$1"
}

runs_static() {
	dynamic_entries "$1" NEEDED | not grep gpcogl
	computes "$1"
}

builds_with_cmake() {
	cp "$here/consumer/CMakeLists.txt" "$first" .
	cp first.c first.cpp
	cmake -B out -DCMAKE_PREFIX_PATH="$1" -DVERSION="$version"
	cmake --build out
	runs_shared out/first "$1"
	computes out/first
	runs_static out/first_static
}

builds_with_pkg_config() {
	$cc "$first" $(PKG_CONFIG_LIBDIR=$1/lib/pkgconfig pkg-config --cflags --libs gpcogl)
	runs_shared ./a.out "$1"
}

link_static() {
	$cc "$first" "$@" -Wl,--as-needed -l:libgpcogl.a $(pkg-config --static --cflags --libs gpcogl)
}

test_install_builds_nothing() {
	touch before
	umask 077
	packaging install PREFIX="$prefix"
	[ -z "$(find "$build" -newer before)" ]
	[ -z "$(find "$prefix" ! -perm -044)" ]
}

test_soname() {
	soname=$(dynamic_entries "$prefix/lib/libgpcogl.so" SONAME)
	echo "$soname" | grep -E '^libgpcogl\.so\.[0-9]'
	[ "$(readlink "$prefix/lib/$soname")" = "libgpcogl.so.$version" ]
}

test_link_flags() {
	readelf -dSW "$prefix/lib/libgpcogl.so" >elf
	grep NODELETE elf
	not grep -E 'SYMBOLIC|TEXTREL|RPATH|RUNPATH|\.symtab' elf
	dynamic_entries "$prefix/lib/libgpcogl.so" NEEDED | not grep -Ev '^(lib(stdc\+\+|gcc_s|m|c|dl|pthread)\.so|ld-linux)'
}

test_exports_are_the_header() {
	$cc -E -P "$prefix/include/gpcogl.h" | grep -oE '\b(gpcogl_\w+[(;]|GPCOGL_C_\w+)' | tr -d '(;' |
		grep -Ev '_[st]?$' | sort -u >declared
	grep -x gpcogl_vcompute declared
	nm -D --defined-only "$prefix/lib/libgpcogl.so" | awk '{ print $3 }' | sort | diff declared -
	nm -g --defined-only "$prefix/lib/libgpcogl.a" | awk 'NF == 3 && $3 !~ /^gpcogl\./ { print $3 }' | sort |
		diff declared -
}

test_header_spellings() {
	for header in gpcogl.h gli.h libgpcogl/gpcogl.h libgpcogl/gli.h; do
		printf '#include <%s>\ngpcogl_t context;\n' "$header" | $cc -std=c89 -I"$prefix/include" -fsyntax-only -xc -
	done
}

test_command() {
	[ "$("$prefix/bin/gpcogl" --version)" = "gpcogl $version" ]
	printf '#version 130\nuniform float gain;\nout float o;\nvoid main() { o = gain; }\n' >gain.frag
	"$prefix/bin/gpcogl" reflect gain.frag | grep gain
	"$prefix/bin/gpcogl" run gain.frag gain=0.2 --size 2x1 --raw gray -o frame
	[ "$(cat frame)" = 33 ]
}

# A crate's panics carry the paths of its files.
test_only_the_command_has_the_file_formats() {
	for crate in png zune-jpeg npyz; do
		grep -q "/$crate-[0-9]" "$prefix/bin/gpcogl"
		not grep "/$crate-[0-9]" "$prefix/lib/libgpcogl.so" "$prefix/lib/libgpcogl.a"
	done
}

test_pkg_config_shared() {
	pkg-config --exact-version="$version" gpcogl
	builds_with_pkg_config "$prefix"
}

test_pkg_config_static() {
	link_static
	runs_static ./a.out
}

test_static_beside_own_glslang() {
	link_static "$here/consumer/own_glslang.cpp"
	runs_static ./a.out
}

test_dlopen_by_soname() {
	$cc "$here/../examples_c/dlopen.c" -I"$prefix/include" -ldl
	[ "$(LD_LIBRARY_PATH=$prefix/lib ./a.out)" = "10 20 30" ]
}

test_cmake() {
	builds_with_cmake "$prefix"
}

test_old_link_lines() {
	for name in -lgpcogl_gli_noxgl -lgpcogl_gli_glut; do
		for line in "-lgpcogl $name" "$name -lgpcogl"; do
			$cc "$first" -I"$prefix/include" -L"$prefix/lib" $line
			runs_shared ./a.out "$prefix"
			$cc "$first" -I"$prefix/include" -L"$prefix/lib" -Wl,-Bstatic $line -Wl,-Bdynamic -lstdc++ -lm -ldl -lpthread
			runs_static ./a.out
		done
	done
}

test_destdir() {
	packaging install DESTDIR="$PWD/a stage" PREFIX="$PWD/final"
	[ ! -e final ]
	diff -r --no-dereference "$prefix" "a stage$PWD/final"
	packaging uninstall DESTDIR="$PWD/a stage" PREFIX="$PWD/final"
	[ -z "$(find "a stage" ! -type d)" ]
}

test_relative_prefix_is_refused() {
	not packaging install DESTDIR="$PWD/" PREFIX=relative
	[ ! -e relative ]
}

test_uninstall_leaves_only_what_is_not_ours() {
	touch "$prefix/lib/libother.so"
	packaging uninstall PREFIX="$prefix"
	[ "$(cd "$prefix" && find . ! -type d -o -name '*gpcogl*')" = ./lib/libother.so ]
}

test_moved_archive() {
	tar -xf "$archive"
	mv gpcogl-* moved
	first=$PWD/moved/share/doc/gpcogl/first.c
	builds_with_pkg_config "$PWD/moved"
	builds_with_cmake "$PWD/moved"
	moved/bin/gpcogl devices
}

test_archive_licences() {
	tar -xf "$archive" --strip-components=4 --wildcards '*/share/doc/gpcogl/*'
	ls LICENSE-MIT LICENSE-APACHE THIRD-PARTY-RUST-STD.html
	for bundled in '^glow-' '^rspirv-' '^png-' '^zune-jpeg-' /glslang/LICENSE.txt /SPIRV-Cross/LICENSE '^SPIRV-Tools ' '^SPIRV-Headers '; do
		grep "$bundled" THIRD-PARTY.txt
	done
	not grep -E '^(cc|syn)-[0-9]' THIRD-PARTY.txt
}

# The tests run in the order above, each in a folder of its own, and share the installed prefix.
passed=0
failed=0
for name in $(sed -n 's/^test_\(.*\)() {$/\1/p' "$0"); do
	mkdir "$scratch/$name"
	(
		set -ex
		cd "$scratch/$name"
		"test_$name"
	) >"$scratch/log" 2>&1
	# shellcheck disable=SC2181 # inside an `if`, the subshell would ignore `set -e`
	if [ $? -eq 0 ]; then
		passed=$((passed + 1))
	else
		failed=$((failed + 1))
		echo "FAIL $name"
		tail -n 20 "$scratch/log" | sed 's/^/    /'
	fi
done
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
