#!/usr/bin/env bash
# fuzz.sh SECONDS [TARGET...]   fuzzes each target, by default all, for that long
# fuzz.sh FILE TARGET           runs one input
#
# It needs clang, libclang-rt-dev, and the libraries of the worlds. It works in build-fuzz, where
# each target's corpus carries over to the next run, and failing inputs land in found/.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-fuzz
fuzzer=$build/tests/fuzz/fuzzer
(($#)) || { sed -n '2,3s/^# //p' "$0" && exit 2; }

[[ -f $build/build.ninja ]] ||
    CC=clang meson setup "$build" "$root" -Db_sanitize=address,undefined -Db_lundef=false \
        -Doptimization=2 -Ddebug=true -Dauto_features=disabled -Dlibzip=enabled -Dliblzma=enabled \
        -Dgltf=enabled -Dmeshoptimizer=enabled -Dlibpng=enabled \
        -Dc_args='-fsanitize=fuzzer-no-link,float-cast-overflow -fno-sanitize-recover=all -DIS_FUZZED' \
        >/dev/null
said=$(ninja -C "$build" runnable tests/fuzz/fuzzer 2>&1) || { tail -n 40 <<<"$said" && exit 2; }

# The words that the source knows: its short strings, and the names of its settings.
grep -rhoE --include='*.c' '"[A-Za-z0-9_/.]{2,30}"|(KEY\(|TN_FIELD\([a-z_]+, )[a-z_]+' \
    "$root/plugins" "$root/host/ini" | sed -E 's/.*[( ]([a-z_]+)$/"\1"/' | sort -u >"$build/words"

export TENON_SOURCE=$root TENON_PLUGIN_PATH=$build/plugins CMOCKA_TEST_ABORT=1
export UBSAN_OPTIONS=print_stacktrace=1 ASAN_OPTIONS=quarantine_size_mb=32:malloc_context_size=4

# run TARGET OPTION...
run() {
    mkdir -p "$build/corpus/$1" "$build/found"
    TENON_FUZZ_TARGET=$1 TENON_FUZZ_CORPUS=$build/corpus/$1 \
        "$fuzzer" -timeout=20 -artifact_prefix="$build/found/$1-" "${@:2}"
}

# fuzz SECONDS TARGET
fuzz() {
    local log=$build/$2.log
    local options=(-max_total_time="$1")
    [[ $2 != @(ini|script|map|vmf|instance|obj|gltf|quake3-bsp) ]] || options+=(-dict="$build/words")
    if run "$2" "${options[@]}" "$build/corpus/$2" >"$log" 2>&1; then
        echo "$2: $(tail -n 1 "$log")"
    else
        echo "$2: FAILED; see $log"
        return 1
    fi
}

if [[ -f $1 ]]; then
    run "${2:?name the target}" "$1"
else
    export build fuzzer
    export -f run fuzz
    if (($# > 1)); then printf '%s\n' "${@:2}"; else "$fuzzer"; fi |
        xargs -n 1 -P "$(nproc)" bash -c 'fuzz "$@"' fuzz "$1"
fi
