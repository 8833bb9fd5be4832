/* Searches of a height field, through the quadtree of its samples' ranges. */
#ifndef COMMON_SPATIAL_FIELD_H
#define COMMON_SPATIAL_FIELD_H

#include <stdbool.h>
#include <tenon/height_field.h>

#include "common/math/precise.h"

uint64_t field_range_count(const tn_height_field *field);

/* Works out that many, for tn_height_field.ranges. */
void field_find_ranges(const tn_height_field *field, tn_sample_range *ranges);

tn_bounds field_bounds(const tn_height_field *field);

/* Returns the fraction of the move that still matters, or less than 0 to end the search. */
typedef float (*field_visitor)(void *context, uint32_t triangle);

/* Visits the triangles that have any of the contents and that an upright box may meet as its centre
 * moves, nearer ones mostly first. False if the visitor has ended it. Any thread. */
bool field_sweep(const tn_height_field *field, dvec centre, dvec half, dvec move, uint32_t contents,
                 field_visitor visit, void *context);

/* The field that a triangle is in, where those of several are counted one after another. The
 * triangle becomes its number within that. */
static inline const tn_height_field *field_holding(const tn_height_field *fields,
                                                   uint32_t *triangle)
{
    for (; *triangle >= tn_height_field_triangle_count(fields); fields++) {
        *triangle -= tn_height_field_triangle_count(fields);
    }
    return fields;
}

/* As tree_overlap, with the triangles counted in that way from `first`. */
bool fields_overlap(const tn_height_field *fields, uint32_t count, uint32_t first, tn_bounds bounds,
                    uint32_t contents, bool (*visit)(void *context, uint32_t item), void *context);

#endif
