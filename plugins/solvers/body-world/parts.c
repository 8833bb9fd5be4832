#include "parts.h"

#include "common/base/hash.h"
#include "common/math/convex_hull.h"

void release_parts(const tn_host *host, part *parts, uint32_t count)
{
    for (uint32_t i = 0; parts && i < count; i++) {
        host->release(host, parts[i].hull);
        host->release(host, parts[i].points);
    }
    host->release(host, parts);
}

/* The hull is wrapped anew, so that a saved state need hold only the points. */
tn_status wrap_part(const tn_host *host, part *copy, const void *points, uint32_t count,
                    tn_error *error)
{
    copy->point_count = count;
    copy->points = host->allocate(host, count * sizeof(tn_vec3));
    if (!copy->points) {
        return tn_fail_memory(error);
    }
    memcpy(copy->points, points, count * sizeof(tn_vec3));
    const tn_status status =
        polytope_from_points(host, copy->points, copy->point_count, &copy->hull, error);
    copy->shape.convex = copy->hull;
    return status;
}

/* A body's friction counts only where a material is at work; otherwise ground drag stands in for
 * it. A group leaves what is unset to its world's materials. */
static tn_surface surface_of_part(const tn_body *given, uint32_t index)
{
    tn_surface surface = given->surfaces ? given->surfaces[index] : tn_surface_unset();
    surface.rolling_resistance = tn_unset(); /* nothing rolls here */
    if (given->material && *given->material && given->shapes[index].kind != TN_SHAPE_GROUP) {
        surface.friction = tn_set_or(surface.friction, given->friction);
    }
    return surface;
}

tn_status copy_parts(const tn_host *host, const tn_body *given, part **made, tn_error *error)
{
    part *parts = *made = host->allocate(host, given->shape_count * sizeof(part));
    tn_status status = parts ? TN_OK : tn_fail_memory(error);
    for (uint32_t i = 0; i < given->shape_count && status == TN_OK; i++) {
        parts[i].shape = given->shapes[i];
        parts[i].surface = surface_of_part(given, i);
        if (parts[i].shape.kind == TN_SHAPE_CONVEX) {
            const tn_convex *convex = parts[i].shape.convex;
            status = wrap_part(host, &parts[i], convex->vertices, convex->vertex_count, error);
        }
    }
    if (status != TN_OK) {
        release_parts(host, parts, given->shape_count);
    }
    return status;
}

uint64_t hash_parts(const part *parts, uint32_t count)
{
    uint64_t hash = HASH_START;
    for (uint32_t i = 0; i < count; i++) {
        tn_shape shape = parts[i].shape;
        shape.convex = NULL;
        hash = hash_words(hash, &shape, sizeof shape);
        hash = hash_words(hash, &parts[i].surface, sizeof(tn_surface));
        hash = hash_words(hash, parts[i].points, parts[i].point_count * sizeof(tn_vec3));
    }
    return hash;
}
