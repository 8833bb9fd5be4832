#include "records.h"

#include "actors/actors.h"
#include "materials/materials.h"
#include "objects/definition.h"
#include "space/placement.h"

enum {
    LEAST_MATERIAL_BYTES = 30,
    LOAD_BYTES = 52,
};

void transfer_motion(transfer *way, const population *all, object *item)
{
    item->flags = (uint8_t)transfer_word(way, item->flags);
    /* A hash needs only the pose of a body that sleeps. */
    const bool is_still = way->is_hash && (item->flags & TN_OBJECT_ASLEEP);
    if (!is_still) {
        tn_pose *previous = way->reader || has_moved(all, item) ? &item->previous : &item->pose;
        TRANSFER_FINITE(way, *previous);
    }
    TRANSFER_FINITE(way, item->pose);
    if (!is_still) {
        TRANSFER_FINITE(way, item->velocity);
        TRANSFER_FINITE(way, item->spin);
    }
    TRANSFER_FINITE(way, item->facing);
    TRANSFER_FINITE(way, item->pitch);
    TRANSFER_INTEGERS(way, item->user_data);
}

static void transfer_numbers(transfer *way, tn_body *body)
{
    TRANSFER_FLOATS(way, body->centre);
    TRANSFER_FLOATS(way, body->inertia);
    TRANSFER_FINITE(way, body->inertia_products);
    TRANSFER_FLOATS(way, body->mass);
    TRANSFER_FLOATS(way, body->density);
    TRANSFER_FLOATS(way, body->friction);
    TRANSFER_FLOATS(way, body->bounciness);
    TRANSFER_FLOATS(way, body->ground_drag);
    TRANSFER_FLOATS(way, body->damping);
    TRANSFER_FLOATS(way, body->gravity_scale);
    TRANSFER_FLOATS(way, body->max_speed);
}

void transfer_design(transfer *way, tn_body *body)
{
    TRANSFER_INTEGERS(way, body->kind);
    TRANSFER_INTEGERS(way, body->flags);
    body->tag = transfer_text(way, body->tag);
    TRANSFER_INTEGERS(way, body->category);
    TRANSFER_INTEGERS(way, body->mask);
    transfer_numbers(way, body);
    body->material = transfer_text(way, body->material);
    TRANSFER_FLOATS(way, body->rolling_resistance);
    TRANSFER_FLOATS(way, body->surface_velocity);
}

tn_body design_as_given(const struct scene *scene, const definition *item)
{
    tn_body body = item->body;
    body_set_weight(&body, item->given);
    if (body.ground_drag == defaults_of(scene).ground_drag) {
        body.ground_drag = tn_unset();
    }
    return body;
}

/* Version 1 stored the solver's default for a friction that nobody gave. Under body-world, and with
 * no solver, that was 0, which actors would now take for ice. */
static float friction_as_given(const struct scene *scene, float stored)
{
    const bool was_unused =
        !scene->solver || !tn_provider_can(scene->solver_provider, TN_CAN_ROTATION);
    return stored == defaults_of(scene).friction || (stored == 0 && was_unused) ? tn_unset()
                                                                                : stored;
}

void read_object_of_version_1(transfer *way, const struct scene *scene, object *item, tn_body *body)
{
    item->flags = (uint8_t)transfer_word(way, 0);
    TRANSFER_FINITE(way, item->previous);
    TRANSFER_INTEGERS(way, body->kind);
    TRANSFER_INTEGERS(way, body->flags);
    body->tag = transfer_text(way, NULL);
    TRANSFER_INTEGERS(way, item->user_data);
    TRANSFER_INTEGERS(way, body->category);
    TRANSFER_INTEGERS(way, body->mask);
    TRANSFER_FINITE(way, item->pose);
    TRANSFER_FINITE(way, item->velocity);
    TRANSFER_FINITE(way, item->spin);
    transfer_numbers(way, body);
    TRANSFER_FINITE(way, item->facing);
    TRANSFER_FINITE(way, item->pitch);
    body->friction = friction_as_given(scene, body->friction);
}

static void transfer_mover_state(transfer *way, tn_mover_state *state)
{
    TRANSFER_FINITE(way, state->position);
    TRANSFER_FINITE(way, state->velocity);
    TRANSFER_INTEGERS(way, state->ground);
    TRANSFER_FINITE(way, state->ground_normal);
    TRANSFER_INTEGERS(way, state->hull.kind);
    TRANSFER_FINITE(way, state->hull.bounds);
    TRANSFER_FINITE(way, state->eye_height);
    TRANSFER_INTEGERS(way, state->mode);
    TRANSFER_INTEGERS(way, state->flags);
    TRANSFER_INTEGERS(way, state->water_level);
    TRANSFER_INTEGERS(way, state->own);
}

/* Systems may read an actor's last result in the next tick, so it is state too. */
static void transfer_result(transfer *way, tn_actor_result *result)
{
    tn_move_result *move = &result->move;
    TRANSFER_INTEGERS(way, result->obstacle);
    TRANSFER_FINITE(way, result->turn);
    TRANSFER_INTEGERS(way, move->flags);
    TRANSFER_FINITE(way, move->landing_speed);
    TRANSFER_FINITE(way, move->fall_damage);
    TRANSFER_FINITE(way, move->step_rise);
    TRANSFER_INTEGERS(way, move->bump_count);
    transfer_require(way, move->bump_count <= TN_MOST_BUMPS);
    for (uint32_t i = 0; i < move->bump_count && i < TN_MOST_BUMPS; i++) {
        TRANSFER_INTEGERS(way, move->bumps[i].object);
        TRANSFER_FINITE(way, move->bumps[i].normal);
        TRANSFER_FINITE(way, move->bumps[i].speed);
    }
}

void transfer_actor(transfer *way, actor *character)
{
    tn_command *command = &character->command;
    TRANSFER_INTEGERS(way, character->flags);
    TRANSFER_FINITE(way, command->forward);
    TRANSFER_FINITE(way, command->side);
    TRANSFER_FINITE(way, command->up);
    TRANSFER_FINITE(way, command->yaw);
    TRANSFER_FINITE(way, command->pitch);
    TRANSFER_FINITE(way, character->previous_yaw);
    TRANSFER_INTEGERS(way, command->buttons);
    TRANSFER_INTEGERS(way, character->carrier);
    transfer_mover_state(way, &character->state.mover);
    TRANSFER_FINITE(way, character->state.ground_pose);
    TRANSFER_FINITE(way, character->state.ground_velocity);
    TRANSFER_INTEGERS(way, character->state.flags);
    transfer_result(way, &character->result);
    if (way->version > 1) {
        TRANSFER_FINITE(way, character->state.gravity_scale);
    }
}

bool transfer_materials(transfer *way, const tn_host *host, material_list *list)
{
    const bool fits = TRANSFER_LENGTH(way, host, list, LEAST_MATERIAL_BYTES);
    for (uint32_t i = 0; i < list->count; i++) {
        material *item = &list->items[i];
        const char *name = transfer_text(way, item->name);
        tn_surface surface = item->surface;
        TRANSFER_FLOATS(way, surface.friction);
        TRANSFER_FLOATS(way, surface.bounciness);
        TRANSFER_FLOATS(way, surface.rolling_resistance);
        TRANSFER_FLOATS(way, surface.velocity);
        TRANSFER_INTEGERS(way, surface.friction_combine);
        TRANSFER_INTEGERS(way, surface.bounciness_combine);
        if (way->reader) {
            transfer_require(way, material_make(name, &surface, item, NULL) == TN_OK &&
                                      (i == 0 || compare_material_names(item[-1].name, name) < 0));
        }
    }
    return fits;
}

bool transfer_loads(transfer *way, const tn_host *host, population *all)
{
    const bool fits = TRANSFER_LENGTH(way, host, &all->loads, LOAD_BYTES);
    for (uint32_t i = 0; i < all->loads.count; i++) {
        pending_load *pending = &all->loads.items[i];
        TRANSFER_INTEGERS(way, pending->load.body);
        TRANSFER_FINITE(way, pending->load.force);
        TRANSFER_FINITE(way, pending->load.torque);
        TRANSFER_FINITE(way, pending->load.mass);
        TRANSFER_FINITE(way, pending->load.inertia);
        TRANSFER_FINITE(way, pending->start);
        TRANSFER_FINITE(way, pending->end);
        const uint32_t flags = transfer_word(way, pending->is_steady | pending->is_open << 1);
        pending->is_steady = flags & 1;
        pending->is_open = flags >> 1 & 1;
        transfer_require(way, pending->load.mass >= 0 && pending->load.inertia >= 0 &&
                                  pending->start >= 0);
    }
    return fits;
}

bool transfer_late_commands(transfer *way, const tn_host *host, population *all)
{
    const bool fits = TRANSFER_LENGTH(way, host, &all->late_commands, sizeof(late_command));
    for (uint32_t i = 0; i < all->late_commands.count; i++) {
        late_command *late = &all->late_commands.items[i];
        transfer_bytes(way, late, sizeof *late);
        late->command = sound_command(late->command);
    }
    return fits;
}

uint64_t group_digest(const tn_group *group)
{
    const uint64_t counts = (uint64_t)group->piece_count << 32 | group->mesh_count;
    return hash_words(hash_mix(HASH_START, counts), &group->bounds, sizeof group->bounds);
}

static void describe_design(transfer *way, void *body)
{
    transfer_design(way, body);
}

/* An actor's shape is a part of its state. */
uint64_t design_digest(const struct scene *scene, const definition *item)
{
    tn_body body = design_as_given(scene, item);
    uint64_t hash = transfer_hash(describe_design, &body);
    if (!definition_uses_world(item, NULL)) {
        return body.kind == TN_BODY_ACTOR ? hash : hash_mix(hash, item->collider->shared.hash);
    }
    for (const tn_shape *shape = body.shapes; shape != body.shapes + body.shape_count; shape++) {
        hash = hash_words(hash_mix(hash, shape->kind), &shape->offset, sizeof shape->offset);
        hash = shape->kind == TN_SHAPE_GROUP
                   ? hash_mix(
                         hash,
                         group_digest(&shape->world->geometry(shape->world)->groups[shape->group]))
                   : hash_words(hash, &shape->half, sizeof shape->half);
    }
    return hash;
}
