/* Colliding one pair of bodies. */
#include "narrow.h"

#include "pair_collision.h"
#include "surfaces.h"

#define SLACK_SHARE 0.1f /* of the thinner body's thickness: the most slack of a manifold */
#define SLOP_SHARE 0.25f /* of the same: the most slop */
#define GAP_SHARE 0.5f   /* of a gap: the least slack of a manifold across it */
#define LOOK_TICKS 4.0f  /* of travel for which a pair may hope to be left alone */

/* The slower of two dynamic bodies, or else the larger. A slider's own face is never quite level,
 * and as a normal it would turn some of the sliding into closing. */
static bool first_is_ground(const pair_collision *collision)
{
    const rigid_body *a = collision->bodies[0], *b = collision->bodies[1];
    if (b->kind != TN_BODY_DYNAMIC) {
        return false;
    }
    const float faster =
        tn_length(collision->travels[0]->shift) - tn_length(collision->travels[1]->shift);
    return fabsf(faster) > collision->slop ? faster < 0 : a->outline.reach > b->outline.reach;
}

static contact_range convex_range(const pair_collision *collision)
{
    const body_travel *const *travels = collision->travels;
    contact_range range = {.margin = collision->margin + travels[0]->swing + travels[1]->swing,
                           .motion = tn_sub(travels[0]->shift, travels[1]->shift),
                           .turn = tn_sub(*collision->turns[0], *collision->turns[1]),
                           .slop = collision->slop,
                           .first_is_ground = first_is_ground(collision),
                           .wants_gap = true};
    const uint32_t small =
        collision->bodies[1]->outline.reach < collision->bodies[0]->outline.reach;
    const body_outline *outline = &collision->bodies[small]->outline;
    if (collision->bodies[!small]->outline.reach > GROUND_REACHES * outline->reach) {
        const relative_motion motion = motion_of(collision, small);
        range.margin = collision->margin + motion.bend + tn_length(motion.turn) * outline->swing;
        range.motion = small ? tn_negate(motion.shift) : motion.shift;
    }
    return range;
}

/* For the first body, by the manifold that the pair had. */
static inline __attribute__((always_inline)) tn_vec3 way_out_of(const pair_collision *collision)
{
    if (collision->pair->manifold_count == 0) {
        return tn_vec(0, 0, 0);
    }
    const contact_manifold *old =
        &collision->rigid->store.manifolds.items[collision->pair->first_contact];
    const float lift = PREFERENCE_SLOPS * collision->slop;
    return tn_scale(old->normal, tn_max(lift - manifold_nearest(old), lift));
}

static void collide_convex(pair_collision *collision, const part_sets sets[2])
{
    const body_pair *pair = collision->pair;
    convex_solid solids[2];
    for (uint32_t side = 0; side < 2; side++) {
        const frame placed = body_frame(collision->bodies[side], collision->bodies[0]->centre);
        place_part(sets[side].items->parts.items, &placed, &solids[side]);
    }
    collision_hint hint = {pair->features, way_out_of(collision)};
    const contact_range range = convex_range(collision);
    contact_patch *patch = collision->found.patches;
    const float gap = collide_ahead(&solids[0], &solids[1], &range, &hint, patch);
    collision->features = hint.features;
    collision->found.count = patch->count > 0;
    *collision->found.origins = (part_origin){.source = sets[1].items->parts.items->source};
    collision->clearance = gap - collision->margin;
}

/* Triangles are ground where they can be, and otherwise the larger body is. */
static uint32_t moving_side(const pair_collision *collision, const part_sets sets[2])
{
    if (collision->bodies[1]->kind != TN_BODY_DYNAMIC) {
        return 0;
    }
    return sets[0].items->has_triangles != sets[1].items->has_triangles
               ? sets[0].items->has_triangles
               : collision->bodies[1]->outline.reach < collision->bodies[0]->outline.reach;
}

/* From the ground's axes and the moving body's centre. */
static void return_patch(const pair_collision *collision, const matrix *axes, uint32_t side,
                         contact_patch *patch)
{
    patch->normal = matrix_apply(axes, patch->normal);
    patch->advance = matrix_apply(axes, patch->advance);
    const tn_vec3 between = tn_sub(collision->bodies[1]->centre, collision->bodies[0]->centre);
    const tn_vec3 offset = side ? tn_sub(between, patch->advance) : tn_vec(0, 0, 0);
    for (uint32_t i = 0; i < patch->count; i++) {
        patch->points[i].at = tn_add(matrix_apply(axes, patch->points[i].at), offset);
    }
    if (side) {
        patch_reverse(patch);
        patch->advance = tn_negate(patch->advance);
    }
}

static contact_plane plane_for(const pair_collision *collision, const matrix *axes, uint32_t side,
                               contact_plane plane)
{
    if (side) {
        const float between = tn_dot(
            plane.normal, tn_sub(collision->bodies[1]->centre, collision->bodies[0]->centre));
        plane = (contact_plane){tn_negate(plane.normal), between - plane.bottom,
                                between - plane.top, plane.share};
    }
    plane.normal = matrix_unapply(axes, plane.normal);
    return plane;
}

/* Two bodies, as a set_encounter has them. */
typedef struct encounter_sides {
    const rigid_solver *rigid;
    uint32_t bodies[2];
} encounter_sides;

static bool are_alike(const void *context, part_origin a, part_origin b, tn_vec3 normal)
{
    const encounter_sides *sides = context;
    bool alike = true;
    for (uint32_t side = 0; side < 2 && alike; side++) {
        const uint32_t body = sides->bodies[side];
        const tn_surface first = surface_at(sides->rigid, body, a.shapes[side], a.source, normal);
        const tn_surface second = surface_at(sides->rigid, body, b.shapes[side], b.source, normal);
        alike = first.friction == second.friction && first.bounciness == second.bounciness &&
                first.rolling_resistance == second.rolling_resistance &&
                tn_vec_equal(first.velocity, second.velocity) &&
                first.friction_combine == second.friction_combine &&
                first.bounciness_combine == second.bounciness_combine;
    }
    return alike;
}

static void merge_parts(pair_collision *collision, const set_encounter *encounter,
                        const matrix *axes, uint32_t side)
{
    const uint32_t *bodies = collision->pair->key.bodies;
    const encounter_sides sides = {collision->rigid, {bodies[side], bodies[!side]}};
    patch_merger *found = &collision->found;
    if (has_surfaces(collision->rigid, collision->bodies[0], collision->bodies[1])) {
        found->are_alike = are_alike;
        found->context = &sides;
    }
    collide_sets(encounter, found);
    found->context = NULL;
    for (uint32_t i = 0; i < found->count && !found->failed; i++) {
        const part_origin origin = found->origins[i];
        found->origins[i].shapes[0] = origin.shapes[side];
        found->origins[i].shapes[1] = origin.shapes[!side];
        return_patch(collision, axes, side, &found->patches[i]);
    }
}

static void collide_compounds(pair_collision *collision, const part_sets sets[2],
                              const contact_plane *plane)
{
    const uint32_t side = moving_side(collision, sets);
    const rigid_body *moving = collision->bodies[side], *ground = collision->bodies[!side];
    const frame own = body_frame(moving, moving->centre);
    const frame around = {matrix_from_quat(ground->rotation), {0, 0, 0}};
    const relative_motion motion = motion_of(collision, side);
    set_encounter encounter;
    encounter.kernels = &collision->rigid->kernels->meshes;
    encounter.moving = sets[side].items;
    encounter.ground = sets[!side];
    encounter.placed = frame_within(&around, &own);
    encounter.origin = tn_add(matrix_unapply(&around.axes, tn_sub(moving->centre, ground->centre)),
                              ground->local_centre);
    encounter.margin = collision->margin + motion.bend - collision->unused_margin;
    encounter.slop = collision->slop;
    encounter.two_sided = ground->kind == TN_BODY_DYNAMIC;
    encounter.held_count = 0;
    if (collision->pair->manifold_count == 0) {
        const float travel = relative_travel(collision->rigid, collision->pair);
        const float look = tn_max(tn_min(LOOK_TICKS * travel, travel + moving->outline.reach),
                                  collision->rigid->tuning.room);
        const tn_bounds bounds = tn_bounds_shift(
            frame_bounds(&encounter.placed, encounter.moving->bounds), encounter.origin);
        if (!parts_are_near(encounter.ground,
                            tn_bounds_grow(bounds, look + (collision->margin + motion.bend)))) {
            collision->clearance = look;
            return;
        }
    }
    encounter.shift = matrix_unapply(&around.axes, motion.shift);
    encounter.turn = matrix_unapply(&around.axes, motion.turn);
    encounter.way_out =
        matrix_unapply(&around.axes, tn_scale(way_out_of(collision), side ? -1.0f : 1.0f));
    tn_vec3 held[MOST_PATCHES];
    const rigid_store *store = &collision->rigid->store;
    FOR_EACH_MANIFOLD (place, store, collision->pair) {
        if (place != collision->pair->first_contact) {
            const tn_vec3 normal =
                matrix_unapply(&around.axes, store->manifolds.items[place].normal);
            held[encounter.held_count++] = side ? tn_negate(normal) : normal;
        }
    }
    encounter.held = held;
    const contact_plane turned =
        plane ? plane_for(collision, &around.axes, side, *plane) : (contact_plane){0};
    encounter.plane = plane ? &turned : NULL;
    merge_parts(collision, &encounter, &around.axes, side);
}

/* A one-way platform holds only what is on top of it, and has not come up through it. */
static void keep_landings(pair_collision *collision)
{
    const rigid_solver *rigid = collision->rigid;
    const tn_vec3 up = tn_rotate(collision->bodies[1]->rotation, tn_vec(0, 0, 1));
    float deepest = -LINGER_SLOPS * rigid->tuning.slop;
    FOR_EACH_MANIFOLD (place, &rigid->store, collision->pair) {
        deepest =
            tn_min(manifold_nearest(&rigid->store.manifolds.items[place]) - rigid->margin, deepest);
    }
    patch_merger *found = &collision->found;
    const uint32_t count = found->count;
    found->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const contact_patch *patch = &found->patches[i];
        if (tn_dot(patch->normal, up) > TN_ONE_WAY_COSINE &&
            patch_nearest(patch) - tn_dot(patch->normal, patch->advance) > deepest) {
            found->origins[found->count] = found->origins[i];
            found->patches[found->count++] = *patch;
        }
    }
    collision->clearance = count > 0 ? 0 : collision->clearance;
}

/* A point that a manifold has left out could come to touch beyond the margin, unless it is a full
 * one of two convex bodies. Bodies that do not touch yet are collided anew before they do, so that
 * nothing is stopped that would pass by, but the wider their gap, the less often. */
static void give_slack(const pair_collision *collision, body_pair *pair)
{
    const rigid_tuning *tuning = &collision->rigid->tuning;
    const patch_merger *found = &collision->found;
    const bool full =
        collision->is_convex && found->count > 0 && found->patches->count == PATCH_POINTS;
    const float margin = tn_min(collision->margin, tuning->margin) - collision->unused_margin;
    const float most = tn_min(full ? tuning->most_slack : margin, SLACK_SHARE * collision->thinner);
    float slack = found->count > 0 ? most : tn_max(collision->clearance, 0) + GAP_SHARE * margin;
    float nearest = INFINITY;
    for (const contact_patch *patch = found->patches; patch != found->patches + found->count;
         patch++) {
        nearest = tn_min(patch_nearest(patch) - tn_dot(patch->normal, patch->advance), nearest);
    }
    const bool seated = collision->is_convex && nearest <= collision->slop;
    if (found->count > 0 && nearest > collision->slop) {
        slack = tn_clamp(slack, GAP_SHARE * tn_min(nearest, margin), nearest);
    }
    /* Such an overlap is cut to size, and what a step works off must not be missed in the next. */
    const bool is_forced = is_relentless(collision->bodies[1]) && nearest < -tuning->deepest_push;
    pair->slack = pair->allowance = is_forced || pair->flags & PAIR_IN_LEGS ? 0 : slack;
    pair->flags = (uint8_t)((pair->flags & (PAIR_STALE | PAIR_IN_LEGS)) | PAIR_FRESH |
                            (seated ? PAIR_SEATED : 0) |
                            (collision->bodies[1]->kind == TN_BODY_FIXED ? PAIR_STATIC : 0));
}

static bool is_convex(part_sets sets)
{
    return sets.count == 1 && sets.items->parts.count == 1 && !sets.items->has_triangles &&
           !sets.items->is_moved;
}

/* A pair ends only when it is due, which costs less than looking for such pairs. */
static void end_pair(rigid_store *store, body_pair *pair)
{
    pair->flags = PAIR_DEAD;
    contacts_empty(store, pair);
}

/* Field by field, since zeroing it first would take as long as colliding two balls. */
static void begin_collision(const rigid_solver *rigid, const body_pair *pair,
                            pair_collision *collision)
{
    static const tn_vec3 unturned = {0, 0, 0};
    collision->rigid = rigid;
    collision->pair = pair;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t body = pair->key.bodies[side];
        collision->bodies[side] = &rigid->store.bodies.items[body];
        collision->travels[side] = &rigid->travels.items[body];
        collision->turns[side] =
            collision->travels[side]->swing > 0 ? &rigid->turns.items[body].turn : &unturned;
    }
    const rigid_body *a = collision->bodies[0], *b = collision->bodies[1];
    collision->thinner = tn_min(a->outline.thickness, b->outline.thickness);
    collision->slop = tn_min(rigid->tuning.slop, SLOP_SHARE * collision->thinner);
    collision->margin = margin_between(rigid, a, b);
    collision->unused_margin = collision->clearance = 0;
    collision->features = (simplex_cache){0};
}

void collide_straight(pair_collision *collision, const part_sets sets[2],
                      const contact_plane *plane)
{
    if (collision->is_convex) {
        collide_convex(collision, sets);
    } else {
        collide_compounds(collision, sets, plane);
    }
}

void collide_pair(rigid_solver *rigid, uint32_t index, const contact_plane *plane, job_memory *job)
{
    rigid_store *store = &rigid->store;
    body_pair *pair = &store->pairs.items[index];
    const uint32_t first = pair->key.bodies[0], second = pair->key.bodies[1];
    const rigid_body *a = &store->bodies.items[first], *b = &store->bodies.items[second];
    if (second != LEVEL && !bodies_are_near(a, b)) {
        end_pair(store, pair);
        return;
    }
    contact_patch patches[MOST_PATCHES];
    part_origin origins[MOST_PATCHES];
    const part_sets sets[] = {sets_of(rigid, first), sets_of(rigid, second)};
    pair_collision collision;
    begin_collision(rigid, pair, &collision);
    collision.is_convex = !plane && is_convex(sets[0]) && is_convex(sets[1]);
    collision.found = (patch_merger){
        .host = rigid->host, .scratch = &job->scratch, .patches = patches, .origins = origins};
    if (!collision.is_convex) {
        const float margin = tn_min(collision.margin, rigid->tuning.margin);
        collision.unused_margin =
            relative_travel(rigid, pair) > margin && b->kind != TN_BODY_KINEMATIC ? margin / 2 : 0;
    }
    const bool is_in_legs = !plane && may_curve(&collision) && collide_in_legs(&collision, sets);
    if (!is_in_legs) {
        collide_straight(&collision, sets, plane);
    }
    pair->flags = (uint8_t)((pair->flags & ~PAIR_IN_LEGS) | (is_in_legs ? PAIR_IN_LEGS : 0));
    if (b->is_one_way && !collision.found.failed) {
        keep_landings(&collision);
    }
    if (collision.found.failed) {
        job->failed = true;
    } else if (second == LEVEL && collision.found.count == 0 && collision.clearance > 0 &&
               !parts_are_near(sets[1], swept_fat_bounds(a))) {
        end_pair(store, pair);
    } else if (adopt_patches(rigid, pair, &collision.found)) {
        pair->features = collision.features;
        give_slack(&collision, pair);
        pair->flags |= plane ? PAIR_SMOOTH : 0;
    } else {
        job->starved = true;
    }
}
