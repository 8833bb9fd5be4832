#!/bin/sh
# sealed.sh NM ARCHIVE...
# The archives give a game no names but Tenon's own, and need no dynamic linker.
set -eu
nm=$1
shift
symbols=$("$nm" --extern-only "$@")
echo "$symbols" | grep -q ' T tn_sim_open$'
! echo "$symbols" | grep -E '^[0-9a-f]+ [A-Z] | U .*(dl(open|sym|addr)|LoadLibrary|fork)' | grep -v ' T tn_'
