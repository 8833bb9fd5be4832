#include "outset.h"

#include "common/io/joint_bytes.h"
#include "joints/joint_slots.h"
#include "keys.h"
#include "objects/slots.h"

#define SETTLING_METRES 0.02f
#define SETTLING_COSINE 0.9998f /* of half its turn, which is then 2.3 degrees */
#define DROP_METRES 1.0f        /* straight down, from where it was put */

bool begin_outset(struct scene *scene)
{
    scene->outset = scene->host->allocate(scene->host, sizeof(outset));
    if (scene->outset) {
        scene->outset->first = population_empty();
    }
    return scene->outset;
}

void release_outset(struct scene *scene)
{
    if (scene->outset) {
        population_release(scene->host, &scene->outset->first);
        ARRAY_RELEASE(scene->host, &scene->outset->makers);
        scene->host->release(scene->host, scene->outset);
    }
}

#define COPY_ARRAY(host, to, from)                                                                 \
    (ARRAY_RESERVE((host), (to), (from)->count) &&                                                 \
     (((to)->count = (from)->count) == 0 ||                                                        \
      memcpy((to)->items, (from)->items, (from)->count * sizeof *(from)->items)))

/* Into a zeroed slot. */
static bool copy_object(const tn_host *host, object *copy, const object *item)
{
    *copy = *item;
    copy->actor = NULL;
    copy->definition = item->definition ? definition_share(item->definition) : NULL;
    copy->name = item->name ? copy_text(host, item->name) : NULL;
    if (item->actor && actor_allocate(host, item->actor->mover, item->actor->changes, &copy->actor,
                                      NULL) == TN_OK) {
        memcpy(copy->actor, item->actor, offsetof(actor, mover));
    }
    return !copy->name == !item->name && !copy->actor == !item->actor;
}

static uint64_t hash_of_text(uint64_t hash, const char *text)
{
    return text ? hash_words(hash, text, strlen(text)) : hash;
}

static uint64_t mix_mark(uint64_t hash, first_mark mark)
{
    return hash_mix(hash_mix(hash_mix(hash, mark.name), mark.design), mark.place);
}

static uint64_t digest_of_outset(const struct scene *scene)
{
    const population *first = &scene->outset->first;
    uint64_t hash = hash_words(HASH_START, &first->gravity, sizeof first->gravity);
    hash = hash_mix(hash_words(hash, &scene->world_friction, sizeof(float)), scene->sleep);
    for (uint32_t i = 0; i < scene->ini_materials.count; i++) {
        const material *item = &scene->ini_materials.items[i];
        hash = hash_words(hash_of_text(hash, item->name), &item->surface, sizeof item->surface);
    }
    for (uint32_t slot = 0; slot < first->objects.count; slot++) {
        const object *item = &first->objects.items[slot];
        hash = hash_mix(mix_mark(hash, mark_of_object(scene, first, slot)), item->user_data);
    }
    for (uint32_t slot = 0; slot < first->joints.count; slot++) {
        hash = mix_mark(hash, mark_of_joint(scene, first, slot));
    }
    return hash;
}

/* A sum, since their order is nothing to a body that sleeps. */
static uint64_t digest_of_forces(const tn_host *host)
{
    uint64_t sum = 0;
    const tn_provider *provider = NULL;
    for (uint32_t i = 0; (provider = host->find(host, TN_SYSTEM, i)); i++) {
        const tn_system *system = provider->table;
        sum += system->phases & TN_PHASE_FORCES ? hash_of_text(HASH_START, provider->plugin) : 0;
    }
    return sum;
}

static bool keep_outset(struct scene *scene)
{
    const tn_host *host = scene->host;
    const population *all = &scene->now;
    population *first = &scene->outset->first;
    bool fits = ARRAY_RESERVE(host, &first->objects, all->objects.count) &&
                COPY_ARRAY(host, &first->name_buckets, &all->name_buckets) &&
                COPY_ARRAY(host, &first->ignored, &all->ignored) &&
                COPY_ARRAY(host, &first->joints, &all->joints);
    while (fits && first->objects.count < all->objects.count) {
        const uint32_t slot = first->objects.count++;
        fits = copy_object(host, &first->objects.items[slot], &all->objects.items[slot]);
    }
    first->gravity = all->gravity;
    first->origin = all->origin;
    scene->outset->forces = digest_of_forces(host);
    scene->outset->digest = fits ? digest_of_outset(scene) : 0;
    return fits;
}

tn_status attribute_outset(struct scene *scene, const char *plugin, tn_error *error)
{
    const maker made = {plugin, scene->now.objects.count};
    const bool fits =
        plugin ? ARRAY_PUSH(scene->host, &scene->outset->makers, made) : keep_outset(scene);
    return fits ? TN_OK : tn_fail_memory(error);
}

const char *maker_of(const struct scene *scene, uint32_t slot)
{
    for (uint32_t i = 0; i < scene->outset->makers.count; i++) {
        const maker *made = &scene->outset->makers.items[i];
        if (slot < made->object_count) {
            return made->plugin;
        }
    }
    return "";
}

void forget_outset_in(struct scene *scene, const tn_world *world)
{
    const population *first = scene->outset ? &scene->outset->first : NULL;
    for (uint32_t slot = 0; first && slot < first->objects.count; slot++) {
        object *item = &first->objects.items[slot];
        if (item->definition && definition_uses_world(item->definition, world)) {
            definition_release(scene->host, item->definition);
            item->definition = NULL;
        }
    }
}

tn_id restored_object(const struct scene *scene, const population *all, uint32_t slot)
{
    return all->restored_objects.count ? all->restored_objects.items[slot]
                                       : scene->outset->first.objects.items[slot].id;
}

tn_id restored_joint(const struct scene *scene, const population *all, uint32_t slot)
{
    return all->restored_joints.count ? all->restored_joints.items[slot]
                                      : scene->outset->first.joints.items[slot].id;
}

tn_pose first_pose_in(const struct scene *scene, const population *all, tn_pose pose)
{
    const dvec shift = dvec_sub(all->origin, scene->outset->first.origin);
    pose.position = tn_sub(pose.position, tn_vec((float)shift.x, (float)shift.y, (float)shift.z));
    return pose;
}

/* Each shift of the origin rounds a position. What stands free may also have settled. */
static bool is_unmoved(const struct scene *scene, const population *all, const object *item,
                       tn_pose first)
{
    const tn_vec3 shifted = first_pose_in(scene, all, first).position;
    const tn_vec3 way = tn_sub(item->pose.position, shifted);
    const float rounding = 1e-6f * tn_length(tn_sub(shifted, first.position));
    if (item->first_joint || !(item->actor || item->kind == TN_BODY_DYNAMIC)) {
        return tn_quat_equal(item->pose.rotation, first.rotation) && tn_length(way) <= rounding;
    }
    const float slack = SETTLING_METRES * scene->host->metre + rounding;
    const tn_quat turn = tn_quat_multiply(item->pose.rotation, tn_quat_invert(first.rotation));
    return tn_length(tn_vec(way.x, way.y, tn_max(way.z, 0))) <= slack &&
           -way.z <= DROP_METRES * scene->host->metre && fabsf(turn.w) >= SETTLING_COSINE;
}

bool is_numbered(const char *name)
{
    const char *dot = name ? strchr(name, '.') : NULL;
    return !name || !*name || (dot && dot[1] >= '0' && dot[1] <= '9');
}

/* One that was removed and made again under its name, as a level's walls can be, is the same. */
first_mark mark_of_object(const struct scene *scene, const population *all, uint32_t slot)
{
    const object *made = &scene->outset->first.objects.items[slot];
    if (!made->definition) {
        return (first_mark){0};
    }
    const actor *character = made->actor;
    first_mark mark = {
        .name = made->name ? hash_of_text(HASH_START + !character, made->name) : 0,
        .design = made->definition->digest,
        .place = hash_words(hash_of_text(HASH_START + !character, made->definition->body.tag),
                            &made->pose, sizeof made->pose),
        .pose = hash_words(HASH_START, &made->pose, sizeof made->pose),
        .flags = is_numbered(made->name) && !(character && made->name) ? IS_NUMBERED : 0};
    if (character) {
        mark.design = hash_of_text(
            hash_of_text(hash_mix(mark.design, character->flags), character->mover->plugin),
            character->changes);
    }
    const object *item = find_object(all, restored_object(scene, all, slot));
    item = item || !made->name ? item : find_object(all, find_named(all, made->name));
    if (item && !item->actor == !character) {
        mark.id = item->id;
        mark.flags |= (is_unmoved(scene, all, item, made->pose) ? KEEPS_POSE : 0u) |
                      (item->user_data == made->user_data ? KEEPS_USER_DATA : 0u);
        mark.changed_keys = changed_object_keys(scene, made, item);
        mark.settings = character && (mark.changed_keys & KEY_SETTINGS) ? character->changes : NULL;
    }
    return mark;
}

tn_joint first_joint_in(const struct scene *scene, const population *all, uint32_t slot)
{
    tn_joint joint = scene->outset->first.joints.items[slot].joint;
    for (uint32_t side = 0; side < 2; side++) {
        if (joint.bodies[side] != TN_ID_WORLD) {
            joint.bodies[side] = restored_object(scene, all, tn_id_slot(joint.bodies[side]));
        } else {
            joint.frames[side] = first_pose_in(scene, all, joint.frames[side]);
        }
    }
    return joint;
}

static void describe_joint(transfer *way, void *joint)
{
    transfer_joint(way, joint);
}

static uint64_t digest_of_joint(tn_joint joint)
{
    joint.bodies[0] = joint.bodies[1] = TN_ID_NONE;
    return transfer_hash(describe_joint, &joint);
}

first_mark mark_of_joint(const struct scene *scene, const population *all, uint32_t slot)
{
    const joint_slot *made = &scene->outset->first.joints.items[slot];
    if (!made->is_used) {
        return (first_mark){0};
    }
    const tn_joint joint = first_joint_in(scene, all, slot);
    first_mark mark = {.name = made->name[0] ? hash_of_text(HASH_START, made->name) : 0,
                       .design = digest_of_joint(made->joint),
                       .place = hash_words(HASH_START, joint.bodies, sizeof joint.bodies),
                       .flags = is_numbered(made->name) ? IS_NUMBERED : 0};
    const joint_slot *item = find_joint(all, restored_joint(scene, all, slot));
    item = item ? item : find_joint(all, find_named_joint(all, made->name));
    if (item) {
        mark.id = item->id;
        mark.changed_keys = changed_joint_keys(&joint, &item->joint);
    }
    return mark;
}
