#!/usr/bin/env bash
# Runs every code block of README.md, in order, in a scratch folder that stands in for the checkout.
# Call it from the repository's root, after `make` and `make -C python check`.
#
#   c       saved as example.c, compiled with warnings as errors, and run
#   python  run in the virtual environment that holds the wheel
#   glsl    saved as example.frag, and compiled
#   sh      each line is run, but `make test` and `make lint` need only be in .ci/run
#   text    what each c and python block since the last text printed. They all need one
set -euo pipefail

root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir printed
ln -s "$root/include" "$root/examples_python" "$root/target" .
export XDG_CACHE_HOME=$scratch/cache

fail() {
	echo "README.md:$line: $1" >&2
	exit 1
}

run_c() {
	cp block example.c &&
		${CC:-cc} -Wall -Wextra -Werror -o example example.c -Iinclude -Ltarget/release -lgpcogl &&
		LD_LIBRARY_PATH=target/release${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} ./example
}

run_python() {
	env -u GPCOGL_LIBRARY -u PYTHONPATH "$root/target/python/tested/bin/python" -W error block
}

run_glsl() {
	cp block example.frag && target/release/gpcogl compile example.frag
}

run_sh() {
	local command
	while read -r command; do
		case $command in
		"make test" | "make lint") grep -qxF "$command" "$root/.ci/run" ;;
		"make "*) (cd "$root" && sh -c "$command") ;;
		*) sh -c "$command" ;;
		esac </dev/null || fail "this line failed: $command"
	done < <(sed -E 's/ +# .*//' block)
}

check_block() {
	case $kind in
	c | python) "run_$kind" >"printed/$line" || fail "the $kind block failed" ;;
	glsl | sh) "run_$kind" >/dev/null || fail "the $kind block failed" ;;
	text) diff --from-file=block printed/* >&2 && rm printed/* || fail "a block before this one printed something else" ;;
	*) fail "there is no way to run a block of the kind '$kind'" ;;
	esac
}

fence='^ *(```|~~~)(.*)$'
number=0 line=0 blocks=0 is_open=''
while IFS= read -r -u 3 text || [ -n "$text" ]; do
	number=$((number + 1))
	if [[ ! $text =~ $fence ]]; then
		[ -z "$is_open" ] || printf '%s\n' "$text" >>block
	elif [ -z "$is_open" ]; then
		is_open=yes kind=${BASH_REMATCH[2]} line=$number
		: >block
	else
		check_block
		is_open='' blocks=$((blocks + 1))
	fi
done 3<"$root/README.md"

[ -z "$is_open" ] || fail "this block never ends"
rmdir printed || fail "a c or python block shows no output"
[ "$blocks" -gt 0 ] || fail "there are no code blocks"
echo "README.md: $blocks code blocks passed"
