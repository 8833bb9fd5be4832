#include "parts.h"

convex_part part_of_shape(const tn_shape *shape, const polytope *hull)
{
    convex_part part = {.offset = shape->offset,
                        .is_turned = !tn_quat_equal(shape->offset.rotation, tn_quat_identity())};
    switch (shape->kind) {
    case TN_SHAPE_BOX:
        part.kind = SOLID_BOX;
        part.half = shape->half;
        break;
    case TN_SHAPE_CONVEX:
        part.kind = SOLID_HULL;
        part.hull = hull;
        break;
    case TN_SHAPE_CYLINDER:
        part.kind = SOLID_CYLINDER;
        part.half = tn_vec(shape->radius, shape->radius, shape->half.z);
        break;
    default:
        part.kind = SOLID_ROUND;
        part.half.z = shape->kind == TN_SHAPE_CAPSULE ? shape->half.z : 0;
        part.radius = shape->radius;
    }
    return part;
}

static bool add_triangles(const tn_host *host, part_set *set, const tn_vec3 *vertices,
                          const uint32_t *indices, uint32_t count, tn_pose offset, uint32_t source)
{
    if (!ARRAY_RESERVE(host, &set->parts, (uint64_t)set->parts.count + count)) {
        return false;
    }
    const frame placed = frame_of(offset);
    for (const uint32_t *corners = indices; corners != indices + (size_t)3 * count; corners += 3) {
        const tn_vec3 first = vertices[corners[0]];
        convex_part part = {
            .corner = frame_apply(&placed, first),
            .sides = {matrix_apply(&placed.axes, tn_sub(vertices[corners[1]], first)),
                      matrix_apply(&placed.axes, tn_sub(vertices[corners[2]], first))},
            .kind = SOLID_TRIANGLE,
            .source = source};
        part.normal = tn_normalize(tn_cross(part.sides[0], part.sides[1]));
        if (length_squared(part.normal) > 0) {
            set->parts.items[set->parts.count++] = part;
            set->has_triangles = true;
        }
    }
    return true;
}

/* Most of a level is upright boxes, for which collision has quicker code. */
static bool is_upright_box(const tn_convex *convex)
{
    bool square = convex->vertex_count == 8 && convex->face_count == 6;
    for (uint32_t i = 0; i < convex->face_count && square; i++) {
        const tn_vec3 normal = convex->planes[i].normal;
        square = (normal.x == 0) + (normal.y == 0) + (normal.z == 0) == 2;
    }
    return square;
}

static bool add_pieces(const tn_host *host, part_set *set, const tn_group *group, tn_pose offset,
                       uint32_t contents)
{
    const tn_piece *end = group->pieces + group->piece_count;
    uint64_t size = 1;
    for (const tn_piece *piece = group->pieces; piece != end; piece++) {
        const bool is_hull = piece->contents & contents && !is_upright_box(&piece->convex);
        size += is_hull ? polytope_bytes(&piece->convex) : 0;
    }
    uint8_t *memory = host->allocate(host, size);
    if (!memory || !ARRAY_PUSH(host, &set->blocks, memory)) {
        host->release(host, memory);
        return false;
    }
    bool fits = true;
    for (const tn_piece *piece = group->pieces; piece != end && fits; piece++) {
        if (!(piece->contents & contents)) {
            continue;
        }
        tn_shape shape = tn_shape_convex(&piece->convex);
        const polytope *hull = NULL;
        shape.offset = offset;
        if (is_upright_box(&piece->convex)) {
            shape.kind = TN_SHAPE_BOX;
            shape.half = tn_bounds_half(piece->bounds);
            shape.offset.position = tn_pose_apply(offset, tn_bounds_centre(piece->bounds));
        } else {
            hull = polytope_prepare(&piece->convex, memory);
            memory += polytope_bytes(&piece->convex);
        }
        convex_part part = part_of_shape(&shape, hull);
        part.source = (uint32_t)(piece - group->pieces);
        fits = ARRAY_PUSH(host, &set->parts, part);
    }
    return fits;
}

static bool add_group(const tn_host *host, part_set *set, const tn_group *group, tn_pose offset,
                      uint32_t contents)
{
    bool fits = group->piece_count == 0 || add_pieces(host, set, group, offset, contents);
    for (uint32_t i = 0; i < group->mesh_count && fits; i++) {
        const tn_mesh *mesh = &group->meshes[i];
        fits = !(mesh->contents & contents) ||
               add_triangles(host, set, mesh->vertices, mesh->indices, mesh->triangle_count, offset,
                             group->piece_count + i);
    }
    return fits;
}

bool parts_add_shape(const tn_host *host, part_set *set, const tn_shape *shape,
                     const polytope *hull, uint32_t contents)
{
    if (shape->kind == TN_SHAPE_GROUP) {
        return add_group(host, set, &shape->world->geometry(shape->world)->groups[shape->group],
                         shape->offset, contents);
    }
    if (shape->kind == TN_SHAPE_MESH) {
        return add_triangles(host, set, shape->convex->vertices, shape->convex->indices,
                             shape->convex->face_count, shape->offset, 0);
    }
    return ARRAY_PUSH(host, &set->parts, part_of_shape(shape, hull));
}

bool parts_finish(const tn_host *host, part_set *set)
{
    const uint32_t count = set->parts.count;
    tn_bounds *bounds = host->allocate(host, (count + 1ull) * sizeof *bounds);
    if (!bounds) {
        return false;
    }
    const frame unmoved = {matrix_diagonal(1), {0, 0, 0}};
    for (uint32_t i = 0; i < count; i++) {
        const convex_solid solid = part_solid(&set->parts.items[i], &unmoved);
        bounds[i] = solid_bounds(&solid);
        set->bounds = i == 0 ? bounds[0] : tn_bounds_merge(set->bounds, bounds[i]);
    }
    set->tree = count > 1 ? tree_build(host, bounds, count) : NULL;
    host->release(host, bounds);
    return count <= 1 || set->tree;
}

void parts_release(const tn_host *host, part_set *set)
{
    for (uint32_t i = 0; i < set->blocks.count; i++) {
        host->release(host, set->blocks.items[i]);
    }
    ARRAY_RELEASE(host, &set->blocks);
    ARRAY_RELEASE(host, &set->parts);
    host->release(host, set->tree);
    set->tree = NULL;
}

void parts_overlap(const part_set *set, tn_bounds bounds,
                   bool (*visit)(void *context, uint32_t part), void *context)
{
    if (set->tree) {
        tree_overlap(set->tree, bounds, visit, context);
    } else if (set->parts.count > 0 && tn_bounds_overlap(set->bounds, bounds)) {
        visit(context, 0);
    }
}

/* A source may come from a snapshot, so one that the group lacks gives the first material. */
uint32_t source_material(const tn_group *group, uint32_t source, tn_vec3 normal)
{
    if (source >= group->piece_count) {
        const uint32_t mesh = source - group->piece_count;
        return mesh < group->mesh_count ? group->meshes[mesh].material : 0;
    }
    const tn_piece *piece = &group->pieces[source];
    const tn_plane *planes = piece->convex.planes;
    uint32_t face = 0;
    for (uint32_t i = 1; i < piece->convex.face_count; i++) {
        face = tn_dot(planes[i].normal, normal) > tn_dot(planes[face].normal, normal) ? i : face;
    }
    return piece->materials ? piece->materials[face] : 0;
}

uint32_t source_contents(const tn_group *group, uint32_t source)
{
    return source < group->piece_count ? group->pieces[source].contents
                                       : group->meshes[source - group->piece_count].contents;
}
