#include "snapshot.h"

#include "events/touches.h"
#include "input_layout.h"
#include "joint_records.h"
#include "objects/ignoring.h"
#include "objects/slots.h"
#include "records.h"
#include "space/origin.h"
#include "space/placement.h"

#define ORIGIN_MARK UINT32_MAX

enum {
    LEAST_SLOT_BYTES = 16,
    PAIR_BYTES = 16,
    TOUCH_BYTES = 40,
};

/* A free slot is stored too, so that the ids to come are the same after a restore. */
static void write_slot(const tn_sink *sink, const struct scene *scene, const object *item)
{
    write_u64(sink, item->id);
    write_u32(sink, item->definition != NULL);
    if (!item->definition) {
        write_u32(sink, item->next);
        return;
    }
    write_text(sink, item->name ? item->name : "");
    write_u32(sink, item->flags);
    write_pose(sink, previous_pose(&scene->now, item));
    write_definition(sink, scene, item);
    if (item->actor) {
        write_actor(sink, item->actor);
    }
}

static void write_pairs(const tn_sink *sink, const pair_list *list)
{
    write_u32(sink, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        write_u64(sink, list->items[i].first);
        write_u64(sink, list->items[i].second);
    }
}

/* Those in which it is the first party, oldest first, so that linking them again keeps their order.
 */
static void write_touches(const tn_sink *sink, const population *all, const object *item)
{
    uint32_t count = 0;
    uint32_t last = NO_INDEX;
    for (uint32_t i = item->first_touch; i != NO_INDEX; i = next_touch(all, i, item->id)) {
        count += all->touches.items[i].ids[0] == item->id;
        last = i;
    }
    write_u32(sink, count);
    while (last != NO_INDEX) {
        const touch *contact = &all->touches.items[last];
        if (contact->ids[0] == item->id) {
            write_u64(sink, contact->ids[1]);
            write_u64(sink, contact->part);
            write_vec3(sink, contact->point);
            write_vec3(sink, contact->normal);
        }
        last = contact->previous[contact->ids[1] == item->id];
    }
}

/* Only a scene that has been shifted has it. What may follow never begins with the mark. */
static void write_origin(const tn_sink *sink, dvec origin)
{
    if (!is_map_zero(origin)) {
        write_u32(sink, ORIGIN_MARK);
        write_double(sink, origin.x);
        write_double(sink, origin.y);
        write_double(sink, origin.z);
    }
}

void snapshot_write(const struct scene *scene, const tn_sink *sink)
{
    const population *all = &scene->now;
    write_u64(sink, all->tick);
    write_vec3(sink, all->gravity);
    write_materials(sink, all);
    write_loads(sink, all);
    write_u32(sink, all->first_free);
    write_u32(sink, all->objects.count);
    for (uint32_t slot = 0; slot < all->objects.count; slot++) {
        write_slot(sink, scene, &all->objects.items[slot]);
    }
    write_pairs(sink, &all->ignored);
    write_pairs(sink, &all->visitors);
    for (uint32_t slot = 0; slot < all->objects.count; slot++) {
        if (all->objects.items[slot].definition) {
            write_touches(sink, all, &all->objects.items[slot]);
        }
    }
    write_joints(sink, all);
    write_origin(sink, all->origin);
    write_input_layout(sink, scene->host);
}

/* What is put into the slot belongs to the staged population at once, whatever follows. */
static tn_status read_object(byte_reader *reader, struct scene *scene, uint32_t version,
                             object *item, tn_error *error)
{
    population *all = &scene->staged;
    const char *name = read_text(reader);
    const uint32_t flags = read_u32(reader);
    const tn_pose previous = read_pose(reader);
    tn_status status = read_definition(reader, scene, version, &item->definition, error);
    if (status == TN_OK && item->definition->body.kind == TN_BODY_ACTOR) {
        status = read_actor(reader, scene, version, &item->actor, error);
    }
    if (status != TN_OK) {
        return status;
    }
    if (name[0] && find_named(all, name) != TN_ID_NONE) {
        return fail_damaged(error);
    }
    if (name[0] && !(item->name = copy_text(scene->host, name))) {
        return tn_fail_memory(error);
    }
    item->edition = ++scene->last_edition;
    enrol_object(all, item);
    item->flags = (uint8_t)flags;
    item->previous = previous;
    item->moved_at = all->tick;
    return TN_OK;
}

/* The free list must reach every free slot, each once. */
static bool free_list_is_sound(const population *all, uint32_t free_count)
{
    uint32_t slot = all->first_free;
    for (; free_count > 0; free_count--) {
        if (slot >= all->objects.count || all->objects.items[slot].definition) {
            return false;
        }
        slot = all->objects.items[slot].next;
    }
    return slot == NO_INDEX;
}

static tn_status read_slots(byte_reader *reader, struct scene *scene, uint32_t version,
                            tn_error *error)
{
    population *all = &scene->staged;
    all->first_free = read_u32(reader);
    const uint32_t count = read_count(reader, LEAST_SLOT_BYTES);
    if (!reserve_slots(scene->host, all, count)) {
        return tn_fail_memory(error);
    }
    uint32_t free_count = 0;
    tn_status status = TN_OK;
    while (all->objects.count < count && status == TN_OK) {
        const uint32_t slot = all->objects.count++;
        object *item = &all->objects.items[slot];
        item->id = read_u64(reader);
        if (tn_id_slot(item->id) != slot || item->id == slot) {
            status = fail_damaged(error);
        } else if (read_u32(reader)) {
            status = read_object(reader, scene, version, item, error);
        } else {
            item->next = read_u32(reader);
            free_count++;
        }
    }
    return status != TN_OK || free_list_is_sound(all, free_count) ? status : fail_damaged(error);
}

/* False when memory runs out. */
static bool read_pairs(byte_reader *reader, const tn_host *host, pair_list *list)
{
    const uint32_t count = read_count(reader, PAIR_BYTES);
    if (!ARRAY_RESERVE(host, list, count)) {
        return false;
    }
    for (list->count = 0; list->count < count; list->count++) {
        id_pair *pair = &list->items[list->count];
        pair->first = read_u64(reader);
        pair->second = read_u64(reader);
        reader->failed |= list->count > 0 && !pair_precedes(pair[-1], *pair);
    }
    return true;
}

static bool count_ignored_pairs(const population *all)
{
    for (uint32_t i = 0; i < all->ignored.count; i++) {
        object *first = find_object(all, all->ignored.items[i].first);
        object *second = find_object(all, all->ignored.items[i].second);
        if (!first || !second || tn_id_slot(first->id) >= tn_id_slot(second->id)) {
            return false;
        }
        first->ignore_count++;
        second->ignore_count++;
    }
    return true;
}

/* False when memory runs out. */
static bool read_touches(byte_reader *reader, const tn_host *host, population *all, tn_id id)
{
    for (uint32_t left = read_count(reader, TOUCH_BYTES); left > 0 && !reader->failed; left--) {
        touch contact = {.ids = {id, read_u64(reader)}};
        contact.part = read_u64(reader);
        contact.point = read_vec3(reader);
        contact.normal = read_vec3(reader);
        reader->failed |= contact.ids[1] == id ||
                          (contact.ids[1] != TN_ID_WORLD && !find_object(all, contact.ids[1]));
        if (!reader->failed && !link_touch(host, all, contact)) {
            return false;
        }
    }
    return true;
}

static void read_origin(byte_reader *reader, dvec *origin)
{
    byte_reader ahead = *reader;
    if (read_u32(&ahead) == ORIGIN_MARK) {
        *reader = ahead;
        origin->x = read_double(reader);
        origin->y = read_double(reader);
        origin->z = read_double(reader);
        reader->failed |= !is_on_map(*origin) || is_map_zero(*origin);
    }
}

static tn_status read_relations(byte_reader *reader, struct scene *scene, tn_error *error)
{
    population *all = &scene->staged;
    bool fitted = read_pairs(reader, scene->host, &all->ignored) &&
                  read_pairs(reader, scene->host, &all->visitors);
    for (uint32_t slot = 0; slot < all->objects.count && fitted; slot++) {
        const object *item = &all->objects.items[slot];
        fitted = !item->definition || read_touches(reader, scene->host, all, item->id);
    }
    if (!fitted) {
        return tn_fail_memory(error);
    }
    const tn_status status = read_joints(reader, scene, error);
    if (status != TN_OK) {
        return status;
    }
    read_origin(reader, &all->origin);
    read_input_layout(reader, scene);
    if (reader->failed || reader->left || !count_ignored_pairs(all)) {
        return fail_damaged(error);
    }
    return is_map_zero(all->origin)
               ? TN_OK
               : need_solver_origin(scene, "a state with a shifted origin", error);
}

tn_status snapshot_read(struct scene *scene, byte_reader *reader, uint32_t version, tn_error *error)
{
    scene->staged.tick = read_u64(reader);
    scene->staged.gravity = read_vec3(reader);
    if (version > 1 && (!read_materials(reader, scene->host, &scene->staged) ||
                        !read_loads(reader, scene->host, &scene->staged))) {
        return tn_fail_memory(error);
    }
    const tn_status status = read_slots(reader, scene, version, error);
    return status == TN_OK ? read_relations(reader, scene, error) : status;
}
