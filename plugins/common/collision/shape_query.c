#include "shape_query.h"

#include "contact.h"
#include "cylinder_query.h"
#include "sweep_upright.h"

typedef struct posed_shape {
    obstacle_storage storage;
    rotation turn;
    obstacle solid;
    tn_vec3 origin;
} posed_shape;

static void pose_shape(posed_shape *posed, const tn_shape *shape, tn_pose pose)
{
    posed->origin = pose.position;
    if (shape->kind == TN_SHAPE_SPHERE) {
        posed->solid = obstacle_capsule(&posed->storage, 0, shape->radius);
        return;
    }
    if (shape->kind == TN_SHAPE_BOX) {
        posed->solid = obstacle_box(&posed->storage, dvec_from(shape->half));
    } else if (shape->kind == TN_SHAPE_CAPSULE) {
        posed->solid = obstacle_capsule(&posed->storage, shape->half.z, shape->radius);
    } else {
        posed->solid = (obstacle){.convex = *shape->convex};
    }
    obstacle_turn(&posed->solid, rotation_from(&posed->turn, pose.rotation));
}

static uint32_t find_gap(const void *context, const tn_contact_request *request,
                         gap gaps[MOST_GAPS])
{
    const posed_shape *posed = context;
    const probe hull = probe_at(request->hull, request->position, posed->origin);
    return contact_find(&posed->solid, &hull, request->margin, &gaps[0]) != CONTACT_NONE;
}

tn_trace_hit shape_trace(const tn_shape *shape, tn_pose pose, const tn_trace_request *request,
                         float skin)
{
    if (shape->kind == TN_SHAPE_CYLINDER) {
        return cylinder_trace(shape, pose, request, skin);
    }
    posed_shape posed;
    sweep trace;
    sweep_begin(&trace, request, pose.position, skin);
    /* A plain case rubs nothing, so it never needs the whole obstacle. */
    const upright_box box = upright_box_centred(dvec_from(shape->half));
    if (shape->kind != TN_SHAPE_BOX || !tn_quat_equal(pose.rotation, tn_quat_identity()) ||
        !sweep_upright(&trace, &box, 0)) {
        pose_shape(&posed, shape, pose);
        WIDE(sweep_obstacle)(&trace, &posed.solid, 0);
    }
    sweep_yield_to_faces(&trace);
    tn_trace_hit hit;
    sweep_finish(&trace, request, find_gap, &posed, &hit);
    return hit;
}

bool shape_contact(const tn_shape *shape, tn_pose pose, const tn_contact_request *request,
                   float skin, tn_contact *contact)
{
    if (shape->kind == TN_SHAPE_CYLINDER) {
        return cylinder_contact(shape, pose, request, skin, contact);
    }
    posed_shape posed;
    pose_shape(&posed, shape, pose);
    const probe hull = probe_at(request->hull, request->position, pose.position);
    gap found;
    if (contact_find(&posed.solid, &hull, request->margin, &found) == CONTACT_NONE) {
        return false;
    }
    *contact = contact_describe(&posed.solid, &hull, found, pose.position, skin);
    return true;
}

bool shape_is_covered(const tn_shape *shape, tn_pose pose, const tn_contact_request *request,
                      float skin, const tn_contact *contact)
{
    if (shape->kind == TN_SHAPE_CYLINDER) {
        return false; /* it is flush with nothing */
    }
    posed_shape posed;
    pose_shape(&posed, shape, pose);
    const probe hull = probe_at(request->hull, request->position, pose.position);
    const gap found = {-contact->depth, dvec_from(contact->normal), true};
    return contact_covers(found, &posed.solid, &hull, skin);
}
