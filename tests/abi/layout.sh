#!/bin/sh
# layout.sh SOURCE_ROOT COMPILER...
# Today's headers keep every constant, function and member of each release in a folder beside this
# script, and layout.c has rows for each struct. It needs abidiff, from abigail-tools.
set -eu
export LC_ALL=C
root=$1
shift
command -v abidiff >/dev/null || { echo "abidiff is not installed" && exit 77; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

structs() {
    sed -n 's/^\(typedef \)\{0,1\}struct \(tn_[a-z0-9_]*\) {$/\2/p' "$1"/tenon/*.h
}

# describe FOLDER NAME COMPILER...
# Writes NAME.macros, and NAME.so with a symbol for each struct and function, inline or not.
describe() {
    folder=$1 name=$2
    shift 2
    {
        printf '#include "%s"\n' "$folder"/tenon/*.h
        structs "$folder" | sed 's/.*/struct & *struct_&;/'
        sed -n 's/^TN_EXPORT [^(]*\(tn_[a-z_]*\)(.*/__typeof__(\1) *function_\1;/p' "$folder"/tenon/*.h
    } >all.c
    "$@" -E -dM -I "$folder" all.c | grep -E '^#define (TN|tn)_' | grep -v 'TN_ABI_MINOR ' | sort >"$name.macros"
    "$@" -E -P -I "$folder" all.c | sed 's/static inline \([^(]*tn_\)/\1/' >exported.c
    "$@" -w -gdwarf-4 -shared -fPIC exported.c -o "$name.so"
}

# Prints each paragraph of abidiff's report that tells of more than new members, or of a reserved one
# put to use. A member in the middle moves the later ones, and layout.c says which structs may grow.
# A suppression file will not do: it hides every change to a struct that has also grown.
breaking_changes() {
    awk -v RS= -F '\n' '{
        breaks = 0; reserved = 0
        for (i = 1; i <= NF; i++) {
            depth = match($i, /[^ ]/)
            if (reserved && depth > reserved) continue
            reserved = $i ~ /::reserved\047|^ *\047uint32_t reserved\047 offset/ ? depth : 0
            breaks += !reserved && $i !~ /summary: |sub-type changes?:$|struct [a-z_]*\047 changed:?$|reported earlier$/ &&
                $i !~ /^ *(return type|parameter [0-9]+ of type .*) changed:$|^ *type size (changed|hasn)/ &&
                $i !~ /insertions?:$|, at offset [0-9]+ \(in bits\)$|there are data member changes:$/
        }
        if (breaks) print
    }'
}

mkdir -p today/tenon
cp "$root"/abi/include/tenon/*.h "$root"/host/*/include/tenon/*.h today/tenon
describe today today "$@"

structs today | while read -r name; do
    grep -Eq "^(FIXED|GROWS)\($name," "$root/tests/abi/layout.c" || echo "layout.c has no rows for $name"
done >faults

for release in "$root"/tests/abi/[0-9]*/; do
    describe "$release" released "$@"
    comm -23 released.macros today.macros | sed 's/^/changed or removed: /' >>faults
    # The two lowest bits of its status are for its own failures.
    abidiff --leaf-changes-only --harmless --no-default-suppression --no-added-syms --no-show-locs \
        released.so today.so >report || [ $(($? & 3)) = 0 ]
    breaking_changes <report >>faults
done

cat faults
test ! -s faults
