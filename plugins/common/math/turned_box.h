/* Upright bounds around a turned box, in lanes, for passes over many bodies. */
#ifndef COMMON_MATH_TURNED_BOX_H
#define COMMON_MATH_TURNED_BOX_H

#include "quad.h"

/* A rotation's matrix as its diagonal, and the two entries that follow that in each row. */
typedef struct matrix_bands {
    quad own, next, last;
} matrix_bands;

static inline matrix_bands bands_of(const tn_quat *rotation)
{
    const quad v = {rotation->x, rotation->y, rotation->z, 0};
    const quad twice = v + v, squares = v * twice;
    const quad products = v * quad_next(twice), turns = twice * rotation->w;
    return (matrix_bands){1 - quad_next(squares) - quad_last(squares), products - quad_last(turns),
                          quad_last(products) + quad_next(turns)};
}

static inline quad bands_apply(matrix_bands bands, quad v)
{
    return bands.own * v + bands.next * quad_next(v) + bands.last * quad_last(v);
}

/* As matrix_span. */
static inline quad bands_span(matrix_bands bands, quad half)
{
    return bands_apply(
        (matrix_bands){quad_abs(bands.own), quad_abs(bands.next), quad_abs(bands.last)}, half);
}

#endif
