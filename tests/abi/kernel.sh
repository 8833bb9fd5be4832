#!/bin/sh
# kernel.sh SOURCE_ROOT LIBRARY
# The kernel is small, includes no physics header, starts no process, and exports exactly what its
# headers declare.
set -eu
kernel=$1/host/lib

strangers=$(grep -rhoE '#include <tenon/[a-z_]+\.h>' "$kernel" |
    grep -vE '/(tenon|inspect|observer|arranger|migration|base|calls|error|host|nearest|plugin|settings|state|system|angle)\.h' || true)
[ -z "$strangers" ] || { echo "the kernel has: $strangers" && exit 1; }

lines=$(find "$kernel" -maxdepth 1 -name '*.[ch]' -exec cat {} + | wc -l)
[ "$lines" -le 2000 ] || { echo "the kernel has $lines lines beside its public headers" && exit 1; }

if nm -D --undefined-only "$2" | grep -E ' (v?fork|clone3?|posix_spawnp?|system|popen)(@|$)'; then
    echo "the library starts a process" && exit 1
fi

declared=$(sed -n 's/^TN_EXPORT [^(]*\(tn_[a-z_]*\)(.*/\1/p' "$kernel"/include/tenon/*.h | sort)
exported=$(nm -D --defined-only "$2" | sed -n 's/.* \(.*\)@@TENON_.*/\1/p' | sort)
[ "$declared" = "$exported" ] || { printf 'declared:\n%s\nexported:\n%s\n' "$declared" "$exported" && exit 1; }
