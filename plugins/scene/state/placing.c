/* Whether what moves still has its place in a level that has changed: not walled in, and not left
 * over nothing. */
#include "objects/slots.h"
#include "patch.h"
#include "space/origin.h"
#include "space/placement.h"
#include "space/view.h"

/* Of an actor's size, how far in from each side a solid must reach to have buried it. It gets out
 * of less by itself. */
#define BURIAL_SHARE 0.4f
#define SUPPORT_INCHES 4.0f /* below it, in which it finds what it stands on */
#define FALL_METRES 6000.0f
#define ACTOR_FALL_METRES 3.0f /* beyond which it is somewhere else than it was left */

static bool is_patched(const struct scene *scene, tn_id id)
{
    const object *item = find_object(&scene->now, id);
    return item ? item->kind == TN_BODY_FIXED &&
                      (scene->patch->slots.items[tn_id_slot(id)].traits & SLOT_ALTERED)
                : scene->patch->has_other_worlds;
}

/* A small box that is well within it. A body's is within its first shape, since it may be hollow;
 * one of triangles has none. */
static bool find_core(const object *item, tn_bounds *core)
{
    const tn_shape *shape = item->definition->body.shapes;
    const tn_bounds whole = shape_bounds(shape, tn_pose_multiply(item->pose, shape->offset));
    const tn_vec3 middle = tn_bounds_centre(whole), half = tn_bounds_half(whole);
    const tn_vec3 own = tn_bounds_half(shape_bounds(shape, tn_pose_at(tn_vec(0, 0, 0))));
    const float least = tn_min(own.x, tn_min(own.y, own.z));
    const tn_vec3 reach =
        tn_scale(item->actor ? half : tn_vec(least, least, least), 1 - 2 * BURIAL_SHARE);
    *core = (tn_bounds){tn_sub(middle, reach), tn_add(middle, reach)};
    return shape->kind != TN_SHAPE_MESH && shape->kind != TN_SHAPE_GROUP;
}

/* What is jointed or held fast may have been built into a wall. */
static bool is_buried(const struct scene *scene, const tn_world *seen, const object *item)
{
    const bool is_loose = item->actor ? !(item->actor->state.flags & TN_ACTOR_STUCK) &&
                                            !(item->actor->state.mover.flags & TN_MOVER_GHOST)
                                      : !item->first_joint && item->definition->body.mask != 0;
    tn_bounds core;
    if (!is_loose || !find_core(item, &core)) {
        return false;
    }
    const tn_vec3 half = tn_bounds_half(core);
    const tn_contact_request request = tn_contacts_at(tn_hull_box(tn_negate(half), half),
                                                      tn_bounds_centre(core), TN_CONTENTS_SOLID);
    tn_contact contacts[8];
    const uint32_t count = seen->contacts(seen, &request, contacts, TN_COUNT(contacts));
    for (uint32_t i = 0; i < count; i++) {
        if (contacts[i].depth > 0 && is_patched(scene, contacts[i].object)) {
            return true;
        }
    }
    return false;
}

/* Its footprint goes down from its middle to that far below it. */
static bool has_floor(const struct scene *scene, const tn_world *seen, const object *item,
                      float depth)
{
    const tn_bounds bounds = object_bounds(item, item->pose);
    const tn_vec3 start = tn_bounds_centre(bounds), half = tn_bounds_half(bounds);
    const tn_vec3 pull = scene->now.gravity;
    if (!item->actor && (pull.x != 0 || pull.y != 0 || pull.z >= 0)) {
        return true;
    }
    const tn_hull plate = tn_hull_box(tn_vec(-half.x, -half.y, 0), tn_vec(half.x, half.y, 0));
    const tn_trace_hit hit = tn_world_trace(
        seen, plate, start, tn_vec(start.x, start.y, bounds.min.z - depth), TN_MASK_PLAYER);
    return hit.fraction < 1 || hit.flags != 0;
}

static tn_status refuse_place(const object *item, const char *fate, tn_error *error)
{
    const tn_vec3 at = item->pose.position;
    return tn_fail(error, TN_BAD_INPUT,
                   "it was saved on another level: in this one, \"%.80s\" at %g %g %g would %s",
                   item->name ? item->name : item->definition->body.tag, (double)at.x, (double)at.y,
                   (double)at.z, fate);
}

static tn_status check_place(struct scene *scene, const object *item, tn_error *error)
{
    const uint32_t traits = scene->patch->slots.items[tn_id_slot(item->id)].traits;
    view seen;
    view_begin(&seen, scene, item);
    if (!(traits & SLOT_IS_NEW) && is_buried(scene, &seen.world, item)) {
        return refuse_place(item, "be inside a solid", error);
    }
    if (!(traits & SLOT_GROUNDED) ||
        has_floor(scene, &seen.world, item, SUPPORT_INCHES * scene->host->inch)) {
        return TN_OK;
    }
    /* Under 1.0, a level that has not been edited may have had a floor by mistake. */
    const bool is_strict = item->actor && !(scene->patch->flags & TN_PATCH_UNKNOWN);
    if (!has_floor(scene, &seen.world, item,
                   (is_strict ? ACTOR_FALL_METRES : FALL_METRES) * scene->host->metre)) {
        return refuse_place(item, "have nothing under it", error);
    }
    note_loss(scene->patch, LOSS_SUPPORT, item->name);
    if (item->actor) {
        item->actor->state.mover.ground = TN_ID_NONE;
        item->actor->state.flags |= TN_ACTOR_PLACED;
    }
    return TN_OK;
}

/* Views see `now`, so the two populations change places meanwhile. */
tn_status check_places(struct scene *scene, tn_error *error)
{
    const population present = scene->now;
    scene->now = scene->staged;
    place_worlds(scene);
    scene->sensors_in_doubt = true;
    update_tree(scene);
    tn_status status = TN_OK;
    for (uint32_t slot = 0; slot < scene->now.objects.count && status == TN_OK; slot++) {
        const object *item = &scene->now.objects.items[slot];
        if (item->definition && (item->actor || item->kind == TN_BODY_DYNAMIC) &&
            !(item->flags & TN_OBJECT_OUT_OF_RANGE)) {
            status = check_place(scene, item, error);
        }
    }
    scene->staged = scene->now;
    scene->now = present;
    place_worlds(scene);
    return status;
}
