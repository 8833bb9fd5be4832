/* Compiled for each width. */
#include "equations.h"

void WIDE(clear_equations)(const equation_set *set)
{
    for (size_t i = 0; i < set->panel_count; i++) {
        set->panels[i].body_count = 0;
        set->matrix.panels[i].first = i * PANEL_ROWS;
    }
    for (size_t i = 0; i <= (size_t)set->panel_count * PANEL_ROWS; i++) {
        set->rows[i] = (row_equation){.give = 1};
    }
}

void WIDE(add_end)(const equation_set *set, uint32_t row, uint32_t side, body_ends *body)
{
    const uint32_t index = row / PANEL_ROWS, own = side * PANEL_ROWS + row % PANEL_ROWS;
    equation_panel *panel = &set->panels[index];
    if (body->panel != index) {
        size_t *first = &set->matrix.panels[index].first;
        body->first_row = body->first_row < row ? body->first_row : row;
        *first = *first < body->first_row ? *first : body->first_row;
        body->panel = index;
        body->place = panel->body_count++;
        panel->end_bits[body->place] = 0;
    }
    end_link *end = &set->ends[2 * row + side];
    *end = (end_link){body->last, (const double *)panel->ends + own, row};
    panel->last_ends[body->place] = body->last = end;
    panel->end_bits[body->place] |= (uint8_t)(1u << own);
}

void WIDE(lay_out_equations)(equation_set *set)
{
    set->column_count = 0;
    for (uint32_t i = 0; i < set->panel_count; i++) {
        skyline_panel *panel = &set->matrix.panels[i];
        const uint32_t skipped = (uint32_t)panel->first / PANEL_ROWS * PANEL_ROWS;
        panel->columns = set->entries + (set->column_count - skipped);
        set->column_count += (i + 1) * PANEL_ROWS - skipped;
    }
}

/* Products of floats are exact as doubles, so the matrix is positive whatever the masses. */
INLINE void widen_ends(row_equation *rows, equation_panel *panel)
{
    float parts[6][PANEL_ENDS];
#pragma GCC unroll 2
    for (size_t first = 0; first < PANEL_ENDS; first += LANES) {
        lane_places ends;
#pragma GCC unroll 8
        for (size_t i = first; i < first + LANES; i++) {
            row_equation *row = &rows[i % PANEL_ROWS];
            ends.at[i - first] =
                (char *)(i < PANEL_ROWS ? &row->first_linear : &row->second_linear);
        }
#pragma GCC unroll 2
        for (size_t i = 0; i < 2; i++) {
            const wide3 part = gather(&ends, i * offsetof(row_equation, first_angular)).xyz;
            wide_store(parts[3 * i] + first, part.x);
            wide_store(parts[3 * i + 1] + first, part.y);
            wide_store(parts[3 * i + 2] + first, part.z);
        }
    }
#pragma GCC unroll 12
    for (size_t i = 0; i < 12; i++) {
        const float *four = parts[i / 2] + i % 2 * PANEL_ROWS;
        column_store(panel->ends[i / 2][i % 2], column_of(four[0], four[1], four[2], four[3]));
    }
}

#define ONES(bits)                                                                                 \
    {                                                                                              \
        (bits) & 1, (bits) >> 1 & 1, (bits) >> 2 & 1, (bits) >> 3                                  \
    }
#define FOUR_ONES(bits) ONES(bits), ONES((bits) + 1), ONES((bits) + 2), ONES((bits) + 3)

/* Adds the products of a panel's ends on one body with all of that body's ends up to there. */
INLINE void enter_body(const equation_panel *panel, uint32_t place, panel_column *columns)
{
    static const panel_column ones[] = {FOUR_ONES(0), FOUR_ONES(4), FOUR_ONES(8), FOUR_ONES(12)};
    const wide_column firsts = column_load(ones[panel->end_bits[place] % TN_COUNT(ones)]);
    const wide_column seconds = column_load(ones[panel->end_bits[place] / TN_COUNT(ones)]);
    wide_column own[6];
#pragma GCC unroll 6
    for (size_t i = 0; i < 6; i++) {
        own[i] = column_add(column_times(column_load(panel->ends[i][0]), firsts),
                            column_times(column_load(panel->ends[i][1]), seconds));
    }
    for (const end_link *end = panel->last_ends[place]; end; end = end->earlier) {
        const double *other = end->jacobian;
        double *column = columns[end->row];
        wide_column sums[3];
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++) {
            sums[i] = column_add(column_scale(own[i], other[i * PANEL_ENDS]),
                                 column_scale(own[i + 3], other[(i + 3) * PANEL_ENDS]));
        }
        column_store(column, column_add(column_add(sums[0], sums[1]),
                                        column_add(sums[2], column_load(column))));
    }
}

INLINE void enter_panel(const equation_set *set, size_t index)
{
    row_equation *rows = set->rows + index * PANEL_ROWS;
    equation_panel *panel = &set->panels[index];
    panel_column *columns = set->matrix.panels[index].columns;
    widen_ends(rows, panel);
    for (uint32_t i = 0; i < panel->body_count; i++) {
        enter_body(panel, i, columns);
    }
    FOR_EACH_PANEL_ROW (i) {
        double *diagonal = &columns[index * PANEL_ROWS + i][i];
        *diagonal += *diagonal * rows[i].caution + rows[i].give;
    }
}

/* Eliminating waits on its divisions, so the processor is given the next panel to enter meanwhile.
 */
void WIDE(solve_equations)(const equation_set *set, bool is_factored)
{
    const skyline factors = set->matrix;
    if (!is_factored) {
        memset(set->entries, 0, set->column_count * sizeof *set->entries);
    }
    for (size_t i = 0; i <= set->panel_count; i++) {
        if (!is_factored && i < set->panel_count) {
            enter_panel(set, i);
        }
        if (i == 0) {
            continue;
        }
        if (!is_factored) {
            skyline_eliminate(&factors, i - 1);
        }
        const row_equation *rows = set->rows + (i - 1) * PANEL_ROWS;
        skyline_forward(&factors, i - 1,
                        column_of(rows[0].lack, rows[1].lack, rows[2].lack, rows[3].lack));
    }
    for (size_t i = set->panel_count; i-- > 0;) {
        skyline_back(&factors, i);
        FOR_EACH_PANEL_ROW (k) {
            set->rows[i * PANEL_ROWS + k].change = (float)factors.values[i * PANEL_ROWS + k];
        }
    }
}
