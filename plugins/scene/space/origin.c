#include "origin.h"

#include "objects/definition.h"
#include "objects/lifecycle.h"
#include "objects/magnitudes.h"
#include "objects/worlds.h"
#include "placement.h"

tn_status need_solver_origin(const struct scene *scene, const char *purpose, tn_error *error)
{
    return !scene->solver || scene->solver_origin
               ? TN_OK
               : tn_fail(error, TN_UNSUPPORTED,
                         "%s needs a solver that offers \"%s\", which \"%s\" does not", purpose,
                         TN_SOLVER_ORIGIN, scene->solver_provider->plugin);
}

void place_world(struct scene *scene, uint32_t index)
{
    sited_world *level = &scene->levels.items[index];
    const dvec zero = dvec_sub(level->site, scene->now.origin);
    level->placed = world_placed_at(scene->worlds.items[index], zero);
    if (index < scene->level_parts.count) {
        parts_place(&scene->level_parts.items[index], zero);
    }
    if (scene->solver_origin) {
        scene->solver_origin->place_world(scene->solver_origin, level->placed.world,
                                          &(tn_site){zero.x, zero.y, zero.z});
    }
    note_lone_world(scene);
}

void place_worlds(struct scene *scene)
{
    for (uint32_t i = 0; i < scene->worlds.count; i++) {
        place_world(scene, i);
    }
}

/* What is held at the edge already does not count. */
static tn_status refuse_strays(const struct scene *scene, tn_vec3 to, tn_error *error)
{
    const population *all = &scene->now;
    for (uint32_t slot = 0; slot < all->objects.count; slot++) {
        const object *item = &all->objects.items[slot];
        if (item->definition && !(item->flags & TN_OBJECT_OUT_OF_RANGE) &&
            !is_within(tn_sub(item->pose.position, to), scene->ranges[item->kind])) {
            return tn_fail(error, TN_BAD_INPUT,
                           "the origin cannot move there: the object \"%s\" in slot %u would be "
                           "over %g m from it; remove that first",
                           item->name ? item->name : item->definition->body.tag, slot,
                           scene->ranges[item->kind] / scene->host->metre);
        }
    }
    for (uint32_t i = 0; i < all->joints.count; i++) {
        const joint_slot *slot = &all->joints.items[i];
        for (uint32_t side = 0; side < 2 && slot->is_used; side++) {
            if (slot->joint.bodies[side] == TN_ID_WORLD &&
                !is_within(tn_sub(slot->joint.frames[side].position, to), scene->range)) {
                return tn_fail(error, TN_BAD_INPUT,
                               "the origin cannot move there: the joint \"%s\" in slot %u would be "
                               "anchored out of range; remove that first",
                               slot->name, i);
            }
        }
    }
    return TN_OK;
}

static tn_status refuse_shift(const struct scene *scene, tn_vec3 to, tn_error *error)
{
    if (!is_on_map(dvec_add(scene->now.origin, dvec_from(to)))) {
        return tn_fail(error, TN_BAD_INPUT, "the origin must stay finite, and within %g of zero",
                       TN_FARTHEST_SITE);
    }
    if (scene->is_moving_objects) {
        return tn_fail(error, TN_BAD_INPUT,
                       "the origin cannot move while objects do; shift it between ticks, or in "
                       "TN_PHASE_INPUT or TN_PHASE_REACTIONS");
    }
    const tn_status status = need_solver_origin(scene, "shifting the origin", error);
    return status == TN_OK ? refuse_strays(scene, to, error) : status;
}

static void shift_actor(actor *character, tn_vec3 to)
{
    tn_actor_state *state = &character->state;
    const tn_mover *mover = character->mover->table;
    state->mover.position = tn_sub(state->mover.position, to);
    if (state->mover.ground != TN_ID_NONE && state->mover.ground != TN_ID_WORLD) {
        state->ground_pose.position = tn_sub(state->ground_pose.position, to);
    }
    if (TN_HAS(tn_mover, mover, shift) && mover->shift) {
        mover->shift(mover, &state->mover, to);
    }
}

static void shift_population(population *all, tn_vec3 to)
{
    for (uint32_t slot = 0; slot < all->objects.count; slot++) {
        object *item = &all->objects.items[slot];
        if (item->definition) {
            item->pose.position = tn_sub(item->pose.position, to);
            item->previous.position = tn_sub(item->previous.position, to);
        }
        if (item->actor) {
            shift_actor(item->actor, to);
        }
    }
    for (uint32_t i = 0; i < all->touches.count; i++) {
        all->touches.items[i].point = tn_sub(all->touches.items[i].point, to);
    }
    for (uint32_t i = 0; i < all->joints.count; i++) {
        tn_joint *joint = &all->joints.items[i].joint;
        for (uint32_t side = 0; side < 2; side++) {
            if (all->joints.items[i].is_used && joint->bodies[side] == TN_ID_WORLD) {
                joint->frames[side].position = tn_sub(joint->frames[side].position, to);
            }
        }
    }
    moving_tree_shift(&all->tree, tn_negate(to));
    all->origin = dvec_add(all->origin, dvec_from(to));
    all->changes++;
}

static void keep_strays_at_edge(struct scene *scene)
{
    for (uint32_t slot = 0; slot < scene->now.objects.count; slot++) {
        object *item = &scene->now.objects.items[slot];
        if (!item->definition || is_within(item->pose.position, scene->ranges[item->kind])) {
            continue;
        }
        const tn_vec3 edge = held_within(item->pose.position, scene->ranges[item->kind]);
        teleport_object(&scene->now, item, (tn_pose){edge, item->pose.rotation});
        if (item->actor) {
            item->actor->state.mover.position = edge;
        }
        refill_solver_unless_ok(scene, update_solver_body(scene, item, NULL));
    }
}

static tn_status shift(const tn_origin *origin, tn_vec3 to, tn_error *error)
{
    struct scene *scene = origin->self;
    const tn_status status = refuse_shift(scene, to, error);
    if (status != TN_OK || tn_vec_equal(to, tn_vec(0, 0, 0))) {
        return status;
    }
    shift_population(&scene->now, to);
    scene->rays.is_fitted = false;
    scene->sensors_in_doubt = true;
    if (scene->solver_origin) {
        scene->solver_origin->shift(scene->solver_origin, to);
    }
    place_worlds(scene);
    keep_strays_at_edge(scene);
    const tn_provider *other = NULL;
    for (uint32_t i = 0; (other = scene->host->find(scene->host, TN_ORIGIN_FOLLOWER, i)); i++) {
        const tn_origin_follower *follower = other->table;
        follower->shift(follower, to);
    }
    return TN_OK;
}

static tn_site site(const tn_origin *origin)
{
    const dvec now = ((const struct scene *)origin->self)->now.origin;
    return (tn_site){now.x, now.y, now.z};
}

static tn_status add_world_at(const tn_origin *origin, const tn_world *world, const tn_site *at,
                              tn_error *error)
{
    if (!at || !is_on_map((dvec){at->x, at->y, at->z})) {
        return tn_fail(error, TN_BAD_INPUT, "a world's site must be finite, and within %g of zero",
                       TN_FARTHEST_SITE);
    }
    return add_sited_world(origin->self, world, (dvec){at->x, at->y, at->z}, error);
}

static tn_vec3 world_position(const tn_origin *origin, const tn_world *world)
{
    const struct scene *scene = origin->self;
    const uint32_t index = world_list_find(&scene->worlds, world);
    return dvec_round(index < scene->worlds.count ? scene->levels.items[index].placed.zero
                                                  : dvec_negate(scene->now.origin));
}

tn_origin origin_table(struct scene *scene)
{
    return (tn_origin){sizeof(tn_origin), 0, scene, shift, site, add_world_at, world_position};
}
