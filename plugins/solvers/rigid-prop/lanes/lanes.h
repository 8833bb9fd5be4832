/* Vectors in lanes, and moving rows of four floats into lanes and out again. */
#ifndef RIGID_LANES_H
#define RIGID_LANES_H

#include <tenon/base.h>

#include "common/math/simd.h"

/* Unless these are inlined, their lanes pass through memory. With the fuzzer's checks in every
 * copy, that would take minutes a file to compile. */
#ifdef IS_FUZZED
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

typedef struct wide3 {
    wide x, y, z;
} wide3;

/* A row of four floats from each lane. */
typedef struct wide4 {
    wide3 xyz;
    wide w;
} wide4;

INLINE wide3 add3(wide3 a, wide3 b)
{
    return (wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE wide3 sub3(wide3 a, wide3 b)
{
    return (wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE wide3 scale3(wide3 v, wide factor)
{
    return (wide3){v.x * factor, v.y * factor, v.z * factor};
}

INLINE wide3 times3(wide3 a, wide3 b)
{
    return (wide3){a.x * b.x, a.y * b.y, a.z * b.z};
}

INLINE wide3 over3(wide3 a, wide3 b)
{
    return (wide3){a.x / b.x, a.y / b.y, a.z / b.z};
}

INLINE wide dot3(wide3 a, wide3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE wide3 cross3(wide3 a, wide3 b)
{
    return (wide3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

INLINE wide3 splat3(tn_vec3 v)
{
    return (wide3){wide_splat(v.x), wide_splat(v.y), wide_splat(v.z)};
}

INLINE wide3 select3(wide_mask mask, wide3 yes, wide3 no)
{
    return (wide3){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y),
                   wide_select(mask, yes.z, no.z)};
}

INLINE wide3 min3(wide3 a, wide3 b)
{
    return (wide3){wide_min(a.x, b.x), wide_min(a.y, b.y), wide_min(a.z, b.z)};
}

INLINE wide3 max3(wide3 a, wide3 b)
{
    return (wide3){wide_max(a.x, b.x), wide_max(a.y, b.y), wide_max(a.z, b.z)};
}

INLINE wide3 abs3(wide3 v)
{
    return (wide3){wide_abs(v.x), wide_abs(v.y), wide_abs(v.z)};
}

INLINE wide length3(wide3 v)
{
    return wide_sqrt(dot3(v, v));
}

/* Shortened to `limit` where it is longer, which is rare. */
INLINE wide3 at_most(wide3 v, wide limit)
{
    const wide_mask longer = dot3(v, v) > limit * limit;
    return wide_bits(longer) ? select3(longer, scale3(v, limit / length3(v)), v) : v;
}

INLINE tn_vec3 lane_of(const wide3 *v, uint32_t lane)
{
    return (tn_vec3){v->x[lane], v->y[lane], v->z[lane]};
}

INLINE void set_lane(wide3 *v, uint32_t lane, tn_vec3 value)
{
    v->x[lane] = value.x;
    v->y[lane] = value.y;
    v->z[lane] = value.z;
}

/* The value where the mask is set, and zero elsewhere. */
INLINE wide wide_where(wide_mask mask, wide value)
{
    return (wide)(mask & (wide_mask)value);
}

/* The inverse of wide_bits. */
INLINE wide_mask wide_mask_of(uint32_t lanes)
{
    static const int32_t powers[] = {1, 2, 4, 8, 16, 32, 64, 128};
    wide_mask own;
    memcpy(&own, powers, sizeof own);
    return (own & (int32_t)lanes) == own;
}

/* Zero where the value is not positive. */
INLINE wide reciprocal(wide value)
{
    return (wide)((wide_mask)(1 / value) & (value > 0));
}

#if LANES == 8
#define IN_EACH_HALF(a, b, i, j, k, l)                                                             \
    __builtin_shufflevector(a, b, (i) + (i) / 4 * 4, (j) + (j) / 4 * 4, (k) + (k) / 4 * 4,         \
                            (l) + (l) / 4 * 4, (i) + (i) / 4 * 4 + 4, (j) + (j) / 4 * 4 + 4,       \
                            (k) + (k) / 4 * 4 + 4, (l) + (l) / 4 * 4 + 4)
#else
#define IN_EACH_HALF(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, k, l)
#endif

/* Four by four, in each half of eight lanes. It is its own inverse. */
INLINE wide4 transpose(wide a, wide b, wide c, wide d)
{
    const wide low_ab = IN_EACH_HALF(a, b, 0, 1, 4, 5);
    const wide low_cd = IN_EACH_HALF(c, d, 0, 1, 4, 5);
    const wide high_ab = IN_EACH_HALF(a, b, 2, 3, 6, 7);
    const wide high_cd = IN_EACH_HALF(c, d, 2, 3, 6, 7);
    return (wide4){{IN_EACH_HALF(low_ab, low_cd, 0, 2, 4, 6),
                    IN_EACH_HALF(low_ab, low_cd, 1, 3, 5, 7),
                    IN_EACH_HALF(high_ab, high_cd, 0, 2, 4, 6)},
                   IN_EACH_HALF(high_ab, high_cd, 1, 3, 5, 7)};
}

/* A record for each lane. */
typedef struct lane_places {
    char *at[LANES];
} lane_places;

INLINE lane_places lanes_in(void *records, size_t size, const uint32_t indices[LANES])
{
    lane_places places;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < LANES; i++) {
        places.at[i] = (char *)records + indices[i] * size;
    }
    return places;
}

INLINE wide load_rows(const lane_places *places, int lane, size_t offset)
{
#if LANES == 8
    return _mm256_loadu2_m128((const float *)(places->at[lane + 4] + offset),
                              (const float *)(places->at[lane] + offset));
#else
    return wide_load((const float *)(places->at[lane] + offset));
#endif
}

INLINE void store_rows(const lane_places *places, int lane, size_t offset, wide rows)
{
#if LANES == 8
    _mm256_storeu2_m128((float *)(places->at[lane + 4] + offset),
                        (float *)(places->at[lane] + offset), rows);
#else
    wide_store((float *)(places->at[lane] + offset), rows);
#endif
}

/* The four floats that lie `offset` bytes into each record. */
INLINE wide4 gather(const lane_places *places, size_t offset)
{
    return transpose(load_rows(places, 0, offset), load_rows(places, 1, offset),
                     load_rows(places, 2, offset), load_rows(places, 3, offset));
}

INLINE void scatter(const lane_places *places, size_t offset, wide3 xyz, wide w)
{
    const wide4 rows = transpose(xyz.x, xyz.y, xyz.z, w);
    store_rows(places, 0, offset, rows.xyz.x);
    store_rows(places, 1, offset, rows.xyz.y);
    store_rows(places, 2, offset, rows.xyz.z);
    store_rows(places, 3, offset, rows.w);
}

#endif
