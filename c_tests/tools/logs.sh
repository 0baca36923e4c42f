# shellcheck shell=sh
# For run.sh and soak.sh: a scratch folder, with the caches and the logs, and the totals of those logs.
scratch=$(mktemp -d) || exit
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
export XDG_CACHE_HOME="$scratch/cache" GPCOGL_VERIFY=1
mkdir "$XDG_CACHE_HOME"
passed=0
failed=0

# report TITLE [REMARK] adds up and removes the logs. Each test left a line there, and a failed one its details too.
report() {
	ok=$(cat "$scratch"/*.log | grep -ac '^ok ')
	not_ok=$(cat "$scratch"/*.log | grep -ac '^FAIL ')
	echo "$1: $ok of $((ok + not_ok))${2-}"
	grep -ahv '^ok ' "$scratch"/*.log
	rm "$scratch"/*.log
	passed=$((passed + ok))
	failed=$((failed + not_ok))
}

finish() {
	echo "$passed passed, $failed failed"
	exit $((failed > 0 || passed == 0))
}
