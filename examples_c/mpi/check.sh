#!/bin/sh
# Runs the solver on this machine alone with 1, 2 and 4 ranks. Prints only failures and totals.
set -u

build=${1:?usage: check.sh BUILD-FOLDER}
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
export XDG_CACHE_HOME="$scratch/cache"

# A test machine may have one user and few cores. Open MPI 5 takes its launcher's settings from PRTE_ variables.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_mpi_yield_when_idle=1
# Shared memory and loopback only: no remote launcher, no network, and no search for X displays.
export OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo HWLOC_COMPONENTS=-gl
# Containers forbid reading another process's memory.
export OMPI_MCA_btl_vader_single_copy_mechanism=none

passed=0
failed=0

check() {
	if "$@" >"$scratch/log" 2>&1; then
		passed=$((passed + 1))
	else
		failed=$((failed + 1))
		echo "FAIL $*"
		sed 's/^/    /' "$scratch/log"
	fi
}

heat() {
	ranks=$1
	shift
	timeout 120 "${MPIRUN:-mpirun}" --bind-to none -n "$ranks" "$build/heat" "$@" </dev/null
}

one_rank_agrees_with_the_cpu() {
	heat 1 "$@" "$scratch/one.field" >"$scratch/one.residuals" &&
		"$build/heat_check" "$@" "$(awk 'END { print $4 }' "$scratch/one.residuals")" <"$scratch/one.field"
}

# same_as_one_rank RANKS WIDTH HEIGHT STEPS
same_as_one_rank() {
	rm -f "$scratch/many.field"
	heat "$@" "$scratch/many.field" >"$scratch/many.residuals" &&
		cmp "$scratch/one.field" "$scratch/many.field" && diff "$scratch/one.residuals" "$scratch/many.residuals"
}

# prints_times RANKS COMMAND...
prints_times() {
	row="^ +$1 +[0-9]+( +[0-9.]+){3}\$"
	shift
	"$@" >"$scratch/times" && grep -E "$row" "$scratch/times"
}

refuses_more_ranks_than_rows() {
	heat 2 8 1 1 "$scratch/none" 2>&1 | grep '^usage: heat'
}

# The rows do not divide evenly.
check one_rank_agrees_with_the_cpu 150 103 120
check same_as_one_rank 2 150 103 120
check same_as_one_rank 4 150 103 120
# Slabs of one and two rows have no interior. The rows are long enough to go through pinned memory on a GPU.
check one_rank_agrees_with_the_cpu 8200 6 9
check same_as_one_rank 4 8200 6 9

check prints_times 2 heat 2 32 16 2 --times
check prints_times 2 "$build/heat_times" 32 2 2
check refuses_more_ranks_than_rows

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
