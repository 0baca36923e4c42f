#!/bin/sh
# Runs the tests that `make all` built: every topic on each path that the device offers, then the
# callers. Prints only failures and totals.
# --no-window leaves out the topics that need Xvfb and Mesa.
# --default-path runs the topics once, and no callers.
# To run less, call a topic directly: BUILD-FOLDER/topics/reads [PATTERN]
set -u

left_out=
has_one_path=false
while :; do
	case ${1-} in
	--no-window) left_out="window host_glx" && echo "left out: $left_out" ;;
	--default-path) has_one_path=true ;;
	*) break ;;
	esac
	shift
done
build=${1:?usage: run.sh [--no-window] [--default-path] BUILD-FOLDER}
. "$(dirname "$0")/tools/logs.sh"
unset GPCOGL_PATH GPCOGL_STAGING GPCOGL_CHECKED GPCOGL_FUSE MESA_GL_VERSION_OVERRIDE MESA_GLSL_VERSION_OVERRIDE

# run_topics PATTERN TITLE [VARIABLE=VALUE...]
run_topics() {
	topics=$1 title=$2
	shift 2
	# Status 1 is a failed test, which the topic has reported itself. Few run at once, since each test has a time limit.
	# shellcheck disable=SC2016 # The inner shell expands them.
	for topic in "$build"/topics/$topics; do
		case " $left_out " in *" ${topic##*/} "*) ;; *) printf '%s\0' "$topic" ;; esac
	done | env "$@" xargs -0 -n 1 -P $((2 * $(nproc))) \
		sh -c '{ "$1" || [ $? -eq 1 ] || echo "FAIL ${1##*/}"; } >"$0/${1##*/}.log" 2>&1' "$scratch"
	report "$title"
}

run_caller() {
	name=callers/${1##*/}
	errors=$scratch/${1##*/}.stderr
	if output=$(timeout 120 "$1" 2>"$errors") && [ -z "$output" ]; then
		echo "ok $name"
	else
		echo "FAIL $name${output:+: it wrote to stdout}"
		sed 's/^/    /' "$errors"
	fi
}

check_exports() {
	strays=$(grep -Ev ' (gpcogl|GPCOGL)_' "$build/exports")
	if [ -s "$build/exports" ] && [ -z "$strays" ]; then
		echo "ok exports"
	else
		printf 'FAIL exports\n%s\n' "$strays"
	fi
}

if ! "$build/describe_device"; then
	echo "0 passed, 1 failed"
	exit 1
fi

run_topics '*' "default path"
! $has_one_path || finish
run_topics model "the model, fused at first sight" GPCOGL_FUSE=always
run_topics '*' "fragment path" GPCOGL_PATH=fragment
# Mesa's hardware drivers do not give its name, but they do obey its variables.
case $(MESA_GL_VERSION_OVERRIDE=3.0 "$build/describe_device") in
*Mesa* | *"OpenGL 3.0")
	run_topics '*' "OpenGL 4.2" MESA_GL_VERSION_OVERRIDE=4.2 MESA_GLSL_VERSION_OVERRIDE=420
	run_topics '*' "OpenGL 3.3" MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330
	run_topics '*' "OpenGL 3.0" MESA_GL_VERSION_OVERRIDE=3.0 MESA_GLSL_VERSION_OVERRIDE=130
	for staged in copies transfers async async_pairs volumes buffers adoption; do
		run_topics "$staged" "$staged by a GPU's route" GPCOGL_STAGING=1
	done
	;;
esac

for caller in "$build"/callers/*; do
	run_caller "$caller" >"$scratch/${caller##*/}.log" &
done
check_exports >"$scratch/exports.log"
wait
report "callers and exports"
finish
