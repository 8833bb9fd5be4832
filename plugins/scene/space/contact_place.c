#include "contact_place.h"

#include "objects/definition.h"
#include "objects/slots.h"
#include "placement.h"

/* Corners this near to the furthest belong to the same edge or face. */
static const float FLUSH_METRES = 0.01f;

typedef struct corners {
    float furthest;
    tn_vec3 sum;
    uint32_t count;
} corners;

static corners corners_beyond(const object *item, tn_vec3 way, float least)
{
    spare_parts spare;
    const part_set *set = definition_parts(item->definition, &spare);
    const frame placed = frame_of(item->pose);
    corners found = {.furthest = -INFINITY};
    for (uint32_t part = 0; part < set->parts.count; part++) {
        const convex_solid solid = part_solid(&set->parts.items[part], &placed);
        solid_feature feature;
        solid_feature_toward(&solid, way, 0, &feature);
        for (uint32_t i = 0; i < feature.count; i++) {
            const tn_vec3 corner = tn_add_scaled(feature.corners[i], way, solid.radius);
            if (tn_dot(corner, way) >= least) {
                found.furthest = tn_max(found.furthest, tn_dot(corner, way));
                found.sum = tn_add(found.sum, corner);
                found.count++;
            }
        }
    }
    return found;
}

/* How far from the truth its estimate can be. A sphere's is exact, and a level or a mesh has none.
 */
static float vagueness(const object *item)
{
    if (!item || item->definition->body.shapes[0].world) {
        return INFINITY;
    }
    const bool is_ball = item->definition->body.shape_count == 1 &&
                         item->definition->body.shapes[0].kind == TN_SHAPE_SPHERE;
    return is_ball ? 0 : tn_length(tn_bounds_half(object_bounds(item, item->pose)));
}

tn_vec3 contact_place(const struct scene *scene, const touch *contact)
{
    const object *pair[] = {find_object(&scene->now, contact->ids[0]),
                            find_object(&scene->now, contact->ids[1])};
    const bool second = vagueness(pair[1]) < vagueness(pair[0]);
    const object *item = pair[second];
    const object *other = pair[!second];
    if (vagueness(item) == INFINITY) {
        return contact->point;
    }
    const tn_vec3 way = second ? contact->normal : tn_negate(contact->normal);
    const float furthest = corners_beyond(item, way, -INFINITY).furthest;
    const corners flush = corners_beyond(item, way, furthest - FLUSH_METRES * scene->host->metre);
    const tn_vec3 middle = tn_scale(flush.sum, 1 / (float)flush.count);
    if (!other) {
        return middle;
    }
    const tn_bounds limits = object_bounds(other, other->pose);
    return tn_vec_min(tn_vec_max(middle, limits.min), limits.max);
}
