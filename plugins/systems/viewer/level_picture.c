#include <tenon/height_field.h>

#include "common/base/hash.h"
#include "palette.h"
#include "picture.h"

#define PROBE_INCHES 0.5f
#define BACKING_INCHES 0.2f
#define PLANE_METRES 1000.0f
#define MOST_CELLS_A_SIDE 512u /* that are drawn of a height field */

void picture_face(sketch *page, const tn_convex *convex, uint32_t index, tn_pose pose, colour tint)
{
    const tn_face face = convex->faces[index];
    const uint32_t *corners = convex->indices + face.first;
    const tn_vec3 normal = tn_rotate(pose.rotation, convex->planes[index].normal);
    for (uint32_t i = 0; i < face.count && tint.alpha; i++) {
        const tn_vec3 fan[] = {
            tn_pose_apply(pose, convex->vertices[corners[0]]),
            tn_pose_apply(pose, convex->vertices[corners[i]]),
            tn_pose_apply(pose, convex->vertices[corners[(i + 1) % face.count]])};
        if (i > 0 && i + 1 < face.count) {
            sketch_triangle(page, fan, normal, tint);
        }
        sketch_edge(page, fan[1], fan[2], colour_of_edge(tint));
    }
}

/* A liquid shows only where it meets the air, not where its brushes meet each other or a wall. */
static bool is_submerged(const tn_world *world, const tn_convex *convex, uint32_t index, float inch)
{
    const tn_face face = convex->faces[index];
    tn_vec3 centre = tn_scale(convex->planes[index].normal, PROBE_INCHES * inch);
    for (uint32_t i = 0; i < face.count; i++) {
        const tn_vec3 corner = convex->vertices[convex->indices[face.first + i]];
        centre = tn_add_scaled(centre, corner, 1 / (float)face.count);
    }
    const bool is_top = convex->planes[index].normal.z > 0.7f;
    return world->contents(world, centre, TN_MASK_LIQUID | (is_top ? 0 : TN_CONTENTS_SOLID));
}

/* Mappers let faces that their game never draws lie flush with those that it does. */
static bool is_backing(const char *material)
{
    return strcasestr(material, "caulk") || strcasestr(material, "nodraw") ||
           strcasestr(material, "noshader");
}

static void picture_piece(sketch *page, const tn_world *world, const tn_piece *piece, tn_pose pose,
                          bool shows_clips)
{
    const tn_geometry *geometry = world->geometry(world);
    const float inch = page->host->inch;
    for (uint32_t i = 0; i < piece->convex.face_count; i++) {
        const char *material = geometry->materials[piece->materials[i]];
        if ((piece->contents & TN_MASK_LIQUID) && is_submerged(world, &piece->convex, i, inch)) {
            continue;
        }
        const tn_vec3 setback = tn_scale(piece->convex.planes[i].normal,
                                         is_backing(material) ? -BACKING_INCHES * inch : 0);
        picture_face(page, &piece->convex, i, tn_pose_multiply(pose, tn_pose_at(setback)),
                     colour_of_surface(piece->contents, material, shows_clips));
    }
}

void picture_mesh(sketch *page, const tn_mesh *mesh, tn_pose pose, colour tint)
{
    for (size_t i = 0; i < mesh->triangle_count && tint.alpha; i++) {
        tn_vec3 corners[3];
        for (size_t corner = 0; corner < 3; corner++) {
            corners[corner] = tn_pose_apply(pose, mesh->vertices[mesh->indices[3 * i + corner]]);
        }
        const tn_vec3 area =
            tn_cross(tn_sub(corners[1], corners[0]), tn_sub(corners[2], corners[0]));
        sketch_triangle(page, corners, tn_normalize(area), tint);
    }
}

void picture_group(sketch *page, const tn_world *world, uint32_t index, tn_pose pose,
                   bool shows_clips)
{
    const tn_geometry *geometry = world->geometry(world);
    const tn_group *group = &geometry->groups[index];
    for (uint32_t i = 0; i < group->piece_count; i++) {
        picture_piece(page, world, &group->pieces[i], pose, shows_clips);
    }
    for (uint32_t i = 0; i < group->mesh_count; i++) {
        const tn_mesh *mesh = &group->meshes[i];
        picture_mesh(
            page, mesh, pose,
            colour_of_surface(mesh->contents, geometry->materials[mesh->material], shows_clips));
    }
}

/* A square of `stride` cells each way, or less at the far edges, made of what its first cell is. */
static void picture_cells(sketch *page, const tn_height_field *field, uint32_t column, uint32_t row,
                          uint32_t stride, tn_pose pose, colour tint)
{
    static const uint32_t halves[] = {0, 1, 2, 0, 2, 3};
    const uint32_t right = column + stride < field->columns ? column + stride : field->columns - 1;
    const uint32_t top = row + stride < field->rows ? row + stride : field->rows - 1;
    const tn_vec3 corners[] = {
        tn_height_field_vertex(field, column, row), tn_height_field_vertex(field, right, row),
        tn_height_field_vertex(field, right, top), tn_height_field_vertex(field, column, top)};
    const tn_mesh square = {.vertices = corners, .indices = halves, .triangle_count = 2};
    picture_mesh(page, &square, pose, tint);
}

static void picture_field(sketch *page, const tn_geometry *level, const tn_height_field *field,
                          tn_pose pose, bool shows_clips)
{
    colour tints[UINT8_MAX + 1] = {{0}};
    for (uint32_t i = 0; i < field->kind_count && i < TN_COUNT(tints); i++) {
        const tn_cell_kind kind = field->kinds[i];
        tints[i] = colour_of_surface(kind.contents, level->materials[kind.material], shows_clips);
    }
    const uint32_t cells = (field->columns > field->rows ? field->columns : field->rows) - 1;
    const uint32_t stride = (cells + MOST_CELLS_A_SIDE - 1) / MOST_CELLS_A_SIDE;
    for (uint32_t row = 0; row + 1 < field->rows; row += stride) {
        for (uint32_t column = 0; column + 1 < field->columns; column += stride) {
            const uint8_t kind =
                field->cells ? field->cells[(size_t)row * (field->columns - 1) + column] : 0;
            picture_cells(page, field, column, row, stride, pose, tints[kind]);
        }
    }
}

/* Below everything, and of glass, since nothing can stand on it. */
static void picture_plane(sketch *page, const stage *on)
{
    float lowest = 0;
    for (tn_id id = TN_ID_NONE; (id = on->bodies->next(on->bodies, id));) {
        lowest = tn_min(lowest, tn_body_read(on->bodies, id).bounds.min.z);
    }
    const float far = PLANE_METRES * on->host->metre, z = lowest - on->host->inch;
    const tn_vec3 corners[] = {
        {-far, -far, z}, {far, -far, z}, {far, far, z}, {-far, far, z}, {-far, -far, z}};
    const colour tint = {150, 165, 180, 190};
    sketch_triangle(page, corners, tn_vec(0, 0, 1), tint);
    sketch_triangle(page, corners + 2, tn_vec(0, 0, 1), tint);
}

void picture_level(sketch *page, const stage *on, bool shows_clips)
{
    const tn_world *world = NULL;
    for (uint32_t i = 0; (world = on->queries->world(on->queries, i)); i++) {
        const tn_pose pose = tn_pose_at(on->origin->world_position(on->origin, world));
        picture_group(page, world, 0, pose, shows_clips);
        const tn_geometry *level = world->geometry(world);
        for (uint32_t field = 0; field < tn_height_field_count(level); field++) {
            picture_field(page, level, &level->height_fields[field], pose, shows_clips);
        }
    }
    if (!on->queries->world(on->queries, 0)) {
        picture_plane(page, on);
    }
}

uint64_t level_identity(const stage *on, bool shows_clips)
{
    uint64_t identity = shows_clips ? 2 : 1;
    const tn_world *world = NULL;
    for (uint32_t i = 0; (world = on->queries->world(on->queries, i)); i++) {
        const tn_vec3 zero = on->origin->world_position(on->origin, world);
        identity = hash_bytes(31 * identity + world->geometry(world)->hash, &zero, sizeof zero);
    }
    return identity;
}
