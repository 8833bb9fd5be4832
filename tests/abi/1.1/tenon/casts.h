/* Queries for weapons: rays that say what they hit and where they come out, and shapes of any kind
 * and turn. They end on the surface itself, and not a skin short as traces do. The scene offers
 * them, with the rules on threads of TN_BODIES. They change nothing. Since ABI 1.1. */
#ifndef TENON_CASTS_H
#define TENON_CASTS_H

#include "body.h"
#include "error.h"

#define TN_CASTS "tenon.casts/1"

/* What a query sees. Start from tn_cast_filter_solid(). */
typedef struct tn_cast_filter {
    uint32_t contents; /* what has any of these TN_CONTENTS_ bits; a sensor is a trigger */
    uint32_t ignore_count;
    const tn_id *ignore; /* which may name TN_ID_WORLD */
    uint64_t mask;       /* bodies whose category has any of these bits; with all, every body */
} tn_cast_filter;

typedef struct tn_ray {
    tn_vec3 origin;
    tn_vec3 direction; /* of any length */
    float reach;       /* inclusive; may be infinite */
} tn_ray;

/* After a miss the body is TN_ID_NONE. What starts inside something has distance 0 and no normal.
 */
typedef struct tn_cast_hit {
    tn_id body;           /* or TN_ID_WORLD */
    const char *material; /* "" for none; valid until the scene changes */
    tn_vec3 point;
    tn_vec3 normal; /* the way that the surface faces */
    float distance;
    uint32_t shape; /* of the body; 0 for the level */
    uint32_t contents;
    uint32_t reserved;
} tn_cast_hit;

/* A ray's way through one shape, or one piece of the level. */
typedef struct tn_passage {
    tn_cast_hit entry;
    /* Where it comes out; at its reach, with no normal, if it does not. Behind a triangle that is
     * at the next one which faces the other way, or where there is none, at the entry. */
    tn_vec3 exit, exit_normal;
    float exit_distance;
    uint32_t reserved;
} tn_passage;

/* A filter may be NULL, for all that is solid. */
typedef struct tn_casts tn_casts;
struct tn_casts {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Writes the first hit of each ray. It shares many among the host's threads, so a job must not
     * call it. A ray that is not finite, or has no direction, misses. */
    void (*rays)(const tn_casts *casts, const tn_ray *rays, uint32_t count,
                 const tn_cast_filter *filter, tn_cast_hit *hits);

    /* Writes the nearest `capacity` of all that a ray passes through, in order, and returns how
     * many it wrote. */
    uint32_t (*pierce)(const tn_casts *casts, const tn_ray *ray, const tn_cast_filter *filter,
                       tn_passage *passages, uint32_t capacity);

    /* Carries a shape, from its offset, by `move`. It is convex: no mesh and no group. The point is
     * where the two then touch. Refuses a shape that no body could have. This and the next may
     * allocate. */
    tn_status (*sweep)(const tn_casts *casts, const tn_shape *shape, tn_vec3 move,
                       const tn_cast_filter *filter, tn_cast_hit *hit, tn_error *error);

    /* Counts what such a shape overlaps, and writes the first `capacity`: the level, and then the
     * objects by slot. Touching is not enough. */
    tn_status (*overlap)(const tn_casts *casts, const tn_shape *shape, const tn_cast_filter *filter,
                         tn_id *ids, uint32_t capacity, uint32_t *count, tn_error *error);
};

static inline tn_cast_filter tn_cast_filter_solid(void)
{
    const tn_cast_filter filter = {TN_MASK_SOLID, 0, NULL, UINT64_MAX};
    return filter;
}

static inline tn_cast_hit tn_cast_ray(const tn_casts *casts, tn_vec3 origin, tn_vec3 direction,
                                      float reach, const tn_cast_filter *filter)
{
    const tn_ray ray = {origin, direction, reach};
    tn_cast_hit hit;
    casts->rays(casts, &ray, 1, filter, &hit);
    return hit;
}

#endif
