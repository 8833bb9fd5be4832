#include "wireframe.h"

#include <tenon/height_field.h>

#define FIELD_LINES 128u /* the most each way */

enum {
    DEGREES_A_SEGMENT = 15
};

static void draw_line(const struct pen *pen, tn_vec3 from, tn_vec3 to)
{
    pen->draw(pen->context, tn_pose_apply(pen->pose, from), tn_pose_apply(pen->pose, to),
              pen->kind);
}

static tn_vec3 box_corner(tn_vec3 half, int corner)
{
    return tn_vec(corner & 1 ? half.x : -half.x, corner & 2 ? half.y : -half.y,
                  corner & 4 ? half.z : -half.z);
}

static void draw_box(const struct pen *pen, tn_vec3 half)
{
    for (int corner = 0; corner < 8; corner++) {
        for (int axis = 1; axis < 8; axis *= 2) {
            if (!(corner & axis)) {
                draw_line(pen, box_corner(half, corner), box_corner(half, corner | axis));
            }
        }
    }
}

/* From `across` towards `up`. */
static void draw_arc(const struct pen *pen, tn_vec3 centre, tn_vec3 across, tn_vec3 up, int degrees)
{
    tn_vec3 last = tn_add(centre, across);
    for (int angle = DEGREES_A_SEGMENT; angle <= degrees; angle += DEGREES_A_SEGMENT) {
        const tn_sincos turn = tn_sin_cos((float)angle);
        const tn_vec3 point = tn_add_scaled(tn_add_scaled(centre, across, turn.cos), up, turn.sin);
        draw_line(pen, last, point);
        last = point;
    }
}

static void draw_capsule(const struct pen *pen, float radius, float half)
{
    const tn_vec3 sides[] = {{radius, 0, 0}, {0, radius, 0}};
    const tn_vec3 top = {0, 0, half}, bottom = {0, 0, -half};
    draw_arc(pen, top, sides[0], sides[1], 360);
    if (half > 0) {
        draw_arc(pen, bottom, sides[0], sides[1], 360);
    }
    for (int i = 0; i < 2; i++) {
        draw_arc(pen, top, sides[i], tn_vec(0, 0, radius), 180);
        draw_arc(pen, bottom, sides[i], tn_vec(0, 0, -radius), 180);
        if (half > 0) {
            draw_line(pen, tn_add(top, sides[i]), tn_add(bottom, sides[i]));
            draw_line(pen, tn_sub(top, sides[i]), tn_sub(bottom, sides[i]));
        }
    }
}

static void draw_cylinder(const struct pen *pen, float radius, float half)
{
    const tn_vec3 sides[] = {{radius, 0, 0}, {0, radius, 0}, {-radius, 0, 0}, {0, -radius, 0}};
    const tn_vec3 top = {0, 0, half}, bottom = {0, 0, -half};
    draw_arc(pen, top, sides[0], sides[1], 360);
    draw_arc(pen, bottom, sides[0], sides[1], 360);
    for (uint32_t i = 0; i < TN_COUNT(sides); i++) {
        draw_line(pen, tn_add(top, sides[i]), tn_add(bottom, sides[i]));
    }
}

static void draw_convex(const struct pen *pen, const tn_convex *convex)
{
    for (uint32_t f = 0; f < convex->face_count; f++) {
        const uint32_t *corners = convex->indices + convex->faces[f].first;
        for (uint32_t i = 0; i < convex->faces[f].count; i++) {
            /* The face on the other side of the edge runs it the other way. */
            const uint32_t next = corners[(i + 1) % convex->faces[f].count];
            if (corners[i] < next) {
                draw_line(pen, convex->vertices[corners[i]], convex->vertices[next]);
            }
        }
    }
}

static void draw_triangles(const struct pen *pen, const tn_vec3 *vertices, const uint32_t *indices,
                           uint32_t count)
{
    for (uint32_t i = 0; i < 3 * count; i++) {
        draw_line(pen, vertices[indices[i]], vertices[indices[i % 3 == 2 ? i - 2 : i + 1]]);
    }
}

/* As a coarse grid. */
static void draw_field(const struct pen *pen, const tn_height_field *field)
{
    const uint32_t step =
        (field->columns > field->rows ? field->columns : field->rows) / FIELD_LINES + 1;
    for (uint32_t row = 0; row + step < field->rows; row += step) {
        for (uint32_t column = 0; column + step < field->columns; column += step) {
            const tn_vec3 corners[] = {tn_height_field_vertex(field, column, row),
                                       tn_height_field_vertex(field, column + step, row),
                                       tn_height_field_vertex(field, column, row + step)};
            draw_triangles(pen, corners, (const uint32_t[]){0, 1, 2},
                           tn_height_field_cell(field, column, row).contents != 0);
        }
    }
}

static void draw_group(const struct pen *pen, const tn_world *world, uint32_t index)
{
    const tn_geometry *level = world->geometry(world);
    const tn_group *group = &level->groups[index];
    for (uint32_t i = 0; index == 0 && i < tn_height_field_count(level); i++) {
        draw_field(pen, &level->height_fields[i]);
    }
    for (uint32_t i = 0; i < group->piece_count; i++) {
        draw_convex(pen, &group->pieces[i].convex);
    }
    for (uint32_t number = 0; number < group->mesh_count; number++) {
        const tn_mesh *mesh = &group->meshes[number];
        draw_triangles(pen, mesh->vertices, mesh->indices, mesh->triangle_count);
    }
}

void draw_shape(const struct pen *pen, const tn_shape *shape)
{
    switch (shape->kind) {
    case TN_SHAPE_BOX:
        draw_box(pen, shape->half);
        break;
    case TN_SHAPE_CONVEX:
        draw_convex(pen, shape->convex);
        break;
    case TN_SHAPE_GROUP:
        draw_group(pen, shape->world, shape->group);
        break;
    case TN_SHAPE_CYLINDER:
        draw_cylinder(pen, shape->radius, shape->half.z);
        break;
    case TN_SHAPE_MESH:
        draw_triangles(pen, shape->convex->vertices, shape->convex->indices,
                       shape->convex->face_count);
        break;
    default:
        draw_capsule(pen, shape->radius, shape->kind == TN_SHAPE_CAPSULE ? shape->half.z : 0);
    }
}
