/* Vectors and bounds in four lanes, for the box tests that come before any exact work. */
#ifndef COMMON_MATH_QUAD_H
#define COMMON_MATH_QUAD_H

#include <math.h>
#include <stdbool.h>
#include <string.h>
#include <tenon/base.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* A vector in one register, at either width. The fourth lane is zero. */
typedef float quad __attribute__((vector_size(16)));
typedef int32_t quad_mask __attribute__((vector_size(16)));

static inline quad quad_from(tn_vec3 v)
{
    return (quad){v.x, v.y, v.z, 0};
}

/* The same for a vector that is in memory, in half the instructions. */
static inline quad quad_load(const tn_vec3 *v)
{
#ifdef __SSE2__
    return _mm_movelh_ps(_mm_castsi128_ps(_mm_loadu_si64(v)), _mm_load_ss(&v->z));
#else
    return quad_from(*v);
#endif
}

static inline quad quad_splat(float value)
{
    return (quad){value, value, value, value};
}

static inline quad quad_abs(quad a)
{
    return (quad)((quad_mask)a & INT32_MAX);
}

static inline quad quad_select(quad_mask mask, quad yes, quad no)
{
    return (quad)((mask & (quad_mask)yes) | (~mask & (quad_mask)no));
}

static inline quad quad_min(quad a, quad b)
{
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return quad_select(a < b, a, b);
#endif
}

static inline quad quad_max(quad a, quad b)
{
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return quad_select(a > b, a, b);
#endif
}

static inline quad quad_sqrt(quad a)
{
#ifdef __SSE2__
    return _mm_sqrt_ps(a);
#else
    return (quad){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

/* The value in the lanes where the mask is set, and zero in the others. */
static inline quad quad_where(quad_mask mask, quad value)
{
    return (quad)(mask & (quad_mask)value);
}

/* The greatest of the four, in every lane. */
static inline quad quad_greatest(quad a)
{
    a = quad_max(a, __builtin_shufflevector(a, a, 1, 0, 3, 2));
    return quad_max(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
}

/* Each of a vector's lanes takes the value of the next axis, or of the one after that. */
static inline quad quad_next(quad v)
{
    return __builtin_shufflevector(v, v, 1, 2, 0, 3);
}

static inline quad quad_last(quad v)
{
    return __builtin_shufflevector(v, v, 2, 0, 1, 3);
}

/* Four by four, in place. */
static inline void quad_transpose(quad rows[4])
{
    const quad low[] = {__builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5),
                        __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5)};
    const quad high[] = {__builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7),
                         __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7)};
    rows[0] = __builtin_shufflevector(low[0], low[1], 0, 1, 4, 5);
    rows[1] = __builtin_shufflevector(low[0], low[1], 2, 3, 6, 7);
    rows[2] = __builtin_shufflevector(high[0], high[1], 0, 1, 4, 5);
    rows[3] = __builtin_shufflevector(high[0], high[1], 2, 3, 6, 7);
}

/* Bit i is set where lane i is. */
static inline uint32_t quad_bits(quad_mask mask)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_ps((quad)mask);
#else
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

static inline bool quad_all(quad_mask mask)
{
    return quad_bits(mask) == 0xf;
}

typedef struct quad_box {
    quad min, max;
} quad_box;

static inline quad_box quad_box_load(const tn_bounds *bounds)
{
#ifdef __SSE2__
    /* The first four of its six floats, and the last four. */
    __m128i first, last;
    memcpy(&first, bounds, sizeof first);
    memcpy(&last, (const char *)bounds + sizeof *bounds - sizeof last, sizeof last);
    return (quad_box){quad_where((quad_mask){-1, -1, -1, 0}, (quad)first),
                      (quad)_mm_srli_si128(last, sizeof(float))};
#else
    return (quad_box){quad_from(bounds->min), quad_from(bounds->max)};
#endif
}

static inline void quad_box_store(tn_bounds *bounds, quad_box box)
{
    const quad first = __builtin_shufflevector(box.min, box.max, 0, 1, 2, 4);
    const quad last = __builtin_shufflevector(box.min, box.max, 2, 4, 5, 6);
    memcpy(bounds, &first, sizeof first);
    memcpy((char *)bounds + sizeof *bounds - sizeof last, &last, sizeof last);
}

/* Around a box that is carried from one offset to another. */
static inline quad_box quad_box_swept(quad_box box, quad from, quad to)
{
    return (quad_box){box.min + quad_min(from, to), box.max + quad_max(from, to)};
}

static inline quad_box quad_box_grow(quad_box box, float margin)
{
    const quad by = {margin, margin, margin, 0};
    return (quad_box){box.min - by, box.max + by};
}

static inline bool quad_box_equal(quad_box a, quad_box b)
{
    return quad_all((a.min == b.min) & (a.max == b.max));
}

/* Touching counts. */
static inline bool quad_box_overlap(quad_box a, quad_box b)
{
    return quad_all((a.min <= b.max) & (b.min <= a.max));
}

static inline bool quad_box_contain(quad_box outer, quad_box inner)
{
    return quad_all((outer.min <= inner.min) & (inner.max <= outer.max));
}

#endif
