/* Reading a snapshot that nobody vouches for. Every index is checked, and every number is finite.
 */
#include "state.h"

#include "../solve/effort.h"

#define UNIT_TOLERANCE 1e-3f
/* Far beyond any range, and far short of the bounds that a tree gives its unused lanes. */
#define FURTHEST 1e12f

typedef struct snapshot_loader {
    rigid_solver *rigid;
    byte_reader *reader;
    rigid_store *store;
    bool out_of_memory;
} snapshot_loader;

static bool require(snapshot_loader *loader, bool holds)
{
    loader->reader->failed |= !holds;
    return !loader->reader->failed;
}

static bool require_memory(snapshot_loader *loader, bool got)
{
    loader->out_of_memory |= !got;
    return require(loader, got);
}

static bool is_rotation(tn_quat q)
{
    return fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < UNIT_TOLERANCE;
}

static bool is_place(tn_vec3 point)
{
    return tn_length(point) < FURTHEST;
}

static void read_floats(byte_reader *reader, void *record, const float_run *runs,
                        uint32_t run_count)
{
    for (uint32_t i = 0; i < run_count; i++) {
        float *values = (float *)((char *)record + runs[i].offset);
        for (uint32_t j = 0; j < runs[i].bytes / sizeof(float); j++) {
            values[j] = read_finite(reader);
        }
    }
}

static bool is_body(const rigid_store *store, uint32_t index)
{
    return index < store->bodies.count && store->bodies.items[index].id != TN_ID_NONE;
}

static void read_shapes(snapshot_loader *loader, rigid_body *body)
{
    rigid_store *store = loader->store;
    shape_library *library = &loader->rigid->library;
    const uint32_t first_user = read_u32(loader->reader);
    uint32_t place = 0;
    if (!require(loader, is_body(store, first_user))) {
        return;
    }
    if (first_user == LEVEL) {
        collider *shapes = NULL;
        const tn_status status = collider_read(library, loader->reader, &shapes, NULL);
        if (!require_memory(loader, status != TN_NO_MEMORY) || !require(loader, status == TN_OK) ||
            !require_memory(loader, colliders_enter(library, store, shapes, &place))) {
            return;
        }
    } else {
        place = store->bodies.items[first_user].shapes;
        store->colliders.items[place].users++;
    }
    body->shapes = place & SHAPES_MASK;
    measure_body(shapes_of(store, body), body);
}

static void read_body(snapshot_loader *loader, uint32_t index)
{
    byte_reader *reader = loader->reader;
    rigid_store *store = loader->store;
    rigid_body body = {.id = read_u64(reader), .first_end = NONE};
    if (body.id == TN_ID_NONE) {
        return;
    }
    const uint32_t kind = read_u32(reader);
    body.kind = kind & KIND_MASK;
    const uint32_t flags = read_u32(reader);
    const uint32_t allowed = body.kind == TN_BODY_DYNAMIC     ? BODY_AWAKE | TN_BODY_LOCKS
                             : body.kind == TN_BODY_KINEMATIC ? BODY_DRIVEN | TN_BODY_ONE_WAY
                                                              : TN_BODY_ONE_WAY;
    body.locks = flags & TN_BODY_LOCKS;
    body.is_one_way = (flags & TN_BODY_ONE_WAY) != 0;
    body.category = read_u64(reader);
    body.mask = read_u64(reader);
    read_floats(reader, &body, body_floats, TN_COUNT(body_floats));
    require(loader, body_index(body.id) == index && kind <= TN_BODY_ACTOR &&
                        is_place(body.centre) && is_place(body.local_centre) &&
                        is_rotation(body.principal) && body.kind != TN_BODY_SENSOR &&
                        !(flags & ~allowed) && is_rotation(body.rotation) &&
                        body.inverse_mass >= 0 && body.friction >= 0 &&
                        body.max_speed <= loader->rigid->tuning.most_speed);
    if (flags & BODY_DRIVEN) {
        body.target = read_pose(reader);
        require(loader, is_place(body.target.position) && is_rotation(body.target.rotation));
        bits_add(&store->driven, index);
    } else if (body.kind == TN_BODY_DYNAMIC) {
        body.force = read_vec3(reader);
        body.torque = read_vec3(reader);
    }
    if (flags & BODY_AWAKE) {
        bits_add(&store->awake, index);
    }
    read_shapes(loader, &body);
    store->counts.props += body.kind == TN_BODY_DYNAMIC;
    count_traits(&store->counts, &body, 1);
    store->bodies.items[index] = body;
}

static void read_ignored(snapshot_loader *loader)
{
    rigid_store *store = loader->store;
    const uint32_t count = read_count(loader->reader, sizeof(uint64_t));
    uint64_t last = 0;
    for (uint32_t i = 0; i < count && !loader->reader->failed; i++) {
        const uint64_t key = read_u64(loader->reader);
        require(loader, key > last && is_body(store, (uint32_t)(key >> 32)) &&
                            is_body(store, (uint32_t)key));
        require_memory(loader, ARRAY_PUSH(loader->rigid->host, &store->ignored, key));
        last = key;
    }
}

static void read_fat_bounds(snapshot_loader *loader, uint32_t index)
{
    rigid_body *body = &loader->store->bodies.items[index];
    moving_tree *home = &loader->store->obstacles;
    body->fat_bounds.min = read_vec3(loader->reader);
    body->fat_bounds.max = read_vec3(loader->reader);
    body->fat_shift = read_vec3(loader->reader);
    require(loader, is_place(body->fat_bounds.min) && is_place(body->fat_bounds.max) &&
                        is_place(body->fat_shift));
    if (read_u32(loader->reader)) {
        bits_add(&loader->store->searching, index);
    }
    if (body->kind != TN_BODY_DYNAMIC &&
        require_memory(
            loader, moving_tree_reserve(loader->rigid->host, home, loader->store->bodies.count))) {
        body->leaf = moving_tree_insert(home, body->fat_bounds, index);
    }
}

static uint8_t byte_of(uint32_t word, uint32_t index)
{
    return (uint8_t)(word >> 8 * index);
}

/* Returns whether another follows. */
static bool read_contact(snapshot_loader *loader, uint32_t place)
{
    pair_contact *contact = &loader->store->contacts.items[place];
    byte_reader *reader = loader->reader;
    const uint32_t first = read_u32(reader), second = read_u32(reader);
    *contact = (pair_contact){.next = NONE,
                              .point_count = byte_of(first, 0),
                              .nearness = byte_of(first, 1),
                              .flags = byte_of(first, 2),
                              .grip = byte_of(first, 3),
                              .efforts = {byte_of(second, 0), byte_of(second, 1)},
                              .serial = byte_of(second, 2),
                              .imbalance = byte_of(second, 3)};
    const bool more = read_u32(reader);
    if (contact->flags & CONTACT_TOUCHING) {
        contact->reported_normal = read_vec3(reader);
    }
    if (contact->point_count > 0) {
        contact->closing = read_finite(reader);
        contact->girth = read_finite(reader);
        read_floats(reader, &loader->store->manifolds.items[place], manifold_floats,
                    TN_COUNT(manifold_floats));
        contact_extra *extra = &loader->store->extras.items[place];
        extra->origin.shapes[0] = read_u32(reader);
        extra->origin.shapes[1] = read_u32(reader);
        extra->origin.source = read_u32(reader);
        extra->rolling_torques[0] = read_finite(reader);
        extra->rolling_torques[1] = read_finite(reader);
        extra->held_speed = read_finite(reader);
        extra->held_impulse = read_finite(reader);
    }
    return require(loader, contact->point_count <= PATCH_POINTS &&
                               contact->nearness <= (contact->point_count > 0 ? MEETING : APART) &&
                               contact->efforts[0] >> EFFORT_SHIFT <= MOST_EFFORT &&
                               contact->efforts[1] >> EFFORT_SHIFT <= MOST_EFFORT &&
                               contact->serial < MOST_CONTACTS) &&
           more;
}

static void read_contacts(snapshot_loader *loader, body_pair *pair)
{
    rigid_store *store = loader->store;
    const uint32_t wanted = store->contacts.count + MOST_CONTACTS;
    if (wanted > store->contacts.capacity &&
        !require_memory(loader, contacts_reserve(loader->rigid->host, store, 2 * wanted))) {
        return;
    }
    uint32_t *link = &pair->first_contact;
    uint32_t count = 0;
    for (bool more = true; more && require(loader, count < MOST_CONTACTS); count++) {
        *link = contacts_place(store, 0);
        contacts_settle(store, 1);
        pair_contact *contact = &store->contacts.items[*link];
        more = read_contact(loader, *link);
        require(loader, contact->point_count == 0 ||
                            (pair->manifold_count++ == count && !(pair->flags & PAIR_DEAD)));
        link = &contact->next;
    }
}

static void read_pair(snapshot_loader *loader, uint32_t index)
{
    byte_reader *reader = loader->reader;
    rigid_store *store = loader->store;
    const uint32_t presence = read_u32(reader);
    if (presence == 0) {
        return;
    }
    pair_key key;
    key.bodies[0] = read_u32(reader);
    key.bodies[1] = read_u32(reader);
    const uint32_t packed = read_u32(reader);
    if (!require(loader, is_body(store, key.bodies[0]) && is_body(store, key.bodies[1]) &&
                             key.bodies[0] != key.bodies[1] && byte_of(packed, 2) <= 3 &&
                             (packed & PAIR_DEAD ||
                              store->bodies.items[key.bodies[0]].kind == TN_BODY_DYNAMIC))) {
        return;
    }
    body_pair *pair = pairs_add_at(store, &key, index);
    pair->flags = byte_of(packed, 0);
    pair->news = byte_of(packed, 1) != 0;
    pair->features.count = byte_of(packed, 2);
    pair->slack = read_finite(reader);
    pair->allowance = read_finite(reader);
    for (uint32_t i = 0; i < pair->features.count; i++) {
        const uint32_t vertices = read_u32(reader);
        pair->features.vertices[i][0] = (uint16_t)vertices;
        pair->features.vertices[i][1] = (uint16_t)(vertices >> 16);
    }
    if (byte_of(packed, 3)) {
        read_contacts(loader, pair);
    }
    if (presence == 1) {
        bits_remove(&store->active, index);
    }
}

tn_status snapshot_read(rigid_solver *rigid, byte_reader *reader, rigid_store *store)
{
    snapshot_loader loader = {rigid, reader, store, false};
    const uint32_t end = read_count(reader, sizeof(tn_id)) + 1;
    require_memory(&loader, store_reserve_bodies(rigid->host, store, end));
    for (uint32_t i = LEVEL + 1; i < end && !reader->failed; i++) {
        read_body(&loader, i);
    }
    read_ignored(&loader);
    for (uint32_t i = LEVEL + 1; i < end && !reader->failed; i++) {
        if (is_body(store, i)) {
            read_fat_bounds(&loader, i);
        }
    }
    const uint32_t pair_count = read_count(reader, sizeof(uint32_t));
    require_memory(&loader, pairs_reserve(rigid->host, store, pair_count));
    for (uint32_t i = 0; i < pair_count && !reader->failed; i++) {
        read_pair(&loader, i);
    }
    require_memory(&loader, joints_read(rigid->host, reader, store));
    return loader.out_of_memory ? TN_NO_MEMORY : reader->failed ? TN_BAD_INPUT : TN_OK;
}
