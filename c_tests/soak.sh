#!/bin/bash
# The long runs of the topics that `make all` built. Prints failures, what was measured, and totals.
#
#   soak.sh BUILD-FOLDER [RUNS [PART...]]
#
# scenarios  each exit, fork and dlclose scenario, RUNS times (200), on all cores
# resources  1,000 contexts, 100,000 arrays, 100,000 programs and a million queued computes
# model      a million random calls, and a twentieth as many that are fused at first sight
# fusion     200 random sequences, fused and unfused
# limits     the times of the refusals, and shaders just below each limit
# sanitize   every topic under AddressSanitizer and LeakSanitizer; it compiles them, so it needs their headers
#
# With no PART it runs them all. The variables below replace the counts.
set -u

build=${1:?usage: soak.sh BUILD-FOLDER [RUNS [PART...]]}
runs=${2:-200}
parts=("${@:3}")
[ $# -gt 2 ] || parts=(scenarios resources model fusion limits sanitize)
here=$(cd "$(dirname "$0")" && pwd)
. "$here/tools/logs.sh"
export SOAK_FIGURES=$scratch/figures scratch

# Runs one topic or caller into a log of its own. Only a topic that ends normally prints its own verdicts.
run_one() {
	local log said
	log=$(mktemp "$scratch/XXXXXXXX.log")
	case $1 in
	*/callers/*) said=$(timeout 120 "$1" 2>&1) && echo "ok ${1##*/}" || printf 'FAIL %s\n%s\n' "${1##*/}" "$said" ;;
	*) "$1" || { [ $? -eq 1 ] && grep -q '^FAIL ' "$log"; } || echo "FAIL ${1##*/}" ;;
	esac >"$log" 2>&1
}
export -f run_one

on_all_cores() {
	printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" bash -c 'run_one "$1"' run_one
}

part_scenarios() {
	local programs=() run
	for ((run = 0; run < runs; run++)); do
		programs+=("$build"/topics/{exit_and_fork,host_exit} "$build/callers/dlopen")
	done
	on_all_cores "${programs[@]}"
}

part_resources() {
	SOAK_CONTEXTS=${SOAK_CONTEXTS:-1000} SOAK_ARRAYS=${SOAK_ARRAYS:-100000} SOAK_PROGRAMS=${SOAK_PROGRAMS:-100000} \
		SOAK_COMPUTES=${SOAK_COMPUTES:-1000000} run_one "$build/topics/host_resources"
}

part_model() {
	SOAK_CALLS=${SOAK_CALLS:-1000000} run_one "$build/topics/model"
	SOAK_CALLS=$((${SOAK_CALLS:-1000000} / 20)) GPCOGL_FUSE=always run_one "$build/topics/model"
}

part_fusion() {
	FUSION_SEEDS=${FUSION_SEEDS:-200} run_one "$build/topics/fusion"
}

part_limits() {
	SOAK_LARGEST=1 run_one "$build/topics/limits"
}

part_sanitize() {
	local library topics=() source
	library=$(ldd "$build/describe_device" | awk '/libgpcogl/ { print $3 }')
	for source in "$here"/topics/*/*.c; do
		topics+=("$scratch/sanitized/topics/$(basename "$source" .c)")
	done
	local flags='-O1 -g -fsanitize=address -fno-omit-frame-pointer' wraps
	wraps=$(grep -o '__wrap_[a-z_]*' "$here/tools/tidy.c" | sort -u | sed 's/__wrap_/ -Wl,--wrap=/' | tr -d '\n')
	# A topic that does not build fails when it is run.
	make -sk -C "$here" -j "$(nproc)" LIBDIR="$(realpath "${library%/*}")" BUILD="$scratch/sanitized" \
		CFLAGS="$flags" LDFLAGS="tools/tidy.c $wraps" "${topics[@]}"
	# tidy.c says which processes are not checked for leaks. LSAN_OPTIONS can name suppressions for another driver.
	# Freed memory waits in a quarantine, which must stay below what the levelling tests allow.
	# The leak checker itself can crash on its guesses at where a loaded library's thread-locals lie.
	ASAN_OPTIONS=detect_leaks=1:allocator_may_return_null=1:quarantine_size_mb=16:exitcode=2:intercept_tls_get_addr=0 \
		SOAK_FIGURES=/dev/null on_all_cores "${topics[@]}"
}

for part in "${parts[@]}"; do
	SECONDS=0
	: >"$SOAK_FIGURES"
	if [ "$(type -t "part_$part")" = function ]; then
		"part_$part"
	else
		echo "FAIL $part: there is no such part" >"$scratch/part.log"
	fi
	report "$part" ", in $SECONDS s"
	sed 's/^/    /' "$SOAK_FIGURES"
done
finish
