/* Vectors in doubles. A float 65,536 in from the origin is coarser than a tenth of the skin, so
 * whatever decides between touching and penetrating is worked out in these. */
#ifndef COMMON_MATH_PRECISE_H
#define COMMON_MATH_PRECISE_H

#include <tenon/vector.h>

typedef struct dvec {
    double x, y, z;
} dvec;

typedef struct dplane {
    dvec normal; /* unit, outward */
    double offset;
} dplane;

static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline double clamped(double value, double low, double high)
{
    return lesser(greater(value, low), high);
}

static inline dvec dvec_from(tn_vec3 v)
{
    return (dvec){v.x, v.y, v.z};
}

static inline tn_vec3 dvec_round(dvec v)
{
    return tn_vec((float)v.x, (float)v.y, (float)v.z);
}

static inline dvec dvec_axis(uint32_t axis)
{
    return (dvec){axis == 0, axis == 1, axis == 2};
}

static inline double dvec_part(dvec v, uint32_t axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline dvec dvec_add(dvec a, dvec b)
{
    return (dvec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline dvec dvec_sub(dvec a, dvec b)
{
    return (dvec){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* Subtracts from zero, so that no -0 reaches a normal that somebody prints. */
static inline dvec dvec_negate(dvec v)
{
    return (dvec){0 - v.x, 0 - v.y, 0 - v.z};
}

static inline dvec dvec_scale(dvec v, double factor)
{
    return (dvec){v.x * factor, v.y * factor, v.z * factor};
}

/* a + b * factor */
static inline dvec dvec_add_scaled(dvec a, dvec b, double factor)
{
    return dvec_add(a, dvec_scale(b, factor));
}

static inline double dvec_dot(dvec a, dvec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dvec dvec_cross(dvec a, dvec b)
{
    return (dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double dvec_length(dvec v)
{
    return sqrt(dvec_dot(v, v));
}

/* Zero for zero. Divides, so that a vector along an axis comes out exact. */
static inline dvec dvec_normalize(dvec v)
{
    const double length = dvec_length(v);
    return length > 0 ? (dvec){v.x / length, v.y / length, v.z / length} : (dvec){0, 0, 0};
}

static inline dvec dvec_abs(dvec v)
{
    return (dvec){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline dvec dvec_min(dvec a, dvec b)
{
    return (dvec){lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}

static inline dvec dvec_max(dvec a, dvec b)
{
    return (dvec){greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}

/* By a quaternion, whose rounding does not change the length. */
static inline dvec dvec_turn(tn_quat q, dvec v)
{
    const dvec pivot = {q.x, q.y, q.z};
    const double square = dvec_dot(pivot, pivot) + (double)q.w * q.w;
    const dvec twice = dvec_scale(dvec_cross(pivot, v), 2 / square);
    return dvec_add(dvec_add_scaled(v, twice, q.w), dvec_cross(pivot, twice));
}

/* Twice the triangle's area, along its normal. */
static inline dvec dvec_area(dvec a, dvec b, dvec c)
{
    return dvec_cross(dvec_sub(b, a), dvec_sub(c, a));
}

/* Positive in front. */
static inline double dplane_distance(dplane plane, dvec point)
{
    return dvec_dot(plane.normal, point) - plane.offset;
}

#endif
