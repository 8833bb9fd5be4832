/* A symmetric positive definite matrix, and its factors L D L' in the same place. Rows are taken
 * four at a time, as a panel, which is stored column by column from its first entry to the
 * diagonal. The panel is as tall at any width, so the results are the same bits. */
#ifndef RIGID_SKYLINE_H
#define RIGID_SKYLINE_H

#include "../lanes/lanes.h"
#include "plan.h"

#define LEAST_SKYLINE_PIVOT 1e-14 /* of its diagonal */

/* A double for each row of a panel: in memory, and in registers. */
typedef double panel_column[PANEL_ROWS];
typedef struct wide_column {
    wide_double parts[PANEL_ROWS / DOUBLE_LANES];
} wide_column;

#define FOR_EACH_PART(i)                                                                           \
    _Pragma("GCC unroll 2") for (size_t i = 0; (i) < PANEL_ROWS / DOUBLE_LANES; (i)++)
#define FOR_EACH_PANEL_ROW(i) _Pragma("GCC unroll 4") for (size_t i = 0; (i) < PANEL_ROWS; (i)++)

INLINE wide_column column_load(const double *values)
{
    wide_column result;
    FOR_EACH_PART (i) {
        result.parts[i] = wide_double_load(values + i * DOUBLE_LANES);
    }
    return result;
}

INLINE void column_store(double *values, wide_column q)
{
    FOR_EACH_PART (i) {
        wide_double_store(values + i * DOUBLE_LANES, q.parts[i]);
    }
}

INLINE wide_column column_of(double a, double b, double c, double d)
{
#if DOUBLE_LANES == 4
    return (wide_column){{{a, b, c, d}}};
#else
    return (wide_column){{{a, b}, {c, d}}};
#endif
}

INLINE wide_column column_add(wide_column a, wide_column b)
{
    FOR_EACH_PART (i) {
        a.parts[i] += b.parts[i];
    }
    return a;
}

INLINE wide_column column_times(wide_column a, wide_column b)
{
    FOR_EACH_PART (i) {
        a.parts[i] *= b.parts[i];
    }
    return a;
}

INLINE wide_column column_scale(wide_column a, double factor)
{
    FOR_EACH_PART (i) {
        a.parts[i] *= factor;
    }
    return a;
}

INLINE wide_column column_sub_scaled(wide_column a, wide_column b, double factor)
{
    FOR_EACH_PART (i) {
        a.parts[i] -= b.parts[i] * factor;
    }
    return a;
}

typedef struct skyline_panel {
    panel_column *columns; /* by column, from `first` rounded down to a whole panel */
    size_t first;          /* the first column that is not zero */
} skyline_panel;

typedef struct skyline {
    skyline_panel *panels;
    /* These are by row. */
    double *reciprocals; /* of the pivots */
    double *values;      /* the right-hand side, and in the end the solution */
    panel_column *sums;  /* what later rows take from each value, yet to be added up */
} skyline;

/* Turns a panel's columns under an earlier panel's diagonal into those of L D. */
INLINE void eliminate_tile(const skyline_panel *own, const skyline_panel *earlier, size_t start)
{
    wide_column tile[PANEL_ROWS];
    FOR_EACH_PANEL_ROW (i) {
        tile[i] = column_load(own->columns[start + i]);
    }
    for (size_t k = own->first > earlier->first ? own->first : earlier->first; k < start; k++) {
        const wide_column column = column_load(own->columns[k]);
        FOR_EACH_PANEL_ROW (i) {
            tile[i] = column_sub_scaled(tile[i], column, earlier->columns[k][i]);
        }
    }
    FOR_EACH_PANEL_ROW (i) {
#pragma GCC unroll 3
        for (size_t k = 0; k < i; k++) {
            tile[i] = column_sub_scaled(tile[i], tile[k], earlier->columns[start + k][i]);
        }
    }
    FOR_EACH_PANEL_ROW (i) {
        column_store(own->columns[start + i], tile[i]);
    }
}

INLINE void factor_diagonal(panel_column *tile, const double *least, double *reciprocals)
{
    double scaled[PANEL_ROWS][PANEL_ROWS], lower[PANEL_ROWS][PANEL_ROWS];
    FOR_EACH_PANEL_ROW (column) {
#pragma GCC unroll 4
        for (size_t row = column; row < PANEL_ROWS; row++) {
            scaled[column][row] = tile[column][row];
#pragma GCC unroll 3
            for (size_t k = 0; k < column; k++) {
                scaled[column][row] -= scaled[k][row] * lower[k][column];
            }
        }
        const double pivot = scaled[column][column];
        const double inverse = 1 / (pivot > least[column] ? pivot : least[column]);
        reciprocals[column] = inverse;
#pragma GCC unroll 3
        for (size_t row = column + 1; row < PANEL_ROWS; row++) {
            tile[column][row] = lower[column][row] = scaled[column][row] * inverse;
        }
    }
}

/* Factors one panel, given those before it. */
INLINE void skyline_eliminate(const skyline *factors, size_t index)
{
    const skyline_panel own = factors->panels[index];
    const size_t start = index * PANEL_ROWS;
    for (size_t i = own.first / PANEL_ROWS; i < index; i++) {
        const skyline_panel earlier = factors->panels[i];
        eliminate_tile(&own, &earlier, i * PANEL_ROWS);
    }
    wide_column tile[PANEL_ROWS];
    double least[PANEL_ROWS];
    FOR_EACH_PANEL_ROW (i) {
        tile[i] = column_load(own.columns[start + i]);
        least[i] = LEAST_SKYLINE_PIVOT * own.columns[start + i][i];
    }
    for (size_t k = own.first; k < start; k++) {
        const wide_column column =
            column_scale(column_load(own.columns[k]), factors->reciprocals[k]);
        FOR_EACH_PANEL_ROW (i) {
            tile[i] = column_sub_scaled(tile[i], column, own.columns[k][i]);
        }
        column_store(own.columns[k], column);
    }
    FOR_EACH_PANEL_ROW (i) {
        column_store(own.columns[start + i], tile[i]);
    }
    factor_diagonal(own.columns + start, least, factors->reciprocals + start);
}

/* Forward substitution of a panel that is factored, after those before it. */
INLINE void skyline_forward(const skyline *factors, size_t index, wide_column right_side)
{
    const skyline_panel own = factors->panels[index];
    const size_t start = index * PANEL_ROWS;
    for (size_t k = own.first; k < start; k++) {
        right_side = column_sub_scaled(right_side, column_load(own.columns[k]), factors->values[k]);
    }
    double values[PANEL_ROWS];
    column_store(values, right_side);
    FOR_EACH_PANEL_ROW (i) {
#pragma GCC unroll 3
        for (size_t k = 0; k < i; k++) {
            values[i] -= own.columns[start + k][i] * values[k];
        }
        factors->values[start + i] = values[i];
        column_store(factors->sums[start + i], (wide_column){0});
    }
}

/* Back substitution of a panel, after those that follow it. */
INLINE void skyline_back(const skyline *factors, size_t index)
{
    const skyline_panel own = factors->panels[index];
    const size_t start = index * PANEL_ROWS;
    double x[PANEL_ROWS];
    FOR_EACH_PANEL_ROW (back) {
        const size_t i = PANEL_ROWS - 1 - back, row = start + i;
        const double *sum = factors->sums[row];
        x[i] = factors->values[row] * factors->reciprocals[row] -
               ((sum[0] + sum[1]) + (sum[2] + sum[3]));
#pragma GCC unroll 3
        for (size_t k = PANEL_ROWS - 1; k > i; k--) {
            x[i] -= own.columns[row][k] * x[k];
        }
        factors->values[row] = x[i];
    }
    const wide_column solved = column_of(x[0], x[1], x[2], x[3]);
    panel_column *sums = factors->sums;
    for (size_t k = start; k-- > own.first;) {
        column_store(sums[k], column_add(column_load(sums[k]),
                                         column_times(column_load(own.columns[k]), solved)));
    }
}

#endif
