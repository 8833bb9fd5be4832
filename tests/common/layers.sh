#!/bin/sh
# layers.sh SOURCE_ROOT
# Each layer of plugins/common includes only its own headers and those of the layers beneath it.
set -eu
cd "$1/plugins/common"

layers='base math io spatial shape collision level'
beneath=none
for layer in $layers; do
    if grep -rnE '#include "[^"]*/' "$layer" | grep -vE "#include \"common/($beneath)/"; then
        echo "$layer may use only: $beneath" && exit 1
    fi
    beneath="$beneath|$layer"
done
if find . -name '*.[ch]' | grep -vE "^\./($beneath)/"; then
    echo "these are in no layer" && exit 1
fi
