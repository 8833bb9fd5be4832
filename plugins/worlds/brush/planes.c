#include "planes.h"

#define LEAST_SINE 1e-9 /* of the angle between a side's points */
#define ON_PLANE 0.01   /* inches */

bool side_through(const double points[9], brush_side *side)
{
    const dvec middle = dvec_at(points + 3);
    const dvec back = dvec_sub(dvec_at(points), middle);
    const dvec ahead = dvec_sub(dvec_at(points + 6), middle);
    const dvec area = dvec_cross(back, ahead);
    const dvec normal = dvec_normalize(area);
    *side = side_of(normal, dvec_dot(normal, middle));
    return dvec_length(area) > LEAST_SINE * dvec_length(back) * dvec_length(ahead);
}

bool shape_of_sides(importer *import, uint32_t first, uint32_t count, polyhedron *shape)
{
    dplane *planes = count <= MOST_SIDES ? import_allocate(import, sizeof *planes * count) : NULL;
    if (!planes) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const brush_side *side = &import->draft.sides.items[first + i];
        planes[i] = (dplane){dvec_at(side->normal), side->offset};
    }
    const dvec far = {LARGEST_COORDINATE, LARGEST_COORDINATE, LARGEST_COORDINATE};
    const tn_status status =
        carve(import->host, dvec_negate(far), far, planes, count, ON_PLANE, shape);
    import->host->release(import->host, planes);
    if (status == TN_NO_MEMORY) {
        import_fail_memory(import);
    }
    return status == TN_OK && !polyhedron_is_unbounded(shape);
}
