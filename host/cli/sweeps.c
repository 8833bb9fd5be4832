#include "sweeps.h"

#include <stdlib.h>

#include "number_lines.h"

tn_status read_sweeps(FILE *from, sweeps *all, tn_error *error)
{
    number_lines lines = {.from = from, .width = 12, .layout = "start, end, mins, maxs"};
    for (float n[12]; number_lines_next(&lines, n, error);) {
        if (n[6] > n[9] || n[7] > n[10] || n[8] > n[11]) {
            return tn_fail_at(error, lines.place, "the box's mins are above its maxs");
        }
        if (all->count == all->capacity) {
            all->capacity = 2 * all->capacity + 64;
            struct sweep *larger = realloc(all->items, all->capacity * sizeof *larger);
            if (!larger) {
                return tn_fail_memory(error);
            }
            all->items = larger;
        }
        const tn_hull box = tn_hull_box(tn_vec(n[6], n[7], n[8]), tn_vec(n[9], n[10], n[11]));
        all->items[all->count++].request = tn_trace_between(
            box, tn_vec(n[0], n[1], n[2]), tn_vec(n[3], n[4], n[5]), TN_MASK_PLAYER);
    }
    return lines.status;
}
