#include "snapshot.h"

#include "actors/actors.h"
#include "events/touches.h"
#include "input_layout.h"
#include "joint_records.h"
#include "objects/ignoring.h"
#include "objects/slots.h"
#include "patch.h"
#include "space/origin.h"

enum {
    LEAST_SLOT_BYTES = 16,
    PAIR_BYTES = 16,
    TOUCH_BYTES = 40,
};

static void write_object(transfer *way, const struct scene *scene, object *item)
{
    if (way->is_hash) {
        TRANSFER_INTEGERS(way, item->digest);
    } else {
        tn_body body = design_as_given(scene, item->definition);
        (void)transfer_text(way, item->name);
        transfer_design(way, &body);
        if (item->actor) {
            shapes_write(&way->sink, body.shapes, (shape_finishes){0}, 1, &scene->worlds);
        } else {
            collider_write(&scene->shapes, item->definition->collider, &way->sink);
        }
    }
    transfer_motion(way, &scene->now, item);
    if (item->actor) {
        (void)transfer_text(way, item->actor->mover->plugin);
        (void)transfer_text(way, item->actor->changes);
        transfer_actor(way, item->actor);
    }
}

static tn_status read_actor(transfer *way, struct scene *scene, object *item, tn_error *error)
{
    const char *mover = transfer_text(way, NULL);
    const char *changes = transfer_text(way, NULL);
    actor stored = {0};
    transfer_actor(way, &stored);
    const tn_status status = way->reader->failed
                                 ? fail_damaged(error)
                                 : patched_actor(scene, item, mover, changes, &stored, error);
    return status != TN_OK || state_is_sound(scene, item->actor, &item->actor->state)
               ? status
               : fail_damaged(error);
}

/* What is put into the slot belongs to the staged population at once, whatever follows. */
static tn_status read_object(transfer *way, struct scene *scene, object *item, tn_error *error)
{
    population *all = &scene->staged;
    const char *name = transfer_text(way, NULL);
    tn_body body = tn_body_default();
    if (way->version > 1) {
        transfer_design(way, &body);
    } else {
        read_object_of_version_1(way, scene, item, &body);
    }
    const byte_reader shapes = shapes_pass(way->reader, &scene->worlds);
    if (way->version > 1) {
        transfer_motion(way, all, item);
    }
    if (way->reader->failed || (name[0] && find_named(all, name) != TN_ID_NONE)) {
        return fail_damaged(error);
    }
    body.name = name;
    tn_status status = patched_definition(scene, item, body, shapes, error);
    if (status == TN_OK && item->definition->body.kind == TN_BODY_ACTOR) {
        status = read_actor(way, scene, item, error);
    }
    if (status != TN_OK) {
        tn_error_locate(error, (tn_place){.file = name[0] ? name : NULL});
        return status;
    }
    if (name[0] && !(item->name = copy_text(scene->host, name))) {
        return tn_fail_memory(error);
    }
    const object stored = *item;
    item->edition = ++scene->last_edition;
    enrol_object(all, item);
    item->flags = stored.flags;
    item->previous = stored.previous;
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

/* A free slot is stored too, so that the ids to come are the same after a restore. */
static tn_status transfer_slots(transfer *way, struct scene *scene, population *all,
                                tn_error *error)
{
    TRANSFER_INTEGERS(way, all->first_free);
    const uint32_t count = transfer_count(way, all->objects.count, LEAST_SLOT_BYTES);
    if (way->reader && (!reserve_slots(scene->host, all, count) || !patch_reserve(scene, count))) {
        return tn_fail_memory(error);
    }
    uint32_t free_count = 0;
    tn_status status = TN_OK;
    for (uint32_t slot = 0; slot < count && status == TN_OK; slot++) {
        object *item = &all->objects.items[slot];
        all->objects.count += way->reader != NULL;
        TRANSFER_INTEGERS(way, item->id);
        if (tn_id_slot(item->id) != slot || item->id == slot) {
            status = fail_damaged(error);
        } else if (!transfer_word(way, item->definition != NULL)) {
            TRANSFER_INTEGERS(way, item->next);
            free_count++;
        } else if (way->reader) {
            status = read_object(way, scene, item, error);
        } else if (item->definition) {
            write_object(way, scene, item);
        }
    }
    return status != TN_OK || free_list_is_sound(all, free_count) ? status : fail_damaged(error);
}

/* False when memory runs out. */
static bool transfer_pairs(transfer *way, const tn_host *host, pair_list *list)
{
    const bool fits = TRANSFER_LENGTH(way, host, list, PAIR_BYTES);
    for (uint32_t i = 0; i < list->count; i++) {
        TRANSFER_INTEGERS(way, list->items[i]);
        transfer_require(way, i == 0 || pair_precedes(list->items[i - 1], list->items[i]));
    }
    return fits;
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

static void transfer_touch(transfer *way, touch *contact)
{
    TRANSFER_INTEGERS(way, contact->ids[1]);
    TRANSFER_INTEGERS(way, contact->part);
    TRANSFER_FINITE(way, contact->point);
    TRANSFER_FINITE(way, contact->normal);
}

/* Those in which it is the first party, oldest first, so that linking them again keeps their order.
 */
static void write_touches(transfer *way, const population *all, const object *item)
{
    uint32_t count = 0;
    uint32_t last = NO_INDEX;
    for (uint32_t i = item->first_touch; i != NO_INDEX; i = next_touch(all, i, item->id)) {
        count += all->touches.items[i].ids[0] == item->id;
        last = i;
    }
    (void)transfer_word(way, count);
    while (last != NO_INDEX) {
        touch *contact = &all->touches.items[last];
        if (contact->ids[0] == item->id) {
            transfer_touch(way, contact);
        }
        last = contact->previous[contact->ids[1] == item->id];
    }
}

/* False when memory runs out. */
static bool read_touches(transfer *way, const tn_host *host, population *all, tn_id id)
{
    for (uint32_t left = transfer_count(way, 0, TOUCH_BYTES); left > 0; left--) {
        touch contact = {.ids = {id}};
        transfer_touch(way, &contact);
        transfer_require(way, contact.ids[1] != id && (contact.ids[1] == TN_ID_WORLD ||
                                                       find_object(all, contact.ids[1])));
        if (!way->reader->failed && !link_touch(host, all, contact)) {
            return false;
        }
    }
    return true;
}

/* Who touches whom, in a sum, which needs no walk through the lists. */
static uint64_t digest_of_touches(const population *all)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < all->touches.count; i++) {
        const touch *contact = &all->touches.items[i];
        sum += hash_mix(hash_mix(hash_mix(0, contact->ids[0]), contact->ids[1]), contact->part);
    }
    return sum;
}

static bool transfer_touches(transfer *way, const tn_host *host, population *all)
{
    if (way->is_hash) {
        uint64_t digest = digest_of_touches(all);
        TRANSFER_INTEGERS(way, digest);
        return true;
    }
    bool fits = true;
    for (uint32_t slot = 0; slot < all->objects.count && fits; slot++) {
        const object *item = &all->objects.items[slot];
        if (item->definition && way->reader) {
            fits = read_touches(way, host, all, item->id);
        } else if (item->definition) {
            write_touches(way, all, item);
        }
    }
    return fits;
}

static tn_status transfer_origin(transfer *way, const struct scene *scene, population *all,
                                 tn_error *error)
{
    transfer_bytes(way, &all->origin, sizeof all->origin);
    return !is_on_map(all->origin) ? fail_damaged(error)
           : is_map_zero(all->origin)
               ? TN_OK
               : need_solver_origin(scene, "a state with a shifted origin", error);
}

/* Version 1 has no materials, loads, origin, joints or plugins' own inputs. */
tn_status transfer_population(transfer *way, struct scene *scene, tn_error *error)
{
    const tn_host *host = scene->host;
    population *all = way->reader ? &scene->staged : &scene->now;
    TRANSFER_INTEGERS(way, all->tick);
    TRANSFER_FINITE(way, all->gravity);
    if (way->version > 1) {
        all->surfaces_changed = transfer_word(way, all->surfaces_changed);
    }
    if (way->version > 1 &&
        (!transfer_materials(way, host, &all->materials) || !transfer_loads(way, host, all) ||
         !transfer_late_commands(way, host, all))) {
        return tn_fail_memory(error);
    }
    tn_status status = way->version > 1 ? transfer_origin(way, scene, all, error) : TN_OK;
    status = status == TN_OK ? transfer_slots(way, scene, all, error) : status;
    if (status == TN_OK &&
        (!transfer_pairs(way, host, &all->ignored) || !transfer_pairs(way, host, &all->visitors) ||
         !transfer_touches(way, host, all))) {
        status = tn_fail_memory(error);
    }
    if (status == TN_OK && way->version > 1) {
        status = transfer_joints(way, scene, all, error);
    }
    if (status != TN_OK || !way->reader) {
        if (!way->reader && !way->is_hash) {
            write_input_layout(&way->sink, host);
        }
        return status;
    }
    if (way->version > 1) {
        read_input_layout(way->reader, scene);
    }
    return transfer_is_whole(way) && count_ignored_pairs(all) ? TN_OK : fail_damaged(error);
}
