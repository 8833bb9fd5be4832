#include "cylinder_query.h"

#include "common/shape/distance.h"
#include "common/shape/parts.h"
#include "sweep.h"

#define TOLERANCE_SKINS (1.0f / 512)

typedef struct posed_cylinder {
    convex_solid solid; /* about its own centre */
    tn_vec3 origin;
    float skin;
} posed_cylinder;

static posed_cylinder pose_cylinder(const tn_shape *shape, tn_pose pose, float skin)
{
    return (posed_cylinder){shape_solid(shape, (tn_pose){{0, 0, 0}, pose.rotation}), pose.position,
                            skin};
}

static solid_gap separate_from(const posed_cylinder *posed, const probe *hull)
{
    const convex_solid moving = {.frame = {matrix_diagonal(1), dvec_round(hull->centre)},
                                 .half = dvec_round(hull->half),
                                 .radius = (float)hull->radius,
                                 .kind = SOLID_BOX};
    const distance_request request = {TOLERANCE_SKINS * posed->skin, INFINITY, {0, 0, 0}};
    simplex_cache cache = {0};
    return solids_separation(&moving, &posed->solid, &request, &cache);
}

static gap gap_from(const void *context, const probe *hull)
{
    const solid_gap found = separate_from(context, hull);
    return (gap){found.gap, dvec_from(found.normal), true};
}

static uint32_t find_gap(const void *context, const tn_contact_request *request,
                         gap gaps[MOST_GAPS])
{
    const posed_cylinder *posed = context;
    const probe hull = probe_at(request->hull, request->position, posed->origin);
    gaps[0] = gap_from(posed, &hull);
    return gaps[0].width < request->margin;
}

tn_trace_hit cylinder_trace(const tn_shape *shape, tn_pose pose, const tn_trace_request *request,
                            float skin)
{
    const posed_cylinder posed = pose_cylinder(shape, pose, skin);
    sweep trace;
    sweep_begin(&trace, request, pose.position, skin);
    if (gap_from(&posed, &trace.hull).width < -trace.touch) {
        const probe end = probe_at(request->hull, request->end, pose.position);
        sweep_from_inside(&trace, gap_from(&posed, &end).width < -trace.touch_at_end, 0);
    } else {
        sweep_curved(&trace, &(curved_obstacle){gap_from, &posed}, 0, 0);
    }
    tn_trace_hit hit;
    sweep_finish(&trace, request, find_gap, &posed, &hit);
    return hit;
}

bool cylinder_contact(const tn_shape *shape, tn_pose pose, const tn_contact_request *request,
                      float skin, tn_contact *contact)
{
    const posed_cylinder posed = pose_cylinder(shape, pose, skin);
    const probe hull = probe_at(request->hull, request->position, pose.position);
    const solid_gap found = separate_from(&posed, &hull);
    if (!(found.gap < request->margin)) {
        return false;
    }
    const tn_vec3 on_surface = tn_add_scaled(found.point, found.normal, -found.gap);
    *contact = (tn_contact){.point = tn_add(pose.position, on_surface),
                            .normal = found.normal,
                            .depth = -found.gap,
                            .material = ""};
    return true;
}
