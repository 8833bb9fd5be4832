/* Whether what moves still has its place in a level that has changed: not walled in, and not left
 * over nothing. */
#include "common/shape/kinds.h"
#include "events/touches.h"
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
#define LIFT_METRES 0.5f       /* the most by which a prop is lifted out of a raised floor */

typedef bool (*solid_filter)(const struct scene *scene, tn_id id);

static bool is_immovable(const struct scene *scene, tn_id id)
{
    const object *item = find_object(&scene->now, id);
    return !item || item->kind == TN_BODY_FIXED || item->kind == TN_BODY_KINEMATIC;
}

static bool is_patched(const struct scene *scene, tn_id id)
{
    return find_object(&scene->now, id)
               ? is_immovable(scene, id) &&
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
    return shape_is_convex(shape);
}

static bool is_buried(const struct scene *scene, const tn_world *seen, const object *item,
                      solid_filter counts)
{
    const bool is_loose = item->actor ? !(item->actor->state.flags & TN_ACTOR_STUCK) &&
                                            !(item->actor->state.mover.flags & TN_MOVER_GHOST)
                                      : item->definition->body.mask != 0;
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
        if (contacts[i].depth > 0 && counts(scene, contacts[i].object)) {
            return true;
        }
    }
    return false;
}

static bool is_pulled_down(const struct scene *scene)
{
    const tn_vec3 pull = scene->now.gravity;
    return pull.x == 0 && pull.y == 0 && pull.z < 0;
}

/* Sweeps its footprint down between two heights above its underside. */
static tn_trace_hit sweep_footprint(const tn_world *seen, tn_bounds bounds, float from, float to)
{
    const tn_vec3 middle = tn_bounds_centre(bounds), half = tn_bounds_half(bounds);
    const tn_hull plate = tn_hull_box(tn_vec(-half.x, -half.y, 0), tn_vec(half.x, half.y, 0));
    return tn_world_trace(seen, plate, tn_vec(middle.x, middle.y, bounds.min.z + from),
                          tn_vec(middle.x, middle.y, bounds.min.z + to), TN_MASK_PLAYER);
}

/* How far it would fall, or infinity if that is beyond `depth`. */
static float height_of(const tn_world *seen, const object *item, float depth)
{
    const tn_bounds bounds = object_bounds(item, item->pose);
    const tn_trace_hit hit = sweep_footprint(seen, bounds, tn_bounds_half(bounds).z, -depth);
    return hit.flags != 0     ? 0
           : hit.fraction < 1 ? tn_max(bounds.min.z - hit.position.z, 0)
                              : INFINITY;
}

static bool can_move(const object *item)
{
    return item->definition && (item->actor || item->kind == TN_BODY_DYNAMIC) &&
           !(item->flags & TN_OBJECT_OUT_OF_RANGE);
}

static bool is_falling(const struct scene *scene, const object *item)
{
    const tn_mover_state *mover = item->actor ? &item->actor->state.mover : NULL;
    return is_pulled_down(scene) && !item->first_joint &&
           (mover ? !(mover->flags & TN_MOVER_GHOST) && mover->water_level == 0
                  : item->definition->body.gravity_scale > 0) &&
           ground_of(&scene->now, item) == TN_ID_NONE;
}

/* A jump over a pit is no fault of a patch, nor is a hinge that was built into a wall. */
foothold foothold_of(const struct scene *scene, const object *item)
{
    foothold found = {.id = item->id};
    if (!can_move(item) || !(item->first_joint || is_falling(scene, item))) {
        return found;
    }
    view seen;
    view_begin(&seen, scene, item);
    if (item->first_joint) {
        found.traits = is_buried(scene, &seen.world, item, is_immovable) ? 0 : SLOT_CLEAR;
    } else {
        found.height = height_of(&seen.world, item, FALL_METRES * scene->host->metre);
        found.traits = isfinite(found.height) ? SLOT_AIRBORNE : 0;
    }
    return found;
}

static tn_status refuse_place(const object *item, const char *fate, tn_error *error)
{
    const tn_vec3 at = item->pose.position;
    return tn_fail(error, TN_BAD_INPUT,
                   "it was saved on another level: in this one, \"%.80s\" at %g %g %g would %s",
                   item->name ? item->name : item->definition->body.tag, (double)at.x, (double)at.y,
                   (double)at.z, fate);
}

/* Puts a loose prop on top of what has risen a little around it. */
static bool lift_out(struct scene *scene, const tn_world *seen, object *item)
{
    if (item->actor || item->first_joint || !is_pulled_down(scene)) {
        return false;
    }
    const tn_bounds bounds = object_bounds(item, item->pose);
    const tn_trace_hit hit = sweep_footprint(seen, bounds, LIFT_METRES * scene->host->metre, 0);
    if (hit.flags != 0 || hit.fraction == 1 || !is_patched(scene, hit.object)) {
        return false;
    }
    tn_pose pose = item->pose;
    pose.position.z += hit.position.z - bounds.min.z;
    teleport_object(&scene->now, item, pose);
    update_tree(scene);
    note_loss(scene->patch, LOSS_LIFTED, item->name);
    return true;
}

static tn_status refuse_fall(const struct scene *scene, const tn_world *seen, const object *item,
                             tn_error *error)
{
    const tn_bounds bounds = object_bounds(item, item->pose);
    const tn_trace_hit hit = sweep_footprint(seen, bounds, FALL_METRES * scene->host->metre, 0);
    return refuse_place(item,
                        hit.fraction < 1 && hit.object == TN_ID_WORLD
                            ? "have nothing under it, and the level above it"
                            : "have nothing under it",
                        error);
}

static tn_status check_place(struct scene *scene, object *item, tn_error *error)
{
    const slot_note *note = &scene->patch->slots.items[tn_id_slot(item->id)];
    const float metre = scene->host->metre;
    view seen;
    view_begin(&seen, scene, item);
    const bool was_clear =
        !(note->traits & SLOT_IS_NEW) && (!item->first_joint || (note->traits & SLOT_CLEAR));
    if (was_clear && is_buried(scene, &seen.world, item, is_patched)) {
        return lift_out(scene, &seen.world, item) ? TN_OK
                                                  : refuse_place(item, "be inside a solid", error);
    }
    const bool is_airborne = note->traits & SLOT_AIRBORNE;
    if (!(note->traits & (SLOT_GROUNDED | SLOT_AIRBORNE)) ||
        (!item->actor && !is_pulled_down(scene))) {
        return TN_OK;
    }
    const float usual =
        is_airborne ? tn_clamp(note->height, 0, FALL_METRES * metre) + ACTOR_FALL_METRES * metre
                    : SUPPORT_INCHES * scene->host->inch;
    if (isfinite(height_of(&seen.world, item, usual))) {
        return TN_OK;
    }
    /* Under 1.0, a level that has not been edited may have had a floor by mistake. */
    const bool is_strict = item->actor && !is_airborne && !(scene->patch->flags & TN_PATCH_UNKNOWN);
    if (isinf(
            height_of(&seen.world, item, (is_strict ? ACTOR_FALL_METRES : FALL_METRES) * metre))) {
        return lift_out(scene, &seen.world, item) ? TN_OK
                                                  : refuse_fall(scene, &seen.world, item, error);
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
        object *item = &scene->now.objects.items[slot];
        status = can_move(item) ? check_place(scene, item, error) : TN_OK;
    }
    scene->staged = scene->now;
    scene->now = present;
    place_worlds(scene);
    return status;
}
