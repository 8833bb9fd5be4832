#!/usr/bin/env bash
# build.sh FOLDER [MESON_OPTION...]
# Cross-compiles everything for Windows with warnings as errors, and installs it in FOLDER/installed.
# By default it does not optimise, which is quickest, spills the most vectors and calls the most of
# the C library; and it takes inih/ for inih. -Dpkg_config_path=DIR names a real one.
#
# On Debian it needs gcc-mingw-w64-x86-64-win32, and uses ccache if there is one.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1/pkgconfig"
cd "$1"
shift

printf 'Name: inih\nDescription: a substitute\nVersion: 0\nCflags: -I"%s"\n' \
    "$root/tests/windows/inih" >pkgconfig/inih.pc
cache=$(command -v ccache) || true
printf "[binaries]\nc = [%s'x86_64-w64-mingw32-gcc']\n" "${cache:+"'$cache', "}" >compiler.ini

if ! said=$({
    [[ -f build.ninja ]] ||
        meson setup . "$root" --cross-file "$root/host/platform/windows/mingw.ini" \
            --cross-file compiler.ini --prefix "$PWD/installed" -Dwerror=true -Dstatic=enabled \
            -Doptimization=0 -Dpkg_config_path="$PWD/pkgconfig" "$@"
    ninja -k 0 --quiet && meson install --no-rebuild --quiet
} 2>&1); then
    printf '%s\n' "$said" | tail -n 60
    exit 1
fi
