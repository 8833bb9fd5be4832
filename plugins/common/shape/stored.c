#include "stored.h"

#define LEAST_SHAPE_BYTES 48u
#define TRIANGLE_BYTES 12u
#define HAS_DENSITY 0x10000u /* added to the kind */

void shape_write(const tn_sink *sink, const tn_shape *shape, const world_list *worlds)
{
    write_u32(sink, shape->kind | (shape->density > 0 ? HAS_DENSITY : 0));
    write_pose(sink, shape->offset);
    write_vec3(sink, shape->half);
    write_float(sink, shape->radius);
    if (shape->density > 0) {
        write_float(sink, shape->density);
    }
    if (shape->kind == TN_SHAPE_GROUP) {
        write_u32(sink, world_list_find(worlds, shape->world));
        write_u32(sink, shape->group);
    }
    if (shape->kind == TN_SHAPE_CONVEX || shape->kind == TN_SHAPE_MESH) {
        write_u32(sink, shape->convex->vertex_count);
        for (uint32_t i = 0; i < shape->convex->vertex_count; i++) {
            write_vec3(sink, shape->convex->vertices[i]);
        }
    }
    if (shape->kind == TN_SHAPE_MESH) {
        write_u32(sink, shape->convex->face_count);
        for (uint32_t i = 0; i < 3 * shape->convex->face_count; i++) {
            write_u32(sink, shape->convex->indices[i]);
        }
    }
}

void shapes_write(const tn_sink *sink, const tn_shape *shapes, uint32_t count,
                  const world_list *worlds)
{
    write_u32(sink, count);
    for (uint32_t i = 0; i < count; i++) {
        const tn_shape tidy = shape_tidy(&shapes[i]);
        shape_write(sink, &tidy, worlds);
    }
}

uint32_t shapes_read_count(byte_reader *reader)
{
    return read_count(reader, LEAST_SHAPE_BYTES);
}

tn_shape shape_read(byte_reader *reader, const world_list *worlds, tn_convex *arrays)
{
    const uint32_t word = read_u32(reader);
    tn_shape shape = tn_shape_of_kind(word & ~HAS_DENSITY);
    shape.offset = read_pose(reader);
    shape.half = read_vec3(reader);
    shape.radius = read_finite(reader);
    shape.density = word & HAS_DENSITY ? read_finite(reader) : 0;
    *arrays = (tn_convex){0};
    if (shape.kind == TN_SHAPE_GROUP) {
        const uint32_t world = read_u32(reader);
        shape.world = world < worlds->count ? worlds->items[world] : NULL;
        shape.group = read_u32(reader);
    }
    if (shape.kind == TN_SHAPE_CONVEX || shape.kind == TN_SHAPE_MESH) {
        shape.convex = arrays;
        arrays->vertex_count = read_count(reader, sizeof(tn_vec3));
        arrays->vertices = (const void *)read_bytes(reader, arrays->vertex_count * sizeof(tn_vec3));
    }
    if (shape.kind == TN_SHAPE_MESH) {
        arrays->face_count = read_count(reader, TRIANGLE_BYTES);
        arrays->indices =
            (const void *)read_bytes(reader, (uint64_t)arrays->face_count * TRIANGLE_BYTES);
    }
    return shape;
}
