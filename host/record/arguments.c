#include "arguments.h"

#include <tenon/actors.h>
#include <tenon/events.h>

/* The fields of a struct from `first` to `last`, all of four bytes. Naming the last one keeps a
 * field that the struct gains later out of format 1. */
#define TAPE_FIELDS(reel, item, type, first, last)                                                 \
    tape_struct((reel), (uint8_t *)(item) + offsetof(type, first),                                 \
                offsetof(type, last) + sizeof((item)->last) - offsetof(type, first))

/* Only the vertices, which are all that the scene reads. Returns what it has read, or NULL. */
static tn_convex *tape_convex(tape *reel, const tn_convex **convex)
{
    const tn_vec3 *given = *convex ? (*convex)->vertices : NULL;
    uint32_t count = given ? (*convex)->vertex_count : 0;
    tape_u32(reel, &count);
    for (uint32_t i = 0; given && i < count; i++) {
        tn_vec3 point = given[i];
        tape_words(reel, &point, sizeof point);
    }
    tn_convex *made = reel->sink ? NULL : tape_room(reel, 1, sizeof(tn_convex), 0);
    tn_vec3 *points = made ? tape_room(reel, count, sizeof(tn_vec3), sizeof(tn_vec3)) : NULL;
    if (points) {
        *made = (tn_convex){.vertices = points, .vertex_count = count};
        *convex = made;
        tape_words(reel, points, count * sizeof(tn_vec3));
    }
    return points ? made : NULL;
}

static void tape_triangles(tape *reel, const tn_convex **mesh)
{
    const uint32_t *given = reel->sink && *mesh ? (*mesh)->indices : NULL;
    uint32_t count = given ? (*mesh)->face_count : 0;
    tn_convex *made = tape_convex(reel, mesh);
    tape_u32(reel, &count);
    for (uint64_t i = 0; given && i < 3ull * count; i++) {
        uint32_t index = given[i];
        tape_u32(reel, &index);
    }
    const size_t size = 3 * sizeof(uint32_t);
    uint32_t *indices = made ? tape_room(reel, count, size, size) : NULL;
    if (indices) {
        made->indices = indices;
        made->face_count = count;
        tape_words(reel, indices, count * size);
    }
}

/* Added to the first word of a record, it says that fields follow which 1.0 did not have. */
#define HAS_MORE 0x10000u

/* Returns whether they do. */
static bool tape_first_word(tape *reel, uint32_t *word, bool has_more)
{
    *word |= has_more ? HAS_MORE : 0;
    tape_u32(reel, word);
    has_more = *word & HAS_MORE;
    *word &= ~HAS_MORE;
    return has_more;
}

static void tape_shape(tape *reel, const roster *worlds, tn_shape *shape)
{
    const bool has_density = tape_first_word(reel, &shape->kind, shape->density != 0);
    tape_words(reel, &shape->offset, offsetof(tn_shape, convex) - offsetof(tn_shape, offset));
    if (has_density) {
        tape_words(reel, &shape->density, sizeof shape->density);
    }
    if (shape->kind == TN_SHAPE_CONVEX) {
        (void)tape_convex(reel, &shape->convex);
    } else if (shape->kind == TN_SHAPE_MESH) {
        tape_triangles(reel, &shape->convex);
    } else if (shape->kind == TN_SHAPE_GROUP) {
        uint32_t world = roster_number(worlds, shape->world);
        tape_u32(reel, &world);
        tape_u32(reel, &shape->group);
        shape->world = roster_item(worlds, world);
    }
}

static void tape_materials(tape *reel, tn_body *body)
{
    tape_text(reel, &body->material);
    TAPE_FIELDS(reel, body, tn_body, rolling_resistance, surface_velocity);
    uint32_t count = body->shape_materials ? body->shape_count : 0;
    tape_u32(reel, &count);
    reel->failed |= count > 0 && count != body->shape_count;
    const char **read = NULL;
    if (!reel->sink && count > 0) {
        body->shape_materials = read = (const char **)tape_room(reel, count, sizeof(char *), 0);
    }
    for (uint32_t i = 0; body->shape_materials && i < count; i++) {
        const char *copy = body->shape_materials[i];
        tape_text(reel, read ? &read[i] : &copy);
    }
}

static void tape_body(tape *reel, const roster *worlds, tn_body *body)
{
    const bool has_materials = tape_first_word(reel, &body->kind, TN_HAS(tn_body, body, surfaces));
    body->size = has_materials ? sizeof *body : offsetof(tn_body, material);
    tape_text(reel, &body->name);
    tape_text(reel, &body->tag);
    tape_u64(reel, &body->user_data);
    tape_u64(reel, &body->category);
    tape_u64(reel, &body->mask);
    TAPE_FIELDS(reel, body, tn_body, flags, pitch);

    body->shape_count = body->shapes ? body->shape_count : 0;
    tape_u32(reel, &body->shape_count);
    tn_shape *read = NULL;
    if (!reel->sink) {
        body->shapes = read =
            tape_room(reel, body->shape_count, sizeof(tn_shape), offsetof(tn_shape, convex));
    }
    for (uint32_t i = 0; body->shapes && i < body->shape_count; i++) {
        tn_shape copy = body->shapes[i];
        tape_shape(reel, worlds, read ? &read[i] : &copy);
    }
    if (has_materials) {
        tape_materials(reel, body);
    }
}

static void tape_actor(tape *reel, tn_actor *actor)
{
    actor->size = sizeof *actor;
    const bool has_mass = tape_first_word(reel, &actor->flags, actor->mass != 0);
    tape_text(reel, &actor->name);
    tape_text(reel, &actor->tag);
    tape_text(reel, &actor->mover);
    tape_text(reel, &actor->settings);
    tape_u64(reel, &actor->user_data);
    TAPE_FIELDS(reel, actor, tn_actor, position, pitch);
    if (has_mass) {
        TAPE_FIELDS(reel, actor, tn_actor, mass, mass);
    }
}

static void tape_state(tape *reel, tn_actor_state *state)
{
    tape_words(reel, &state->mover, offsetof(tn_mover_state, ground));
    tape_u64(reel, &state->mover.ground);
    TAPE_FIELDS(reel, &state->mover, tn_mover_state, ground_normal, own);
    TAPE_FIELDS(reel, state, tn_actor_state, ground_pose, gravity_scale);
}

static void tape_event(tape *reel, tn_event *event)
{
    tape_text(reel, &event->name);
    tape_text(reel, &event->detail);
    tape_text(reel, &event->text);
    tape_u64(reel, &event->a);
    tape_u64(reel, &event->b);
    TAPE_FIELDS(reel, event, tn_event, point, number);
}

/* One of the ABI's own structs, which have pointers and ids in them. */
static void tape_object(tape *reel, const roster *worlds, char kind, const void **pointer)
{
    union {
        tn_body body;
        tn_actor actor;
        tn_actor_state state;
        tn_event event;
    } copy, *item = reel->sink ? &copy : tape_room(reel, 1, sizeof copy, 0);
    if (!item) {
        return;
    }
    if (!reel->sink) {
        *pointer = item;
    } else if (kind == TN_PARAMETER_BODY || kind == TN_PARAMETER_ACTOR) {
        tn_widen(item, kind == TN_PARAMETER_BODY ? sizeof copy.body : sizeof copy.actor, *pointer);
        memcpy(item, *pointer, sizeof copy.body.size);
    } else {
        memcpy(item, *pointer, kind == TN_PARAMETER_EVENT ? sizeof copy.event : sizeof copy.state);
    }
    if (kind == TN_PARAMETER_BODY) {
        tape_body(reel, worlds, &item->body);
    } else if (kind == TN_PARAMETER_ACTOR) {
        tape_actor(reel, &item->actor);
    } else if (kind == TN_PARAMETER_EVENT) {
        tape_event(reel, &item->event);
    } else {
        tape_state(reel, &item->state);
    }
}

static void tape_pointer(tape *reel, const roster *worlds, char kind, bool is_short,
                         argument *value)
{
    uint32_t is_there = is_short || value->pointer;
    if (!is_short) {
        tape_byte(reel, &is_there);
    }
    if (is_there && strchr("BASE", kind)) {
        tape_object(reel, worlds, kind, &value->pointer);
    } else if (is_there && is_short) {
        uint32_t words = (uint32_t)(value->size / sizeof(uint32_t));
        tape_byte(reel, &words);
        value->size = words * sizeof(uint32_t);
        tape_span(reel, &value->pointer, value->size);
    } else if (is_there) {
        tape_bytes(reel, &value->pointer, &value->size);
    }
}

size_t argument_width(uint32_t kind)
{
    return kind == TN_PARAMETER_WORD || kind == TN_PARAMETER_NUMBER ? sizeof(uint32_t)
           : kind == TN_PARAMETER_VECTOR                            ? sizeof(tn_vec3)
           : kind == TN_PARAMETER_POSE                              ? sizeof(tn_pose)
                                                                    : sizeof(uint64_t);
}

void tape_argument(tape *reel, const roster *worlds, char kind, bool is_short, argument *value)
{
    if (strchr("ilwnvP", kind)) {
        tape_words(reel, &value->plain, argument_width((uint32_t)kind));
    } else if (kind == TN_PARAMETER_TEXT || kind == TN_PARAMETER_PATH) {
        tape_text(reel, &value->text);
    } else if (kind == TN_PARAMETER_HANDLE || kind == TN_PARAMETER_LAST_HANDLE) {
        tape_u32(reel, &value->word);
    } else if (kind == TN_PARAMETER_WORLD) {
        uint32_t number = roster_number(worlds, value->pointer);
        tape_u32(reel, &number);
        value->pointer = roster_item(worlds, number);
    } else if (strchr("szaBASE", kind)) {
        tape_pointer(reel, worlds, kind, is_short, value);
    } else if (!is_short && strchr("Ho", kind)) {
        tape_byte(reel, &value->is_absent);
    } else {
        reel->failed |= !strchr("Hoe", kind);
    }
}
