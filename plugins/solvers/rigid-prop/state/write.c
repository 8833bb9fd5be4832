/* Writing a snapshot. It holds nothing that depends on history. */
#include "state.h"

static void write_floats(const tn_sink *sink, const void *record, const float_run *runs,
                         uint32_t run_count)
{
    for (uint32_t i = 0; i < run_count; i++) {
        const float *values = (const float *)((const char *)record + runs[i].offset);
        for (uint32_t j = 0; j < runs[i].bytes / sizeof(float); j++) {
            write_float(sink, values[j]);
        }
    }
}

static void write_bytes_as_word(const tn_sink *sink, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    write_u32(sink, a | b << 8 | c << 16 | d << 24);
}

/* Only the first body with a collider has it written out, and the others name that body. */
static void write_shapes(const tn_sink *sink, rigid_solver *rigid, uint32_t index)
{
    collider_slot *slot = &rigid->store.colliders.items[rigid->store.bodies.items[index].shapes];
    write_u32(sink, slot->first_user);
    if (slot->first_user == LEVEL) {
        slot->first_user = index;
        collider_write(&rigid->library, slot->shapes, sink);
    }
}

static void write_body(const tn_sink *sink, rigid_solver *rigid, uint32_t index)
{
    const rigid_store *store = &rigid->store;
    const rigid_body *body = &store->bodies.items[index];
    write_u64(sink, body->id);
    if (body->id == TN_ID_NONE) {
        return;
    }
    const bool driven = bits_have(&store->driven, index);
    write_u32(sink, body->kind);
    write_u32(sink, (bits_have(&store->awake, index) ? BODY_AWAKE : 0) |
                        (driven ? BODY_DRIVEN : 0) | locks_of(body) |
                        (body->is_one_way ? TN_BODY_ONE_WAY : 0));
    write_u64(sink, body->category);
    write_u64(sink, body->mask);
    write_floats(sink, body, body_floats, TN_COUNT(body_floats));
    if (driven) {
        write_pose(sink, body->target);
    } else if (body->kind == TN_BODY_DYNAMIC) {
        write_vec3(sink, body->force);
        write_vec3(sink, body->torque);
    }
    write_shapes(sink, rigid, index);
}

static void write_contact(const tn_sink *sink, const rigid_store *store, uint32_t place)
{
    const pair_contact *contact = &store->contacts.items[place];
    write_bytes_as_word(sink, contact->point_count, contact->nearness, contact->flags,
                        contact->grip);
    write_bytes_as_word(sink, contact->efforts[0], contact->efforts[1], contact->serial,
                        contact->imbalance);
    write_u32(sink, contact->next != NONE);
    if (contact->flags & CONTACT_TOUCHING) {
        write_vec3(sink, contact->reported_normal);
    }
    if (contact->point_count > 0) {
        write_float(sink, contact->closing);
        write_float(sink, contact->girth);
        write_floats(sink, &store->manifolds.items[place], manifold_floats,
                     TN_COUNT(manifold_floats));
        const contact_extra *extra = &store->extras.items[place];
        write_u32(sink, extra->origin.shapes[0]);
        write_u32(sink, extra->origin.shapes[1]);
        write_u32(sink, extra->origin.source);
        write_float(sink, extra->rolling_torques[0]);
        write_float(sink, extra->rolling_torques[1]);
        write_float(sink, extra->held_speed);
        write_float(sink, extra->held_impulse);
    }
}

static void write_pair(const tn_sink *sink, const rigid_store *store, uint32_t index)
{
    const body_pair *pair = &store->pairs.items[index];
    write_u32(sink, bits_have(&store->used, index) + bits_have(&store->active, index));
    if (!bits_have(&store->used, index)) {
        return;
    }
    write_u32(sink, pair->key.bodies[0]);
    write_u32(sink, pair->key.bodies[1]);
    write_bytes_as_word(sink, pair->flags, pair->news, (uint8_t)pair->features.count,
                        pair->first_contact != NONE);
    write_float(sink, pair->slack);
    write_float(sink, pair->allowance);
    for (uint32_t i = 0; i < pair->features.count; i++) {
        const uint16_t *vertices = pair->features.vertices[i];
        write_u32(sink, vertices[0] | (uint32_t)vertices[1] << 16);
    }
    FOR_EACH_CONTACT (place, store, pair) {
        write_contact(sink, store, place);
    }
}

void snapshot_write(rigid_solver *rigid, const tn_sink *sink)
{
    const rigid_store *store = &rigid->store;
    for (uint32_t i = 0; i < store->colliders.count; i++) {
        store->colliders.items[i].first_user = LEVEL;
    }
    const rigid_body *bodies = store->bodies.items;
    uint32_t end = store->bodies.count;
    while (bodies[end - 1].id == TN_ID_NONE) {
        end--;
    }
    write_u32(sink, end - 1);
    for (uint32_t i = LEVEL + 1; i < end; i++) {
        write_body(sink, rigid, i);
    }
    write_u32(sink, store->ignored.count);
    for (uint32_t i = 0; i < store->ignored.count; i++) {
        write_u64(sink, store->ignored.items[i]);
    }

    for (uint32_t i = LEVEL + 1; i < end; i++) {
        if (bodies[i].id != TN_ID_NONE) {
            write_vec3(sink, bodies[i].fat_bounds.min);
            write_vec3(sink, bodies[i].fat_bounds.max);
            write_vec3(sink, bodies[i].fat_shift);
            write_u32(sink, bits_have(&store->searching, i));
        }
    }
    write_u32(sink, store->pairs.count);
    for (uint32_t i = 0; i < store->pairs.count; i++) {
        write_pair(sink, store, i);
    }
    joints_write(store, sink);
}
