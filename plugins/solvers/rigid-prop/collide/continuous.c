/* Continuous collision, the last line of defence. Speculative contacts stop what they predict, but
 * a body can be struck within a step or be squeezed harder than a contact bears. Whatever happens,
 * the probes of its parts never enter another body, so the contacts of the next step still push it
 * out on the right side. */
#include "narrow.h"

#include "probes.h"

#define BODIES_A_JOB 512u

/* A body's frame as a step begins and as it ends, both measured from some one point. */
typedef struct body_path {
    frame start, end;
} body_path;

static body_path path_of(const rigid_body *body, tn_vec3 origin, tn_vec3 shift, tn_quat turned)
{
    rigid_body moved = {.centre = tn_sub(body->centre, origin),
                        .rotation = turned,
                        .local_centre = body->local_centre};
    return (body_path){body_frame(body, origin), body_frame(&moved, tn_negate(shift))};
}

/* Where a probe of the first body first meets the second, in that one's axes. */
static probe_hit meeting_of(const part_set *parts, const body_path *path, part_sets others,
                            const body_path *other_path, bool two_sided)
{
    const frame start = frame_within(&other_path->start, &path->start);
    const frame end = frame_within(&other_path->end, &path->end);
    const frame unmoved = {matrix_diagonal(1), {0, 0, 0}};
    probe_hit first = {.share = 1};
    for (uint32_t i = 0; i < parts->parts.count && first.share > 0; i++) {
        const convex_solid solid = part_solid(&parts->parts.items[i], &unmoved);
        probe probes[MOST_PROBES];
        for (uint32_t left = find_probes(&solid, probes); left > 0; left--) {
            const probe own = probes[left - 1];
            const probe ball = {frame_apply(&start, own.start), frame_apply(&end, own.start),
                                own.radius};
            for (uint32_t j = 0; j < others.count; j++) {
                const probe_hit hit = cast_probe(&others.items[j], &ball, two_sided);
                first = hit.share < first.share ? hit : first;
            }
        }
    }
    return first;
}

/* What a body does in a step. */
typedef struct body_course {
    const rigid_body *body;
    tn_vec3 shift;
    tn_quat turned; /* its rotation at the end */
} body_course;

static frame frame_after(const body_course *course, tn_vec3 origin, float share)
{
    const rigid_body *body = course->body;
    const tn_pose pose = tn_pose_lerp((tn_pose){.rotation = body->rotation},
                                      (tn_pose){course->shift, course->turned}, share);
    return path_of(body, origin, pose.position, pose.rotation).end;
}

/* The chord of a prop's path past an obstacle that turns would cut it where the path does not. */
static bool passes_clear(const rigid_solver *rigid, const body_course *own,
                         const body_course *other, part_sets others)
{
    const uint32_t legs = count_straight_legs(other->body->rotation, other->turned);
    const tn_vec3 origin = own->body->centre;
    bool is_clear = legs > 1;
    for (uint32_t i = 0; i < legs && is_clear; i++) {
        const float from = (float)i / (float)legs, to = (float)(i + 1) / (float)legs;
        const body_path path = {frame_after(own, origin, from), frame_after(own, origin, to)};
        const body_path other_path = {frame_after(other, origin, from),
                                      frame_after(other, origin, to)};
        is_clear = meeting_of(parts_of(&rigid->store, own->body), &path, others, &other_path, false)
                       .share >= 1;
    }
    return is_clear;
}

/* The search for the obstacle that stops a body first. */
typedef struct obstacle_search {
    const rigid_solver *rigid;
    uint32_t body;
    body_course course;
    body_path path;
    bool against_driven; /* which kind of obstacle counts */
    float share;         /* of the move that is allowed so far */
    uint32_t stopper;
    tn_vec3 normal; /* its own there, as the step ends */
} obstacle_search;

static bool is_above(const rigid_body *body, const rigid_body *platform)
{
    return tn_unrotate(platform->rotation, tn_sub(body->centre, platform->centre)).z -
               body->outline.thickness / 2 >
           platform->outline.bounds.max.z;
}

static void try_obstacle(void *context, uint32_t index)
{
    obstacle_search *search = context;
    const rigid_store *store = &search->rigid->store;
    const rigid_body *body = &store->bodies.items[search->body];
    const rigid_body *obstacle = &store->bodies.items[index];
    const bool driven = bits_have(&store->driven, index);
    if (obstacle->kind == TN_BODY_ACTOR || driven != search->against_driven ||
        !bodies_may_collide(store, search->body, index) ||
        (obstacle->is_one_way && !is_above(body, obstacle))) {
        return;
    }
    const body_course course = {obstacle, search->rigid->travels.items[index].shift,
                                driven ? obstacle->target.rotation : obstacle->rotation};
    const body_path path = path_of(obstacle, body->centre, course.shift, course.turned);
    const probe_hit hit = meeting_of(parts_of(store, body), &search->path,
                                     sets_of(search->rigid, index), &path, false);
    const float share = hit.share;
    if (share < 1 && driven &&
        passes_clear(search->rigid, &search->course, &course, sets_of(search->rigid, index))) {
        return;
    }
    if (share < search->share || (share == search->share && index < search->stopper)) {
        search->share = share;
        search->stopper = index;
        search->normal = tn_rotate(course.turned, hit.normal);
    }
}

static obstacle_search find_stopper(const rigid_solver *rigid, uint32_t index, bool driven,
                                    tn_vec3 shift, tn_vec3 turn)
{
    const rigid_body *body = &rigid->store.bodies.items[index];
    const tn_vec3 visible = visible_turn(body, turn);
    const tn_quat turned =
        tn_quat_normalize(tn_quat_multiply(quat_from_turn(visible), body->rotation));
    obstacle_search search = {.rigid = rigid,
                              .body = index,
                              .course = {body, shift, turned},
                              .path = path_of(body, body->centre, shift, turned),
                              .against_driven = driven,
                              .share = 1,
                              .stopper = NONE};
    const tn_bounds bounds =
        tn_bounds_grow(swept_bounds(body_bounds(body), shift), swing_by(body, visible));
    moving_tree_sweep(&rigid->store.obstacles, bounds, tn_vec(0, 0, 0), try_obstacle, &search);
    if (!driven && parts_are_near(sets_of(rigid, LEVEL), bounds)) {
        try_obstacle(&search, LEVEL);
    }
    return search;
}

/* The body goes with what stops it, and slides along that if it can, or a sweeper would keep it. */
static body_move stop_at_driven(const rigid_solver *rigid, uint32_t index, tn_vec3 shift,
                                tn_vec3 turn)
{
    const obstacle_search found = find_stopper(rigid, index, true, shift, turn);
    if (found.share >= 1) {
        return (body_move){shift, turn, 1, false};
    }
    const rigid_body *body = &rigid->store.bodies.items[index];
    const rigid_body *stopper = &rigid->store.bodies.items[found.stopper];
    const tn_vec3 arm = tn_sub(body->centre, stopper->centre);
    const tn_vec3 carried_turn = tn_scale(stopper->spin, rigid->request.dt);
    const tn_vec3 carried = tn_add(rigid->travels.items[found.stopper].shift,
                                   tn_sub(tn_rotate(quat_from_turn(carried_turn), arm), arm));
    const body_move cut = {
        tn_lerp(carried, shift, found.share),
        tn_lerp(body->inertia_factor.x > 0 ? carried_turn : turn, turn, found.share), found.share,
        false};
    const tn_vec3 slid = tn_add_scaled(shift, found.normal,
                                       tn_max(tn_dot(tn_sub(cut.shift, shift), found.normal), 0));
    return find_stopper(rigid, index, true, slid, cut.turn).share < 1
               ? cut
               : (body_move){slid, cut.turn, cut.allowed, true};
}

tn_vec3 stop_at_fixed(const rigid_solver *rigid, uint32_t index, tn_vec3 shift)
{
    return tn_scale(shift, find_stopper(rigid, index, false, shift, tn_vec(0, 0, 0)).share);
}

/* What stands still comes last, so a door cannot take a prop through a wall. */
static body_move cut_move(const rigid_solver *rigid, uint32_t index, tn_vec3 shift, tn_vec3 turn)
{
    const body_move move = rigid->driven.count > 0 ? stop_at_driven(rigid, index, shift, turn)
                                                   : (body_move){shift, turn, 1, false};
    const float share = find_stopper(rigid, index, false, move.shift, move.turn).share;
    if (share >= 1) {
        return move;
    }
    const bool can_turn = rigid->store.bodies.items[index].inertia_factor.x > 0;
    return (body_move){tn_scale(move.shift, share),
                       can_turn ? tn_scale(move.turn, share) : move.turn, move.allowed * share,
                       false};
}

/* Takes out of a shift what closes on the body's contacts with fixed things, or with driven ones.
 * Returns whether it has any. */
static bool clip_to_contacts(const rigid_store *store, uint32_t index, bool driven, tn_vec3 *shift)
{
    uint32_t first = NONE;
    FOR_EACH_END (end, store, index) {
        const body_pair *pair = &store->pairs.items[end / 2];
        const bool counts =
            driven ? bits_have(&store->driven, pair->key.bodies[1]) : pair->flags & PAIR_STATIC;
        first = counts && pair->manifold_count > 0 && end / 2 < first ? end / 2 : first;
    }
    if (first == NONE) {
        return false;
    }
    FOR_EACH_MANIFOLD (place, store, &store->pairs.items[first]) {
        const tn_vec3 normal = store->manifolds.items[place].normal;
        *shift = tn_add_scaled(*shift, normal, -tn_min(tn_dot(*shift, normal), 0));
    }
    return true;
}

/* A thin prop that turns fast on the ground is often cut short for its turn, and must not be braked
 * for that. */
body_move stop_at_obstacles(const rigid_solver *rigid, uint32_t index, tn_vec3 shift, tn_vec3 turn)
{
    const body_move cut = cut_move(rigid, index, shift, turn);
    tn_vec3 rest = tn_sub(shift, cut.shift);
    if (cut.allowed >= 1 || !clip_to_contacts(&rigid->store, index, false, &rest)) {
        return cut;
    }
    const body_move slid = cut_move(rigid, index, tn_add(cut.shift, rest), cut.turn);
    return slid.allowed < 1 ? cut : (body_move){slid.shift, slid.turn, cut.allowed, true};
}

typedef struct prop_search {
    const rigid_solver *rigid;
    uint32_t body;
} prop_search;

/* The most that any thread asks for counts. */
static void take_back(const rigid_solver *rigid, uint32_t body, float share)
{
    _Atomic float *lost = &rigid->plan.nodes.items[rigid->plan.node_of.items[body]].lost_share;
    for (float before = atomic_load(lost);
         before < share && !atomic_compare_exchange_weak(lost, &before, share);) {
    }
}

/* Both have moved already, and are taken to have been turned all along as they are now. Whichever
 * went further toward the other gives way, unless that would open the joints between them. */
static void try_prop(void *context, uint32_t other, bool is_known)
{
    (void)is_known;
    const prop_search *search = context;
    const rigid_solver *rigid = search->rigid;
    const rigid_store *store = &rigid->store;
    const uint32_t indices[] = {search->body, other};
    const rigid_body *bodies[] = {&store->bodies.items[indices[0]], &store->bodies.items[other]};
    const tn_vec3 shifts[] = {rigid->travels.items[indices[0]].shift,
                              rigid->travels.items[other].shift};
    const tn_vec3 move = tn_sub(shifts[0], shifts[1]);
    const float distance = tn_length(move);
    for (uint32_t i = 0; i < 2; i++) {
        if (is_ridden_by(rigid, indices[!i], indices[i]) &&
            pairs_have(store, &(pair_key){{indices[0], other}})) {
            note_rider(rigid, indices[i]);
            return;
        }
    }
    if (distance <= (bodies[0]->outline.thickness + bodies[1]->outline.thickness) / 2 ||
        !bodies_may_collide(store, indices[0], other) || share_assembly(rigid, indices[0], other)) {
        return;
    }
    body_path paths[2];
    for (uint32_t i = 0; i < 2; i++) {
        paths[i].start = paths[i].end = body_frame(bodies[i], bodies[0]->centre);
        paths[i].start.origin = tn_sub(paths[i].end.origin, shifts[i]);
    }
    float share = 1;
    for (uint32_t i = 0; i < 2; i++) {
        share = tn_min(meeting_of(parts_of(store, bodies[i]), &paths[i],
                                  sets_of(rigid, indices[!i]), &paths[!i], true)
                           .share,
                       share);
    }
    if (share < 1) {
        const float toward[] = {tn_dot(shifts[0], move) / distance,
                                -tn_dot(shifts[1], move) / distance};
        const float further = tn_max(toward[0], toward[1]);
        const float excess = (1 - share) * distance;
        const float lost = excess / (excess > further ? distance : further);
        for (uint32_t i = 0; i < 2; i++) {
            if (toward[i] > 0 && (toward[i] == further || excess > further)) {
                take_back(rigid, indices[i], lost);
            }
        }
    }
}

static void find_cuts(rigid_solver *rigid, index_span span, uint32_t job)
{
    (void)job;
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        if (rigid->deflected.items[i]) {
            prop_search search = {rigid, rigid->awake.items[i]};
            const tn_vec3 shift = rigid->travels.items[search.body].shift;
            const tn_bounds end = body_bounds(&rigid->store.bodies.items[search.body]);
            prop_tree_search(&rigid->props, tn_bounds_shift(end, tn_negate(shift)), shift, NULL,
                             try_prop, &search);
        }
    }
}

void displace_prop(rigid_solver *rigid, uint32_t index, tn_vec3 shift)
{
    tn_vec3 *centre = &rigid->store.bodies.items[index].centre;
    tn_vec3 *origin = &rigid->motions.items[rigid->plan.node_of.items[index]].pose.position;
    *centre = tn_add(*centre, shift);
    *origin = tn_add(*origin, shift);
    body_travel *travel = &rigid->travels.items[index];
    *travel = (body_travel){tn_add(travel->shift, shift), INFINITY};
}

void stop_struck_props(rigid_solver *rigid)
{
    if (!memchr(rigid->deflected.items, true, rigid->awake.count)) {
        return;
    }
    share_out(rigid, rigid->awake.count, BODIES_A_JOB, find_cuts);
    for (uint32_t i = 0; i < rigid->awake.count; i++) {
        const float lost = atomic_load(&rigid->plan.nodes.items[i].lost_share);
        if (lost > 0) {
            const uint32_t body = rigid->awake.items[i];
            /* Where it was, a wall that carries it may be by now. */
            tn_vec3 back = tn_scale(rigid->travels.items[body].shift, -lost);
            (void)clip_to_contacts(&rigid->store, body, true, &back);
            displace_prop(rigid, body, back);
            note_rider(rigid, body);
        }
    }
}
