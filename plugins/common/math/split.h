/* A vector of doubles as two of floats. */
#ifndef COMMON_MATH_SPLIT_H
#define COMMON_MATH_SPLIT_H

#include "precise.h"

typedef struct split_vector {
    tn_vec3 rounded;
    tn_vec3 rest; /* what rounding took */
} split_vector;

/* gcc 12's vectoriser drops a conversion to float and back, unless the floats are volatile. */
static inline tn_vec3 rounded_for_certain(dvec v)
{
    const volatile float x = (float)v.x, y = (float)v.y, z = (float)v.z;
    return tn_vec(x, y, z);
}

static inline split_vector dvec_split(dvec v)
{
    const tn_vec3 rounded = rounded_for_certain(v);
    return (split_vector){rounded, rounded_for_certain(dvec_sub(v, dvec_from(rounded)))};
}

#endif
