#include "field.h"

#include <float.h>

#define MOST_TIERS 14u /* of the quadtree over TN_MOST_HEIGHT_FIELD_SAMPLES */

/* Up to so many cells are quicker to try one by one. */
#define FEW_CELLS 36u

/* One level of the quadtree. */
typedef struct tier {
    uint32_t first; /* among the ranges */
    uint32_t columns, rows;
} tier;

/* Cells, from the first up to the end. */
typedef struct window {
    uint32_t first[2], end[2];
} window;

/* In the field's own axes, measured in cells and in steps of a sample. */
typedef struct field_search {
    const tn_height_field *field;
    double centre[3], half[3], move[3], per_step[3];
    double limit;
    uint32_t contents;
    field_visitor visit;
    void *context;
} field_search;

static uint32_t least_of(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t most_of(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static uint32_t list_tiers(const tn_height_field *field, tier tiers[MOST_TIERS])
{
    tier next = {0, (field->columns - 2) / TN_HEIGHT_FIELD_BLOCK + 1,
                 (field->rows - 2) / TN_HEIGHT_FIELD_BLOCK + 1};
    uint32_t count = 0;
    while (tiers[count++] = next, next.columns * next.rows > 1) {
        next = (tier){next.first + next.columns * next.rows, (next.columns + 1) / 2,
                      (next.rows + 1) / 2};
    }
    return count;
}

uint64_t field_range_count(const tn_height_field *field)
{
    tier tiers[MOST_TIERS];
    return tiers[list_tiers(field, tiers) - 1].first + UINT64_C(1);
}

static void widen(tn_sample_range *range, tn_sample_range by)
{
    range->least = (uint16_t)least_of(range->least, by.least);
    range->most = (uint16_t)most_of(range->most, by.most);
}

static tn_sample_range range_of_block(const tn_height_field *field, uint32_t column, uint32_t row)
{
    const uint32_t first = column * TN_HEIGHT_FIELD_BLOCK, top = row * TN_HEIGHT_FIELD_BLOCK;
    const uint32_t width = least_of(TN_HEIGHT_FIELD_BLOCK + 1, field->columns - first);
    tn_sample_range range = {UINT16_MAX, 0};
    for (size_t y = top; y <= top + TN_HEIGHT_FIELD_BLOCK && y < field->rows; y++) {
        const uint16_t *samples = &field->samples[y * field->columns + first];
        for (uint32_t x = 0; x < width; x++) {
            widen(&range, (tn_sample_range){samples[x], samples[x]});
        }
    }
    return range;
}

void field_find_ranges(const tn_height_field *field, tn_sample_range *ranges)
{
    tier tiers[MOST_TIERS];
    const uint32_t count = list_tiers(field, tiers);
    for (const tier *at = tiers; at < tiers + count; at++) {
        for (uint32_t row = 0; row < at->rows; row++) {
            for (uint32_t column = 0; column < at->columns; column++) {
                tn_sample_range *own = &ranges[at->first + row * at->columns + column];
                *own = at == tiers ? range_of_block(field, column, row) : *own;
                if (at + 1 < tiers + count) {
                    tn_sample_range *above =
                        &ranges[at[1].first + row / 2 * at[1].columns + column / 2];
                    *above = row % 2 || column % 2 ? *above : *own;
                    widen(above, *own);
                }
            }
        }
    }
}

tn_bounds field_bounds(const tn_height_field *field)
{
    /* The corners of the box around it, as fields of one cell. */
    const tn_sample_range whole = field->ranges[field_range_count(field) - 1];
    tn_height_field lid = *field;
    lid.columns = lid.rows = 2;
    lid.spacing[0] *= field->columns - 1;
    lid.spacing[1] *= field->rows - 1;
    tn_bounds bounds = {0};
    for (uint32_t i = 0; i < 8; i++) {
        const uint16_t height = i & 4 ? whole.most : whole.least;
        const uint16_t samples[4] = {height, height, height, height};
        lid.samples = samples;
        const tn_vec3 corner = tn_height_field_vertex(&lid, i & 1, i >> 1 & 1);
        bounds =
            tn_bounds_merge(i ? bounds : (tn_bounds){corner, corner}, (tn_bounds){corner, corner});
    }
    return bounds;
}

static void aim(field_search *search, dvec centre, dvec half, dvec move)
{
    const tn_height_field *field = search->field;
    /* Vertices are rounded to floats in space. */
    const dvec reach = dvec_add(dvec_add(dvec_abs(centre), dvec_abs(move)), half);
    const double rounding = 2 * FLT_EPSILON * (reach.x + reach.y + reach.z);
    centre = dvec_sub(centre, (dvec){field->origin[0], field->origin[1], field->origin[2]});
    if (field->rotation.x != 0 || field->rotation.y != 0 || field->rotation.z != 0) {
        const tn_quat back = tn_quat_invert(field->rotation);
        const dvec upright = half;
        half = (dvec){0, 0, 0};
        for (uint32_t i = 0; i < 3; i++) {
            half = dvec_add_scaled(half, dvec_abs(dvec_turn(back, dvec_axis(i))),
                                   dvec_part(upright, i));
        }
        centre = dvec_turn(back, centre);
        move = dvec_turn(back, move);
    }
    for (uint32_t i = 0; i < 3; i++) {
        const double steps = 1 / field->spacing[i];
        search->centre[i] = dvec_part(centre, i) * steps;
        search->half[i] = (dvec_part(half, i) + rounding) * steps;
        search->move[i] = dvec_part(move, i) * steps;
        search->per_step[i] = fabs(search->move[i]) > 1e-30 ? 1 / search->move[i] : 1e30;
    }
}

/* Narrows the fractions between which the box is within a slab. */
static void clip(const field_search *search, uint32_t axis, double least, double most,
                 double span[2])
{
    const double a = (least - search->half[axis] - search->centre[axis]) * search->per_step[axis];
    const double b = (most + search->half[axis] - search->centre[axis]) * search->per_step[axis];
    span[0] = greater(span[0], lesser(a, b));
    span[1] = lesser(span[1], greater(a, b));
}

/* The cells of a window that the box is over between two fractions. False for none. */
static bool crop(const field_search *search, const double span[2], window *cells)
{
    for (uint32_t i = 0; i < 2; i++) {
        const double from = search->centre[i] + search->move[i] * span[0];
        const double to = search->centre[i] + search->move[i] * span[1];
        const double least = lesser(from, to) - search->half[i];
        const double most = greater(from, to) + search->half[i];
        if (!(most >= cells->first[i] && least <= cells->end[i])) {
            return false;
        }
        cells->first[i] = (uint32_t)clamped(least, cells->first[i], cells->end[i] - 1);
        cells->end[i] = (uint32_t)lesser(most, cells->end[i] - 1) + 1;
    }
    return true;
}

static void try_cell(field_search *search, uint32_t column, uint32_t row)
{
    const tn_height_field *field = search->field;
    const uint16_t *near = &field->samples[(size_t)row * field->columns + column];
    const uint16_t *far = near + field->columns;
    double over[2] = {0, search->limit};
    clip(search, 0, column, column + 1, over);
    clip(search, 1, row, row + 1, over);
    for (uint32_t half = 0; half < 2; half++) {
        const uint32_t third = half ? far[0] : near[1];
        double span[2] = {over[0], lesser(over[1], search->limit)};
        clip(search, 2, least_of(least_of(near[0], far[1]), third),
             most_of(most_of(near[0], far[1]), third), span);
        if (span[0] <= span[1] &&
            (tn_height_field_cell(field, column, row).contents & search->contents)) {
            const uint32_t triangle = 2 * (row * (field->columns - 1) + column) + half;
            search->limit = lesser(search->visit(search->context, triangle), search->limit);
        }
    }
}

static void try_cells(field_search *search, window cells)
{
    for (uint32_t row = cells.first[1]; row < cells.end[1]; row++) {
        for (uint32_t column = cells.first[0]; column < cells.end[0]; column++) {
            try_cell(search, column, row);
        }
    }
}

static bool is_few(window cells)
{
    return (cells.end[0] - cells.first[0]) * (cells.end[1] - cells.first[1]) <= FEW_CELLS;
}

typedef struct quadrant {
    uint32_t tier, column, row;
} quadrant;

static void descend(field_search *search, window wanted)
{
    const tn_height_field *field = search->field;
    tier tiers[MOST_TIERS];
    quadrant stack[3 * MOST_TIERS + 1] = {{list_tiers(field, tiers) - 1, 0, 0}};
    /* The nearest child is stacked last. */
    const uint32_t nearest = (search->move[0] < 0 ? 1u : 0) | (search->move[1] < 0 ? 2u : 0);
    for (uint32_t count = 1; count > 0 && search->limit >= 0;) {
        const quadrant next = stack[--count];
        const uint32_t side = TN_HEIGHT_FIELD_BLOCK << next.tier;
        window cells = {{most_of(next.column * side, wanted.first[0]),
                         most_of(next.row * side, wanted.first[1])},
                        {least_of((next.column + 1) * side, wanted.end[0]),
                         least_of((next.row + 1) * side, wanted.end[1])}};
        if (cells.first[0] >= cells.end[0] || cells.first[1] >= cells.end[1]) {
            continue;
        }
        const tier *at = &tiers[next.tier];
        const tn_sample_range range =
            field->ranges[at->first + next.row * at->columns + next.column];
        double span[2] = {0, search->limit};
        clip(search, 0, cells.first[0], cells.end[0], span);
        clip(search, 1, cells.first[1], cells.end[1], span);
        clip(search, 2, range.least, range.most, span);
        if (span[0] > span[1]) {
            continue;
        }
        if (next.tier == 0 && crop(search, span, &cells)) {
            try_cells(search, cells);
        }
        for (uint32_t i = 4; next.tier > 0 && i-- > 0;) {
            stack[count++] = (quadrant){next.tier - 1, 2 * next.column + (i ^ nearest) % 2,
                                        2 * next.row + (i ^ nearest) / 2};
        }
    }
}

bool field_sweep(const tn_height_field *field, dvec centre, dvec half, dvec move, uint32_t contents,
                 field_visitor visit, void *context)
{
    field_search search = {
        .field = field, .limit = 1, .contents = contents, .visit = visit, .context = context};
    aim(&search, centre, half, move);
    window cells = {{0, 0}, {field->columns - 1, field->rows - 1}};
    if (crop(&search, (const double[]){0, 1}, &cells)) {
        (is_few(cells) ? try_cells : descend)(&search, cells);
    }
    return search.limit >= 0;
}

typedef struct overlap_search {
    uint32_t first;
    bool (*visit)(void *context, uint32_t item);
    void *context;
} overlap_search;

static float pass_on(void *context, uint32_t triangle)
{
    const overlap_search *search = context;
    return search->visit(search->context, search->first + triangle) ? 1 : -1;
}

bool fields_overlap(const tn_height_field *fields, uint32_t count, uint32_t first, tn_bounds bounds,
                    uint32_t contents, bool (*visit)(void *context, uint32_t item), void *context)
{
    overlap_search search = {first, visit, context};
    const dvec half = dvec_scale(dvec_sub(dvec_from(bounds.max), dvec_from(bounds.min)), 0.5);
    const dvec centre = dvec_add(dvec_from(bounds.min), half);
    bool goes_on = true;
    for (uint32_t i = 0; i < count && goes_on; i++) {
        goes_on =
            field_sweep(&fields[i], centre, half, (dvec){0, 0, 0}, contents, pass_on, &search);
        search.first += tn_height_field_triangle_count(&fields[i]);
    }
    return goes_on;
}
