#include "yard.h"

#include <stdlib.h>

yard yard_open(setting choice, const char *more)
{
    const bool metric = choice == METRIC;
    yard in = {.stage = stage_open("[modules]\nsolver = rigid-prop\n[scene]\ngravity = 0 0 %s\n"
                                   "[simulation]\nunits = %s\nrate = %d\n%s",
                                   metric ? "-9.81" : "-800", metric ? "metre" : "inch",
                                   metric ? 60 : 64, more)};
    in.bodies = in.stage.bodies;
    in.metre = in.stage.sim->host->metre;
    in.dt = in.stage.sim->host->dt;
    in.gravity = -in.bodies->gravity(in.bodies).z / in.metre;
    in.origin = choice == DISTANT ? tn_vec(16000, 16000, -16000) : tn_vec(0, 0, 0);
    in.builder = level_begin(in.stage.sim->host);
    return in;
}

void yard_close(yard *in)
{
    if (in->ground) {
        in->bodies->remove_world(in->bodies, level_world(in->ground));
        level_destroy(in->ground);
    } else {
        level_abandon(in->builder);
    }
    stage_close(&in->stage);
}

static void add_brush(yard *in, uint32_t group, const tn_plane *planes, uint32_t count,
                      uint32_t contents)
{
    brush_side sides[8];
    for (uint32_t i = 0; i < count; i++) {
        const tn_vec3 n = planes[i].normal;
        const double shift =
            (double)n.x * in->origin.x + (double)n.y * in->origin.y + (double)n.z * in->origin.z;
        sides[i] = (brush_side){{n.x, n.y, n.z}, (double)planes[i].offset * in->metre + shift, 0};
    }
    assert_ok(level_add_brush(in->builder, group, sides, count, contents, &error));
}

void yard_brush(yard *in, const tn_plane *planes, uint32_t count)
{
    add_brush(in, 0, planes, count, TN_CONTENTS_SOLID);
}

void yard_block(yard *in, uint32_t group, tn_vec3 min, tn_vec3 max, uint32_t contents)
{
    const tn_plane planes[] = {{{1, 0, 0}, max.x},   {{0, 1, 0}, max.y},   {{0, 0, 1}, max.z},
                               {{-1, 0, 0}, -min.x}, {{0, -1, 0}, -min.y}, {{0, 0, -1}, -min.z}};
    add_brush(in, group, planes, TN_COUNT(planes), contents);
}

void yard_mesh(yard *in, int cells, float cell, float (*height)(float x, float y))
{
    const uint32_t side = cells + 1;
    tn_vec3 *vertices = calloc((size_t)side * side, sizeof *vertices);
    uint32_t *indices = calloc((size_t)side * side * 6, sizeof *indices);
    size_t count = 0;
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            const uint32_t i = row * side + column;
            const float x = ((float)column - (float)cells / 2) * cell;
            const float y = ((float)row - (float)cells / 2) * cell;
            vertices[i] = yard_native(in, tn_vec(x, y, height ? height(x, y) : 0));
            if (column + 1 < side && row + 1 < side) {
                const uint32_t quad[] = {i, i + 1, i + side + 1, i, i + side + 1, i + side};
                memcpy(indices + count, quad, sizeof quad);
                count += TN_COUNT(quad);
            }
        }
    }
    const tn_mesh mesh = {vertices, indices, side * side, count / 3, TN_CONTENTS_SOLID, 0};
    assert_ok(level_add_mesh(in->builder, 0, &mesh, &error));
    free(vertices);
    free(indices);
}

void yard_mesh_box(yard *in, tn_bounds box)
{
    static const uint32_t indices[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    tn_vec3 vertices[8];
    for (uint32_t i = 0; i < 8; i++) {
        vertices[i] =
            yard_native(in, tn_vec((i & 1 ? box.max : box.min).x, (i & 2 ? box.max : box.min).y,
                                   (i & 4 ? box.max : box.min).z));
    }
    const tn_mesh mesh = {vertices, indices, 8, 12, TN_CONTENTS_SOLID, 0};
    assert_ok(level_add_mesh(in->builder, 0, &mesh, &error));
}

void yard_build(yard *in)
{
    assert_ok(level_finish(in->builder, 1, "", &in->ground, &error));
    assert_ok(in->bodies->add_world(in->bodies, level_world(in->ground), &error));
}

yard yard_with_floor(setting choice, const char *more)
{
    yard in = yard_open(choice, more);
    yard_block(&in, 0, tn_vec(-100, -100, -1), tn_vec(100, 100, 0), TN_CONTENTS_SOLID);
    yard_build(&in);
    return in;
}

float hills(float x, float y)
{
    return 0.5f * sinf(x / 3) * cosf(y / 3);
}

tn_body prop_at(float x, float y, float z)
{
    tn_body body = tn_body_default();
    body.pose.position = tn_vec(x, y, z);
    body.bounciness = 0;
    return body;
}

tn_id yard_add_shapes(yard *in, tn_body body, const tn_shape *shapes, uint32_t count)
{
    tn_shape scaled[8];
    for (uint32_t i = 0; i < count; i++) {
        scaled[i] = shapes[i];
        scaled[i].offset.position = tn_scale(shapes[i].offset.position, in->metre);
        scaled[i].half = tn_scale(shapes[i].half, in->metre);
        scaled[i].radius *= in->metre;
    }
    body.shapes = scaled;
    body.shape_count = count;
    body.pose.position = yard_native(in, body.pose.position);
    body.velocity = tn_scale(body.velocity, in->metre);
    body.max_speed *= in->metre;
    tn_id id = TN_ID_NONE;
    assert_ok(in->bodies->add(in->bodies, &body, &id, &error));
    return id;
}

tn_id yard_add_shape(yard *in, tn_body body, tn_shape shape)
{
    return yard_add_shapes(in, body, &shape, 1);
}

tn_id yard_add(yard *in, tn_body body, form kind, float size)
{
    const float half = size / 2 * in->metre;
    tn_vec3 points[16];
    for (uint32_t i = 0; i < TN_COUNT(points); i++) {
        const tn_sincos turn = tn_sin_cos(45 * (float)i);
        points[i] = tn_vec(half * turn.cos, half * turn.sin, i < 8 ? -half : half);
    }
    const tn_convex drum = {.vertices = points, .vertex_count = TN_COUNT(points)};
    tn_shape shapes[] = {tn_shape_box(size, size, size), tn_shape_sphere(size / 2),
                         tn_shape_capsule(size / 2, size / 2), tn_shape_convex(&drum)};
    shapes[CAPSULE].offset.rotation = tn_quat_about(tn_vec(1, 0, 0), 90);
    return yard_add_shape(in, body, shapes[kind]);
}

tn_quat random_rotation(uint64_t *seed)
{
    float parts[4];
    for (int i = 0; i < 4; i++) {
        parts[i] = random_between(seed, -1, 1);
    }
    return tn_quat_normalize((tn_quat){parts[0], parts[1], parts[2], parts[3]});
}

void yard_heap(yard *in, int side, int layers, float size)
{
    uint64_t seed = 7;
    for (int i = 0; i < side * side * layers; i++) {
        const int row = i / side % side;
        const int layer = i / side / side;
        const tn_vec3 cell = {(float)(i % side) - (float)side / 2, (float)row - (float)side / 2,
                              (float)layer + 1};
        tn_body body = tn_body_default();
        body.pose = (tn_pose){tn_scale(cell, 1.6f * size), random_rotation(&seed)};
        yard_add(in, body, (form)random_between(&seed, 0, FORMS - 0.01f), size);
    }
}

void yard_run(yard *in, float seconds)
{
    stage_run(&in->stage, (int)lroundf(seconds / in->dt));
}

tn_vec3 yard_native(const yard *in, tn_vec3 position)
{
    return tn_add_scaled(in->origin, position, in->metre);
}

tn_vec3 yard_position(const yard *in, tn_id id)
{
    return tn_scale(tn_sub(tn_body_position(in->bodies, id), in->origin), 1 / in->metre);
}

tn_vec3 yard_velocity(const yard *in, tn_id id)
{
    return tn_scale(tn_body_velocity(in->bodies, id), 1 / in->metre);
}

tn_vec3 yard_spin(const yard *in, tn_id id)
{
    return tn_body_read(in->bodies, id).spin;
}

bool yard_asleep(const yard *in, tn_id id)
{
    return tn_body_read(in->bodies, id).flags & TN_OBJECT_ASLEEP;
}

tn_vec3 random_vector(uint64_t *seed, float length)
{
    const tn_quat turn = random_rotation(seed);
    return tn_rotate(turn, tn_vec(random_between(seed, 0, length), 0, 0));
}
