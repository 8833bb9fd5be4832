#!/usr/bin/env bash
# check.sh FOLDER TENON [TICKS]
# Runs what build.sh built in FOLDER under Wine, and compares it with TENON, a command for Linux.
# Each example runs for TICKS, 60 by default, and as many again from Linux's snapshot. With "all",
# it runs for as long as it says itself, and every plugin and template is validated.
#
# On Debian it needs wine, wine64 and wine64-preloader. Without the last, one start in several
# hundred fails.
# shellcheck disable=SC2317 # The checks are called by name.
set -uo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
folder=$(realpath "$1") linux=$(realpath "$2") ticks=${3:-60}
mingw=x86_64-w64-mingw32

export WINEPREFIX=${WINEPREFIX:-$folder/wine} WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=d'
unset DISPLAY TENON_PLUGIN_PATH

# Everything happens in a folder whose name no code page can spell, the installation included.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
home="$scratch/Größe 水 🎲"
mkdir -p "$home" "$WINEPREFIX" && cp -r "$folder/installed/." "$root/config" "$home" && cd "$home" || exit 2
wineserver -p5
wine wineboot </dev/null &>/dev/null

tenon() {
    wine "$home/bin/tenon.exe" "$@"
}

# says STATUS TEXT COMMAND...
says() {
    local said status=0
    said=$("${@:3}" 2>&1) || status=$?
    [[ $status == "$1" && $said == *"$2"* ]] && return
    printf '%s\ngave status %s, and should give %s with "%s":\n%s\n' "${*:3}" "$status" "$1" "$2" "$said"
    return 1
}

# Those that need no optional package.
examples() {
    grep -LE '^(world|solver|systems) *=.*(gltf|box3d|bullet|jolt|viewer)|^file *=.*\.(png|pk3)' config/*.ini
}

the_dlls_are_sound() {
    local dlls=(bin/*.dll bin/tenon-plugins/*.dll)
    $mingw-objdump -d bin/tenon-plugins/*.dll | grep -E '%ymm' >wide.s || return
    ! grep -m 5 -E 'vmov(aps|apd|dqa).*\(%r[sb]p' wide.s &&
        ! $mingw-nm -A "${dlls[@]}" | grep -E ' T sqrt$' &&
        ! $mingw-objdump -p "${dlls[@]}" | grep 'DLL Name' | grep -viE 'kernel32|msvcrt|libtenon' &&
        "$root/tests/static/sealed.sh" $mingw-nm lib/libtenon-{static,plugins}.a
}

the_platform_works_in_a_game() {
    mkdir empty && cp "$folder/tests/windows/platform.exe" bin && cd empty && wine ../bin/platform.exe
}

# A snapshot holds all that a hash is made of, and the rows show every tick on the way.
examples_give_the_same_bits() {
    local ini limit=() more=()
    [[ $ticks == all ]] || limit=(--ticks "$ticks")
    for ini in $(examples); do
        more=("${limit[@]}" --load linux.start --set simulation.threads=2)
        "$linux" run "$ini" "${limit[@]}" --save linux.start --csv linux.csv --json >linux.json &&
            tenon run "${ini//\//\\}" "${limit[@]}" --save 水.start --csv 水.csv --json >wine.json &&
            cmp linux.start 水.start && cmp linux.csv 水.csv &&
            diff <(grep -o '"hash": *"[^"]*' linux.json) <(grep -o '"hash": *"[^"]*' wine.json) &&
            "$linux" run "$ini" "${more[@]}" --save linux.end >/dev/null &&
            tenon run "$ini" "${more[@]}" --save 水.end >/dev/null && cmp linux.end 水.end &&
            continue
        echo "in $ini"
        return 1
    done
}

a_static_game_gives_the_same_hashes() {
    INIS=$(examples) "$root/tests/static/same_hashes.sh" "$linux" "$ticks" \
        wine "$folder/tests/windows/static_hash.exe"
}

recordings_cross_over() {
    "$linux" run config/arena.ini --ticks 60 --record linux.rec >/dev/null &&
        says 0 "" tenon replay linux.rec --set simulation.simd=baseline &&
        says 0 "" tenon run config/arena.ini --ticks 20 --check-rollback 2 --record config/水.rec &&
        says 0 "" "$linux" replay config/水.rec
}

the_command_knows_windows_paths() {
    local level
    level=$(wine winepath -w "$home/config/levels/arena.map")
    says 0 "" tenon run config/arena.ini --ticks 1 --set "brush.file=$level" --csv NUL &&
        says 0 "world = brush" tenon init "$level" &&
        says 2 "would overwrite" tenon run config/arena.ini --csv 'CONFIG\Levels\ARENA.map' &&
        says 2 "" tenon run config/arena.ini --csv é.out --events É.OUT &&
        says 2 "无.ini: cannot read it: No such file" tenon run 无.ini &&
        says 2 "not been ported to Windows" tenon run config/arena.ini --set modules.solver=jolt &&
        says 0 "is ignored" tenon check config/arena.ini --set "block floor.min=0 0 0"
}

a_damaged_dll_is_refused() {
    mkdir damaged && head -c 3000 bin/tenon-plugins/boxes.dll >damaged/short.dll &&
        echo text >damaged/text.dll &&
        says 2 "short.dll: the file is truncated" tenon plugins short --plugin-path damaged &&
        TENON_PLUGIN_PATH="absent;$home/damaged" says 2 "not a shared object" tenon plugins text
}

# build_project NAME: as the project's own README says, but for Windows.
build_project() {
    says 0 "" meson setup "$1/build" "$1" --cross-file "$root/host/platform/windows/mingw.ini" \
        -Dpkg_config_path="$folder/installed/lib/pkgconfig" -Dwerror=true &&
        says 0 "" ninja -C "$1/build"
}

a_new_plugin_builds_validates_and_runs() {
    local kind kinds=(mover)
    [[ $ticks != all ]] || kinds=(mover world solver system)
    for kind in "${kinds[@]}"; do
        says 0 "build/my$kind.dll" tenon new "$kind" "my$kind" && build_project "my$kind" &&
            says 0 " 0 failed" tenon validate "my$kind\\build\\my$kind.dll" &&
            says 0 "" tenon run "my$kind/try.ini" --plugin-path "my$kind/build" || return
    done
}

our_plugins_validate() {
    local name names=(boxes)
    [[ $ticks != all ]] || names=(bin/tenon-plugins/*.dll)
    for name in "${names[@]}"; do
        says 0 " 0 failed" tenon validate "$name" || return
    done
}

the_validator_finds_faults() {
    local fault status only text
    says 0 "" tenon new mover unruly &&
        $mingw-gcc -c unruly/plugin.c -Iinclude -Dtn_plugin_entry=sound_entry -o sound.o &&
        $mingw-objcopy --remove-section .drectve sound.o || return
    while IFS='|' read -r fault status only text; do
        $mingw-gcc -shared "-D$fault" "$root/tests/windows/unruly.c" sound.o -Iinclude -o unruly.dll &&
            says "$status" "$text" tenon validate unruly.dll --only "$only" \
                --time-limit "$([[ $fault == HANGS ]] && echo 1 || echo 60)" </dev/null || return
    done <<'END'
NOTHING|0|binary|7 passed, 0 failed, 1 skipped
CRASHES|1|binary|it crashes: Access violation
HANGS|1|binary|it hangs
EXITS|1|binary|it ends the process, with status 7
PRINTS|1|binary|it prints
EXPORTS|1|exports|it also exports "stray"
CONSTRUCTS|1|at load|it has a constructor
FUSES|1|fused|its code has 1 of them
USES_SINE|1|inexact|it calls sin
COUNTS|1|no global|variable has changed
END
}

failures=0
for check in ${CHECKS:-the_dlls_are_sound the_platform_works_in_a_game examples_give_the_same_bits \
    a_static_game_gives_the_same_hashes recordings_cross_over the_command_knows_windows_paths \
    a_damaged_dll_is_refused a_new_plugin_builds_validates_and_runs our_plugins_validate \
    the_validator_finds_faults}; do
    start=$SECONDS
    if ("$check"); then
        echo "ok    ${check//_/ } ($((SECONDS - start)) s)"
    else
        echo "FAIL  ${check//_/ }"
        ((failures += 1))
    fi
done
((failures == 0))
