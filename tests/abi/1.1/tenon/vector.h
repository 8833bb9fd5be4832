/* Arithmetic on vectors and bounds. With -ffp-contract=off it gives the same bits everywhere. */
#ifndef TENON_VECTOR_H
#define TENON_VECTOR_H

#include <math.h>

#include "base.h"

/* Compare-and-select: fminf and fmaxf treat NaN and signed zeros differently between machines. */
static inline float tn_min(float a, float b)
{
    return a < b ? a : b;
}

static inline float tn_max(float a, float b)
{
    return a > b ? a : b;
}

static inline float tn_clamp(float value, float low, float high)
{
    return tn_min(tn_max(value, low), high);
}

static inline tn_vec3 tn_vec(float x, float y, float z)
{
    const tn_vec3 v = {x, y, z};
    return v;
}

static inline tn_vec3 tn_add(tn_vec3 a, tn_vec3 b)
{
    return tn_vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline tn_vec3 tn_sub(tn_vec3 a, tn_vec3 b)
{
    return tn_vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline tn_vec3 tn_negate(tn_vec3 v)
{
    return tn_vec(-v.x, -v.y, -v.z);
}

static inline tn_vec3 tn_scale(tn_vec3 v, float factor)
{
    return tn_vec(v.x * factor, v.y * factor, v.z * factor);
}

/* a + b * factor */
static inline tn_vec3 tn_add_scaled(tn_vec3 a, tn_vec3 b, float factor)
{
    return tn_add(a, tn_scale(b, factor));
}

static inline tn_vec3 tn_lerp(tn_vec3 a, tn_vec3 b, float fraction)
{
    return tn_add_scaled(a, tn_sub(b, a), fraction);
}

static inline float tn_dot(tn_vec3 a, tn_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline tn_vec3 tn_cross(tn_vec3 a, tn_vec3 b)
{
    return tn_vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float tn_length(tn_vec3 v)
{
    return sqrtf(tn_dot(v, v));
}

/* Zero for a vector too short to have a direction. */
static inline tn_vec3 tn_normalize(tn_vec3 v)
{
    const float length = tn_length(v);
    return length > 1e-18f ? tn_vec(v.x / length, v.y / length, v.z / length) : tn_vec(0, 0, 0);
}

/* The vector, shortened to `limit` if it is longer. */
static inline tn_vec3 tn_limit(tn_vec3 v, float limit)
{
    const float length = tn_length(v);
    return length > limit ? tn_scale(v, limit / length) : v;
}

static inline int tn_vec_equal(tn_vec3 a, tn_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline int tn_vec_finite(tn_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static inline tn_vec3 tn_vec_abs(tn_vec3 v)
{
    return tn_vec(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

static inline tn_vec3 tn_vec_min(tn_vec3 a, tn_vec3 b)
{
    return tn_vec(tn_min(a.x, b.x), tn_min(a.y, b.y), tn_min(a.z, b.z));
}

static inline tn_vec3 tn_vec_max(tn_vec3 a, tn_vec3 b)
{
    return tn_vec(tn_max(a.x, b.x), tn_max(a.y, b.y), tn_max(a.z, b.z));
}

static inline tn_bounds tn_bounds_around(tn_vec3 centre, tn_vec3 half)
{
    const tn_bounds bounds = {tn_sub(centre, half), tn_add(centre, half)};
    return bounds;
}

static inline tn_bounds tn_bounds_merge(tn_bounds a, tn_bounds b)
{
    const tn_bounds bounds = {tn_vec_min(a.min, b.min), tn_vec_max(a.max, b.max)};
    return bounds;
}

static inline tn_bounds tn_bounds_shift(tn_bounds b, tn_vec3 offset)
{
    const tn_bounds bounds = {tn_add(b.min, offset), tn_add(b.max, offset)};
    return bounds;
}

static inline tn_bounds tn_bounds_grow(tn_bounds b, float margin)
{
    const tn_vec3 by = tn_vec(margin, margin, margin);
    const tn_bounds bounds = {tn_sub(b.min, by), tn_add(b.max, by)};
    return bounds;
}

static inline tn_vec3 tn_bounds_centre(tn_bounds b)
{
    return tn_scale(tn_add(b.min, b.max), 0.5f);
}

static inline tn_vec3 tn_bounds_half(tn_bounds b)
{
    return tn_scale(tn_sub(b.max, b.min), 0.5f);
}

/* Touching counts. */
static inline int tn_bounds_overlap(tn_bounds a, tn_bounds b)
{
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

static inline int tn_bounds_contain(tn_bounds outer, tn_bounds inner)
{
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           inner.max.x <= outer.max.x && inner.max.y <= outer.max.y && inner.max.z <= outer.max.z;
}

#endif
