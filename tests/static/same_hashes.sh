#!/usr/bin/env bash
# same_hashes.sh TENON TICKS COMMAND...
# Checks that `COMMAND INI TICKS` prints the hash that `TENON run` gives, for every example ini, or
# for the lines of $INIS. With "all" for TICKS, each runs for as long as it says itself.
set -euo pipefail
tenon=$1 ticks=$2
shift 2
root=$(cd "$(dirname "$0")/../.." && pwd)
limit=()
[[ $ticks == all ]] || limit=(--ticks "$ticks")

status=0
while read -r ini; do
    summary=$("$tenon" run "$ini" "${limit[@]}" --json)
    [[ $summary =~ \"ticks\":\ *([0-9]+).*\"hash\":\ *\"([0-9a-f]{16})\" ]]
    ran=${BASH_REMATCH[1]} expected=${BASH_REMATCH[2]}
    found=$("$@" "$ini" "$ran" </dev/null) || status=1
    if [[ ${found%$'\r'} == "$expected" ]]; then
        echo "${ini##*/}: $expected after $ran ticks"
    else
        echo "FAIL ${ini##*/}: \"$found\" after $ran ticks, not $expected"
        status=1
    fi
done <<<"${INIS:-$(printf '%s\n' "$root"/config/*.ini)}"
exit "$status"
