/* Liquids are found by asking the scene's view, so any world's will do, and a body's too. */
#include "buoyancy.h"

enum {
    MOST_PIECES = 16 /* of liquid, that are told apart in one place */
};

static const float DEEPEST_METRES = 200;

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

/* Any fixed order will do for currents of one speed. */
static bool prevails(liquid a, liquid b)
{
    const tn_vec3 p = a.current, q = b.current;
    if (a.density != b.density) {
        return a.density > b.density;
    }
    if (tn_dot(p, p) != tn_dot(q, q)) {
        return tn_dot(p, p) > tn_dot(q, q);
    }
    return p.x != q.x ? p.x > q.x : p.y != q.y ? p.y > q.y : p.z > q.z;
}

/* That of the top of the level's piece around a point. A contact has that of the nearest face,
 * which is often a hidden one, and of whichever piece is the sooner left. */
static const char *material_over(const struct buoyancy *water, const tn_world *view, tn_vec3 point,
                                 tn_vec3 up, const char *material)
{
    const float skin = TN_SKIN_INCHES * water->host->inch;
    tn_trace_request request = tn_trace_between(
        probe_of(water), tn_add_scaled(point, up, DEEPEST_METRES * water->host->metre), point,
        TN_MASK_LIQUID);
    request.filter.skip_categories = UINT64_MAX;
    for (uint32_t i = 0; i < MOST_PIECES && tn_dot(tn_sub(request.start, point), up) > 0; i++) {
        tn_trace_hit hit;
        view->trace(view, &request, &hit);
        if (hit.fraction == 1 || hit.flags & TN_TRACE_ALL_SOLID) {
            break;
        }
        material = hit.material;
        request.start = tn_add_scaled(hit.position, up, -4 * skin);
    }
    return material;
}

liquid liquid_at(const struct buoyancy *water, const tn_world *view, tn_vec3 point, tn_vec3 up)
{
    const tn_contact_request request = tn_contacts_at(probe_of(water), point, TN_MASK_LIQUID);
    tn_contact pieces[MOST_PIECES];
    const uint32_t count = view->contacts(view, &request, pieces, MOST_PIECES);
    liquid around = {0};
    for (uint32_t i = 0; i < count; i++) {
        const char *material = pieces[i].object == TN_ID_WORLD
                                   ? material_over(water, view, point, up, pieces[i].material)
                                   : pieces[i].material;
        const liquid own = liquid_of(water, pieces[i].object, material);
        around = prevails(own, around) ? own : around;
    }
    return around;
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
        found->around = liquid_at(water, view, top, up);
    } else if (hit.fraction < 1) {
        found->surface =
            (tn_plane){hit.normal, tn_dot(hit.normal, hit.position) - skin -
                                       tn_dot(probe.bounds.max, tn_vec_abs(hit.normal))};
        found->around = liquid_of(water, hit.object, hit.material);
    }
    return found->covers || hit.fraction < 1;
}

/* One of four corners, one on each edge of every direction. They are drawn in, so that a box that
 * rests on the bed has them in the water. */
static tn_vec3 corner_of(tn_bounds bounds, uint32_t index)
{
    const tn_vec3 half = tn_scale(tn_bounds_half(bounds), 1 - INSET_SHARE);
    return tn_add(tn_bounds_centre(bounds),
                  tn_vec(index & 1 ? half.x : -half.x, index & 2 ? half.y : -half.y,
                         index == 1 || index == 2 ? half.z : -half.z));
}

/* A world lists its flush pieces as one, so this tells only of bodies and of other worlds. */
static bool meets_another(const struct buoyancy *water, const tn_world *view, tn_bounds bounds,
                          liquid around)
{
    const tn_vec3 half = tn_bounds_half(bounds);
    const tn_contact_request request = tn_contacts_at(tn_hull_box(tn_negate(half), half),
                                                      tn_bounds_centre(bounds), TN_MASK_LIQUID);
    tn_contact pieces[MOST_PIECES];
    const uint32_t count = view->contacts(view, &request, pieces, MOST_PIECES);
    for (uint32_t i = 0; i < count && count > 1; i++) {
        if (!are_alike(liquid_of(water, pieces[i].object, pieces[i].material), around)) {
            return true;
        }
    }
    return false;
}

/* Whether the liquid at a corner is that at the middle, from the surface down. At a weir it may
 * stand higher, and the surface is then given up. */
static bool is_plain_at(const struct buoyancy *water, const tn_world *view, tn_vec3 corner,
                        tn_vec3 up, immersion *found)
{
    const float skin = TN_SKIN_INCHES * water->host->inch;
    if (!found->covers) {
        const tn_vec3 normal = found->surface.normal;
        const float depth = found->surface.offset - tn_dot(normal, corner);
        const tn_vec3 over = tn_add_scaled(corner, normal, depth + 2 * skin);
        const tn_vec3 under = tn_add_scaled(corner, normal, depth - 2 * skin);
        const tn_trace_hit top = tn_world_trace(view, tn_hull_ray(), over, under, TN_MASK_LIQUID);
        found->has_surface &= !top.flags;
        if (top.flags || top.fraction == 1 ||
            !are_alike(liquid_of(water, top.object, top.material), found->around)) {
            return false;
        }
        if (depth < 2 * skin ||
            tn_world_trace(view, tn_hull_ray(), under, corner, TN_MASK_LIQUID).flags &
                TN_TRACE_ALL_SOLID) {
            return true;
        }
    }
    return are_alike(liquid_at(water, view, corner, up), found->around);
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
    found->is_plain = found->has_surface =
        find_surface(water, view, tn_add_scaled(middle, up, height / 2), height, up, found);
    for (uint32_t i = 0; i < 4 && found->has_surface; i++) {
        found->is_plain &= is_plain_at(water, view, corner_of(bounds, i), up, found);
    }
    found->is_plain = found->is_plain && !meets_another(water, view, bounds, found->around);
    return true;
}
