/* Liquids are found by asking the scene's view, so any world's will do, and a body's too. */
#include "buoyancy.h"

static liquid liquid_of(const struct buoyancy *water, tn_id object, const char *material)
{
    const float metre = water->host->metre;
    const tn_body pool = tn_body_definition(water->bodies, object);
    const bool is_own = pool.flags & TN_BODY_LIQUID;
    return (liquid){
        (is_own ? pool.density : water->settings->density) / (metre * metre * metre),
        tn_add(tn_surface_of(water->materials, object, material).velocity,
               is_own ? pool.velocity : tn_add(pool.velocity, water->settings->current))};
}

/* A ray would slip between two flush pieces of one liquid. */
static tn_hull probe_of(const struct buoyancy *water)
{
    const float skin = TN_SKIN_INCHES * water->host->inch;
    return tn_hull_box(tn_vec(-skin, -skin, -skin), tn_vec(skin, skin, skin));
}

liquid liquid_at(const struct buoyancy *water, const tn_world *view, tn_vec3 point)
{
    const tn_contact_request request = tn_contacts_at(probe_of(water), point, TN_MASK_LIQUID);
    tn_contact around = {.object = TN_ID_WORLD, .material = ""};
    (void)view->contacts(view, &request, &around, 1);
    return liquid_of(water, around.object, around.material);
}

/* Looks down from `top`. */
static bool find_surface(const struct buoyancy *water, const tn_world *view, tn_vec3 top,
                         float height, tn_vec3 up, immersion *found)
{
    const float skin = TN_SKIN_INCHES * water->host->inch;
    const tn_hull probe = probe_of(water);
    top = tn_add_scaled(top, up, 4 * skin);
    const tn_trace_hit hit = tn_world_trace(
        view, probe, top, tn_add_scaled(top, up, -height - 4 * skin), TN_MASK_LIQUID);
    found->covers = hit.flags & TN_TRACE_START_SOLID;
    if (found->covers) {
        found->surface = (tn_plane){up, tn_dot(up, top)};
        found->around = liquid_at(water, view, top);
    } else if (hit.fraction < 1) {
        found->surface =
            (tn_plane){hit.normal, tn_dot(hit.normal, hit.position) - skin -
                                       tn_dot(probe.bounds.max, tn_vec_abs(hit.normal))};
        found->around = liquid_of(water, hit.object, hit.material);
    }
    return found->covers || hit.fraction < 1;
}

/* Of four corners, one on each edge of every direction, which are brought below the surface. They
 * are drawn in, so that a box that rests on the bed has them in the water. */
static bool has_wet_corners(const struct buoyancy *water, const tn_world *view, tn_bounds bounds,
                            tn_plane surface)
{
    const float skin = TN_SKIN_INCHES * water->host->inch;
    const tn_vec3 half = tn_scale(tn_bounds_half(bounds), 1 - INSET_SHARE);
    for (uint32_t i = 0; i < 4; i++) {
        const tn_vec3 corner = tn_add(tn_bounds_centre(bounds),
                                      tn_vec(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                                             i == 1 || i == 2 ? half.z : -half.z));
        const float above = tn_dot(surface.normal, corner) - surface.offset + 2 * skin;
        if (!view->contents(view, tn_add_scaled(corner, surface.normal, -tn_max(above, 0)),
                            TN_MASK_LIQUID)) {
            return false;
        }
    }
    return true;
}

bool find_immersion(const struct buoyancy *water, const tn_world *view, tn_bounds bounds,
                    tn_vec3 up, immersion *found)
{
    const tn_vec3 middle = tn_bounds_centre(bounds), half = tn_bounds_half(bounds);
    const tn_vec3 reach = tn_add(half, probe_of(water).bounds.max);
    if (tn_world_fits(view, tn_hull_box(tn_negate(reach), reach), middle, TN_MASK_LIQUID)) {
        return false;
    }
    const float height = 2 * tn_dot(half, tn_vec_abs(up));
    *found = (immersion){0};
    found->has_surface =
        find_surface(water, view, tn_add_scaled(middle, up, height / 2), height, up, found);
    found->is_plain = found->has_surface && has_wet_corners(water, view, bounds, found->surface);
    return true;
}
