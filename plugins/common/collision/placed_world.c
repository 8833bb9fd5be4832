#include "placed_world.h"

#include "common/math/split.h"

placed_world world_placed_at(const tn_world *world, dvec zero)
{
    const tn_geometry *level = world->geometry(world);
    return (placed_world){world, zero, zero.x != 0 || zero.y != 0 || zero.z != 0,
                          TN_HAS(tn_geometry, level, flags) && level->flags & TN_LEVEL_CAN_POSE};
}

static tn_vec3 into_level(const placed_world *level, tn_vec3 point)
{
    return dvec_round(dvec_sub(dvec_from(point), level->zero));
}

static tn_vec3 out_of_level(const placed_world *level, tn_vec3 point)
{
    return dvec_round(dvec_add(dvec_from(point), level->zero));
}

/* A pose is in floats, so the hull takes what rounding leaves of the zero, and that is returned. */
static tn_vec3 pose_level(const placed_world *level, tn_filter *filter, tn_hull *hull)
{
    const split_vector zero = dvec_split(level->zero);
    filter->group = TN_GROUP_POSED_LEVEL;
    filter->pose = tn_pose_at(zero.rounded);
    hull->bounds = tn_bounds_shift(hull->bounds, tn_negate(zero.rest));
    return zero.rest;
}

void moved_trace(const placed_world *level, const tn_trace_request *request, tn_trace_hit *hit)
{
    tn_trace_request own;
    tn_widen(&own, sizeof own, request);
    if (level->can_pose) {
        pose_level(level, &own.filter, &own.hull);
        level->world->trace(level->world, &own, hit);
        return;
    }
    own.start = into_level(level, request->start);
    own.end = into_level(level, request->end);
    level->world->trace(level->world, &own, hit);
    hit->position = hit->fraction == 1 && tn_vec_equal(hit->position, own.end) ? request->end
                    : tn_vec_equal(hit->position, own.start)                   ? request->start
                                                             : out_of_level(level, hit->position);
}

uint32_t moved_contacts(const placed_world *level, const tn_contact_request *request,
                        tn_contact *contacts, uint32_t capacity)
{
    tn_contact_request own;
    tn_widen(&own, sizeof own, request);
    dvec back = level->zero;
    if (level->can_pose) {
        back = dvec_from(pose_level(level, &own.filter, &own.hull));
    } else {
        own.position = into_level(level, request->position);
    }
    const uint32_t count = level->world->contacts(level->world, &own, contacts, capacity);
    for (uint32_t i = 0; i < count; i++) {
        contacts[i].point = dvec_round(dvec_add(dvec_from(contacts[i].point), back));
    }
    return count;
}
