/* Turns a brush's sides into a piece: its corners and faces, and the planes that traces test. */
#include "common/collision/planes.h"
#include "storage.h"

/* In inches. Compilers store planes as floats, so their bevels can cut off about this much. */
#define SLIVER 0.002
/* In inches. A brush is carved from a block, and a smaller one leaves its corners more exact. */
#define USUAL_REACH 1048576.0
/* How far from 1 a normal's squared length may be. */
#define UNIT_ERROR 1e-3

typedef struct plane_store {
    const tn_host *host;
    level_group *group;
    uint32_t count; /* of planes, from the start of the group's blocks */
} plane_store;

static tn_status read_sides(level_builder *builder, uint32_t group, const brush_side *sides,
                            uint32_t count, tn_error *error)
{
    if (level_check_indices(builder->result, group, 0, error) != TN_OK) {
        return TN_BAD_INPUT;
    }
    if (!ARRAY_RESERVE(builder->result->host, &builder->sides, count)) {
        return tn_fail_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        /* Adding zero turns -0 into 0. */
        const dvec normal = {sides[i].normal[0] + 0, sides[i].normal[1] + 0,
                             sides[i].normal[2] + 0};
        if (!(fabs(dvec_dot(normal, normal) - 1) <= UNIT_ERROR) || !isfinite(sides[i].offset)) {
            return tn_fail(error, TN_BAD_INPUT, "its side %u is not a plane", i);
        }
        if (level_check_indices(builder->result, group, sides[i].material, error) != TN_OK) {
            return TN_BAD_INPUT;
        }
        builder->sides.items[i] =
            (dplane){dvec_normalize(normal), sides[i].offset / dvec_length(normal)};
    }
    return TN_OK;
}

static tn_status carve_within(level_builder *builder, uint32_t side_count, double inches)
{
    const tn_host *host = builder->result->host;
    const double reach = inches * host->inch;
    const dvec greatest = {reach, reach, reach};
    return carve(host, dvec_negate(greatest), greatest, builder->sides.items, side_count,
                 SLIVER * host->inch, &builder->solid);
}

static tn_status find_corners(level_builder *builder, uint32_t side_count, tn_error *error)
{
    tn_status status = carve_within(builder, side_count, USUAL_REACH);
    if (status == TN_BAD_INPUT || (status == TN_OK && polyhedron_is_unbounded(&builder->solid))) {
        status = carve_within(builder, side_count, LEVEL_REACH);
    }
    if (status != TN_OK) {
        return status == TN_BAD_INPUT ? tn_fail(error, status, "it has no volume")
                                      : tn_fail_memory(error);
    }
    return polyhedron_is_unbounded(&builder->solid)
               ? tn_fail(error, TN_BAD_INPUT, "it is unbounded")
               : TN_OK;
}

static bool store_planes(void *context, const plane_block *blocks, uint32_t block_count)
{
    plane_store *store = context;
    if (!ARRAY_RESERVE(store->host, &store->group->blocks,
                       (uint64_t)blocks_for(store->count) + block_count)) {
        return false;
    }
    for (uint32_t i = 0; i < block_count * BLOCK_PLANES; i++) {
        const dplane plane = blocks_plane(blocks, i);
        if (isfinite(plane.offset)) {
            blocks_set_plane(store->group->blocks.items, store->count++, plane);
        }
    }
    return true;
}

/* Writes the faces and bevels after the group's last block, without counting them in. Returns the
 * number of blocks, or 0 when memory runs out. */
static uint32_t write_blocks(const level_builder *builder, level_group *group)
{
    const tn_host *host = builder->result->host;
    const polyhedron *solid = &builder->solid;
    plane_block *faces = host->allocate(host, blocks_for(solid->faces.count) * sizeof *faces);
    if (!faces) {
        return 0;
    }
    for (uint32_t face = 0; face < solid->faces.count; face++) {
        blocks_set_plane(faces, face, builder->sides.items[solid->sources.items[face]]);
    }
    const obstacle bare = {
        .convex = {NULL, NULL, solid->faces.items, solid->indices.items, solid->corners.count,
                   solid->faces.count},
        .blocks = faces,
        .corners = solid->corners.items,
    };
    plane_store store = {host, group, group->blocks.count * BLOCK_PLANES};
    const bool stored = obstacle_planes(&bare, true, store_planes, &store);
    host->release(host, faces);
    return stored ? blocks_for(store.count) - group->blocks.count : 0;
}

static bool make_room(const tn_host *host, level_group *group, const polyhedron *solid)
{
    const uint64_t pieces = (uint64_t)group->pieces.count + 1;
    const uint64_t corners = (uint64_t)group->corners.count + solid->corners.count;
    const uint64_t faces = (uint64_t)group->faces.count + solid->faces.count;
    const uint64_t indices = (uint64_t)group->face_indices.count + solid->indices.count;
    return ARRAY_RESERVE(host, &group->pieces, pieces) &&
           ARRAY_RESERVE(host, &group->solids, pieces) &&
           ARRAY_RESERVE(host, &group->corners, corners) &&
           ARRAY_RESERVE(host, &group->vertices, corners) &&
           ARRAY_RESERVE(host, &group->planes, faces) &&
           ARRAY_RESERVE(host, &group->faces, faces) &&
           ARRAY_RESERVE(host, &group->face_materials, faces) &&
           ARRAY_RESERVE(host, &group->face_indices, indices);
}

static tn_piece append_piece(const level_builder *builder, level_group *group,
                             const brush_side *sides)
{
    const polyhedron *solid = &builder->solid;
    const tn_vec3 first = dvec_round(solid->corners.items[0]);
    tn_piece piece = {
        .convex = {.vertex_count = solid->corners.count, .face_count = solid->faces.count},
        .bounds = {first, first},
    };
    for (uint32_t i = 0; i < solid->corners.count; i++) {
        const tn_vec3 vertex = dvec_round(solid->corners.items[i]);
        group->corners.items[group->corners.count++] = solid->corners.items[i];
        group->vertices.items[group->vertices.count++] = vertex;
        piece.bounds = tn_bounds_merge(piece.bounds, (tn_bounds){vertex, vertex});
    }
    for (uint32_t face = 0; face < solid->faces.count; face++) {
        const uint32_t side = solid->sources.items[face];
        const dplane plane = builder->sides.items[side];
        group->planes.items[group->planes.count++] =
            (tn_plane){dvec_round(plane.normal), (float)plane.offset};
        group->faces.items[group->faces.count++] = solid->faces.items[face];
        group->face_materials.items[group->face_materials.count++] = sides[side].material;
    }
    for (uint32_t i = 0; i < solid->indices.count; i++) {
        group->face_indices.items[group->face_indices.count++] = solid->indices.items[i];
    }
    return piece;
}

tn_status level_add_brush(level_builder *builder, uint32_t group, const brush_side *sides,
                          uint32_t side_count, uint32_t contents, tn_error *error)
{
    tn_status status = read_sides(builder, group, sides, side_count, error);
    if (status == TN_OK) {
        status = find_corners(builder, side_count, error);
    }
    if (status != TN_OK) {
        return status;
    }
    level_group *target = &builder->result->groups.items[group];
    const uint32_t block_count = write_blocks(builder, target);
    if (block_count == 0 || !make_room(builder->result->host, target, &builder->solid)) {
        return tn_fail_memory(error);
    }
    tn_piece piece = append_piece(builder, target, sides);
    piece.contents = contents;
    target->blocks.count += block_count;
    target->pieces.items[target->pieces.count++] = piece;
    target->solids.items[target->solids.count++] =
        (obstacle){.block_count = block_count, .has_bevels = true};
    return TN_OK;
}

tn_status level_add_planes(level_builder *builder, const tn_plane *planes, uint32_t count,
                           const dvec axes[3], dvec origin, tn_cell_kind kind, tn_error *error)
{
    const tn_host *host = builder->result->host;
    brush_side *sides = host->allocate(host, count * sizeof *sides);
    if (!sides) {
        return tn_fail_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        dvec normal = {0, 0, 0};
        for (uint32_t k = 0; k < 3; k++) {
            normal = dvec_add_scaled(normal, axes[k], dvec_part(dvec_from(planes[i].normal), k));
        }
        sides[i] = (brush_side){{normal.x, normal.y, normal.z},
                                planes[i].offset + dvec_dot(normal, origin),
                                kind.material};
    }
    const tn_status status = level_add_brush(builder, 0, sides, count, kind.contents, error);
    host->release(host, sides);
    return status;
}
