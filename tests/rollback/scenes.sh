#!/bin/sh
# Lists the inis in config/, and the yard, under each of our solvers that can run it. A line is a
# number of ticks and then the arguments for `tenon run`, quoted for the shell.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)

# shrink INI COUNT: gives every grid of bodies or karts that count.
shrink() {
    sed -En "s/^\[((body|kart) [^]]*)\].*/--set '\1.count=$2'/p" "$1" | tr '\n' ' '
}

for ini in "$root"/config/*.ini "$root"/config/bench/*.ini "$root"/tests/rollback/fixtures/1/yard.ini; do
    case $ini in
    */bench/islands.ini) ticks=20 changes=$(shrink "$ini" '3 2 1') ;;
    */bench/karts.ini) ticks=60 changes=$(shrink "$ini" '3 3 1') ;;
    */bench/mixed.ini) ticks=100 changes=$(shrink "$ini" '2 3 1') ;;
    */bench/pile.ini) ticks=80 changes=$(shrink "$ini" '8 8 2') ;;
    */bench/pyramid.ini) ticks=20 changes="--set 'body cube.pyramid=20'" ;;
    */bench/rollback.ini) ticks=40 changes=$(shrink "$ini" '10 10 2') ;;
    */bench/chairs.ini | */bench/rocks*.ini | */bench/sticks.ini) ticks=60 changes=$(shrink "$ini" '2 2 4') ;;
    */bench/washer.ini) ticks=120 changes=$(shrink "$ini" '3 3 3') ;;
    */bench/column.ini | */bench/deck.ini | */bench/voxels.ini | */bench/weight.ini) ticks=40 changes= ;;
    # The rest repeat these at a larger size.
    */bench/*) continue ;;
    *) ticks=300 changes= ;;
    esac
    echo "$ticks '$ini' $changes --set modules.solver=rigid-prop"
    # These need a solver whose bodies turn, or that has joints.
    if ! grep -Eq '^(hull|capsule|cylinder) *=|^.(shape|joint) |^systems.*(wheel|ragdoll)' "$ini"; then
        echo "$ticks '$ini' $changes --set modules.solver=body-world"
    fi
done
