#include "entry.h"

/* Each letter of a layout is a field:
 *
 *     i  an id or a long number    t  a text             P  a pose        S  an actor's state
 *     w  a word                    T  one that is there  B  a body        E  an event
 *     n  a number                  b  bytes              A  an actor      K  controls
 *     v  a vector                  h  hashes             C  a command     M  a car's model
 */
static const struct kind_rule {
    const char *interface;
    const char *layout;
} rules[ENTRY_KINDS] = {
    [ENTRY_INI] = {NULL, "Tb"},     /* its absolute path and its bytes */
    [ENTRY_OVERRIDE] = {NULL, "T"}, /* as given to --set */
    [ENTRY_FILE] = {NULL, "Tii"},   /* path, size and hash */
    [ENTRY_PLUGIN] = {NULL, "Tw"}, /* whose hash comes next in each list, and its state's version */
    [ENTRY_COMPARE] = {NULL, "h"}, /* at the start and at the end */
    [ENTRY_TICK] = {NULL, "h"},    /* after it */
    [ENTRY_CHECKPOINT] = {NULL, ""}, /* they are numbered from 1 */
    [ENTRY_ROLLBACK] = {NULL, "w"},  /* to that checkpoint */
    [ENTRY_SNAPSHOT] = {NULL, "b"},  /* was restored */
    [ENTRY_LOAD] = {NULL, "Tt"},     /* a module: its plugin and its text */
    [ENTRY_UNLOAD] = {NULL, "w"},

    [CALL_ADD] = {TN_BODIES, "B"},
    [CALL_REMOVE] = {TN_BODIES, "i"},
    [CALL_REDEFINE] = {TN_BODIES, "iB"},
    [CALL_PLACE] = {TN_BODIES, "iP"},
    [CALL_SET_VELOCITY] = {TN_BODIES, "ivv"},
    [CALL_ADD_FORCE] = {TN_BODIES, "ivv"},
    [CALL_ADD_IMPULSE] = {TN_BODIES, "ivv"},
    [CALL_IGNORE] = {TN_BODIES, "iiw"},
    [CALL_SET_GRAVITY] = {TN_BODIES, "v"},
    [CALL_ADD_WORLD] = {TN_BODIES, "w"},
    [CALL_REMOVE_WORLD] = {TN_BODIES, "w"},
    [CALL_TRAVEL] = {TN_BODIES, "iv"},
    [CALL_FACE] = {TN_BODIES, "inn"},
    [CALL_ADD_ACTOR] = {TN_ACTORS, "A"},
    [CALL_SET_COMMAND] = {TN_ACTORS, "iC"},
    [CALL_SET_STATE] = {TN_ACTORS, "iS"},
    [CALL_RAISE] = {TN_EVENTS, "E"},
    [CALL_SET_CONTROLS] = {TN_VEHICLES, "iK"},
    [CALL_BOOST] = {TN_WHEELS, "in"},
    [CALL_RESPAWN] = {TN_WHEELS, "i"},
    [CALL_SET_MODEL] = {TN_CARS, "iM"},
    [CALL_SET_ENGINE] = {TN_CARS, "iw"},
    [CALL_SET_SPEED] = {TN_CARS, "in"},
    [CALL_SET_LOAD] = {TN_CARS, "in"},
    [CALL_FIT_TANK] = {TN_CARS, "in"},
    [CALL_REFUEL] = {TN_CARS, "in"},
    [CALL_MOVE_BY] = {TN_WALKING, "iv"},
    [CALL_JUMP] = {TN_WALKING, "in"},
    [CALL_BUILD_MAP] = {TN_WALKING, "tn"},
    [CALL_LOAD_MAP] = {TN_WALKING, "tn"},
    [CALL_RELEASE_MAP] = {TN_WALKING, "w"},
    [CALL_SEND] = {TN_ENTITIES, "tti"},
};

/* The fields of a struct from `first` to `last`, all of four bytes. Naming the last one keeps a
 * field that the struct gains later out of format 1. */
#define TAPE_FIELDS(reel, item, type, first, last)                                                 \
    tape_struct((reel), (uint8_t *)(item) + offsetof(type, first),                                 \
                offsetof(type, last) + sizeof((item)->last) - offsetof(type, first))

const char *entry_interface(entry_kind kind)
{
    return rules[kind].interface;
}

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

static void tape_shape(tape *reel, const roster *worlds, tn_shape *shape)
{
    const uint32_t has_density = 0x10000; /* added to the kind */
    shape->kind |= shape->density != 0 ? has_density : 0;
    tape_words(reel, shape, offsetof(tn_shape, convex));
    if (shape->kind & has_density) {
        shape->kind &= ~has_density;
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

static void tape_body(tape *reel, const roster *worlds, tn_body *body)
{
    body->size = sizeof *body;
    tape_u32(reel, &body->kind);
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
}

static void tape_actor(tape *reel, tn_actor *actor)
{
    actor->size = sizeof *actor;
    tape_u32(reel, &actor->flags);
    tape_text(reel, &actor->name);
    tape_text(reel, &actor->tag);
    tape_text(reel, &actor->mover);
    tape_text(reel, &actor->settings);
    tape_u64(reel, &actor->user_data);
    TAPE_FIELDS(reel, actor, tn_actor, position, pitch);
}

static void tape_state(tape *reel, tn_actor_state *state)
{
    tape_words(reel, &state->mover, offsetof(tn_mover_state, ground));
    tape_u64(reel, &state->mover.ground);
    TAPE_FIELDS(reel, &state->mover, tn_mover_state, ground_normal, own);
    TAPE_FIELDS(reel, state, tn_actor_state, ground_pose, reserved);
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

static void tape_hashes(tape *reel, entry *item)
{
    tape_byte(reel, &item->word);
    reel->failed |= item->word > TN_MOST_PLUGINS;
    for (uint32_t i = 0; i < item->word && !reel->failed; i++) {
        tape_u64(reel, &item->hashes[i]);
    }
}

/* The fields that an entry has at most one of. */
static void tape_single(tape *reel, const roster *worlds, entry *item, char letter)
{
    switch (letter) {
    case 'w':
        tape_u32(reel, &item->word);
        break;
    case 'b':
        tape_bytes(reel, &item->bytes, &item->byte_count);
        break;
    case 'h':
        tape_hashes(reel, item);
        break;
    case 'P':
        tape_words(reel, &item->pose, sizeof item->pose);
        break;
    case 'B':
        tape_body(reel, worlds, &item->body);
        break;
    case 'A':
        tape_actor(reel, &item->actor);
        break;
    case 'C':
        TAPE_FIELDS(reel, &item->command, tn_command, forward, buttons);
        break;
    case 'S':
        tape_state(reel, &item->state);
        break;
    case 'E':
        tape_event(reel, &item->event);
        break;
    case 'K':
        TAPE_FIELDS(reel, &item->controls, tn_controls, throttle, handbrake);
        break;
    default:
        TAPE_FIELDS(reel, &item->model, tn_car_model, size, consumption);
    }
}

void tape_entry(tape *reel, const roster *worlds, entry *item)
{
    if (!reel->sink) {
        tape_drop_scraps(reel);
        memset(item, 0, sizeof *item);
    }
    uint32_t kind = item->kind;
    tape_byte(reel, &kind);
    reel->failed |= kind == 0 || kind >= ENTRY_KINDS;
    if (reel->failed) {
        return;
    }
    item->kind = (entry_kind)kind;
    if (rules[kind].interface) {
        tape_byte(reel, &item->provider);
    }
    uint32_t ids = 0, numbers = 0, vectors = 0, texts = 0;
    for (const char *letter = rules[kind].layout; *letter; letter++) {
        if (*letter == 'i') {
            tape_u64(reel, &item->ids[ids++]);
        } else if (*letter == 'n') {
            tape_words(reel, &item->numbers[numbers++], sizeof(float));
        } else if (*letter == 'v') {
            tape_words(reel, &item->vectors[vectors++], sizeof(tn_vec3));
        } else if (*letter == 't' || *letter == 'T') {
            tape_text(reel, &item->texts[texts]);
            reel->failed |= !item->texts[texts++] && *letter == 'T';
        } else {
            tape_single(reel, worlds, item, *letter);
        }
    }
}
