#!/bin/sh
# Runs the C tests on each named software driver, and links the generated shaders with each named GPU's compiler.
# The names are those of with.sh. The C tests must have been built.
set -u
cd "$(dirname "$0")/.." || exit
mesa=${1:?usage: run.sh MESA-FOLDER C-TESTS-FOLDER DRIVER...}
c_tests=${2:?}
shift 2

logs=$(mktemp -d) || exit
trap 'rm -rf "$logs"' EXIT
trap 'exit 130' INT TERM

execute() {
	# zink keeps 1 MiB of each context that drew with a shader which a living one has too. Plain GL shows the same.
	[ "$1" = zink ] && except=contexts_level_off || except=
	# These drivers are slow, and share the cores with the GPUs' compilers.
	TEST_SECONDS=600 LEFT_OUT_TESTS=$except drivers/with.sh "$mesa" "$1" c_tests/run.sh --default-path "$c_tests"
}

# Some compilers give up only at the launch, and say so only here. That is a failure, unless the variant has several
# cells for each invocation: a trial then finds its results missing, and rejects it.
judge_messages() {
	awk '
		/^> / { shader = substr($0, 3); next }
		/^(|running 1 test|DRM_(IOCTL|SHIM).*|test .*(ok|seconds)|test result: ok.*)$/ { next }
		/ path: [0-9]+ shaders$/ { print; paths++; next }
		/translation failed/ && shader ~ / cells/ && shader !~ / 1x1 cells/ { if (!seen[shader]++) print "too large: " shader; next }
		{ if (lines[shader]++ < 3) print "FAIL " shader ": " $0; failed = 1 }
		END { exit failed || paths != 2 }
	' "$1"
}

link() {
	drivers/with.sh "$mesa" "$1" "$linker" --ignored --nocapture every_generated_shader_links >"$logs/$1.raw" 2>&1
	status=$?
	judge_messages "$logs/$1.raw" && return $status
}

linker=$(cargo test --release --locked --test differential --no-run --message-format=json |
	jq -r 'select(.target.name == "differential").executable')
[ -x "$linker" ] || exit 1

# Each compiler keeps only one core busy, so they all run beside the tests.
for driver; do
	case $driver in *:*) { link "$driver" || echo "$driver" >>"$logs/failed"; } >"$logs/$driver.log" & ;; esac
done
for driver; do
	case $driver in *:*) ;; *) echo "== $driver" && execute "$driver" || echo "$driver" >>"$logs/failed" ;; esac
done
wait
for driver; do
	case $driver in *:*) echo "== $driver, compiled only" && cat "$logs/$driver.log" ;; esac
done

if [ -e "$logs/failed" ]; then
	echo "Failed on: $(paste -s -d ' ' "$logs/failed")"
	exit 1
fi
