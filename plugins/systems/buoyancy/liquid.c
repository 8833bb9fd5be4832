/* Liquids are found by asking the scene's view, so any world's will do, and a body's too. */
#include "buoyancy.h"

bool find_liquid(const struct buoyancy *water, const tn_world *view, tn_bounds bounds, tn_vec3 up,
                 liquid *found)
{
    const float skin = TN_SKIN_INCHES * water->host->inch, metre = water->host->metre;
    const tn_vec3 middle = tn_bounds_centre(bounds);
    const float half = tn_dot(tn_bounds_half(bounds), tn_vec_abs(up)) + 2 * skin;
    const tn_vec3 top = tn_add_scaled(middle, up, half);
    tn_trace_hit hit =
        tn_world_trace(view, tn_hull_ray(), top, tn_add_scaled(middle, up, -half), TN_MASK_LIQUID);
    found->covers = hit.flags & TN_TRACE_START_SOLID;
    found->surface = (tn_plane){hit.normal, tn_dot(hit.normal, hit.position) - skin};
    if (found->covers) {
        const tn_contact_request request = tn_contacts_at(tn_hull_ray(), top, TN_MASK_LIQUID);
        tn_contact around = {.object = hit.object, .material = ""};
        (void)view->contacts(view, &request, &around, 1);
        hit.object = around.object;
        hit.material = around.material;
        found->surface = (tn_plane){up, tn_dot(up, top)};
    } else if (hit.fraction == 1) {
        return false;
    }
    const tn_body pool = tn_body_definition(water->bodies, hit.object);
    const bool is_own = pool.flags & TN_BODY_LIQUID;
    found->density = (is_own ? pool.density : water->settings->density) / (metre * metre * metre);
    found->current =
        tn_add(tn_surface_of(water->materials, hit.object, hit.material).velocity,
               is_own ? pool.velocity : tn_add(pool.velocity, water->settings->current));
    return true;
}
