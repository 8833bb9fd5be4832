/* The values that every other header is written in.
 *
 * Space is right-handed with Z up. Mass is in kilograms and time in seconds. Length is native:
 * inches or metres, as the simulation chose (tn_host.metre). Forces, impulses and inertias follow
 * from those three.
 *
 * A struct that begins with `size` may grow at its end. Whoever fills it sets `size` to its own
 * sizeof and zeroes what it does not use, `reserved` fields included. Whoever receives it copies it
 * with tn_widen, and refuses flags that it does not know. What follows a "Since ABI" in a struct is
 * of that version too: test for it with TN_HAS where the struct may come from an older plugin. A
 * struct without `size` is fixed for as long as the interfaces that use it keep their numbers, so
 * an array of them needs no stride.
 *
 * A pointer must be valid, and need be so only during the call, unless its comment says more. Text
 * is UTF-8 and ends with a zero byte. Angles are in degrees, except those of joints and bones. A
 * spin is an angular velocity, in radians a second. */
#ifndef TENON_BASE_H
#define TENON_BASE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A host loads plugins of its own major version and of its own or an older minor version. */
#define TN_ABI_MAJOR 1u
#define TN_ABI_MINOR 1u

#if defined(_WIN32) && defined(__cplusplus)
#define TN_EXPORT extern "C" __declspec(dllexport)
#elif defined(_WIN32)
#define TN_EXPORT __declspec(dllexport)
#elif defined(__cplusplus)
#define TN_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define TN_EXPORT __attribute__((visibility("default")))
#endif

#define TN_COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/* Whether the struct behind `pointer`, perhaps from an older header, is long enough for `field`. */
#define TN_HAS(type, pointer, field)                                                               \
    ((pointer)->size >= offsetof(type, field) + sizeof((pointer)->field)) /* NOLINT(*-sizeof-*) */

/* Copies a struct that begins with `size` into one of the receiver's own `size`, whether the
 * caller's is shorter or longer. Plain assignment would read past the end of an older one. */
static inline void tn_widen(void *own, uint32_t size, const void *given)
{
    uint32_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size >= size) {
        memcpy(own, given, size);
    } else {
        memcpy(memset(own, 0, size), given, given_size);
    }
    memcpy(own, &size, sizeof size);
}

/* Names an object of the scene: a slot in the low half and the slot's generation in the high half.
 * Slots are small and dense, so they may index an array. An id is stale once its object is
 * removed: calls with it do nothing and read neutral values. */
typedef uint64_t tn_id;
#define TN_ID_NONE ((tn_id)0)
#define TN_ID_WORLD ((tn_id)1) /* the static level, whichever worlds it is made of */

static inline uint32_t tn_id_slot(tn_id id)
{
    return (uint32_t)(id & 0xffffffffu);
}

typedef struct tn_vec3 {
    float x, y, z;
} tn_vec3;

/* A rotation, of unit length. */
typedef struct tn_quat {
    float x, y, z, w;
} tn_quat;

/* Rotates, then translates. */
typedef struct tn_pose {
    tn_vec3 position;
    tn_quat rotation;
} tn_pose;

typedef struct tn_bounds {
    tn_vec3 min, max;
} tn_bounds;

/* The points p with dot(normal, p) == offset. The unit normal points out of the solid. */
typedef struct tn_plane {
    tn_vec3 normal;
    float offset;
} tn_plane;

/* A number that nobody chose, so that a default applies. It is a NaN: test it with tn_is_set. */
static inline float tn_unset(void)
{
    const uint32_t bits = 0x7fc00000u;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Reads the bits, so that it also works in a plugin built with -ffast-math. */
static inline int tn_is_set(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & 0x7fffffffu) <= 0x7f800000u;
}

static inline float tn_set_or(float value, float fallback)
{
    return tn_is_set(value) ? value : fallback;
}

#endif
