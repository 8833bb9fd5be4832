/* The few planes that something leans on, and what is left of a motion between them. */
#ifndef COMMON_MATH_PLANES_H
#define COMMON_MATH_PLANES_H

#include <tenon/vector.h>

enum {
    MOST_PLANES = 8
};

/* Empty when the count is 0. */
typedef struct plane_set {
    uint32_t count;
    tn_vec3 normals[MOST_PLANES];
} plane_set;

/* A full set stays as it is. */
static inline void planes_add(plane_set *set, tn_vec3 normal)
{
    if (set->count < MOST_PLANES) {
        set->normals[set->count++] = normal;
    }
}

/* The nearest motion that goes into none of the planes. */
tn_vec3 planes_allow(const plane_set *set, tn_vec3 motion);

#endif
