/* A checkpoint holds the population's arrays as they lie, then the actors, and then each object's
 * belongings: its definition and its texts. Those do not change while the object keeps its edition,
 * so a restore reads them only for what has been removed or redefined since. A thousand equal
 * crates share one copy of their definition. */
#include "checkpoint.h"

#include "common/io/copies.h"
#include "objects/slots.h"

/* Every array but that of the objects, which holds pointers. */
#define PLAIN_ARRAYS(all)                                                                          \
    ARRAY_HANDLES(ARRAY_HANDLE(&(all)->name_buckets), ARRAY_HANDLE(&(all)->actors),                \
                  ARRAY_HANDLE(&(all)->kinematics), ARRAY_HANDLE(&(all)->sensors),                 \
                  ARRAY_HANDLE(&(all)->tree.nodes), ARRAY_HANDLE(&(all)->dirty),                   \
                  ARRAY_HANDLE(&(all)->touches), ARRAY_HANDLE(&(all)->ignored),                    \
                  ARRAY_HANDLE(&(all)->visitors), ARRAY_HANDLE(&(all)->joints),                    \
                  ARRAY_HANDLE(&(all)->joint_buckets), ARRAY_HANDLE(&(all)->watched_joints),       \
                  ARRAY_HANDLE(&(all)->materials), ARRAY_HANDLE(&(all)->loads),                    \
                  ARRAY_HANDLE(&(all)->late_commands), ARRAY_HANDLE(&(all)->restored_objects),     \
                  ARRAY_HANDLE(&(all)->restored_joints), ARRAY_HANDLE(&(all)->replicas),           \
                  ARRAY_HANDLE(&(all)->joint_replicas))

#define NAMES_AHEAD 16u

/* Writer and reader both remember the last definition for each value of definition_hash %
 * MEMORY_SIZE. */
#define MEMORY_SIZE 128u

typedef struct definition_memory {
    uint64_t definition_hash[MEMORY_SIZE];
    const uint8_t *copies[MEMORY_SIZE]; /* for the reader: where each begins */
    bool known[MEMORY_SIZE];
} definition_memory;

/* Whether the object's definition has to be written out, which is then remembered. */
static bool is_news(definition_memory *memory, const object *item)
{
    const uint32_t at = item->definition_hash % MEMORY_SIZE;
    const bool news = !memory->known[at] || memory->definition_hash[at] != item->definition_hash;
    memory->known[at] = true;
    memory->definition_hash[at] = item->definition_hash;
    return news;
}

/* A checkpoint's beginning. */
typedef struct opening {
    population all;           /* of which only the numbers count */
    const uint8_t *objects;   /* perhaps not aligned */
    bool has_same_belongings; /* all, and in the same places */
} opening;

static void write_string(write_batch *batch, const char *text)
{
    batch_write(batch, text, strlen(text) + 1);
}

static void write_definition_copy(write_batch *batch, const definition *item)
{
    batch_write(batch, item, item->size);
    batch_write(batch, &item->collider->shared.size, sizeof(uint64_t));
    batch_write(batch, item->collider->shared.key, item->collider->shared.size);
}

static void write_belongings(write_batch *batch, definition_memory *memory, const object *item)
{
    if (is_news(memory, item)) {
        write_definition_copy(batch, item->definition);
    }
    if (item->name) {
        write_string(batch, item->name);
    }
    if (item->actor) {
        batch_write(batch, (const void *)&item->actor->mover, sizeof(void *));
        write_string(batch, item->actor->changes);
    }
}

void checkpoint_write(struct scene *scene, const tn_sink *sink)
{
    population *all = &scene->now;
    sink->write(sink, all, sizeof *all);
    write_u64(sink, scene->last_edition);
    if (all->objects.count > 0) {
        sink->write(sink, all->objects.items, all->objects.count * sizeof(object));
    }
    copies_write(sink, PLAIN_ARRAYS(all));
    for (uint32_t i = 0; i < all->actors.count; i++) {
        const object *item = &all->objects.items[all->actors.items[i]];
        sink->write(sink, item->actor, offsetof(actor, mover));
        sink->write(sink, &item->definition->hull, sizeof(tn_shape));
    }
    write_batch batch = {.sink = sink};
    definition_memory memory = {0};
    for (uint32_t slot = 0; slot < all->objects.count; slot++) {
        /* No tick reads the names, so they are seldom in the cache. */
        if (slot + NAMES_AHEAD < all->objects.count) {
            __builtin_prefetch(all->objects.items[slot + NAMES_AHEAD].name);
        }
        if (all->objects.items[slot].definition) {
            write_belongings(&batch, &memory, &all->objects.items[slot]);
        }
    }
    batch_flush(&batch);
}

static opening read_opening(const struct scene *scene, byte_reader *reader)
{
    opening then;
    read_copy(reader, &then.all, sizeof then.all);
    then.has_same_belongings =
        read_u64(reader) == scene->last_edition && then.all.removals == scene->now.removals;
    then.objects = read_bytes(reader, then.all.objects.count * sizeof(object));
    return then;
}

/* Whether the slot lacks belongings that it had at the checkpoint. */
static bool must_revive(const population *all, const opening *then, uint32_t slot)
{
    uint64_t edition = 0;
    memcpy(&edition, then->objects + slot * sizeof(object) + offsetof(object, edition),
           sizeof edition);
    return edition && edition != all->objects.items[slot].edition;
}

static const char *read_string(byte_reader *reader)
{
    const uint8_t *end = reader->failed ? NULL : memchr(reader->next, 0, reader->left);
    reader->failed |= !end;
    return end ? (const char *)read_bytes(reader, (uint64_t)(end - reader->next) + 1) : "";
}

/* Steps over a definition, and rebuilds it if there is somewhere to put it. */
static tn_status read_definition_copy(struct scene *scene, byte_reader *reader, definition **made,
                                      tn_error *error)
{
    size_t size = 0;
    byte_reader ahead = *reader;
    read_copy(&ahead, &size, sizeof size);
    const uint8_t *block = read_bytes(reader, size);
    const uint64_t key_size = read_u64(reader);
    byte_reader key = byte_reader_over(read_bytes(reader, key_size), key_size);
    reader->failed |= size <= sizeof(definition);
    return made && !reader->failed ? definition_revive(scene, block, size, &key, made, error)
                                   : TN_OK;
}

static tn_status read_belongings(struct scene *scene, byte_reader *reader, const opening *then,
                                 definition_memory *memory, uint32_t slot, tn_error *error)
{
    const tn_host *host = scene->host;
    object old;
    memcpy(&old, then->objects + slot * sizeof old, sizeof old);
    if (!old.definition) {
        return TN_OK;
    }
    object *made = NULL;
    if (must_revive(&scene->now, then, slot)) {
        if (!ARRAY_PUSH(host, &scene->revived, (object){0})) {
            return tn_fail_memory(error);
        }
        made = &scene->revived.items[scene->revived.count - 1];
    }
    const uint8_t **copy = &memory->copies[old.definition_hash % MEMORY_SIZE];
    if (is_news(memory, &old)) {
        *copy = reader->next;
        (void)read_definition_copy(scene, reader, NULL, NULL);
    }
    const char *name = old.name ? read_string(reader) : NULL;
    const tn_provider *mover = NULL;
    if (old.actor) {
        read_copy(reader, (void *)&mover, sizeof(void *));
    }
    const char *changes = old.actor ? read_string(reader) : NULL;
    if (reader->failed || !made) {
        return TN_OK;
    }
    if ((name && !(made->name = copy_text(host, name))) ||
        (changes && actor_allocate(host, mover, changes, &made->actor, NULL) != TN_OK)) {
        return tn_fail_memory(error);
    }
    byte_reader earlier = byte_reader_over(*copy, (uint64_t)(reader->next - *copy));
    return read_definition_copy(scene, &earlier, &made->definition, error);
}

tn_status checkpoint_check(struct scene *scene, byte_reader *reader, tn_error *error)
{
    population *all = &scene->now;
    const opening then = read_opening(scene, reader);
    if (reader->failed) {
        return TN_OK;
    }
    if (!reserve_slots(scene->host, all, then.all.objects.count) ||
        !copies_reserve(reader, scene->host, PLAIN_ARRAYS(all))) {
        return tn_fail_memory(error);
    }
    (void)read_bytes(reader, then.all.actors.count * (offsetof(actor, mover) + sizeof(tn_shape)));

    uint32_t end = then.has_same_belongings ? 0 : then.all.objects.count;
    while (end > 0 && !must_revive(all, &then, end - 1)) {
        end--;
    }
    definition_memory memory = {0};
    tn_status status = TN_OK;
    for (uint32_t slot = 0; slot < end && status == TN_OK && !reader->failed; slot++) {
        status = read_belongings(scene, reader, &then, &memory, slot, error);
    }
    return status;
}

/* Whether the slot has the belongings that it had, and in the same places. */
static bool is_undisturbed(const population *all, const opening *then, uint32_t slot)
{
    const size_t start = slot * sizeof(object) + offsetof(object, edition);
    return memcmp(then->objects + start, (const uint8_t *)all->objects.items + start,
                  sizeof(object) - offsetof(object, edition)) == 0;
}

/* Those that are undisturbed are copied many at a time. */
static void restore_objects(struct scene *scene, const opening *then)
{
    population *all = &scene->now;
    const uint32_t count = then->all.objects.count;
    const object *next_revived = scene->revived.items;
    uint32_t copied = 0;
    for (uint32_t slot = 0; !then->has_same_belongings && slot < count; slot++) {
        if (is_undisturbed(all, then, slot)) {
            continue;
        }
        object *item = &all->objects.items[slot];
        object owner = *item;
        copied = copies_read_run(all->objects.items, then->objects, copied, slot + 1, sizeof *item);
        if (item->edition != owner.edition) {
            release_belongings(scene->host, &owner);
            owner = item->edition ? *next_revived++ : (object){0};
        }
        item->definition = owner.definition;
        item->actor = owner.actor;
        item->name = owner.name;
    }
    (void)copies_read_run(all->objects.items, then->objects, copied, count, sizeof(object));
    for (uint32_t slot = then->all.objects.count; slot < all->objects.count; slot++) {
        release_belongings(scene->host, &all->objects.items[slot]);
        all->objects.items[slot] = (object){0};
    }
    scene->last_edition += copied > 0 || all->objects.count != count;
    all->objects.count = count;
    scene->revived.count = 0;
}

void checkpoint_commit(struct scene *scene, byte_reader *reader)
{
    population *all = &scene->now;
    const opening then = read_opening(scene, reader);
    restore_objects(scene, &then);
    copies_read(reader, PLAIN_ARRAYS(all));
    for (uint32_t i = 0; i < all->actors.count; i++) {
        const object *item = &all->objects.items[all->actors.items[i]];
        read_copy(reader, item->actor, offsetof(actor, mover));
        read_copy(reader, &item->definition->hull, sizeof(tn_shape));
    }
    all->tick = then.all.tick;
    all->gravity = then.all.gravity;
    all->origin = then.all.origin;
    all->surfaces_changed = then.all.surfaces_changed;
    all->first_free = then.all.first_free;
    all->first_free_touch = then.all.first_free_touch;
    all->first_free_joint = then.all.first_free_joint;
    all->tree.root = then.all.tree.root;
    all->tree.first_free = then.all.tree.first_free;
}

void release_revived(struct scene *scene)
{
    while (scene->revived.count > 0) {
        release_belongings(scene->host, &scene->revived.items[--scene->revived.count]);
    }
}
