#include "planes.h"

#include <stdbool.h>

/* The share of a motion that rounding may leave pointing into a plane. */
static const float ROUNDING = 1e-5f;

static bool enters_any(const plane_set *set, tn_vec3 motion, float tolerance)
{
    for (uint32_t i = 0; i < set->count; i++) {
        if (tn_dot(motion, set->normals[i]) < -tolerance) {
            return true;
        }
    }
    return false;
}

/* The answer is the motion itself, or lies in one plane, or along the crease of two, or is none. */
tn_vec3 planes_allow(const plane_set *set, tn_vec3 motion)
{
    if (!enters_any(set, motion, 0)) {
        return motion;
    }
    const float tolerance = ROUNDING * tn_length(motion);
    for (uint32_t i = 0; i < set->count; i++) {
        const float into = tn_dot(motion, set->normals[i]);
        const tn_vec3 along = tn_add_scaled(motion, set->normals[i], -into);
        if (into < 0 && !enters_any(set, along, tolerance)) {
            return along;
        }
    }
    tn_vec3 longest = {0, 0, 0};
    for (uint32_t i = 0; i < set->count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            const tn_vec3 crease = tn_normalize(tn_cross(set->normals[i], set->normals[j]));
            const tn_vec3 along = tn_scale(crease, tn_dot(motion, crease));
            if (tn_dot(along, along) > tn_dot(longest, longest) &&
                !enters_any(set, along, tolerance)) {
                longest = along;
            }
        }
    }
    return longest;
}
