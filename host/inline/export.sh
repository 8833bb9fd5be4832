#!/bin/sh
# export.sh OUTPUT DEPFILE SOURCE_ROOT COMPILER...
# Writes the public headers as one C file, in which each inline call is an exported function.
set -eu
output=$1 depfile=$2 abi=$3/abi/include host=$3/host/lib/include
shift 3
printf '#include "%s"\n' "$abi"/tenon/*.h "$host"/tenon/*.h |
    "$@" -std=c17 -E -P -MD -MF "$depfile" -MT "$output" -I "$abi" -I "$host" -x c - -o "$output"
sed -i 's/static inline \([^(]*tn_\)/\1/' "$output"
