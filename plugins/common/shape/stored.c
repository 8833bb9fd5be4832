#include "stored.h"

#define LEAST_SHAPE_BYTES 48u
#define TRIANGLE_BYTES 12u
/* Added to the kind. */
#define HAS_DENSITY 0x10000u
#define HAS_MATERIAL 0x20000u
#define HAS_SURFACE 0x40000u

void surface_write(const tn_sink *sink, tn_surface surface)
{
    write_vec3(sink, tn_vec(surface.friction, surface.bounciness, surface.rolling_resistance));
    write_vec3(sink, surface.velocity);
    write_u32(sink, surface.friction_combine);
    write_u32(sink, surface.bounciness_combine);
}

tn_surface surface_read(byte_reader *reader)
{
    float numbers[6];
    for (uint32_t i = 0; i < TN_COUNT(numbers); i++) {
        numbers[i] = read_float(reader);
        reader->failed |= isinf(numbers[i]) != 0;
    }
    const uint32_t friction_combine = read_u32(reader);
    return (tn_surface){numbers[0],       numbers[1],
                        numbers[2],       {numbers[3], numbers[4], numbers[5]},
                        friction_combine, read_u32(reader)};
}

/* The zeros after a name, which keep the floats that follow aligned. */
static size_t padding_of(const char *name)
{
    return sizeof(float) - 1 - strlen(name) % sizeof(float);
}

shape_finish finish_at(shape_finishes finishes, uint32_t index)
{
    const char *material = finishes.materials ? finishes.materials[index] : NULL;
    return (shape_finish){material && *material ? material : NULL, finishes.surfaces != NULL,
                          finishes.surfaces ? finishes.surfaces[index] : tn_surface_unset()};
}

void shape_write(const tn_sink *sink, const tn_shape *shape, shape_finish finish,
                 const world_list *worlds)
{
    write_u32(sink, shape->kind | (shape->density > 0 ? HAS_DENSITY : 0) |
                        (finish.material ? HAS_MATERIAL : 0) |
                        (finish.has_surface ? HAS_SURFACE : 0));
    write_pose(sink, shape->offset);
    write_vec3(sink, shape->half);
    write_float(sink, shape->radius);
    if (shape->density > 0) {
        write_float(sink, shape->density);
    }
    if (finish.material) {
        write_text(sink, finish.material);
        sink->write(sink, (char[sizeof(float)]){0}, padding_of(finish.material));
    }
    if (finish.has_surface) {
        surface_write(sink, finish.surface);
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

void shapes_write(const tn_sink *sink, const tn_shape *shapes, shape_finishes finishes,
                  uint32_t count, const world_list *worlds)
{
    write_u32(sink, count);
    for (uint32_t i = 0; i < count; i++) {
        const tn_shape tidy = shape_tidy(&shapes[i]);
        shape_write(sink, &tidy, finish_at(finishes, i), worlds);
    }
}

uint32_t shapes_read_count(byte_reader *reader)
{
    return read_count(reader, LEAST_SHAPE_BYTES);
}

tn_shape shape_read(byte_reader *reader, const world_list *worlds, tn_convex *arrays,
                    shape_finish *finish)
{
    const uint32_t word = read_u32(reader);
    tn_shape shape = tn_shape_of_kind(word & ~(HAS_DENSITY | HAS_MATERIAL | HAS_SURFACE));
    shape.offset = read_pose(reader);
    shape.half = read_vec3(reader);
    shape.radius = read_finite(reader);
    shape.density = word & HAS_DENSITY ? read_finite(reader) : 0;
    finish->material = word & HAS_MATERIAL ? read_text(reader) : NULL;
    (void)read_bytes(reader, finish->material ? padding_of(finish->material) : 0);
    finish->has_surface = word & HAS_SURFACE;
    finish->surface = finish->has_surface ? surface_read(reader) : tn_surface_unset();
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

byte_reader shapes_pass(byte_reader *reader, const world_list *worlds)
{
    const uint8_t *start = reader->next;
    tn_convex arrays;
    shape_finish finish;
    for (uint32_t left = shapes_read_count(reader); left > 0 && !reader->failed; left--) {
        (void)shape_read(reader, worlds, &arrays, &finish);
    }
    return byte_reader_over(start, (uint64_t)(reader->next - start));
}
