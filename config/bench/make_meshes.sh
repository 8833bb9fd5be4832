#!/bin/sh
# Writes the benchmarks' meshes that are too large to keep, into made/. Those that exist are left.
set -eu
made=$(dirname -- "$0")/made
mkdir -p "$made"

# model NAME AWK_ARGUMENTS...
model() {
    file=$made/$1.obj
    shift
    [ -f "$file" ] || { LC_ALL=C awk "$@" >"$file.part" && mv "$file.part" "$file"; }
}

# terrain NAME COLUMNS ROWS CELL HEIGHT: the height is a formula of i and j, or of x and y.
terrain() {
    model "$1" -v columns="$2" -v rows="$3" -v cell="$4" 'BEGIN {
        pi = atan2(0, -1)
        for (j = 0; j <= rows; j++)
            for (i = 0; i <= columns; i++) {
                x = (i - columns / 2) * cell
                y = (j - rows / 2) * cell
                printf "v %g %g %.4f\n", x, y, '"$5"'
            }
        for (j = 0; j < rows; j++)
            for (i = 1; i <= columns; i++) {
                near = j * (columns + 1) + i
                far = near + columns + 1
                printf "f %d %d %d\nf %d %d %d\n", near, near + 1, far + 1, near, far + 1, far
            }
    }'
}

waves='0.4 * sin(0.2 * pi * x) * sin(0.1 * pi * y)'
terrain dunes 100 100 3 '5 + 5 * sin(i / 2) * cos(j / 2)'
terrain trees100 150 200 1 "$waves"
terrain trees25 600 800 0.25 "$waves"
terrain fine 100 100 0.1 0
terrain gravel 400 400 0.05 '0.01 * (x * x + y * y) + 0.05 * sin(3 * x) * sin(2 * y)'

# Four rings of 24 corners, the middle ones wider.
model keg 'BEGIN {
    for (i = 0; i < 96; i++) {
        ring = int(i / 24)
        radius = ring % 3 ? 0.3 : 0.25
        angle = i * atan2(0, -1) / 12
        printf "v %.4f %.4f %.4f\n", radius * cos(angle), radius * sin(angle), 0.3 * ring - 0.45
    }
}'

# Sixty steps down toward +x, 20 m wide, and a landing.
model stairs 'BEGIN {
    for (i = 0; i <= 121; i++) {
        x = i == 121 ? 60 : 0.3 * int((i + 1) / 2)
        printf "v %g -10 %g\nv %g 10 %g\n", x, -0.18 * int(i / 2), x, -0.18 * int(i / 2)
    }
    for (i = 1; i < 243; i += 2)
        printf "f %d %d %d\nf %d %d %d\n", i, i + 2, i + 3, i, i + 3, i + 1
}'

# Ten by ten tiles of 15 m. Each is 8 by 8 cells, with an upright torus of 16 by 16 half buried in it.
model rain 'function quad(a, b, c, d) {
    printf "f %d %d %d\nf %d %d %d\n", a, b, c, a, c, d
}
BEGIN {
    step = atan2(0, -1) / 8
    for (j = 0; j <= 80; j++)
        for (i = 0; i <= 80; i++)
            printf "v %g %g 0\n", 1.875 * i - 75, 1.875 * j - 75
    for (j = 0; j < 80; j++)
        for (i = 1; i <= 80; i++)
            quad(81 * j + i, 81 * j + i + 1, 81 * j + i + 82, 81 * j + i + 81)
    for (tile = 0; tile < 100; tile++) {
        for (k = 0; k < 256; k++) {
            reach = 3.75 + cos(k % 16 * step)
            angle = int(k / 16) * step
            printf "v %.4f %.4f %.4f\n", 15 * (tile % 10) - 67.5 + reach * cos(angle),
                15 * int(tile / 10) - 67.5 - sin(k % 16 * step), reach * sin(angle)
        }
        first = 81 * 81 + 256 * tile + 1
        for (k = 0; k < 256; k++) {
            beside = k - k % 16 + (k + 1) % 16
            quad(first + k, first + (k + 16) % 256, first + (beside + 16) % 256, first + beside)
        }
    }
}'
# A tree's hexagonal prisms, each where it stands on the one before.
for prism in $(seq 0 21); do
    model "prism$prism" -v prism="$prism" 'BEGIN {
        for (k = 0; k <= prism; k++) {
            radius = 0.75 * 0.95 ^ k
            foot = top
            top += 1.5 + 2 * radius
        }
        for (i = 0; i < 12; i++) {
            angle = i * atan2(0, -1) / 3
            printf "v %.4f %.4f %.4f\n", radius * cos(angle), radius * sin(angle), i < 6 ? foot : top
        }
    }'
done
