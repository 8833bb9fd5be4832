#!/bin/sh
# layout.sh SOURCE_ROOT COMPILER...
# Today's headers keep every constant and declaration of the released ones, and layout.c has rows
# for each struct.
set -eu
export LC_ALL=C
root=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

mkdir -p today/tenon
cp "$root"/abi/include/tenon/*.h "$root"/host/*/include/tenon/*.h today/tenon
ln -s "$root/tests/abi/1.0" released
layout=$root/tests/abi/layout.c

sed -n 's/^\(typedef \)\{0,1\}struct \(tn_[a-z0-9_]*\) {$/\2/p' today/tenon/*.h | while read -r name; do
    grep -Eq "^(FIXED|GROWS)\($name," "$layout" || echo "layout.c has no rows for $name"
done >faults

# A line for each typedef, function and member of a struct. A reserved member may be put to use,
# and no parameter is called `interface` any more, since <windows.h> takes that word.
declarations() {
    tr -s ' \n' '  ' | sed 's/( /(/g; s/\*interface\([,)]\)/*name\1/g; s/[{};]/&\n/g' | awk '
        depth == 0 && /[{]$/ { owner = /struct/ && !/[(]/ ? $0 : "" }
        depth == 0 && /tn_/ || depth == 1 && owner ~ /tn_/ && !/reserved/ { print (depth ? owner : "") $0 }
        { depth += /[{]$/ - /[}]$/ }'
}

for headers in released today; do
    printf '#include "%s"\n' "$headers"/tenon/*.h >all.c
    {
        "$@" -E -dM -I "$headers" all.c | grep -E '^#define (TN|tn)_' | grep -v 'TN_ABI_MINOR '
        "$@" -E -P -I "$headers" all.c | declarations
    } | sort -u >"$headers.names"
done
comm -23 released.names today.names | sed 's/^/changed or removed: /' >>faults

cat faults
test ! -s faults
