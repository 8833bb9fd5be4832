#include "actors.h"

#include <tenon/nearest.h>

#include "net/prediction.h"
#include "objects/lifecycle.h"
#include "objects/magnitudes.h"
#include "objects/refusals.h"
#include "objects/slots.h"
#include "space/placement.h"
#include "space/view.h"
#include "step.h"
#include "tuning.h"

object *find_actor(const tn_actors *actors, tn_id id)
{
    object *item = find_object(&((const struct scene *)actors->self)->now, id);
    return item && item->actor ? item : NULL;
}

tn_status find_mover(const struct scene *scene, const char *name, const tn_provider **mover,
                     tn_error *error)
{
    const tn_host *host = scene->host;
    for (uint32_t i = 0; (*mover = host->find(host, TN_MOVER, i)); i++) {
        if (!name || tn_same_name((*mover)->plugin, name)) {
            return TN_OK;
        }
    }
    return name ? tn_fail(error, TN_UNSUPPORTED,
                          "the mover \"%s\" is not among those that [modules] chooses", name)
                : tn_fail(error, TN_UNSUPPORTED,
                          "an actor needs a mover; choose one in [modules], such as "
                          "\"mover = source\"");
}

tn_status actor_make(const struct scene *scene, const char *mover, const char *changes,
                     actor **made, tn_error *error)
{
    const tn_provider *provider = NULL;
    tn_status status = find_mover(scene, mover, &provider, error);
    status = status == TN_OK ? actor_allocate(scene->host, provider, changes, made, error) : status;
    if (status != TN_OK) {
        return status;
    }
    actor *character = *made;
    const tn_mover *table = provider->table;
    table->reset(table, character->settings, &character->state.mover);
    character->state.ground_pose.rotation = tn_quat_identity();
    character->state.flags = TN_ACTOR_PLACED;
    return TN_OK;
}

tn_shape shape_of_hull(tn_hull hull)
{
    const tn_vec3 half = tn_bounds_half(hull.bounds);
    tn_shape shape = hull.kind == TN_HULL_BOX ? tn_shape_box(2 * half.x, 2 * half.y, 2 * half.z)
                     : half.z > half.x        ? tn_shape_capsule(half.x, 2 * (half.z - half.x))
                                              : tn_shape_sphere(half.x);
    shape.offset.position = tn_bounds_centre(hull.bounds);
    return shape;
}

bool state_is_sound(const struct scene *scene, const actor *character, const tn_actor_state *state)
{
    const tn_mover *mover = character->mover->table;
    const tn_mover_state *body = &state->mover;
    const tn_vec3 half = tn_bounds_half(body->hull.bounds);
    const float least = LEAST_SIZE_METRES * scene->host->metre;
    /* More than ticks can reach from numbers that were held, and still with a finite square. */
    const float most = 1e15f;
    const tn_quat turn = state->ground_pose.rotation;
    return tn_vec_finite(body->position) && fabsf(state->gravity_scale) <= 1000 &&
           is_within(body->ground_normal, 2) && fabsf(body->eye_height) <= most &&
           is_within(body->velocity, most) && is_within(state->ground_velocity, most) &&
           turn.x * turn.x + turn.y * turn.y + turn.z * turn.z + turn.w * turn.w < 2 &&
           is_within(state->ground_pose.position, most) && body->hull.kind <= TN_HULL_CAPSULE &&
           in_range(scene, body->hull.bounds.min) && in_range(scene, body->hull.bounds.max) &&
           half.x >= least && half.y >= least && half.z >= least &&
           mover->mode_name(mover, body->mode);
}

static float clamp_finite(float value, float limit)
{
    return isfinite(value) ? tn_clamp(value, -limit, limit) : 0;
}

tn_command sound_command(tn_command command)
{
    return (tn_command){clamp_finite(command.forward, 1), clamp_finite(command.side, 1),
                        clamp_finite(command.up, 1),      isfinite(command.yaw) ? command.yaw : 0,
                        clamp_finite(command.pitch, 90),  command.buttons};
}

/* False when memory runs out. */
static bool move_aside(struct scene *scene, aside_search *search, tn_mover_state *body)
{
    update_tree(scene);
    fitting fit = {&scene->level.world, body->hull, scene->host->inch};
    if (!tn_world_fits(fit.world, fit.hull, body->position, TN_MASK_PLAYER) &&
        !escape_overlap(&fit, hull_width(fit.hull), &body->position)) {
        return true;
    }
    fit.world = &scene->whole.world;
    return step_aside(scene->host, &fit, search, &body->position);
}

tn_status add_actor(struct scene *scene, const tn_actor *given, aside_search *search, tn_id *id,
                    tn_error *error)
{
    if (id) {
        *id = TN_ID_NONE;
    }
    if (!given || !TN_HAS(tn_actor, given, pitch)) {
        return tn_fail(error, TN_BAD_INPUT, "set tn_actor.size to the struct's sizeof");
    }
    tn_actor wanted;
    tn_widen(&wanted, sizeof wanted, given);
    if (wanted.flags & ~(TN_ACTOR_NOT_SOLID | TN_ACTOR_MOVE_ASIDE | TN_ACTOR_KNOCKBACK)) {
        return tn_fail(error, TN_UNSUPPORTED, "this scene does not know the actor's flags 0x%x",
                       wanted.flags);
    }
    actor *character = NULL;
    tn_status status =
        actor_make(scene, wanted.mover, wanted.settings ? wanted.settings : "", &character, error);
    if (status != TN_OK) {
        return status;
    }
    tn_mover_state *state = &character->state.mover;
    character->flags = wanted.flags;
    character->command = sound_command((tn_command){.yaw = wanted.yaw, .pitch = wanted.pitch});
    character->previous_yaw = character->command.yaw;
    state->position = wanted.position;
    state->velocity =
        tn_vec_finite(wanted.velocity) ? held_velocity(scene, wanted.velocity) : wanted.velocity;
    if ((wanted.flags & TN_ACTOR_MOVE_ASIDE) && in_range(scene, state->position) &&
        !move_aside(scene, search, state)) {
        actor_release(scene->host, character);
        return tn_fail_memory(error);
    }

    const tn_shape shape = shape_of_hull(state->hull);
    tn_body body = tn_body_default();
    body.kind = TN_BODY_ACTOR;
    body.name = wanted.name;
    body.tag = wanted.tag;
    body.user_data = wanted.user_data;
    body.mass = wanted.mass != 0 ? wanted.mass : tn_unset();
    body.shapes = &shape;
    body.shape_count = 1;
    body.pose.position = state->position;
    body.velocity = state->velocity;
    object *item = NULL;
    status = add_object(scene, &body, character, &item, error);
    if (status != TN_OK) {
        actor_release(scene->host, character);
    } else if (id) {
        *id = item->id;
    }
    return status;
}

static tn_status add(const tn_actors *actors, const tn_actor *given, tn_id *id, tn_error *error)
{
    struct scene *scene = actors->self;
    aside_search search = {.crowd = 1};
    const tn_status status = add_actor(scene, given, &search, id, error);
    scene->host->release(scene->host, search.queue);
    return status;
}

bool is_reshaped(const object *item, const tn_hull *hull, uint32_t contents)
{
    const tn_hull *now = &item->actor->state.mover.hull;
    return now->kind != hull->kind || contents_of(item) != contents ||
           !quad_box_equal(quad_box_load(&now->bounds), quad_box_load(&hull->bounds));
}

tn_status follow_state(struct scene *scene, object *item, bool reshaped, tn_error *error)
{
    const tn_actor_state *state = &item->actor->state;
    const bool moved = !tn_vec_equal(item->pose.position, state->mover.position);
    item->velocity = tn_add(state->mover.velocity, state->ground_velocity);
    if (moved) {
        move_object(&scene->now, item, tn_pose_at(state->mover.position));
    }
    if (reshaped) {
        item->definition->hull = shape_of_hull(state->mover.hull);
    }
    if (!kind_in_range(scene, TN_BODY_ACTOR, state->mover.position)) {
        return hold_at_edge(scene, item, error);
    }
    if (reshaped) {
        note_change(&scene->now, item);
        return update_solver_body(scene, item, error);
    }
    if (moved && scene->solver && !scene->solver_is_behind) {
        scene->solver->place(scene->solver, item->id, item->pose);
    }
    return TN_OK;
}

void place_actor(struct scene *scene, object *item, tn_vec3 position)
{
    tn_actor_state *state = &item->actor->state;
    state->mover.position = position;
    state->mover.velocity = item->velocity;
    state->mover.ground = TN_ID_NONE;
    state->ground_velocity = tn_vec(0, 0, 0);
    state->flags |= TN_ACTOR_PLACED;
    place_object(scene, item, tn_pose_at(position));
}

/* What is sent up from its ground has left it, however slowly. */
void set_actor_velocity(object *item, tn_vec3 velocity)
{
    tn_actor_state *state = &item->actor->state;
    const float rounding = 1e-3f * tn_length(velocity);
    if (state->mover.ground != TN_ID_NONE && velocity.z > item->velocity.z + rounding &&
        tn_dot(tn_sub(velocity, state->ground_velocity), state->mover.ground_normal) > rounding) {
        state->mover.ground = TN_ID_NONE;
        state->mover.ground_normal = state->ground_velocity = tn_vec(0, 0, 0);
    }
    item->velocity = velocity;
    state->mover.velocity = tn_sub(velocity, state->ground_velocity);
}

static tn_id next(const tn_actors *actors, tn_id id)
{
    const population *all = &((const struct scene *)actors->self)->now;
    const uint32_t at = id == TN_ID_NONE ? 0 : slot_position(&all->actors, tn_id_slot(id) + 1);
    return at < all->actors.count ? all->objects.items[all->actors.items[at]].id : TN_ID_NONE;
}

static void read_command(const tn_actors *actors, tn_id id, tn_command *command)
{
    const object *item = find_actor(actors, id);
    *command = item ? item->actor->command : (tn_command){0};
}

static void set_command(const tn_actors *actors, tn_id id, const tn_command *command)
{
    const object *item = find_actor(actors, id);
    if (item && command) {
        item->actor->command = sound_command(*command);
    }
}

static uint32_t read_state(const tn_actors *actors, tn_id id, tn_actor_state *state,
                           tn_actor_result *result)
{
    const object *item = find_actor(actors, id);
    if (state) {
        *state = item ? item->actor->state : (tn_actor_state){0};
    }
    if (result) {
        *result = item ? item->actor->result : (tn_actor_result){0};
    }
    return item != NULL;
}

static const char *mode_name(const tn_actors *actors, tn_id id)
{
    const object *item = find_actor(actors, id);
    const tn_mover *mover = item ? item->actor->mover->table : NULL;
    const char *name = mover ? mover->mode_name(mover, item->actor->state.mover.mode) : NULL;
    return name ? name : "";
}

static void step_copy(const tn_actors *actors, tn_id id, const tn_command *command,
                      tn_actor_state *state, tn_actor_result *result)
{
    object *item = find_actor(actors, id);
    *result = (tn_actor_result){0};
    if (item && state_is_sound(actors->self, item->actor, state)) {
        predict_step(actors->self, item, sound_command(*command), state, result);
    }
}

static void set_state(const tn_actors *actors, tn_id id, const tn_actor_state *state)
{
    object *item = find_actor(actors, id);
    if (item && state && state_is_sound(actors->self, item->actor, state)) {
        const uint32_t contents = contents_of(item);
        const tn_hull hull = item->actor->state.mover.hull;
        item->actor->state = *state;
        place_object(actors->self, item, tn_pose_at(state->mover.position));
        const bool reshaped = is_reshaped(item, &hull, contents);
        refill_solver_unless_ok(actors->self, follow_state(actors->self, item, reshaped, NULL));
    }
}

tn_actors actors_table(struct scene *scene)
{
    return (tn_actors){.size = sizeof(tn_actors),
                       .self = scene,
                       .add = add,
                       .next = next,
                       .command = read_command,
                       .set_command = set_command,
                       .read = read_state,
                       .mode_name = mode_name,
                       .step = step_copy,
                       .set_state = set_state,
                       .definition = read_actor_definition,
                       .set_mover = set_mover,
                       .tune = tune};
}
