#include "records.h"

#include "actors/actors.h"
#include "materials/materials.h"
#include "objects/definition.h"
#include "objects/lifecycle.h"

enum {
    HAS_SURFACE = 0x10000, /* added to a body's kind: more of its surface follows its numbers */
    LEAST_MATERIAL_BYTES = 30,
    LOAD_BYTES = 52,
};

/* Unlike read_vec3, it lets the numbers be unset. */
static tn_vec3 read_maybe_vec3(byte_reader *reader)
{
    const float x = read_float(reader);
    const float y = read_float(reader);
    return tn_vec(x, y, read_float(reader));
}

/* The plain numbers of a body, in the order stored. */
static const size_t body_numbers[] = {
    offsetof(tn_body, mass),          offsetof(tn_body, density),     offsetof(tn_body, friction),
    offsetof(tn_body, bounciness),    offsetof(tn_body, ground_drag), offsetof(tn_body, damping),
    offsetof(tn_body, gravity_scale), offsetof(tn_body, max_speed),   offsetof(tn_body, facing),
    offsetof(tn_body, pitch),
};

static float *number_of(tn_body *body, uint32_t index)
{
    return (float *)((char *)body + body_numbers[index]);
}

/* What the scene works out is stored unset, so that reading repeats the very steps of adding it. */
void write_definition(const tn_sink *sink, const struct scene *scene, const object *item)
{
    tn_body body = present_body(item);
    body_set_weight(&body, item->definition->given);
    const bool has_surface =
        *body.material || tn_is_set(body.rolling_resistance) || tn_is_set(body.surface_velocity.x);
    write_u32(sink, body.kind | (has_surface ? HAS_SURFACE : 0));
    write_u32(sink, body.flags);
    write_text(sink, body.tag);
    write_u64(sink, body.user_data);
    write_u64(sink, body.category);
    write_u64(sink, body.mask);
    write_pose(sink, body.pose);
    write_vec3(sink, body.velocity);
    write_vec3(sink, body.spin);
    write_vec3(sink, body.centre);
    write_vec3(sink, body.inertia);
    write_vec3(sink, body.inertia_products);
    for (uint32_t i = 0; i < TN_COUNT(body_numbers); i++) {
        write_float(sink, *number_of(&body, i));
    }
    if (has_surface) {
        write_text(sink, body.material);
        write_float(sink, body.rolling_resistance);
        write_vec3(sink, body.surface_velocity);
    }

    if (item->actor) {
        shapes_write(sink, body.shapes, (shape_finishes){0}, 1, &scene->worlds);
    } else {
        collider_write(&scene->shapes, item->definition->collider, sink);
    }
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

tn_status read_definition(byte_reader *reader, struct scene *scene, uint32_t version,
                          definition **made, tn_error *error)
{
    tn_body body = tn_body_default();
    const uint32_t kind = read_u32(reader);
    body.kind = kind & ~(uint32_t)HAS_SURFACE;
    body.flags = read_u32(reader);
    body.tag = read_text(reader);
    body.user_data = read_u64(reader);
    body.category = read_u64(reader);
    body.mask = read_u64(reader);
    body.pose = read_pose(reader);
    body.velocity = read_vec3(reader);
    body.spin = read_vec3(reader);
    body.centre = read_maybe_vec3(reader);
    body.inertia = read_maybe_vec3(reader);
    body.inertia_products = read_vec3(reader);
    for (uint32_t i = 0; i < TN_COUNT(body_numbers); i++) {
        *number_of(&body, i) = read_float(reader);
    }
    if (kind & HAS_SURFACE) {
        body.material = read_text(reader);
        body.rolling_resistance = read_float(reader);
        body.surface_velocity = read_maybe_vec3(reader);
    }
    body.friction = version > 1 ? body.friction : friction_as_given(scene, body.friction);
    collider *shapes = NULL;
    const tn_status status = collider_read(&scene->shapes, reader, &shapes, error);
    return reader->failed    ? fail_damaged(error)
           : status != TN_OK ? status
                             : definition_make_with(scene, &body, shapes, made, error);
}

static void write_mover_state(const tn_sink *sink, const tn_mover_state *state)
{
    write_vec3(sink, state->position);
    write_vec3(sink, state->velocity);
    write_u64(sink, state->ground);
    write_vec3(sink, state->ground_normal);
    write_u32(sink, state->hull.kind);
    write_vec3(sink, state->hull.bounds.min);
    write_vec3(sink, state->hull.bounds.max);
    write_float(sink, state->eye_height);
    write_u32(sink, state->mode);
    write_u32(sink, state->flags);
    write_u32(sink, state->water_level);
    for (uint32_t i = 0; i < TN_COUNT(state->own); i++) {
        write_u32(sink, state->own[i]);
    }
}

static void read_mover_state(byte_reader *reader, tn_mover_state *state)
{
    state->position = read_vec3(reader);
    state->velocity = read_vec3(reader);
    state->ground = read_u64(reader);
    state->ground_normal = read_vec3(reader);
    state->hull.kind = read_u32(reader);
    state->hull.bounds.min = read_vec3(reader);
    state->hull.bounds.max = read_vec3(reader);
    state->eye_height = read_finite(reader);
    state->mode = read_u32(reader);
    state->flags = read_u32(reader);
    state->water_level = read_u32(reader);
    for (uint32_t i = 0; i < TN_COUNT(state->own); i++) {
        state->own[i] = read_u32(reader);
    }
}

/* Systems may read an actor's last result in the next tick, so it is state too. */
static void write_result(const tn_sink *sink, const tn_actor_result *result)
{
    const tn_move_result *move = &result->move;
    write_u64(sink, result->obstacle);
    write_float(sink, result->turn);
    write_u32(sink, move->flags);
    write_vec3(sink, tn_vec(move->landing_speed, move->fall_damage, move->step_rise));
    write_u32(sink, move->bump_count);
    for (uint32_t i = 0; i < move->bump_count && i < TN_MOST_BUMPS; i++) {
        write_u64(sink, move->bumps[i].object);
        write_vec3(sink, move->bumps[i].normal);
        write_float(sink, move->bumps[i].speed);
    }
}

static void read_result(byte_reader *reader, tn_actor_result *result)
{
    tn_move_result *move = &result->move;
    result->obstacle = read_u64(reader);
    result->turn = read_finite(reader);
    move->flags = read_u32(reader);
    move->landing_speed = read_finite(reader);
    move->fall_damage = read_finite(reader);
    move->step_rise = read_finite(reader);
    move->bump_count = read_u32(reader);
    reader->failed |= move->bump_count > TN_MOST_BUMPS;
    for (uint32_t i = 0; i < move->bump_count && !reader->failed; i++) {
        move->bumps[i].object = read_u64(reader);
        move->bumps[i].normal = read_vec3(reader);
        move->bumps[i].speed = read_finite(reader);
    }
}

void write_actor(const tn_sink *sink, const actor *character)
{
    const tn_command *command = &character->command;
    write_text(sink, character->mover->plugin);
    write_text(sink, character->changes);
    write_u32(sink, character->flags);
    write_vec3(sink, tn_vec(command->forward, command->side, command->up));
    write_vec3(sink, tn_vec(command->yaw, command->pitch, character->previous_yaw));
    write_u32(sink, command->buttons);
    write_u64(sink, character->carrier);
    write_mover_state(sink, &character->state.mover);
    write_pose(sink, character->state.ground_pose);
    write_vec3(sink, character->state.ground_velocity);
    write_u32(sink, character->state.flags);
    write_result(sink, &character->result);
    write_float(sink, character->state.gravity_scale);
}

tn_status read_actor(byte_reader *reader, const struct scene *scene, uint32_t version, actor **made,
                     tn_error *error)
{
    const char *mover_name = read_text(reader);
    const char *changes = read_text(reader);
    const tn_status status =
        reader->failed ? fail_damaged(error) : actor_make(scene, mover_name, changes, made, error);
    if (status != TN_OK) {
        return status;
    }
    actor *character = *made;
    character->flags = read_u32(reader);
    const tn_vec3 wish = read_vec3(reader);
    const tn_vec3 angles = read_vec3(reader);
    character->command = (tn_command){wish.x, wish.y, wish.z, angles.x, angles.y, read_u32(reader)};
    character->previous_yaw = angles.z;
    character->carrier = read_u64(reader);
    read_mover_state(reader, &character->state.mover);
    character->state.ground_pose = read_pose(reader);
    character->state.ground_velocity = read_vec3(reader);
    character->state.flags = read_u32(reader);
    read_result(reader, &character->result);
    character->state.gravity_scale = version > 1 ? read_finite(reader) : 0;
    return reader->failed || !state_is_sound(scene, character, &character->state)
               ? fail_damaged(error)
               : TN_OK;
}

void write_materials(const tn_sink *sink, const population *all)
{
    write_u32(sink, all->surfaces_changed);
    write_u32(sink, all->materials.count);
    for (uint32_t i = 0; i < all->materials.count; i++) {
        write_text(sink, all->materials.items[i].name);
        surface_write(sink, all->materials.items[i].surface);
    }
}

bool read_materials(byte_reader *reader, const tn_host *host, population *all)
{
    material_list *list = &all->materials;
    all->surfaces_changed = read_u32(reader);
    const uint32_t count = read_count(reader, LEAST_MATERIAL_BYTES);
    if (!ARRAY_RESERVE(host, list, count)) {
        return false;
    }
    for (; list->count < count && !reader->failed; list->count++) {
        material *made = &list->items[list->count];
        const char *name = read_text(reader);
        const tn_surface surface = surface_read(reader);
        reader->failed |= material_make(name, &surface, made, NULL) != TN_OK ||
                          (list->count > 0 && compare_material_names(made[-1].name, name) >= 0);
    }
    return true;
}

void write_loads(const tn_sink *sink, const population *all)
{
    write_u32(sink, all->loads.count);
    for (uint32_t i = 0; i < all->loads.count; i++) {
        const pending_load *pending = &all->loads.items[i];
        write_u64(sink, pending->load.body);
        write_vec3(sink, pending->load.force);
        write_vec3(sink, pending->load.torque);
        write_float(sink, pending->load.mass);
        write_float(sink, pending->load.inertia);
        write_float(sink, pending->start);
        write_float(sink, pending->end);
        write_u32(sink, pending->is_steady | pending->is_open << 1);
    }
}

bool read_loads(byte_reader *reader, const tn_host *host, population *all)
{
    const uint32_t count = read_count(reader, LOAD_BYTES);
    if (!ARRAY_RESERVE(host, &all->loads, count)) {
        return false;
    }
    for (; all->loads.count < count; all->loads.count++) {
        pending_load *pending = &all->loads.items[all->loads.count];
        pending->load.body = read_u64(reader);
        pending->load.force = read_vec3(reader);
        pending->load.torque = read_vec3(reader);
        pending->load.mass = read_finite(reader);
        pending->load.inertia = read_finite(reader);
        pending->start = read_finite(reader);
        pending->end = read_finite(reader);
        const uint32_t flags = read_u32(reader);
        pending->is_steady = flags & 1;
        pending->is_open = flags >> 1 & 1;
        reader->failed |= pending->load.mass < 0 || pending->load.inertia < 0 || pending->start < 0;
    }
    return true;
}
