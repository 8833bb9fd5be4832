#include "slots.h"

#include "common/base/hash.h"
#include "common/shape/locks.h"
#include "space/placement.h"

static const tn_id ONE_GENERATION = (tn_id)1 << 32;

char *copy_text(const tn_host *host, const char *text)
{
    const size_t size = strlen(text) + 1;
    char *copy = host->allocate(host, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

tn_status actor_allocate(const tn_host *host, const tn_provider *mover, const char *changes,
                         actor **made, tn_error *error)
{
    const size_t size = strlen(changes) + 1;
    actor *character = host->allocate(host, sizeof(actor) + size);
    if (!character) {
        return tn_fail_memory(error);
    }
    character->mover = mover;
    memcpy(character->changes, changes, size);
    const tn_status status =
        changes[0] ? host->hold_settings(host, mover->plugin, changes, &character->settings, error)
                   : TN_OK;
    if (status == TN_OK) {
        *made = character;
    } else {
        host->release(host, character);
    }
    return status;
}

void actor_release(const tn_host *host, actor *character)
{
    if (character && character->changes[0]) {
        host->release_settings(host, character->mover->plugin, character->changes);
    }
    host->release(host, character);
}

static uint32_t *bucket_of(const population *all, const char *name)
{
    return &all->name_buckets
                .items[hash_bytes(HASH_START, name, strlen(name)) % all->name_buckets.count];
}

tn_id find_named(const population *all, const char *name)
{
    uint32_t slot = all->name_buckets.count ? *bucket_of(all, name) : NO_INDEX;
    for (; slot != NO_INDEX; slot = all->objects.items[slot].next) {
        if (strcmp(all->objects.items[slot].name, name) == 0) {
            return all->objects.items[slot].id;
        }
    }
    return TN_ID_NONE;
}

static void list_name(population *all, object *item)
{
    if (item->name) {
        uint32_t *bucket = bucket_of(all, item->name);
        item->next = *bucket;
        *bucket = tn_id_slot(item->id);
    }
}

static void unlist_name(population *all, const object *item)
{
    if (item->name) {
        uint32_t *link = bucket_of(all, item->name);
        while (*link != tn_id_slot(item->id)) {
            link = &all->objects.items[*link].next;
        }
        *link = item->next;
    }
}

bool reserve_slots(const tn_host *host, population *all, uint32_t count)
{
    if (!ARRAY_RESERVE(host, &all->objects, count) || !ARRAY_RESERVE(host, &all->dirty, count) ||
        !ARRAY_RESERVE(host, &all->actors, count) || !ARRAY_RESERVE(host, &all->sensors, count) ||
        !ARRAY_RESERVE(host, &all->kinematics, count) ||
        !moving_tree_reserve(host, &all->tree, count) ||
        !ARRAY_RESERVE(host, &all->name_buckets, count)) {
        return false;
    }
    if (all->name_buckets.count < all->name_buckets.capacity) {
        all->name_buckets.count = all->name_buckets.capacity;
        memset(all->name_buckets.items, 0xff, all->name_buckets.count * sizeof(uint32_t));
        for (uint32_t slot = 0; slot < all->objects.count; slot++) {
            list_name(all, &all->objects.items[slot]);
        }
    }
    return true;
}

tn_id upcoming_id(const population *all)
{
    if (all->first_free == NO_INDEX) {
        return ONE_GENERATION + all->objects.count;
    }
    /* Generation 0 would be taken for none, or for the world. */
    const tn_id id = all->objects.items[all->first_free].id + ONE_GENERATION;
    return id < ONE_GENERATION ? id + ONE_GENERATION : id;
}

object *claim_slot(population *all)
{
    const tn_id id = upcoming_id(all);
    object *item = &all->objects.items[tn_id_slot(id)];
    if (all->first_free == NO_INDEX) {
        all->objects.count++;
    } else {
        all->first_free = item->next;
    }
    *item = (object){.id = id, .dirty = item->dirty};
    return item;
}

uint32_t slot_position(const index_list *list, uint32_t slot)
{
    uint32_t low = 0;
    for (uint32_t high = list->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (list->items[middle] < slot) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static index_list *list_of_kind(population *all, uint32_t kind)
{
    switch (kind) {
    case TN_BODY_ACTOR:
        return &all->actors;
    case TN_BODY_KINEMATIC:
        return &all->kinematics;
    case TN_BODY_SENSOR:
        return &all->sensors;
    default:
        return NULL;
    }
}

static void note_digest(object *item)
{
    const uint64_t design = item->definition->digest;
    item->digest = item->name ? hash_words(design, item->name, strlen(item->name)) : design;
}

char *swap_name(population *all, object *item, char *name)
{
    char *old = item->name;
    unlist_name(all, item);
    item->name = name;
    list_name(all, item);
    note_digest(item);
    return old;
}

static void list_kind(population *all, object *item)
{
    const tn_body *body = &item->definition->body;
    item->kind = (uint8_t)body->kind;
    index_list *list = list_of_kind(all, item->kind);
    if (list) {
        const uint32_t at = slot_position(list, tn_id_slot(item->id));
        memmove(list->items + at + 1, list->items + at, (list->count++ - at) * sizeof(uint32_t));
        list->items[at] = tn_id_slot(item->id);
    }
    const bool moves = item->kind != TN_BODY_FIXED && item->kind != TN_BODY_SENSOR;
    item->velocity = moves ? unlocked_linear(body->flags, body->velocity) : tn_vec(0, 0, 0);
    item->spin = moves ? unlocked_angular(body->flags, body->spin) : tn_vec(0, 0, 0);
    item->definition_hash = definition_copy_hash(item->definition);
    note_digest(item);
    item->user_data = body->user_data;
    item->facing = body->facing;
    item->pitch = body->pitch;
    item->flags = 0;
}

static void unlist_kind(population *all, const object *item)
{
    index_list *list = list_of_kind(all, item->kind);
    if (list) {
        const uint32_t at = slot_position(list, tn_id_slot(item->id));
        memmove(list->items + at, list->items + at + 1, (--list->count - at) * sizeof(uint32_t));
    }
}

void enrol_object(population *all, object *item)
{
    item->leaf = item->first_touch = NO_INDEX;
    list_name(all, item);
    list_kind(all, item);
    teleport_object(all, item, item->definition->body.pose);
}

definition *swap_definition(population *all, object *item, definition *replacement)
{
    definition *old = item->definition;
    unlist_kind(all, item);
    item->definition = replacement;
    list_kind(all, item);
    if (tn_pose_equal(item->pose, replacement->body.pose)) {
        note_change(all, item);
    } else {
        teleport_object(all, item, replacement->body.pose);
    }
    return old;
}

void release_belongings(const tn_host *host, const object *item)
{
    definition_release(host, item->definition);
    actor_release(host, item->actor);
    host->release(host, item->name);
}

void vacate_slot(const tn_host *host, population *all, object *item)
{
    all->removals++;
    all->changes++;
    unlist_name(all, item);
    unlist_kind(all, item);
    if (item->leaf != NO_INDEX) {
        moving_tree_remove(&all->tree, item->leaf);
    }
    release_belongings(host, item);
    *item = (object){.id = item->id, .dirty = item->dirty, .next = all->first_free};
    all->first_free = tn_id_slot(item->id);
}

population population_empty(void)
{
    return (population){.first_free = NO_INDEX, .first_free_touch = NO_INDEX};
}

void population_release(const tn_host *host, population *all)
{
    for (uint32_t slot = 0; slot < all->objects.count; slot++) {
        release_belongings(host, &all->objects.items[slot]);
    }
    ARRAY_RELEASE(host, &all->objects);
    ARRAY_RELEASE(host, &all->name_buckets);
    ARRAY_RELEASE(host, &all->actors);
    ARRAY_RELEASE(host, &all->kinematics);
    ARRAY_RELEASE(host, &all->sensors);
    ARRAY_RELEASE(host, &all->tree.nodes);
    ARRAY_RELEASE(host, &all->dirty);
    ARRAY_RELEASE(host, &all->touches);
    ARRAY_RELEASE(host, &all->ignored);
    ARRAY_RELEASE(host, &all->visitors);
    ARRAY_RELEASE(host, &all->joints);
    ARRAY_RELEASE(host, &all->joint_buckets);
    ARRAY_RELEASE(host, &all->watched_joints);
    ARRAY_RELEASE(host, &all->materials);
    ARRAY_RELEASE(host, &all->loads);
    ARRAY_RELEASE(host, &all->late_commands);
    ARRAY_RELEASE(host, &all->restored_objects);
    ARRAY_RELEASE(host, &all->restored_joints);
    ARRAY_RELEASE(host, &all->replicas);
    ARRAY_RELEASE(host, &all->joint_replicas);
    *all = population_empty();
}
