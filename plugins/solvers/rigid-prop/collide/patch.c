#include "patch.h"

#define NO_TILT 0.01f /* radians a step */

void patch_reverse(contact_patch *patch)
{
    for (patch_point *point = patch->points; point != patch->points + patch->count; point++) {
        point->at = tn_add_scaled(point->at, patch->normal, -point->separation);
    }
    patch->normal = tn_negate(patch->normal);
    const bool first = patch->on_face[0];
    patch->on_face[0] = patch->on_face[1];
    patch->on_face[1] = first;
}

static void add_later_point(const convex_solid *solid, tn_vec3 up, uint32_t vertex, float slop,
                            incident_feature *incident)
{
    const tn_vec3 point = solid_support(solid, tn_negate(up), &vertex);
    float lowest = INFINITY;
    for (uint32_t i = 0; i < incident->now.count; i++) {
        lowest = tn_min(tn_dot(up, incident->now.corners[i]), lowest);
    }
    incident->later[incident->later_count] = point;
    incident->later_count += tn_dot(up, point) < lowest - PREFERENCE_SLOPS * slop;
}

/* A hull that rests on an edge rocks from face to face while its manifold is kept. A vertex that
 * were left out would sink at each swing, and being pushed out would keep it rocking for ever. */
static void add_next_vertices(const convex_solid *solid, tn_vec3 normal, uint32_t vertex,
                              float margin, incident_feature *incident)
{
    const polytope *hull = solid->hull;
    const tn_vec3 down = matrix_unapply(&solid->frame.axes, tn_negate(normal));
    uint32_t found[2];
    const uint32_t count =
        polytope_beside_face(hull, polytope_leading_face(hull, vertex, down), down,
                             tn_dot(down, hull->convex.vertices[vertex]) - margin, found);
    for (uint32_t i = 0; i < count; i++) {
        incident->later[incident->later_count++] = solid_vertex(solid, found[i]);
    }
}

/* To first order, turning by t lifts a point p by p . (n x t), so what is lowest afterwards is
 * lowest now along n + n x t. A solid that lands is turned again, away from where it is struck. */
void find_incident(const convex_solid *solid, tn_vec3 normal, uint32_t vertex,
                   const contact_range *range, incident_feature *incident)
{
    if (solid->kind == SOLID_HULL) {
        solid_support(solid, tn_negate(normal), &vertex);
    }
    solid_leading_feature(solid, tn_negate(normal), vertex, &incident->now);
    incident->later_count = 0;
    if (solid->kind == SOLID_ROUND || solid->kind == SOLID_TRIANGLE) {
        return;
    }
    /* A cylinder that spins about its axis brings no other point down. */
    const tn_vec3 axis = solid->frame.axes.z;
    const float rolling = solid->kind == SOLID_CYLINDER ? tn_dot(range->turn, axis) : 0;
    const tn_vec3 tilt = tn_cross(normal, tn_add_scaled(range->turn, axis, -rolling));
    if (length_squared(tilt) > NO_TILT * NO_TILT) {
        add_later_point(solid, tn_add(normal, tilt), vertex, range->slop, incident);
    } else if (solid->kind == SOLID_HULL) {
        add_next_vertices(solid, normal, vertex, range->margin, incident);
    }
    const float closing = -tn_dot(normal, range->motion);
    if (closing > LANDING_SLOPS * range->slop) {
        const tn_vec3 arm =
            tn_sub(solid_support(solid, tn_negate(normal), &vertex), solid_core(solid));
        const tn_vec3 aside = tn_add_scaled(arm, normal, -tn_dot(arm, normal));
        const float angle = tn_min(SLAP * closing / tn_length(arm), 1);
        const tn_vec3 up = tn_add_scaled(tn_add(normal, tilt), tn_normalize(aside), angle);
        add_later_point(solid, up, vertex, range->slop, incident);
    }
}

void collide_with_face(const convex_solid *a, const convex_solid *b, tn_vec3 direction,
                       const uint32_t vertices[2], tn_vec3 ahead, const contact_range *range,
                       contact_patch *patch)
{
    solid_feature reference;
    incident_feature incident;
    solid_feature_toward(b, direction, vertices[1], &reference);
    find_incident(a, reference.normal, vertices[0], range, &incident);
    patch_begin(patch, reference.normal, 0);
    patch->on_face[0] = tn_dot(incident.now.normal, reference.normal) < -PARALLEL_FACES;
    patch->on_face[1] = true;
    patch_clip(patch, &incident, a->radius + b->radius, &reference, ahead, range);
    patch->gap = patch_nearest(patch);
}
