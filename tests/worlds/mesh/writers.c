#include "writers.h"

#include <stdlib.h>

#include "common/io/obj.h"
#include "common/level/track_surface.h"
#include "common/math/precise.h"

uint8_t *put_u16(uint8_t *at, uint32_t value)
{
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
    return at + 2;
}

uint8_t *put_u32(uint8_t *at, uint32_t value)
{
    return put_u16(put_u16(at, value >> 16), value);
}

uint8_t *put_floats(uint8_t *at, const float *values, int count)
{
    for (int i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        at = put_u32(at, bits);
    }
    return at;
}

static uint8_t *put_vector(uint8_t *at, dvec v)
{
    return PUT_FLOATS(at, (float)v.x, (float)v.y, (float)v.z);
}

static uint32_t type_of(const obj_model *model, uint32_t triangle)
{
    const obj_part *part = model->parts;
    while (triangle >= part->first_triangle + part->triangle_count) {
        part++;
    }
    for (uint32_t type = 0; type < TRACK_SURFACE_COUNT; type++) {
        if (strcmp(track_surface_of_type(type)->name, part->material) == 0) {
            return type;
        }
    }
    return 0;
}

const char *write_kcl(const char *name, const char *obj_path, float scale, bool from_z_up)
{
    const tn_host *host = fake_host_open(METRES);
    obj_model model;
    assert_ok(obj_read(host, obj_path, &model, &error));
    const size_t count = model.triangle_count;
    const size_t normals = 0x3c + 12 * count;
    const size_t prisms = normals + 48 * count;
    const size_t octree = prisms + 16 * count;
    uint8_t *file = calloc(octree + 8, 1);
    assert_non_null(file);
    put_u32(put_u32(put_u32(put_u32(file, 0x3c), (uint32_t)normals), (uint32_t)prisms - 16),
            (uint32_t)octree);
    for (size_t i = 0; i < count; i++) {
        dvec corner[3];
        for (size_t k = 0; k < 3; k++) {
            const tn_vec3 v = tn_scale(model.vertices[model.indices[3 * i + k]], scale);
            corner[k] = dvec_from(from_z_up ? tn_vec(v.x, v.z, -v.y) : v);
        }
        const dvec ab = dvec_sub(corner[1], corner[0]);
        const dvec ac = dvec_sub(corner[2], corner[0]);
        const dvec face = dvec_normalize(dvec_cross(ab, ac));
        const dvec far = dvec_normalize(dvec_cross(dvec_sub(corner[2], corner[1]), face));
        put_vector(file + 0x3c + 12 * i, corner[0]);
        uint8_t *at = put_vector(file + normals + 48 * i, face);
        at = put_vector(at, dvec_normalize(dvec_cross(face, ac)));
        put_vector(put_vector(at, dvec_normalize(dvec_cross(ab, face))), far);
        at = put_u16(PUT_FLOATS(file + prisms + 16 * i, (float)dvec_dot(ab, far)), (uint32_t)i);
        for (size_t k = 0; k < 4; k++) {
            at = put_u16(at, (uint32_t)(4 * i + k));
        }
        /* With a variant and the trick bit, which must not change the type. */
        put_u16(at, type_of(&model, (uint32_t)i) | 0x2060);
    }
    const char *path = scratch_bytes(name, file, octree + 8);
    free(file);
    obj_release(host, &model);
    fake_host_close(host);
    return path;
}

const char *write_grid(const char *name, int side, double size, double hills)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (int row = 0; row <= side; row++) {
        for (int column = 0; column <= side; column++) {
            const double x = (column - side / 2.0) * size;
            const double y = (row - side / 2.0) * size;
            (void)fprintf(file, "v %.5f %.5f %.5f\n", x, y, hills * sin(x / 3) * cos(y / 3));
        }
    }
    for (int quad = 0; quad < side * side; quad++) {
        const int first = 1 + quad + quad / side;
        (void)fprintf(file, "f %d %d %d %d\n", first, first + 1, first + side + 2,
                      first + side + 1);
    }
    assert_int_equal(fclose(file), 0);
    return path;
}

bike_files the_bike(void)
{
    bike_files files = {{0}, {0}};
    PUT_FLOATS(files.bsp, 62);
    PUT_FLOATS(put_u32(files.bsp + 4, 0x10000), 0, 10, 0, 30);
    PUT_FLOATS(files.bsp + 0x184, 90, 80, 140, 0, -10, -40, 0.12f);
    PUT_FLOATS(put_u32(files.bsp + 0x1a4, 0x10000), 0.16f, 0.18f, 55, 0, -40, 0, 0, 29.5f, 43);
    PUT_FLOATS(put_u32(files.bsp + 0x1d0, 0x10000), 0.17f, 0.20f, 30, 0, 7, -75, 0, 41, 43);
    put_u32(files.parts, 2);
    PUT_FLOATS(files.parts + 4 + 0xb0 + 0x0c, 0, 51, 44, -25, 0, 0);
    return files;
}
