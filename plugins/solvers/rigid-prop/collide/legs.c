/* The path of a small body past a large one that turns fast, such as a blade or a club, is a curve,
 * and so is that of a gear's tooth past another's. A straight sweep would strike what the curve
 * clears, and miss what it meets. So the step is cut into legs that are about straight, and the two
 * are collided at the leg in which they meet. */
#include "pair_collision.h"

#define MOST_LEGS 32.0f
#define MESHING_TURN 0.08f /* radians a step */

/* A pair's bodies as a leg begins, and their motion within it. */
typedef struct path_leg {
    rigid_body bodies[2];
    body_travel travels[2];
    tn_vec3 turns[2];
    tn_vec3 shifted, turned[2]; /* in the legs before it: the first against the second, and each */
} path_leg;

/* What is not dynamic counts as large. */
static uint32_t smaller_side(const rigid_body *a, const rigid_body *b)
{
    return b->kind == TN_BODY_DYNAMIC && b->outline.reach < a->outline.reach;
}

/* From the centre to the point that moves straight: a body on one pivot swings about that. */
static tn_vec3 pivot_of(const rigid_store *store, uint32_t index)
{
    const rigid_body *body = &store->bodies.items[index];
    const uint32_t first = first_joint(store, index);
    if (first == NONE || next_joint(store, first, index) != NONE || body->kind != TN_BODY_DYNAMIC ||
        !(store->joints.items[first].layout.traits & JOINT_PINNED)) {
        return tn_vec(0, 0, 0);
    }
    const rigid_joint *joint = &store->joints.items[first];
    return tn_rotate(body->rotation,
                     tn_sub(joint->ends[joint->bodies[1] == index].position, body->local_centre));
}

/* How far a body's centre has come after a share of the step. */
static tn_vec3 shift_after(tn_vec3 shift, tn_vec3 turn, tn_vec3 pivot, float share)
{
    const tn_vec3 swung = tn_rotate(quat_from_turn(tn_scale(turn, share)), pivot);
    return tn_add_scaled(tn_sub(pivot, swung), tn_add(shift, tn_cross(turn, pivot)), share);
}

/* `share` and `length` are shares of the step. */
static void place_leg(const pair_collision *whole, float share, float length, path_leg *leg)
{
    const rigid_solver *rigid = whole->rigid;
    tn_vec3 shifts[2];
    for (uint32_t side = 0; side < 2; side++) {
        const tn_vec3 shift = whole->travels[side]->shift;
        rigid_body *body = &leg->bodies[side];
        *body = *whole->bodies[side];
        const tn_vec3 turn =
            whole->travels[side]->swing > 0
                ? tn_limit(visible_turn(body, tn_scale(body->spin, rigid->request.dt)), MOST_TURN)
                : tn_vec(0, 0, 0);
        const tn_vec3 pivot = pivot_of(&rigid->store, whole->pair->key.bodies[side]);
        shifts[side] = shift_after(shift, turn, pivot, share);
        leg->turned[side] = tn_scale(turn, share);
        leg->turns[side] = tn_scale(turn, length);
        leg->travels[side] =
            (body_travel){tn_sub(shift_after(shift, turn, pivot, share + length), shifts[side]),
                          swing_by(body, leg->turns[side])};
        body->centre = tn_add(body->centre, shifts[side]);
        body->rotation = tn_quat_multiply(quat_from_turn(leg->turned[side]), body->rotation);
    }
    leg->shifted = tn_sub(shifts[0], shifts[1]);
}

/* Leaves the leg's patches in `whole`. */
static void collide_leg(pair_collision *whole, const part_sets sets[2], float share, float length,
                        path_leg *leg)
{
    place_leg(whole, share, length, leg);
    pair_collision collision = *whole;
    for (uint32_t side = 0; side < 2; side++) {
        collision.bodies[side] = &leg->bodies[side];
        collision.travels[side] = &leg->travels[side];
        collision.turns[side] = &leg->turns[side];
    }
    collision.found.count = 0;
    collide_straight(&collision, sets, NULL);
    whole->found = collision.found;
}

/* By how much the turns of the bodies close a point, given from the first's centre. It is `advance`
 * further on as the second sees it. */
static float closed_by(const path_leg *leg, const tn_vec3 turns[2], tn_vec3 normal, tn_vec3 arm,
                       tn_vec3 advance)
{
    const tn_vec3 between = tn_add(tn_sub(leg->bodies[0].centre, leg->bodies[1].centre), advance);
    return closed_by_turns(turns, normal, arm, tn_add(arm, between));
}

/* Of the smaller body's point, on the straight path that it was swept along. */
static float closed_in_leg(const path_leg *leg, const contact_patch *patch, tn_vec3 at)
{
    const tn_vec3 arm =
        smaller_side(&leg->bodies[0], &leg->bodies[1]) ? at : tn_sub(at, patch->advance);
    return closed_by(leg, leg->turns, patch->normal, arm, tn_vec(0, 0, 0)) +
           tn_dot(patch->normal, tn_sub(leg->travels[1].shift, leg->travels[0].shift));
}

/* The most that the leg closes a point which it brings to touch, or less than 0 if there is none.
 */
static float hardest_meeting(const path_leg *leg, const patch_merger *found, float slop)
{
    float hardest = -1;
    for (uint32_t i = 0; i < found->count; i++) {
        const contact_patch *patch = &found->patches[i];
        for (uint32_t j = 0; j < patch->count; j++) {
            const float gap = patch->points[j].separation - tn_dot(patch->normal, patch->advance);
            const float closed = tn_max(closed_in_leg(leg, patch, patch->points[j].at), 0);
            hardest = gap - closed < HIT_SLOPS * slop ? tn_max(closed, hardest) : hardest;
        }
    }
    return hardest;
}

/* Makes a leg's patches the whole step's. They keep the normals and the arms of the meeting, and
 * get the separations that close at its time. */
static void refer_to_start(const path_leg *leg, patch_merger *found)
{
    for (uint32_t i = 0; i < found->count; i++) {
        contact_patch *patch = &found->patches[i];
        const float shifted = tn_dot(patch->normal, leg->shifted);
        for (uint32_t j = 0; j < patch->count; j++) {
            patch_point *point = &patch->points[j];
            point->separation +=
                tn_max(closed_by(leg, leg->turned, patch->normal, tn_sub(point->at, patch->advance),
                                 patch->advance),
                       shifted);
            point->at = tn_add(point->at, leg->shifted);
        }
        patch->advance = tn_add(patch->advance, leg->shifted);
    }
}

static float least_swing(const pair_collision *collision)
{
    return tn_min(collision->travels[0]->swing, collision->travels[1]->swing);
}

static bool is_held(const pair_collision *collision, uint32_t side)
{
    return collision->bodies[side]->kind != TN_BODY_DYNAMIC ||
           first_joint(&collision->rigid->store, collision->pair->key.bodies[side]) != NONE;
}

/* Whether both turn fast on the spot, as gears do. A blow shakes an axle, which then holds. */
static bool may_mesh(const pair_collision *collision)
{
    const tn_vec3 turn = *collision->turns[0], other = *collision->turns[1];
    if (collision->is_convex ||
        tn_min(length_squared(turn), length_squared(other)) < MESHING_TURN * MESHING_TURN ||
        length_squared(tn_sub(turn, other)) < 4 * MESHING_TURN * MESHING_TURN) {
        return false;
    }
    const float shaken =
        is_held(collision, 0) && is_held(collision, 1) ? least_swing(collision) : 0;
    return tn_length(tn_sub(collision->travels[0]->shift, collision->travels[1]->shift)) <
           tn_max(collision->margin, shaken) / 2;
}

static bool bears_load(const pair_collision *collision)
{
    const rigid_store *store = &collision->rigid->store;
    FOR_EACH_MANIFOLD (place, store, collision->pair) {
        if (store->contacts.items[place].flags & CONTACT_PRESSED &&
            manifold_nearest(&store->manifolds.items[place]) < collision->rigid->tuning.slop) {
            return true;
        }
    }
    return false;
}

/* So that no leg bends by more than the slop. */
static uint32_t count_legs(const pair_collision *collision, bool meshes)
{
    const rigid_body *const *bodies = collision->bodies;
    const uint32_t *indices = collision->pair->key.bodies;
    const bool is_dynamic = bodies[1]->kind == TN_BODY_DYNAMIC;
    const uint32_t small = smaller_side(bodies[0], bodies[1]);
    if (!meshes &&
        (collision->travels[!small]->swing == 0 ||
         (is_dynamic && !is_ground_to(&collision->rigid->store, indices[!small], indices[small])) ||
         bears_load(collision))) {
        return 1;
    }
    const float bend = motion_of(collision, small).bend;
    return (uint32_t)tn_clamp(ceilf(sqrtf(bend / collision->rigid->tuning.slop)), meshes ? 2 : 1,
                              MOST_LEGS);
}

/* No turn about an axis takes a body out of its slab across that axis, or out of its ball. */
static bool is_out_of_reach(const pair_collision *collision)
{
    const uint32_t small = smaller_side(collision->bodies[0], collision->bodies[1]);
    const rigid_body *own = collision->bodies[small], *other = collision->bodies[!small];
    const tn_vec3 apart = tn_sub(own->centre, other->centre);
    const tn_vec3 shift =
        tn_sub(collision->travels[small]->shift, collision->travels[!small]->shift);
    const float range = own->outline.reach + collision->margin;
    const tn_vec3 axis = tn_normalize(*collision->turns[!small]);
    const tn_vec3 within = tn_unrotate(other->rotation, axis);
    const float height =
        tn_dot(apart, axis) - tn_dot(tn_bounds_centre(other->outline.bounds), within);
    const float half = tn_dot(tn_bounds_half(other->outline.bounds), tn_vec_abs(within));
    return fabsf(height) - fabsf(tn_dot(shift, axis)) > half + range ||
           tn_length(apart) - tn_length(shift) > other->outline.reach + range;
}

bool collide_in_legs(pair_collision *collision, const part_sets sets[2])
{
    const bool meshes = may_mesh(collision);
    const uint32_t count = count_legs(collision, meshes);
    if (count < 2) {
        return false;
    }
    if (is_out_of_reach(collision)) {
        return true;
    }
    const float length = 1 / (float)count;
    patch_merger *found = &collision->found;
    path_leg leg;
    uint32_t tried = 0;
    float closed = -1;
    while (closed < 0 && tried < count) {
        collide_leg(collision, sets, (float)tried++ * length, length, &leg);
        if (found->failed) {
            return true;
        }
        closed = hardest_meeting(&leg, found, collision->slop);
    }
    /* Contacts that are made where the step will end resist only what overlaps there, or strays
     * from the path. That suits teeth, which slide on each other, and what never meets. */
    if (closed < (meshes ? least_swing(collision) * length : 0)) {
        /* A gear that its load holds back meets teeth that it would have cleared. */
        collision->margin +=
            meshes ? tn_min(least_swing(collision) / 2, 2 * collision->thinner) : 0;
        collide_leg(collision, sets, 1, 0, &leg);
    } else if (tried == 1) {
        found->count = 0;
        return false;
    }
    refer_to_start(&leg, found);
    return true;
}
