/* Spheres and capsules: the nearest points of their cores decide. */
#include "patch.h"

#define PARALLEL_SEGMENTS 0.01f /* the squared sine of about six degrees */

static segment core_of(const convex_solid *round)
{
    const frame *placed = &round->frame;
    return (segment){tn_add_scaled(placed->origin, placed->axes.z, -round->half.z),
                     tn_add_scaled(placed->origin, placed->axes.z, round->half.z)};
}

bool touch_side_by_side(segment a, float radius, segment b, float radii, float slop,
                        contact_patch *patch)
{
    const tn_vec3 u = tn_sub(a.to, a.from);
    const tn_vec3 v = tn_sub(b.to, b.from);
    if (length_squared(tn_cross(u, v)) >=
        PARALLEL_SEGMENTS * length_squared(u) * length_squared(v)) {
        return false;
    }
    const tn_vec3 ends[] = {nearest_on(a, b.from), nearest_on(a, b.to)};
    if (length_squared(tn_sub(ends[0], ends[1])) <= slop * slop) {
        return false;
    }
    for (uint32_t i = 0; i < 2; i++) {
        const tn_vec3 between = tn_sub(ends[i], nearest_on(b, ends[i]));
        patch_add(patch, tn_add_scaled(ends[i], patch->normal, -radius),
                  tn_dot(between, patch->normal) - radii);
    }
    return true;
}

/* False if the cores are too near to give a normal. */
static bool begin_between(tn_vec3 between, float radii, const contact_range *range,
                          contact_patch *patch)
{
    const float distance = tn_length(between);
    const bool apart = distance > 1e-3f * range->slop;
    patch_begin(patch, apart ? tn_scale(between, 1 / distance) : tn_vec(0, 0, 1), distance - radii);
    return apart;
}

static void touch_at(tn_vec3 core, float radius, const contact_range *range, contact_patch *patch)
{
    if (patch_begin_within(patch, patch->normal, patch->gap, range)) {
        patch_add(patch, tn_add_scaled(core, patch->normal, -radius), patch->gap);
    }
}

void collide_rounds(const convex_solid *a, const convex_solid *b, const contact_range *range,
                    contact_patch *patch)
{
    const segment first = core_of(a), second = core_of(b);
    const float radii = a->radius + b->radius;
    const segment shortest = a->half.z + b->half.z > 0 ? shortest_between(first, second)
                                                       : (segment){first.from, second.from};
    if (!begin_between(tn_sub(shortest.from, shortest.to), radii, range, patch) && b->half.z > 0) {
        const tn_vec3 across = tn_normalize(tn_cross(a->frame.axes.z, b->frame.axes.z));
        patch->normal = length_squared(across) > 0 ? across : b->frame.axes.x;
    }
    if (patch_begin_within(patch, patch->normal, patch->gap, range) &&
        !touch_side_by_side(first, a->radius, second, radii, range->slop, patch)) {
        touch_at(shortest.from, a->radius, range, patch);
    }
}

bool collide_sphere_with_box(const convex_solid *a, const convex_solid *b,
                             const contact_range *range, contact_patch *patch)
{
    const tn_vec3 at = frame_unapply(&b->frame, a->frame.origin);
    const tn_vec3 out = tn_sub(at, tn_vec_min(tn_vec_max(at, tn_negate(b->half)), b->half));
    if (!begin_between(matrix_apply(&b->frame.axes, out), a->radius, range, patch)) {
        return false;
    }
    touch_at(a->frame.origin, a->radius, range, patch);
    patch->on_face[1] = (out.x != 0) + (out.y != 0) + (out.z != 0) == 1;
    return true;
}

bool collide_sphere_with_triangle(const convex_solid *a, const convex_solid *b,
                                  const contact_range *range, contact_patch *patch)
{
    const tn_vec3 centre = a->frame.origin;
    const tn_vec3 normal = b->frame.axes.z;
    if (solid_contains(b, centre, 0)) {
        patch_begin(patch, normal, tn_dot(normal, tn_sub(centre, b->frame.origin)) - a->radius);
        touch_at(centre, a->radius, range, patch);
        patch->on_face[1] = true;
        return true;
    }
    tn_vec3 shortest = {INFINITY, 0, 0};
    for (uint32_t i = 0; i < 3; i++) {
        const segment side = {solid_vertex(b, i), solid_vertex(b, (i + 1) % 3)};
        const tn_vec3 between = tn_sub(centre, nearest_on(side, centre));
        shortest = length_squared(between) < length_squared(shortest) ? between : shortest;
    }
    if (!begin_between(shortest, a->radius, range, patch)) {
        return false;
    }
    touch_at(centre, a->radius, range, patch);
    return true;
}
