#include "packing.h"

#include "common/base/array.h"
#include "common/io/bytes.h"
#include "common/level/track_surface.h"
#include "common/math/convex_hull.h"
#include "common/math/precise.h"

typedef struct unpacker {
    const tn_host *host;
    byte_reader reader;
    level_builder *builder;
    tn_cell_kind kinds[TN_WORLD_CHUNK_HOLE + 1]; /* by the chunk's own numbers */
    uint32_t named_count;
    uint32_t kind_count; /* as many, and at least the plain one */
    ARRAY(tn_vec3) vertices;
    ARRAY(uint32_t) indices;
} unpacker;

/* Of a mesh's triangles or a field's cells. */
typedef struct material_list {
    uint32_t all;
    const uint8_t *each; /* or NULL */
} material_list;

static tn_status fail_damaged(tn_error *error)
{
    return tn_fail(error, TN_BAD_INPUT, "a number of it is not finite, or its bytes are damaged");
}

static const void *read_array(unpacker *from, uint64_t size)
{
    return read_bytes(&from->reader, (size + 3) / 4 * 4);
}

static tn_pose read_place(unpacker *from)
{
    const tn_pose pose = read_pose(&from->reader);
    const bool is_zero = tn_quat_equal(pose.rotation, (tn_quat){0, 0, 0, 0});
    return (tn_pose){pose.position,
                     is_zero ? tn_quat_identity() : tn_quat_normalize(pose.rotation)};
}

static tn_status read_materials(unpacker *from, bool may_be_listed, uint64_t count,
                                material_list *list, tn_error *error)
{
    list->all = read_u32(&from->reader);
    list->each = may_be_listed && read_u32(&from->reader) ? read_array(from, count) : NULL;
    if (from->reader.failed) {
        return fail_damaged(error);
    }
    for (uint64_t i = 0; i < (list->each ? count : 1); i++) {
        const uint32_t material = list->each ? list->each[i] : list->all;
        if (material >= from->kind_count && !(list->each && material == TN_WORLD_CHUNK_HOLE)) {
            return tn_fail(error, TN_BAD_INPUT, "it has material %u, of only %u", material,
                           from->kind_count);
        }
    }
    return TN_OK;
}

static tn_status add_material(unpacker *from, tn_error *error)
{
    const uint32_t index = from->named_count++;
    const uint32_t contents = read_u32(&from->reader), size = read_u32(&from->reader);
    const char *name = read_array(from, size);
    if (from->reader.failed || size == 0 || name[size - 1] != '\0') {
        return fail_damaged(error);
    }
    if (index == TN_WORLD_CHUNK_HOLE) {
        return tn_fail(error, TN_BAD_INPUT, "a chunk has at most %u", TN_WORLD_CHUNK_HOLE);
    }
    from->kind_count = index + 1;
    from->kinds[index].contents = contents ? contents : track_surface_named(name)->contents;
    return level_add_material(from->builder, name, &from->kinds[index].material, error);
}

/* Sorts the triangles by material, and gives where each material's end. */
static void sort_triangles(unpacker *from, const uint32_t *indices, uint32_t count,
                           material_list materials, uint32_t ends[TN_WORLD_CHUNK_HOLE + 1])
{
    for (uint32_t i = 0; i < count; i++) {
        ends[materials.each ? materials.each[i] : materials.all]++;
    }
    for (uint32_t i = 0, first = 0; i <= TN_WORLD_CHUNK_HOLE; i++) {
        const uint32_t size = ends[i];
        ends[i] = first;
        first += size;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t place = ends[materials.each ? materials.each[i] : materials.all]++;
        memcpy(&from->indices.items[3 * place], &indices[3 * i], sizeof(uint32_t[3]));
    }
}

static tn_status add_mesh(unpacker *from, tn_error *error)
{
    const tn_pose pose = read_place(from);
    const uint32_t vertex_count = read_u32(&from->reader), count = read_u32(&from->reader);
    const tn_vec3 *vertices = read_array(from, vertex_count * sizeof(tn_vec3));
    const uint32_t *indices = read_array(from, count * sizeof(uint32_t[3]));
    material_list materials;
    tn_status status = read_materials(from, true, count, &materials, error);
    if (status != TN_OK || count == 0) {
        return status;
    }
    if (!ARRAY_RESERVE(from->host, &from->vertices, vertex_count) ||
        !ARRAY_RESERVE(from->host, &from->indices, 3 * (uint64_t)count)) {
        return tn_fail_memory(error);
    }
    for (uint32_t i = 0; i < vertex_count; i++) {
        from->vertices.items[i] = dvec_round(
            dvec_add(dvec_turn(pose.rotation, dvec_from(vertices[i])), dvec_from(pose.position)));
    }
    for (size_t i = 0; i < 3 * (size_t)count; i++) {
        if (indices[i] >= vertex_count) {
            return tn_fail(error, TN_BAD_INPUT, "its triangle %zu has vertex %u, of only %u", i / 3,
                           indices[i], vertex_count);
        }
    }
    uint32_t ends[TN_WORLD_CHUNK_HOLE + 1] = {0};
    sort_triangles(from, indices, count, materials, ends);
    for (uint32_t i = 0, first = 0; i < from->kind_count && status == TN_OK; first = ends[i++]) {
        const tn_mesh mesh = {from->vertices.items,
                              &from->indices.items[3 * (size_t)first],
                              vertex_count,
                              ends[i] - first,
                              from->kinds[i].contents,
                              from->kinds[i].material};
        status = level_add_mesh(from->builder, 0, &mesh, error);
    }
    return status;
}

static tn_status add_hull(unpacker *from, tn_error *error)
{
    const tn_pose pose = read_place(from);
    const uint32_t count = read_u32(&from->reader);
    const tn_vec3 *points = read_array(from, count * sizeof(tn_vec3));
    material_list materials;
    tn_convex *hull = NULL;
    tn_status status = read_materials(from, false, 0, &materials, error);
    status =
        status == TN_OK ? polytope_from_points(from->host, points, count, &hull, error) : status;
    if (status == TN_OK) {
        const dvec axes[] = {dvec_turn(pose.rotation, dvec_axis(0)),
                             dvec_turn(pose.rotation, dvec_axis(1)),
                             dvec_turn(pose.rotation, dvec_axis(2))};
        status = level_add_planes(from->builder, hull->planes, hull->face_count, axes,
                                  dvec_from(pose.position), from->kinds[materials.all], error);
    }
    from->host->release(from->host, hull);
    return status;
}

static tn_status add_field(unpacker *from, tn_error *error)
{
    const tn_pose pose = read_place(from);
    const tn_vec3 spacing = read_vec3(&from->reader);
    tn_height_field field = {.spacing = {spacing.x, spacing.y, spacing.z},
                             .origin = {pose.position.x, pose.position.y, pose.position.z},
                             .rotation = pose.rotation};
    field.columns = read_u32(&from->reader);
    field.rows = read_u32(&from->reader);
    if (from->reader.failed || level_check_field_size(field.columns, field.rows, NULL) != TN_OK) {
        return fail_damaged(error);
    }
    field.samples = read_array(from, sizeof(uint16_t) * field.columns * field.rows);
    material_list materials;
    if (read_materials(from, true, tn_height_field_triangle_count(&field) / 2, &materials, error) !=
        TN_OK) {
        return TN_BAD_INPUT;
    }
    field.cells = materials.each;
    field.kinds = materials.each ? from->kinds : &from->kinds[materials.all];
    field.kind_count = materials.each ? TN_COUNT(from->kinds) : 1;
    return level_add_height_field(from->builder, &field, error);
}

static tn_status add_lists(unpacker *from, tn_error *error)
{
    static const struct {
        const char *name;
        tn_status (*add)(unpacker *from, tn_error *error);
    } lists[] = {{"material", add_material},
                 {"mesh", add_mesh},
                 {"hull", add_hull},
                 {"height field", add_field}};
    for (uint32_t i = 0; i < TN_COUNT(lists); i++) {
        const uint32_t count = read_count(&from->reader, sizeof(uint32_t));
        for (uint32_t k = 0; k < count && !from->reader.failed; k++) {
            tn_error cause;
            const tn_status status = lists[i].add(from, &cause);
            if (status != TN_OK) {
                return tn_fail(error, status, "the chunk's %s %u: %s", lists[i].name, k,
                               cause.message);
            }
        }
    }
    return from->reader.failed || from->reader.left > 0
               ? tn_fail(error, TN_BAD_INPUT,
                         "the chunk's bytes are damaged, or of another version")
               : TN_OK;
}

tn_status parts_unpack(const tn_host *host, const uint8_t *bytes, uint32_t size, level **result,
                       tn_site *site, tn_error *error)
{
    unpacker from = {host, byte_reader_over(bytes, size), level_begin(host),
                     .kinds = {{TN_CONTENTS_SOLID, 0}}, .kind_count = 1};
    from.reader.failed |= read_u32(&from.reader) != PACKING_VERSION;
    site->x = read_double(&from.reader);
    site->y = read_double(&from.reader);
    site->z = read_double(&from.reader);
    const tn_status status = from.builder ? add_lists(&from, error) : tn_fail_memory(error);
    ARRAY_RELEASE(host, &from.vertices);
    ARRAY_RELEASE(host, &from.indices);
    if (status != TN_OK) {
        level_abandon(from.builder);
        return status;
    }
    const tn_status finished =
        level_finish(from.builder, 1, "a chunk from the game's memory", result, error);
    if (finished == TN_OK && !level_prepare_pieces(*result)) {
        level_destroy(*result);
        *result = NULL;
        return tn_fail_memory(error);
    }
    return finished;
}
