/* Lanes of floats, on the compilers' vector types. A wide kernel is written once against these and
 * compiled for each width: LANES is 4 for SSE2 and NEON, and 8 with -mavx2. Every operation here
 * gives a lane the same bits at either width. */
#ifndef COMMON_MATH_SIMD_H
#define COMMON_MATH_SIMD_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

/* WIDE(name) keeps the two builds of one function apart: name_4 and name_8. */
#ifdef __AVX2__
#define LANES 8
#define WIDE(name) name##_8
#else
#define LANES 4
#define WIDE(name) name##_4
#endif

typedef float wide __attribute__((vector_size(4 * LANES)));
/* What a comparison gives: all ones in the lanes where it holds. */
typedef int32_t wide_mask __attribute__((vector_size(4 * LANES)));

static inline wide wide_splat(float value)
{
    /* Subtracting zero keeps the sign of -0, which adding would lose. */
    return value - (wide){0};
}

static inline wide wide_load(const float *values)
{
    wide result;
    memcpy(&result, values, sizeof result);
    return result;
}

static inline void wide_store(float *values, wide lanes)
{
    memcpy(values, &lanes, sizeof lanes);
}

static inline wide wide_select(wide_mask mask, wide yes, wide no)
{
#ifdef __AVX2__
    return _mm256_blendv_ps(no, yes, (wide)mask);
#else
    return (wide)((mask & (wide_mask)yes) | (~mask & (wide_mask)no));
#endif
}

/* a < b ? a : b, which is just what x86's instruction does. */
static inline wide wide_min(wide a, wide b)
{
#if defined(__AVX2__)
    return _mm256_min_ps(a, b);
#elif defined(__SSE2__)
    return _mm_min_ps(a, b);
#else
    return wide_select(a < b, a, b);
#endif
}

static inline wide wide_max(wide a, wide b)
{
#if defined(__AVX2__)
    return _mm256_max_ps(a, b);
#elif defined(__SSE2__)
    return _mm_max_ps(a, b);
#else
    return wide_select(a > b, a, b);
#endif
}

static inline wide wide_abs(wide a)
{
    return (wide)((wide_mask)a & INT32_MAX);
}

static inline wide wide_sqrt(wide a)
{
#if defined(__AVX2__)
    return _mm256_sqrt_ps(a);
#elif defined(__SSE2__)
    return _mm_sqrt_ps(a);
#else
    for (int lane = 0; lane < LANES; lane++) {
        a[lane] = sqrtf(a[lane]);
    }
    return a;
#endif
}

/* Bit i is set where lane i is. */
static inline uint32_t wide_bits(wide_mask mask)
{
#if defined(__AVX2__)
    return (uint32_t)_mm256_movemask_ps((wide)mask);
#elif defined(__SSE2__)
    return (uint32_t)_mm_movemask_ps((wide)mask);
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < LANES; lane++) {
        bits |= (uint32_t)mask[lane] & 1u << lane;
    }
    return bits;
#endif
}

/* Half as many lanes of doubles. */
#define DOUBLE_LANES (LANES / 2)

typedef double wide_double __attribute__((vector_size(4 * LANES)));
typedef __typeof__((wide_double){0} < (wide_double){0}) wide_double_mask;

static inline wide_double wide_double_load(const double *values)
{
    wide_double result;
    memcpy(&result, values, sizeof result);
    return result;
}

static inline void wide_double_store(double *values, wide_double lanes)
{
    memcpy(values, &lanes, sizeof lanes);
}

static inline wide_double wide_double_abs(wide_double a)
{
    return (wide_double)((wide_double_mask)a & INT64_MAX);
}

static inline wide_double wide_double_splat(double value)
{
    return value - (wide_double){0};
}

static inline wide_double wide_double_select(wide_double_mask mask, wide_double yes, wide_double no)
{
    return (wide_double)wide_select((wide_mask)mask, (wide)yes, (wide)no);
}

static inline uint32_t wide_double_bits(wide_double_mask mask)
{
#if defined(__AVX2__)
    return (uint32_t)_mm256_movemask_pd((wide_double)mask);
#elif defined(__SSE2__)
    return (uint32_t)_mm_movemask_pd((wide_double)mask);
#else
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2));
#endif
}

#endif
