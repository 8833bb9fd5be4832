#!/bin/sh
# seal.sh OBJCOPY OUTPUT KEPT ENTRY LINKER...
# Links objects into one whose only global symbols are those that match KEPT, as a shared object's
# are. Plugins and the game can then use any names for themselves. tn_plugin_entry becomes ENTRY.
set -eu
objcopy=$1 output=$2 kept=$3 entry=$4
shift 4
"$@" -r -nostdlib -o "$output"
# On Windows, .drectve would have the game export these.
"$objcopy" --redefine-sym "tn_plugin_entry=$entry" --wildcard --keep-global-symbol "$kept" \
    --remove-section .drectve "$output"
