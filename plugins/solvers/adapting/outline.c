#include "outline.h"

#include <tenon/height_field.h>

#include "common/shape/parts.h"

/* In metres. Engines want a sphere instead of a capsule whose segment is shorter. */
static const float SHORTEST_CAPSULE = 0.005f;

static tn_vec3 in_metres(const struct outline *outline, tn_vec3 v)
{
    return tn_scale(v, 1 / outline->host->metre);
}

static void cover(struct outline *outline, tn_bounds bounds)
{
    outline->bounds = tn_bounds_merge(outline->bounds, bounds);
}

static bool add_part(struct outline *outline, outline_part part)
{
    const tn_bounds core = tn_bounds_around(tn_vec(0, 0, 0), part.half);
    cover(outline, tn_bounds_grow(tn_pose_bounds(part.offset, core), part.radius));
    return ARRAY_PUSH(outline->host, &outline->parts, part);
}

/* Most of a level is upright boxes, for which engines have quicker and steadier code. */
static bool is_box(const tn_convex *convex)
{
    bool square = convex->vertex_count == 8 && convex->face_count == 6;
    for (uint32_t i = 0; i < convex->face_count && square; i++) {
        const tn_vec3 normal = convex->planes[i].normal;
        square = (normal.x == 0) + (normal.y == 0) + (normal.z == 0) == 2;
    }
    return square;
}

static bool add_convex(struct outline *outline, const tn_convex *convex, tn_pose offset,
                       uint32_t source)
{
    tn_bounds bounds = {convex->vertices[0], convex->vertices[0]};
    for (uint32_t i = 1; i < convex->vertex_count; i++) {
        bounds = tn_bounds_merge(bounds, (tn_bounds){convex->vertices[i], convex->vertices[i]});
    }
    const tn_vec3 middle = tn_bounds_centre(bounds);
    const outline_part part = {
        .kind = is_box(convex) ? TN_SHAPE_BOX : TN_SHAPE_CONVEX,
        .source = source,
        .offset = {tn_pose_apply(offset, in_metres(outline, middle)), offset.rotation},
        .half = in_metres(outline, tn_bounds_half(bounds)),
        .convex = convex,
        .middle = middle};
    return ARRAY_RESERVE(outline->host, &outline->corners, convex->vertex_count) &&
           add_part(outline, part);
}

static bool add_mesh(struct outline *outline, const tn_mesh *mesh, tn_pose offset, uint32_t source)
{
    bool fits = true;
    for (size_t triangle = 0; triangle < mesh->triangle_count && fits; triangle++) {
        tn_vec3 corners[3];
        for (size_t i = 0; i < 3; i++) {
            const tn_vec3 corner = mesh->vertices[mesh->indices[3 * triangle + i]];
            corners[i] = tn_pose_apply(offset, in_metres(outline, corner));
            cover(outline, (tn_bounds){corners[i], corners[i]});
        }
        fits = weld_triangle(outline->host, &outline->mesh, corners, source);
    }
    return fits;
}

static uint32_t material_within(const tn_geometry *level, uint32_t material)
{
    return material < level->material_count ? material : level->material_count;
}

static bool add_fields(struct outline *outline, const tn_geometry *level, tn_pose offset,
                       uint32_t first_material)
{
    static const uint32_t in_order[] = {0, 1, 2};
    bool fits = true;
    for (uint32_t i = 0; i < tn_height_field_count(level); i++) {
        const tn_height_field *field = &level->height_fields[i];
        for (uint32_t triangle = 0; triangle < tn_height_field_triangle_count(field) && fits;
             triangle++) {
            tn_vec3 corners[3];
            const tn_mesh one = {.vertices = corners, .indices = in_order, .triangle_count = 1};
            const tn_cell_kind cell = tn_height_field_triangle(field, triangle, corners);
            fits = !(cell.contents & TN_CONTENTS_SOLID) ||
                   add_mesh(outline, &one, offset,
                            first_material + material_within(level, cell.material));
        }
    }
    return fits;
}

static bool add_group(struct outline *outline, const tn_shape *shape, tn_pose offset,
                      uint32_t source)
{
    const tn_geometry *level = shape->world->geometry(shape->world);
    const tn_group *group = &level->groups[shape->group];
    const uint32_t first_material = source + group->piece_count;
    bool fits = true;
    for (uint32_t i = 0; i < group->piece_count && fits; i++) {
        const tn_piece *piece = &group->pieces[i];
        fits = !(piece->contents & TN_CONTENTS_SOLID) ||
               add_convex(outline, &piece->convex, offset, source + i);
    }
    for (uint32_t i = 0; i < group->mesh_count && fits; i++) {
        const tn_mesh *mesh = &group->meshes[i];
        fits = !(mesh->contents & TN_CONTENTS_SOLID) ||
               add_mesh(outline, mesh, offset,
                        first_material + material_within(level, mesh->material));
    }
    return fits && (shape->group > 0 || add_fields(outline, level, offset, first_material));
}

uint32_t outline_source_count(const tn_shape *shape)
{
    if (shape->kind != TN_SHAPE_GROUP) {
        return 1;
    }
    const tn_geometry *level = shape->world->geometry(shape->world);
    return level->groups[shape->group].piece_count + level->material_count + 1;
}

static bool add_primitive(struct outline *outline, const tn_shape *shape, outline_part part)
{
    const convex_part core = part_of_shape(shape, NULL);
    part.half = in_metres(outline, core.half);
    part.radius = core.radius / outline->host->metre;
    if (core.kind == SOLID_ROUND && 2 * part.half.z <= SHORTEST_CAPSULE) {
        part.kind = TN_SHAPE_SPHERE;
        part.half.z = 0;
    }
    return add_part(outline, part);
}

static bool add_shape(struct outline *outline, const tn_shape *shape, uint32_t source)
{
    outline_part part = {.kind = shape->kind, .source = source, .offset = shape->offset};
    part.offset.position = in_metres(outline, shape->offset.position);
    switch (shape->kind) {
    case TN_SHAPE_GROUP:
        return add_group(outline, shape, part.offset, source);
    case TN_SHAPE_CONVEX:
        return add_convex(outline, shape->convex, part.offset, source);
    case TN_SHAPE_MESH:
        return add_mesh(outline,
                        &(tn_mesh){.vertices = shape->convex->vertices,
                                   .indices = shape->convex->indices,
                                   .triangle_count = shape->convex->face_count},
                        part.offset, source);
    default:
        return add_primitive(outline, shape, part);
    }
}

bool outline_trace(struct outline *outline, const tn_shape *shapes, uint32_t count,
                   uint32_t first_source)
{
    outline->parts.count = 0;
    weld_release(outline->host, &outline->mesh);
    outline->bounds =
        (tn_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    bool fits = true;
    for (uint32_t i = 0, source = first_source; i < count && fits; i++) {
        fits = add_shape(outline, &shapes[i], source);
        source += outline_source_count(&shapes[i]);
    }
    if (outline->bounds.min.x > outline->bounds.max.x) {
        outline->bounds = (tn_bounds){{0, 0, 0}, {0, 0, 0}};
    }
    return fits;
}

const tn_vec3 *outline_corners(struct outline *outline, const outline_part *part)
{
    for (uint32_t i = 0; i < part->convex->vertex_count; i++) {
        outline->corners.items[i] =
            in_metres(outline, tn_sub(part->convex->vertices[i], part->middle));
    }
    return outline->corners.items;
}

tn_status outline_fall_back(struct outline *outline, const outline_part *part, uint32_t body_kind,
                            tn_error *error)
{
    if (body_kind == TN_BODY_DYNAMIC) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "the solver's engine cannot make a hull of %g by %g by %g m; "
                       "make it thicker or use a box",
                       2 * part->half.x, 2 * part->half.y, 2 * part->half.z);
    }
    const tn_convex *convex = part->convex;
    const tn_vec3 *corners = outline_corners(outline, part);
    for (uint32_t face = 0; face < convex->face_count; face++) {
        const uint32_t *ring = &convex->indices[convex->faces[face].first];
        for (uint32_t i = 2; i < convex->faces[face].count; i++) {
            const tn_vec3 triangle[3] = {tn_pose_apply(part->offset, corners[ring[0]]),
                                         tn_pose_apply(part->offset, corners[ring[i - 1]]),
                                         tn_pose_apply(part->offset, corners[ring[i]])};
            if (!weld_triangle(outline->host, &outline->mesh, triangle, part->source)) {
                return tn_fail_memory(error);
            }
        }
    }
    return TN_OK;
}

void outline_release(struct outline *outline)
{
    ARRAY_RELEASE(outline->host, &outline->parts);
    ARRAY_RELEASE(outline->host, &outline->corners);
    weld_release(outline->host, &outline->mesh);
}
