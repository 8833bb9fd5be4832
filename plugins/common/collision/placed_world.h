/* A world's static level, wherever its zero is. */
#ifndef COMMON_COLLISION_PLACED_WORLD_H
#define COMMON_COLLISION_PLACED_WORLD_H

#include <stdbool.h>
#include <tenon/world.h>

#include "common/math/precise.h"

typedef struct placed_world {
    const tn_world *world;
    dvec zero;
    bool is_moved; /* its zero is not ours */
    bool can_pose; /* it has TN_LEVEL_CAN_POSE */
} placed_world;

placed_world world_placed_at(const tn_world *world, dvec zero);

/* Out of line, for a level that is moved. */
void moved_trace(const placed_world *level, const tn_trace_request *request, tn_trace_hit *hit);
uint32_t moved_contacts(const placed_world *level, const tn_contact_request *request,
                        tn_contact *contacts, uint32_t capacity);

/* The calls of tn_world, for group 0. */
static inline void placed_trace(const placed_world *level, const tn_trace_request *request,
                                tn_trace_hit *hit)
{
    if (level->is_moved) {
        moved_trace(level, request, hit);
    } else {
        level->world->trace(level->world, request, hit);
    }
}

static inline uint32_t placed_contacts(const placed_world *level, const tn_contact_request *request,
                                       tn_contact *contacts, uint32_t capacity)
{
    return level->is_moved ? moved_contacts(level, request, contacts, capacity)
                           : level->world->contacts(level->world, request, contacts, capacity);
}

static inline uint32_t placed_contents(const placed_world *level, tn_vec3 point, uint32_t wanted)
{
    return level->world->contents(level->world, dvec_round(dvec_sub(dvec_from(point), level->zero)),
                                  wanted);
}

static inline tn_trace_hit placed_sweep(const placed_world *level, tn_hull hull, tn_vec3 start,
                                        tn_vec3 end, uint32_t contents)
{
    const tn_trace_request request = tn_trace_between(hull, start, end, contents);
    tn_trace_hit hit;
    placed_trace(level, &request, &hit);
    return hit;
}

#endif
