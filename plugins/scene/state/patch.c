#include "patch.h"

#include "keys.h"
#include "objects/slots.h"
#include "space/placement.h"

enum {
    MARK_BYTES = 48,
    GROUP_BYTES = 16,
};

static void release_lineage(const tn_host *host, lineage *family)
{
    ARRAY_RELEASE(host, &family->marks[0]);
    ARRAY_RELEASE(host, &family->marks[1]);
    pairing_release(host, &family->pairs);
}

void release_patch(struct scene *scene)
{
    const tn_host *host = scene->host;
    patch *changes = scene->patch;
    if (changes) {
        ARRAY_RELEASE(host, &changes->groups);
        ARRAY_RELEASE(host, &changes->slots);
        ARRAY_RELEASE(host, &changes->footholds);
        ARRAY_RELEASE(host, &changes->joint_notes);
        release_lineage(host, &changes->objects);
        release_lineage(host, &changes->joints);
        host->release(host, changes);
        scene->patch = NULL;
    }
}

bool begin_patch(struct scene *scene)
{
    release_patch(scene);
    scene->patch = scene->host->allocate(scene->host, sizeof(patch));
    return scene->patch;
}

static void transfer_mark(transfer *way, first_mark *mark)
{
    TRANSFER_INTEGERS(way, mark->id);
    TRANSFER_INTEGERS(way, mark->name);
    TRANSFER_INTEGERS(way, mark->design);
    TRANSFER_INTEGERS(way, mark->place);
    TRANSFER_INTEGERS(way, mark->pose);
    TRANSFER_INTEGERS(way, mark->flags);
    TRANSFER_INTEGERS(way, mark->changed_keys);
    mark->settings = mark->changed_keys & KEY_SETTINGS ? transfer_text(way, mark->settings) : NULL;
}

/* Returns whether it is one, and not the end of the list. */
static bool transfer_foothold(transfer *way, foothold *item)
{
    TRANSFER_INTEGERS(way, item->id);
    if (item->id != TN_ID_NONE) {
        TRANSFER_INTEGERS(way, item->traits);
        TRANSFER_FINITE(way, item->height);
    }
    return item->id != TN_ID_NONE;
}

static void write_footholds(transfer *way, struct scene *scene)
{
    update_tree(scene);
    for (uint32_t slot = 0; slot < scene->now.objects.count; slot++) {
        foothold item = foothold_of(scene, &scene->now.objects.items[slot]);
        if (item.traits) {
            (void)transfer_foothold(way, &item);
        }
    }
    (void)transfer_foothold(way, &(foothold){0});
}

static const tn_geometry *level_at(const struct scene *scene, uint32_t index)
{
    const tn_world *world = scene->worlds.items[index];
    return world->geometry(world);
}

void write_outset(transfer *way, struct scene *scene)
{
    const population *first = &scene->outset->first;
    TRANSFER_INTEGERS(way, scene->outset->digest);
    TRANSFER_INTEGERS(way, scene->outset->forces);
    (void)transfer_word(way, tn_vec_equal(scene->now.gravity, first->gravity) != 0);
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->worlds.count; i++) {
        count += level_at(scene, i)->group_count;
    }
    (void)transfer_word(way, count);
    for (uint32_t i = 0; i < scene->worlds.count; i++) {
        for (uint32_t group = 0; group < level_at(scene, i)->group_count; group++) {
            stored_group item = {i, group, group_digest(&level_at(scene, i)->groups[group])};
            TRANSFER_INTEGERS(way, item);
        }
    }
    (void)transfer_word(way, first->objects.count);
    for (uint32_t slot = 0; slot < first->objects.count; slot++) {
        first_mark mark = mark_of_object(scene, &scene->now, slot);
        transfer_mark(way, &mark);
    }
    (void)transfer_word(way, first->joints.count);
    for (uint32_t slot = 0; slot < first->joints.count; slot++) {
        first_mark mark = mark_of_joint(scene, &scene->now, slot);
        transfer_mark(way, &mark);
    }
    write_footholds(way, scene);
}

static bool read_marks(transfer *way, const tn_host *host, mark_list *marks)
{
    const bool fits = TRANSFER_LENGTH(way, host, marks, MARK_BYTES);
    for (uint32_t i = 0; i < marks->count; i++) {
        transfer_mark(way, &marks->items[i]);
    }
    return fits;
}

/* A name of its own settles it. A numbered one may have passed to another when something was put
 * before it, so those go first by what and where they are. The last round finds what was renamed.
 */
static uint64_t key_of_mark(const void *context, uint32_t round, uint32_t side, uint32_t index)
{
    const first_mark *mark = &((const lineage *)context)->marks[side].items[index];
    const uint64_t looks = hash_mix(mark->design, mark->place);
    const bool has_number = mark->flags & IS_NUMBERED;
    const uint64_t keys[] = {mark->design ? hash_mix(looks, mark->name) : 0, has_number ? looks : 0,
                             mark->name, has_number ? mark->place : 0, mark->design ? looks : 0};
    return keys[round];
}

bool pair_marks(struct scene *scene, lineage *family, uint32_t count,
                first_mark (*mark_of)(const struct scene *, const population *, uint32_t))
{
    mark_list *own = &family->marks[1];
    if (!ARRAY_RESERVE(scene->host, own, count)) {
        return false;
    }
    for (own->count = 0; own->count < count; own->count++) {
        own->items[own->count] = mark_of(scene, &scene->staged, own->count);
    }
    const uint32_t counts[] = {family->marks[0].count, count};
    return pair_up(scene->host, &family->pairs, counts, 5, key_of_mark, family);
}

tn_status read_outset(transfer *way, struct scene *scene, tn_error *error)
{
    const tn_host *host = scene->host;
    patch *changes = scene->patch;
    uint64_t digest = scene->outset->digest;
    bool fits = true;
    if (way->version > 1) {
        TRANSFER_INTEGERS(way, digest);
        uint64_t forces = 0;
        TRANSFER_INTEGERS(way, forces);
        changes->has_other_forces = forces != scene->outset->forces;
        changes->keeps_gravity = transfer_word(way, 0);
        fits = TRANSFER_LENGTH(way, host, &changes->groups, GROUP_BYTES);
        for (uint32_t i = 0; i < changes->groups.count; i++) {
            TRANSFER_INTEGERS(way, changes->groups.items[i]);
        }
        fits = fits && read_marks(way, host, &changes->objects.marks[0]) &&
               read_marks(way, host, &changes->joints.marks[0]);
        for (foothold item = {0}; fits && transfer_foothold(way, &item);) {
            fits = ARRAY_PUSH(host, &changes->footholds, item);
        }
    }
    changes->flags =
        (changes->has_other_worlds || digest != scene->outset->digest ? TN_PATCH_LEVEL : 0) |
        (way->version > 1 ? 0 : TN_PATCH_UNKNOWN);
    return fits && pair_marks(scene, &changes->objects, scene->outset->first.objects.count,
                              mark_of_object)
               ? TN_OK
               : tn_fail_memory(error);
}

bool snapshot_has_plugin(const struct scene *scene, const char *plugin)
{
    const char *const *name = scene->stored_plugins;
    while (name && *name && strcmp(*name, plugin) != 0) {
        name++;
    }
    return !name || *name;
}

/* Most states have the first ids, and then need no lists. */
static void forget_unchanged_ids(const population *first, population *all)
{
    bool is_same = true;
    for (uint32_t slot = 0; slot < all->restored_objects.count; slot++) {
        is_same &= all->restored_objects.items[slot] == first->objects.items[slot].id;
    }
    all->restored_objects.count = is_same ? 0 : all->restored_objects.count;
    is_same = true;
    for (uint32_t slot = 0; slot < all->restored_joints.count; slot++) {
        is_same &= all->restored_joints.items[slot] == first->joints.items[slot].id;
    }
    all->restored_joints.count = is_same ? 0 : all->restored_joints.count;
}

tn_status apply_patch(struct scene *scene, tn_error *error)
{
    patch *changes = scene->patch;
    const population *first = &scene->outset->first;
    scene->staged.gravity = changes->keeps_gravity ? first->gravity : scene->staged.gravity;
    tn_status status = (changes->flags & TN_PATCH_UNKNOWN) && changes->has_other_worlds
                           ? mark_objects_of_version_1(scene, error)
                           : TN_OK;
    status = status == TN_OK ? note_restored_objects(scene, error) : status;
    status = status == TN_OK ? patch_objects(scene, error) : status;
    status = status == TN_OK ? patch_joints(scene, error) : status;
    if (status == TN_OK && (changes->flags & TN_PATCH_LEVEL)) {
        status = reseat_joined_bodies(scene, error);
    }
    status = status == TN_OK ? remove_what_goes(scene, error) : status;
    if (status == TN_OK && (changes->has_other_worlds || changes->has_other_bodies)) {
        status = check_places(scene, error);
    }
    forget_unchanged_ids(first, &scene->staged);
    changes->rebuilds_solver =
        scene->solver && ((changes->flags & TN_PATCH_LEVEL) ||
                          !snapshot_has_plugin(scene, scene->solver_provider->plugin));
    changes->is_staged = true;
    return status;
}

void note_loss(patch *changes, loss_kind kind, const char *name)
{
    loss *lost = &changes->losses[kind];
    const size_t used = strlen(lost->names), room = sizeof lost->names - used;
    const int length = snprintf(lost->names + used, room, "%s\"%.80s\"", used ? ", " : "",
                                name && *name ? name : "(no name)");
    if (lost->unnamed > 0 || (size_t)length >= room) {
        lost->names[used] = '\0';
        lost->unnamed++;
    }
}

void report_patch(const struct scene *scene)
{
    static const char *const fates[LOSS_KINDS] = {
        [LOSS_REMOVED] = "left out, as no longer in the level",
        [LOSS_ORPHANED] = "kept from the snapshot, though no longer in the level or the ini",
        [LOSS_NAME_TAKEN] = "the snapshot has another object of that name, which keeps it",
        [LOSS_MOVER] = "now under another mover, with only its position and velocity",
        [LOSS_SUPPORT] = "what it stood on has gone",
        [LOSS_JOINT] = "a joint that is left out, as it or its body is no longer there",
        [LOSS_LIFTED] = "lifted out of a floor that has been raised",
        [LOSS_JOINT_ASTRAY] = "a new joint that is left out, as its bodies have been moved apart",
        [LOSS_JOINT_PULLS] = "a joint that has changed, and pulls its bodies from where they were"};
    const patch *changes = scene->patch;
    if (changes->has_other_worlds) {
        tn_log(scene->host, TN_LOG_WARNING, "the level has changed since the snapshot was made");
    }
    for (uint32_t kind = 0; kind < LOSS_KINDS; kind++) {
        const loss *lost = &changes->losses[kind];
        if (lost->unnamed > 0) {
            tn_log(scene->host, TN_LOG_WARNING, "%s and %u more: %s", lost->names, lost->unnamed,
                   fates[kind]);
        } else if (lost->names[0]) {
            tn_log(scene->host, TN_LOG_WARNING, "%s: %s", lost->names, fates[kind]);
        }
    }
    const tn_vec3 kept = scene->now.gravity;
    if ((changes->flags & TN_PATCH_UNKNOWN) && !tn_vec_equal(kept, scene->outset->first.gravity)) {
        tn_log(scene->host, TN_LOG_WARNING,
               "gravity stays %g %g %g: a snapshot from 1.0 does not say whether the game set it",
               (double)kept.x, (double)kept.y, (double)kept.z);
    }
}
