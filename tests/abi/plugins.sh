#!/bin/sh
# plugins.sh PLUGIN...
# What can be seen of the ABI's rules in a plugin's file. Prints a line for each rule broken.
set -eu
export LC_ALL=C
[ $# -gt 0 ]

# Printing, exiting, memory that is not the host's, and results that depend on locale or C library.
forbidden='f?printf|__f?printf_chk|f?puts|_?exit|abort|malloc|calloc|realloc|free|atof'
forbidden="$forbidden|(__isoc[0-9]+_)?sscanf|rand|(a?(sin|cos|tan)|sincos|atan2|exp|log|pow)f?"

faults() {
    nm -D --defined-only "$1" | awk '$3 != "tn_plugin_entry" { print "exports", $3 }'
    nm -D --undefined-only "$1" | sed 's/.* //; s/@.*//' | grep -xE "tn_.*|$forbidden" | sed 's/^/calls /'
    objdump -p "$1" | awk '$1 == "NEEDED" && ($2 !~ /^(lib|ld-)/ || $2 ~ /^libtenon/) { print "links", $2 }'
    # A sanitizer adds constructors and globals of its own.
    if ! nm -D "$1" | grep -qE '__(a|ub|t)san_'; then
        # The C runtime brings one constructor and a few variables, and describe.h its interceptors.
        objdump -h "$1" | awk '$2 == ".init_array" && $3 !~ /^0*8$/ { print "runs code at load" }'
        objdump -t "$1" | awk '/ \.t?(data|bss)\t/ && $NF !~ /^(completed\.|__|_edata|_end|\.|\$)|_interceptor$/ { print "has the global", $NF }'
    fi
}

found=$(for plugin in "$@"; do faults "$plugin" | sed "s|^|${plugin##*/} |"; done)
[ -z "$found" ] || { echo "$found" && exit 1; }
