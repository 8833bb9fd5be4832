/* Liquids are found by asking the scene's view, so any world's will do, and a body's too. */
#include "buoyancy.h"
#include "common/shape/bounds.h"
#include "common/shape/facets.h"

/* The lowest share of a shape's height, which tells where it dips. */
static const float DIP_SHARE = 0.1f;

/* Looks down from `top`. A ray would slip between two flush pieces of one liquid. */
static bool probe_liquid(const struct buoyancy *water, const tn_world *view, tn_vec3 top,
                         float height, tn_vec3 up, liquid *found)
{
    const float skin = TN_SKIN_INCHES * water->host->inch, metre = water->host->metre;
    const tn_vec3 half = {skin, skin, skin};
    const tn_hull probe = tn_hull_box(tn_negate(half), half);
    top = tn_add_scaled(top, up, 4 * skin);
    tn_trace_hit hit = tn_world_trace(view, probe, top, tn_add_scaled(top, up, -height - 4 * skin),
                                      TN_MASK_LIQUID);
    found->covers = hit.flags & TN_TRACE_START_SOLID;
    found->surface = (tn_plane){hit.normal, tn_dot(hit.normal, hit.position) - skin -
                                                tn_dot(half, tn_vec_abs(hit.normal))};
    if (found->covers) {
        const tn_contact_request request = tn_contacts_at(probe, top, TN_MASK_LIQUID);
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

/* The centre of the part that is below a plane. False if there is none. */
static bool centre_below(const tn_shape *shape, tn_pose pose, tn_plane surface, tn_vec3 *centre)
{
    surface.offset -= tn_dot(surface.normal, pose.position);
    const submersion part = shape_submersion(shape, (tn_pose){{0, 0, 0}, pose.rotation}, surface);
    *centre = tn_add_scaled(pose.position, part.moment, part.volume > 0 ? 1 / part.volume : 0);
    return part.volume > 0;
}

bool find_liquid(const struct buoyancy *water, const tn_world *view, const tn_shape *shape,
                 tn_pose pose, tn_vec3 up, liquid *found)
{
    const tn_bounds bounds = shape_bounds(shape, pose);
    const tn_vec3 middle = tn_bounds_centre(bounds), half = tn_bounds_half(bounds);
    const tn_vec3 reach =
        tn_add(half, tn_scale(tn_vec(1, 1, 1), TN_SKIN_INCHES * water->host->inch));
    if (tn_world_fits(view, tn_hull_box(tn_negate(reach), reach), middle, TN_MASK_LIQUID)) {
        return false;
    }
    const float height = 2 * tn_dot(half, tn_vec_abs(up)), top = tn_dot(middle, up) + height / 2;
    if (probe_liquid(water, view, tn_add_scaled(middle, up, height / 2), height, up, found)) {
        return true;
    }
    /* A plank that lies on a bank has only its end in the water. */
    tn_vec3 dip, wet;
    return centre_below(shape, pose, (tn_plane){up, top - (1 - DIP_SHARE) * height}, &dip) &&
           probe_liquid(water, view, tn_add_scaled(dip, up, top - tn_dot(dip, up)), height, up,
                        found) &&
           centre_below(shape, pose, found->surface, &wet) &&
           view->contents(view, wet, TN_MASK_LIQUID);
}
