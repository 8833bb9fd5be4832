#include "migration.h"

#include "joints/joint_slots.h"
#include "objects/slots.h"
#include "patch.h"

static tn_status attribute(const tn_migration *migration, const char *plugin, tn_error *error)
{
    return attribute_outset(migration->self, plugin, error);
}

static void expect(const tn_migration *migration, const char *const *plugins)
{
    ((struct scene *)migration->self)->stored_plugins = plugins;
}

static uint32_t rebuilds(const tn_migration *migration, const char *plugin)
{
    const struct scene *scene = migration->self;
    return scene->patch && scene->patch->rebuilds_solver &&
           strcmp(plugin, scene->solver_provider->plugin) == 0;
}

static uint32_t patch_flags(const tn_migration *migration)
{
    const struct scene *scene = migration->self;
    return scene->patch ? scene->patch->flags : 0;
}

static const population *restored(const struct scene *scene)
{
    return scene->patch && scene->patch->is_staged ? &scene->staged : &scene->now;
}

static tn_id restored_id(const tn_migration *migration, tn_id first_id)
{
    const struct scene *scene = migration->self;
    const population *first = &scene->outset->first;
    const population *all = restored(scene);
    return find_object(first, first_id)  ? restored_object(scene, all, tn_id_slot(first_id))
           : find_joint(first, first_id) ? restored_joint(scene, all, tn_id_slot(first_id))
           : first_id == TN_ID_WORLD     ? TN_ID_WORLD
                                         : TN_ID_NONE;
}

static uint32_t is_new(const tn_migration *migration, tn_id first_id)
{
    const struct scene *scene = migration->self;
    const tn_id id = scene->patch ? restored_id(migration, first_id) : TN_ID_NONE;
    if (id == TN_ID_NONE || id == TN_ID_WORLD) {
        return false;
    }
    return find_object(&scene->outset->first, first_id)
               ? (scene->patch->slots.items[tn_id_slot(id)].traits & SLOT_IS_NEW) != 0
               : scene->patch->joints.pairs.partners[1].items[tn_id_slot(first_id)] == UNPAIRED;
}

static tn_id next_body(const tn_migration *migration, tn_id id, uint32_t *kind)
{
    const population *all = restored(migration->self);
    for (uint32_t slot = id ? tn_id_slot(id) + 1 : 0; slot < all->objects.count; slot++) {
        const object *item = &all->objects.items[slot];
        if (item->definition && item->kind != TN_BODY_SENSOR) {
            *kind = kind_in_solver(item);
            return item->id;
        }
    }
    return TN_ID_NONE;
}

static tn_id next_joint(const tn_migration *migration, tn_id id, tn_id bodies[2])
{
    const population *all = restored(migration->self);
    for (uint32_t slot = id ? tn_id_slot(id) + 1 : 0; slot < all->joints.count; slot++) {
        const joint_slot *item = &all->joints.items[slot];
        if (item->is_used) {
            memcpy(bodies, item->joint.bodies, sizeof item->joint.bodies);
            return item->id;
        }
    }
    return TN_ID_NONE;
}

tn_migration migration_table(struct scene *scene)
{
    return (tn_migration){sizeof(tn_migration), 0,           scene,  attribute, expect,    rebuilds,
                          patch_flags,          restored_id, is_new, next_body, next_joint};
}
