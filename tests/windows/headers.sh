#!/usr/bin/env bash
# headers.sh: what would stop a game on Windows from using the public headers. It needs MinGW-w64
# and clang.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
set -- -I "$root/abi/include" -I "$root/host/lib/include" -I "$root/host/record/include"

program() {
    for header in "$root"/abi/include/tenon/*.h "$root"/host/*/include/tenon/*.h; do
        echo "#include <tenon/${header##*/}>"
    done
    cat <<'END'
typedef struct wind {
    uint32_t size;
    void *self;
    tn_status (*blow)(const struct wind *table, const char *text, tn_error *error);
} wind;
#define CALLS(CALL, HELPER) CALL(wind, tn_status, blow, "", TN_ARG_TEXT(text), TN_ARG_ERROR)
TN_DESCRIBE(calls, CALLS);
uint32_t count(void)
{
    return calls[0].offset + tn_fail(NULL, TN_BAD_INPUT, "%d", 1);
}
END
}

# After <windows.h>, whose macros take words like interface, near, far, min and ERROR.
{ echo '#include <windows.h>' && program; } |
    x86_64-w64-mingw32-gcc -std=c11 -Wall -Wextra -Wpedantic -Werror "$@" -fsyntax-only -x c -

# As MSVC sees them: with its macros and none of gcc's, and with gcc's keywords made into errors.
# Its C library is not to be had, so MinGW's headers come first and take its place.
for language in c c++; do
    standard=$([ "$language" = c ] && echo c11 || echo c++14)
    {
        printf '#include <%s.h>\n' float inttypes limits math stdarg stdbool stddef stdio stdlib string
        printf '#undef %s\n' __GNUC__ __clang__ __MINGW32__ __MINGW64__
        printf '#undef __declspec\n#define _MSC_VER 1930\n'
        printf '#undef %s\n#define %s(x) ((x) > 0)\n' isfinite{,} isinf{,} isnan{,} signbit{,}
        printf '#define %s @\n' __attribute__ __typeof__ __extension__ __asm__ __restrict__ __int128
        program
    } | clang --target=x86_64-w64-mingw32 -isystem /usr/x86_64-w64-mingw32/include -fdeclspec -std="$standard" \
        -Wall -Wextra -Wpedantic -Wvla -Werror -Wno-keyword-macro -Wno-builtin-macro-redefined \
        "$@" -fsyntax-only -x "$language" -
done
! grep -rnE '__builtin_|\bM_PI|\bssize_t\b|<(unistd|strings|pthread|stdatomic|sys/.*)\.h>' "$2" "$4" "$6"
