/* The bodies in a snapshot, with the pairs of them that ignore each other and their fat bounds. */
#include "state.h"

#define UNIT_TOLERANCE 1e-3f
/* Far beyond any range, and far short of the bounds that a tree gives its unused lanes. */
#define FURTHEST 1e12f

enum body_flag {
    BODY_AWAKE = 1 << 0,
    BODY_DRIVEN = 1 << 1, /* the others are TN_BODY_LOCKS and TN_BODY_ONE_WAY */
};

static void transfer_place(transfer *way, tn_vec3 *point)
{
    TRANSFER_FINITE(way, *point);
    transfer_require(way, tn_length(*point) < FURTHEST);
}

static void transfer_rotation(transfer *way, tn_quat *q)
{
    TRANSFER_FINITE(way, *q);
    transfer_require(way, fabsf(q->x * q->x + q->y * q->y + q->z * q->z + q->w * q->w - 1) <
                              UNIT_TOLERANCE);
}

static void transfer_member(transfer *way, bits *set, uint32_t index)
{
    if (transfer_word(way, bits_have(set, index)) && way->reader) {
        bits_add(set, index);
    }
}

static uint32_t flags_of(const rigid_store *store, uint32_t index)
{
    const rigid_body *body = &store->bodies.items[index];
    return (bits_have(&store->awake, index) ? BODY_AWAKE : 0) |
           (bits_have(&store->driven, index) ? BODY_DRIVEN : 0) | locks_of(body) |
           (body->is_one_way ? TN_BODY_ONE_WAY : 0);
}

/* Returns whether a body of that kind can have those flags. */
static bool adopt_kind(rigid_store *store, uint32_t index, uint32_t kind, uint32_t flags)
{
    rigid_body *body = &store->bodies.items[index];
    const uint32_t allowed = kind == TN_BODY_DYNAMIC     ? BODY_AWAKE | TN_BODY_LOCKS
                             : kind == TN_BODY_KINEMATIC ? BODY_DRIVEN | TN_BODY_ONE_WAY
                                                         : TN_BODY_ONE_WAY;
    body->kind = kind & KIND_MASK;
    body->locks = flags & TN_BODY_LOCKS;
    body->is_one_way = (flags & TN_BODY_ONE_WAY) != 0;
    body->first_end = NONE;
    if (flags & BODY_AWAKE) {
        bits_add(&store->awake, index);
    }
    if (flags & BODY_DRIVEN) {
        bits_add(&store->driven, index);
    }
    return kind <= TN_BODY_ACTOR && kind != TN_BODY_SENSOR && !(flags & ~allowed);
}

static void describe_motion(transfer *way, rigid_store *store, uint32_t index)
{
    rigid_body *body = &store->bodies.items[index];
    const uint32_t kind = transfer_word(way, body->kind);
    const uint32_t flags = transfer_word(way, flags_of(store, index));
    if (way->reader) {
        transfer_require(way,
                         body_index(body->id) == index && adopt_kind(store, index, kind, flags));
    }
    transfer_place(way, &body->centre);
    transfer_rotation(way, &body->rotation);
    TRANSFER_FINITE(way, body->velocity);
    TRANSFER_FINITE(way, body->spin);
    TRANSFER_FINITE(way, body->rest_time);
    if (flags & BODY_DRIVEN) {
        transfer_place(way, &body->target.position);
        transfer_rotation(way, &body->target.rotation);
    } else if (kind == TN_BODY_DYNAMIC) {
        TRANSFER_FINITE(way, body->force);
        TRANSFER_FINITE(way, body->torque);
    }
}

static void describe_definition(transfer *way, const rigid_solver *rigid, rigid_body *body)
{
    TRANSFER_INTEGERS(way, body->category);
    TRANSFER_INTEGERS(way, body->mask);
    transfer_place(way, &body->local_centre);
    TRANSFER_FINITE(way, body->inverse_mass);
    TRANSFER_FINITE(way, body->inertia_factor);
    transfer_rotation(way, &body->principal);
    TRANSFER_FINITE(way, body->damping);
    TRANSFER_FINITE(way, body->gravity_scale);
    TRANSFER_FINITE(way, body->max_speed);
    TRANSFER_FINITE(way, body->friction);
    TRANSFER_FINITE(way, body->bounciness);
    transfer_require(way, body->inverse_mass >= 0 && body->friction >= 0 && body->damping >= 0 &&
                              body->max_speed >= 0 && body->max_speed <= rigid->tuning.most_speed);
}

/* Only the first body with a collider has it written out, and the others name that body. */
static void describe_shapes(transfer *way, shape_library *library, rigid_store *store,
                            uint32_t index)
{
    rigid_body *body = &store->bodies.items[index];
    if (!way->reader) {
        collider_slot *slot = &store->colliders.items[body->shapes];
        if (transfer_word(way, slot->first_user) == LEVEL) {
            slot->first_user = index;
            collider_write(library, slot->shapes, &way->sink);
        }
        return;
    }
    const uint32_t first_user = transfer_word(way, 0);
    transfer_require(way, first_user < index && is_stored_body(store, first_user));
    if (transfer_has_failed(way)) {
        return;
    }
    uint32_t place = store->bodies.items[first_user].shapes;
    if (first_user == LEVEL) {
        collider *shapes = NULL;
        if (!transfer_status(way, collider_read(library, way->reader, &shapes, NULL)) ||
            !transfer_memory(way, colliders_enter(library, store, shapes, &place))) {
            return;
        }
    } else {
        store->colliders.items[place].users++;
    }
    body->shapes = place & SHAPES_MASK;
    measure_body(shapes_of(store, body), body);
    store->counts.props += body->kind == TN_BODY_DYNAMIC;
    count_traits(&store->counts, body, 1);
}

static void describe_fat_bounds(transfer *way, const tn_host *host, rigid_store *store,
                                uint32_t index)
{
    rigid_body *body = &store->bodies.items[index];
    transfer_place(way, &body->fat_bounds.min);
    transfer_place(way, &body->fat_bounds.max);
    transfer_place(way, &body->fat_shift);
    transfer_member(way, &store->searching, index);
    if (!transfer_is_reading(way)) {
        return;
    }
    if (body->kind != TN_BODY_DYNAMIC &&
        transfer_memory(way, moving_tree_reserve(host, &store->obstacles, store->bodies.count))) {
        body->leaf = moving_tree_insert(&store->obstacles, body->fat_bounds, index);
    }
}

static void describe_ignored(transfer *way, const tn_host *host, rigid_store *store)
{
    (void)TRANSFER_LENGTH(way, host, &store->ignored, sizeof(uint64_t));
    for (uint32_t i = 0; i < store->ignored.count; i++) {
        uint64_t *key = &store->ignored.items[i];
        TRANSFER_INTEGERS(way, *key);
        transfer_require(way, *key > (i > 0 ? key[-1] : 0) &&
                                  is_stored_body(store, (uint32_t)(*key >> 32)) &&
                                  is_stored_body(store, (uint32_t)*key));
    }
}

void describe_bodies(transfer *way, rigid_solver *rigid, rigid_store *store)
{
    uint32_t last = store->bodies.count - 1;
    while (store->bodies.items[last].id == TN_ID_NONE) {
        last--;
    }
    last = transfer_count(way, last, sizeof(tn_id));
    if (way->reader && !transfer_memory(way, store_reserve_bodies(rigid->host, store, last + 1))) {
        return;
    }
    for (uint32_t i = 0; !way->is_hash && i < store->colliders.count; i++) {
        store->colliders.items[i].first_user = LEVEL;
    }
    for (uint32_t i = LEVEL + 1; i <= last && !transfer_has_failed(way); i++) {
        /* What does not move is where the scene has it. */
        if (way->is_hash && !bits_have(&store->awake, i) && !bits_have(&store->driven, i)) {
            continue;
        }
        rigid_body *body = &store->bodies.items[i];
        TRANSFER_INTEGERS(way, body->id);
        if (body->id == TN_ID_NONE) {
            continue;
        }
        describe_motion(way, store, i);
        /* The definitions are the scene's to hash. */
        if (!way->is_hash) {
            describe_definition(way, rigid, body);
            describe_shapes(way, &rigid->library, store, i);
            describe_fat_bounds(way, rigid->host, store, i);
            transfer_member(way, &store->ballasted, i);
        }
    }
    describe_ignored(way, rigid->host, store);
}

bool has_bodies_of(const rigid_store *store, const tn_migration *scene)
{
    uint32_t kind = 0;
    tn_id id = scene->next_body(scene, TN_ID_NONE, &kind);
    for (uint32_t i = LEVEL + 1; i < store->bodies.count; i++) {
        const rigid_body *body = &store->bodies.items[i];
        if (body->id == TN_ID_NONE) {
            continue;
        }
        if (body->id != id || body->kind != kind) {
            return false;
        }
        id = scene->next_body(scene, id, &kind);
    }
    return id == TN_ID_NONE;
}
