/* The solver takes a manifold's points to move in straight lines. One on a body that turns fast
 * would be stopped where its arc only grazes the other body, or clears it: a gear's tooth, or a
 * spoke near the rim of a wheel. Such a point is given the separation that makes its straight path
 * end as deep as its arc ever gets. */
#include "narrow.h"

#define SAMPLE_TURN 0.15f /* radians */

/* A step's motion of a pair, in equal shares. */
typedef struct pair_arcs {
    tn_vec3 shift, turns[2];
    uint32_t samples;
    tn_quat shares[2]; /* of the turns */
} pair_arcs;

/* What an arc adds to a separation. */
typedef struct arc_rise {
    float least, last;
} arc_rise;

/* The normal turns with the face that it is of. If that is not known, the worse counts. */
static arc_rise rise_of(const pair_arcs *arcs, const contact_patch *patch, tn_vec3 at,
                        tn_vec3 between)
{
    const tn_vec3 starts[] = {at, tn_add(at, between)};
    tn_vec3 arms[] = {starts[0], starts[1]}, normals[] = {patch->normal, patch->normal};
    arc_rise rise = {0, 0};
    for (uint32_t i = 1; i <= arcs->samples; i++) {
        for (uint32_t side = 0; side < 2; side++) {
            arms[side] = tn_rotate(arcs->shares[side], arms[side]);
            normals[side] = tn_rotate(arcs->shares[side], normals[side]);
        }
        const tn_vec3 moved =
            tn_add_scaled(tn_sub(tn_sub(arms[0], starts[0]), tn_sub(arms[1], starts[1])),
                          arcs->shift, (float)i / (float)arcs->samples);
        const float rises[] = {tn_dot(normals[0], moved), tn_dot(normals[1], moved)};
        rise.last = patch->on_face[0] == patch->on_face[1] ? tn_min(rises[0], rises[1])
                                                           : rises[patch->on_face[1]];
        rise.least = tn_min(rise.last, rise.least);
    }
    return rise;
}

/* A graze is over by the end of the step. A hit well beyond one may stop the turning, and then the
 * point must be where it is. Only what `turning` closes can be an error of the straight path. */
static float clearance_of(arc_rise rise, float separation, float closing, float turning, float slop)
{
    const float depth = tn_max(-rise.least - tn_max(separation, 0), 0);
    return tn_clamp(closing + rise.last, 0, turning) * tn_clamp(2 - 2 * depth / slop, 0, 1);
}

static pair_arcs arcs_of(const rigid_solver *rigid, const uint32_t bodies[2])
{
    pair_arcs arcs = {.shift = tn_sub(rigid->travels.items[bodies[0]].shift,
                                      rigid->travels.items[bodies[1]].shift)};
    for (uint32_t side = 0; side < 2; side++) {
        const rigid_body *body = &rigid->store.bodies.items[bodies[side]];
        arcs.turns[side] = visible_turn(body, tn_scale(body->spin, rigid->request.dt));
    }
    return arcs;
}

static void share_turns(pair_arcs *arcs)
{
    const float turn = tn_max(tn_length(arcs->turns[0]), tn_length(arcs->turns[1]));
    arcs->samples = 2 + (uint32_t)(tn_min(turn, MOST_TURN) / SAMPLE_TURN);
    for (uint32_t side = 0; side < 2; side++) {
        arcs->shares[side] = quat_from_turn(tn_scale(arcs->turns[side], 1 / (float)arcs->samples));
    }
}

/* By how much turning closes a point of a patch. `apart` is from the second centre to the first. */
static float turning_at(const pair_arcs *arcs, const contact_patch *patch, uint32_t point,
                        tn_vec3 apart)
{
    const tn_vec3 at = patch->points[point].at;
    return closed_by_turns(arcs->turns, patch->normal, tn_sub(at, patch->advance),
                           tn_add(at, apart));
}

/* How far the two can approach along a normal before a point under the axis stops them. It may be
 * in another patch of that direction. */
static float room_under_axis(const pair_arcs *arcs, const patch_merger *found, tn_vec3 normal,
                             tn_vec3 apart, float slop)
{
    float room = INFINITY;
    for (const contact_patch *patch = found->patches; patch != found->patches + found->count;
         patch++) {
        for (uint32_t i = 0; i < patch->count && tn_dot(patch->normal, normal) > PARALLEL_FACES;
             i++) {
            if (fabsf(turning_at(arcs, patch, i, apart)) < slop) {
                room = tn_min(patch->points[i].separation - tn_dot(normal, patch->advance), room);
            }
        }
    }
    return tn_max(room, 0);
}

void follow_arcs(const rigid_solver *rigid, const body_pair *pair, const patch_merger *found,
                 const contact_patch *patch, contact_manifold *manifold)
{
    const float slop = rigid->tuning.slop;
    pair_arcs arcs = arcs_of(rigid, pair->key.bodies);
    const tn_vec3 apart = tn_sub(manifold->between, patch->advance);
    const float approach = -tn_dot(patch->normal, arcs.shift);
    const float room = room_under_axis(&arcs, found, patch->normal, apart, slop);
    /* A landing changes the turning, unless a point under the axis takes it, as a wheel's rim does.
     */
    if (approach > slop && room == INFINITY) {
        return;
    }
    const float allowed = tn_min(room, approach);
    arcs.shift = tn_add_scaled(arcs.shift, patch->normal, approach - allowed);
    for (uint32_t i = 0; i < patch->count; i++) {
        patch_point *point = &manifold->points[i];
        const float turning = turning_at(&arcs, patch, i, apart), closing = turning + approach;
        if (turning > 0 && closing > point->separation - LINGER_SLOPS * slop) {
            if (arcs.samples == 0) {
                share_turns(&arcs);
            }
            point->separation += clearance_of(rise_of(&arcs, patch, point->at, manifold->between),
                                              point->separation, turning + allowed, turning, slop);
        }
    }
}
