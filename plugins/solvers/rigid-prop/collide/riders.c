/* Continuous collision of a prop with a larger body that carries or sweeps it: a mesh that moves, a
 * container that tumbles, a bat. Its path means something only as that body sees it. A triangle has
 * no inside besides, so a thin prop that is driven in as far as its middle would come out at the
 * back. Once all has moved, this puts back each prop whose middle has crossed. */
#include "narrow.h"

#include "../solve/locks.h"
#include "probes.h"

#define WHIRLING_TURN 0.04f /* radians a step */

/* Such a body is searched for riders in every step, since it may press them through its walls. */
static bool is_vessel(const rigid_solver *rigid, uint32_t index)
{
    return (rigid->store.counts.moving_meshes > 0 &&
            rigid->store.bodies.items[index].is_moving_mesh) ||
           (rigid->travels.items[index].swing > rigid->tuning.margin &&
            length_squared(rigid->turns.items[index].turn) > WHIRLING_TURN * WHIRLING_TURN &&
            has_several_parts(&rigid->store, index));
}

bool is_ridden_by(const rigid_solver *rigid, uint32_t ground, uint32_t rider)
{
    const rigid_store *store = &rigid->store;
    const rigid_body *own = &store->bodies.items[rider], *other = &store->bodies.items[ground];
    if (!bits_have(&store->awake, rider)) {
        return false;
    }
    if (!bits_have(&store->awake, ground)) {
        return bits_have(&store->driven, ground) && is_vessel(rigid, ground) &&
               !own->is_moving_mesh && !other->is_one_way;
    }
    if (own->is_moving_mesh || other->is_moving_mesh) {
        return !own->is_moving_mesh && other->outline.reach > own->outline.reach;
    }
    return is_ground_to(store, ground, rider) &&
           rigid->travels.items[ground].swing > own->outline.thickness / 2 &&
           !share_assembly(rigid, ground, rider);
}

void note_rider(const rigid_solver *rigid, uint32_t rider)
{
    atomic_store_explicit(&rigid->plan.nodes.items[rigid->plan.node_of.items[rider]].is_rider, true,
                          memory_order_relaxed);
}

/* Of a body's centre, as the step began and as it ends. */
typedef struct body_passage {
    tn_pose start, end;
    tn_vec3 local_centre;
} body_passage;

static body_passage passage_of(const rigid_solver *rigid, uint32_t index, tn_vec3 origin)
{
    const rigid_body *body = &rigid->store.bodies.items[index];
    const tn_pose now = {tn_sub(body->centre, origin), body->rotation};
    if (body->kind != TN_BODY_DYNAMIC) {
        return (body_passage){now,
                              {tn_sub(body->target.position, origin), body->target.rotation},
                              body->local_centre};
    }
    return (body_passage){{tn_sub(now.position, rigid->travels.items[index].shift),
                           rigid->old_rotations.items[index]},
                          now,
                          body->local_centre};
}

static frame frame_during(const body_passage *passage, float share)
{
    const tn_pose pose = share == 0   ? passage->start
                         : share == 1 ? passage->end
                                      : tn_pose_lerp(passage->start, passage->end, share);
    const matrix axes = matrix_from_quat(pose.rotation);
    return (frame){axes, tn_sub(pose.position, matrix_apply(&axes, passage->local_centre))};
}

typedef struct rider_path {
    body_passage rider, ground;
    const part_set *parts; /* the ground's */
    bool two_sided;
} rider_path;

static frame rider_during(const rider_path *path, float share)
{
    const frame own = frame_during(&path->rider, share),
                around = frame_during(&path->ground, share);
    return frame_within(&around, &own);
}

/* A rider's path is straight as the ground sees it. That of a prop which only passes is straight in
 * the world, and the chord would cut the ground where it does not. */
static bool passes_clear(const rider_path *path, tn_vec3 core, probe ball)
{
    const uint32_t legs =
        count_straight_legs(path->ground.start.rotation, path->ground.end.rotation);
    bool is_clear = legs > 1;
    for (uint32_t i = 1; i <= legs && is_clear; i++) {
        const frame placed = rider_during(path, (float)i / (float)legs);
        ball.end = frame_apply(&placed, core);
        is_clear = cast_probe(path->parts, &ball, path->two_sided).share >= 1;
        ball.start = ball.end;
    }
    return is_clear;
}

/* In the ground's axes: what takes back the middle that has gone furthest too far. */
static tn_vec3 way_back(const rider_path *path, const part_set *parts)
{
    const frame unmoved = {matrix_diagonal(1), {0, 0, 0}};
    const frame start = rider_during(path, 0), end = rider_during(path, 1);
    tn_vec3 back = {0, 0, 0};
    for (uint32_t i = 0; i < parts->parts.count; i++) {
        const convex_solid solid = part_solid(&parts->parts.items[i], &unmoved);
        const tn_vec3 core = solid_core(&solid);
        const probe ball = {frame_apply(&start, core), frame_apply(&end, core),
                            solid_thickness(&solid)};
        const tn_vec3 lift = undo_sinking(path->parts, &ball);
        const probe lifted = {ball.start, tn_add(ball.end, lift), ball.radius};
        const tn_vec3 own = tn_sub(slide_probe(path->parts, &lifted, path->two_sided), ball.end);
        if (length_squared(own) > length_squared(back) &&
            (length_squared(lift) > 0 || !passes_clear(path, core, ball))) {
            back = own;
        }
    }
    return back;
}

static void stop_rider(rigid_solver *rigid, uint32_t rider, uint32_t ground)
{
    const rigid_store *store = &rigid->store;
    const rigid_body *body = &store->bodies.items[rider], *other = &store->bodies.items[ground];
    const rider_path path = {passage_of(rigid, rider, body->centre),
                             passage_of(rigid, ground, body->centre), parts_of(store, other),
                             other->kind == TN_BODY_DYNAMIC};
    const tn_vec3 back = way_back(&path, parts_of(store, body));
    if (length_squared(back) > 0) {
        const tn_vec3 shift =
            unlocked_linear(body->locks, tn_rotate(path.ground.end.rotation, back));
        displace_prop(rigid, rider, stop_at_fixed(rigid, rider, shift));
    }
}

/* In the order of the bodies, since a body's pairs have none. */
static uint32_t next_ground(const rigid_solver *rigid, uint32_t rider, uint32_t after)
{
    uint32_t next = NONE;
    FOR_EACH_END (end, &rigid->store, rider) {
        const uint32_t other = body_across(&rigid->store, end);
        if (other > after && other < next &&
            !(rigid->store.pairs.items[end / 2].flags & PAIR_DEAD) &&
            is_ridden_by(rigid, other, rider)) {
            next = other;
        }
    }
    return next;
}

/* Returns whether there is a vessel among them. */
static bool note_riders_of_vessels(const rigid_solver *rigid, const index_list *bodies)
{
    const rigid_store *store = &rigid->store;
    bool any = false;
    for (uint32_t i = 0; i < bodies->count; i++) {
        if (!is_vessel(rigid, bodies->items[i])) {
            continue;
        }
        any = true;
        FOR_EACH_END (end, store, bodies->items[i]) {
            if (is_ridden_by(rigid, bodies->items[i], body_across(store, end))) {
                note_rider(rigid, body_across(store, end));
            }
        }
    }
    return any;
}

void stop_riders(rigid_solver *rigid)
{
    bool any = note_riders_of_vessels(rigid, &rigid->awake);
    any |= note_riders_of_vessels(rigid, &rigid->driven);
    if (!any && !memchr(rigid->deflected.items, true, rigid->awake.count)) {
        return;
    }
    for (uint32_t i = 0; i < rigid->awake.count; i++) {
        const uint32_t rider = rigid->awake.items[i];
        if (!atomic_load_explicit(&rigid->plan.nodes.items[i].is_rider, memory_order_relaxed)) {
            continue;
        }
        for (uint32_t ground = LEVEL; (ground = next_ground(rigid, rider, ground)) != NONE;) {
            stop_rider(rigid, rider, ground);
        }
    }
}
