/* Completes a level once its arrays have stopped moving: pointers and trees. */
#include "common/spatial/field.h"
#include "common/spatial/tree_nodes.h"
#include "storage.h"

static void link_pieces(level_group *group)
{
    size_t corner = 0, face = 0, index = 0, block = 0;
    for (uint32_t i = 0; i < group->pieces.count; i++) {
        tn_convex *convex = &group->pieces.items[i].convex;
        convex->vertices = &group->vertices.items[corner];
        convex->planes = &group->planes.items[face];
        convex->faces = &group->faces.items[face];
        convex->indices = &group->face_indices.items[index];
        group->pieces.items[i].materials = &group->face_materials.items[face];

        obstacle *solid = &group->solids.items[i];
        solid->convex = *convex;
        solid->corners = &group->corners.items[corner];
        solid->blocks = &group->blocks.items[block];
        obstacle_find_upright(solid);

        const tn_face last = convex->faces[convex->face_count - 1];
        corner += convex->vertex_count;
        face += convex->face_count;
        index += last.first + last.count;
        block += solid->block_count;
    }
}

static void link_meshes(level_group *group)
{
    size_t triangle = 0;
    for (uint32_t i = 0; i < group->meshes.count; i++) {
        tn_mesh *mesh = &group->meshes.items[i];
        mesh->vertices = group->mesh_vertices.items;
        mesh->vertex_count = group->mesh_vertices.count;
        mesh->indices = &group->mesh_indices.items[3 * triangle];
        triangle += mesh->triangle_count;
    }
}

static tn_bounds triangle_bounds(const level_group *group, size_t triangle)
{
    const uint32_t *corner = &group->mesh_indices.items[3 * triangle];
    const tn_vec3 a = group->mesh_vertices.items[corner[0]];
    const tn_vec3 b = group->mesh_vertices.items[corner[1]];
    const tn_vec3 c = group->mesh_vertices.items[corner[2]];
    return (tn_bounds){tn_vec_min(tn_vec_min(a, b), c), tn_vec_max(tn_vec_max(a, b), c)};
}

/* Moves out each side of an item's bounds that is only a bevel, with no face in it. */
static tn_bounds pad_bevels(tn_bounds bounds, const tn_plane *faces, uint32_t count, float padding)
{
    tn_bounds padded = tn_bounds_grow(bounds, padding);
    for (uint32_t i = 0; i < count; i++) {
        const tn_vec3 normal = faces[i].normal;
        if ((normal.x != 0) + (normal.y != 0) + (normal.z != 0) == 1) {
            padded.min = tn_vec(normal.x < 0 ? bounds.min.x : padded.min.x,
                                normal.y < 0 ? bounds.min.y : padded.min.y,
                                normal.z < 0 ? bounds.min.z : padded.min.z);
            padded.max = tn_vec(normal.x > 0 ? bounds.max.x : padded.max.x,
                                normal.y > 0 ? bounds.max.y : padded.max.y,
                                normal.z > 0 ? bounds.max.z : padded.max.z);
        }
    }
    return padded;
}

/* A triangle has faces in its bounds only along an axis where it has no thickness. */
static tn_bounds pad_triangle(tn_bounds bounds, float padding)
{
    const tn_vec3 size = tn_sub(bounds.max, bounds.min);
    const tn_vec3 by =
        tn_vec(size.x > 0 ? padding : 0, size.y > 0 ? padding : 0, size.z > 0 ? padding : 0);
    return (tn_bounds){tn_sub(bounds.min, by), tn_add(bounds.max, by)};
}

/* Builds the tree, and finds the bounds of the whole group. */
static bool index_items(const level *self, level_group *group, tn_bounds *whole)
{
    const tn_host *host = self->host;
    const float padding = (AHEAD_MARGIN - BESIDE_MARGIN) * self->skin;
    const uint32_t pieces = group->pieces.count;
    const uint64_t count = (uint64_t)pieces + group->triangle_meshes.count;
    tn_bounds *bounds = host->allocate(host, (count + 1) * sizeof *bounds);
    if (!bounds || !ARRAY_RESERVE(host, &group->contents, count)) {
        host->release(host, bounds);
        return false;
    }
    for (uint32_t item = 0; item < count; item++) {
        const tn_bounds tight = item < pieces ? group->pieces.items[item].bounds
                                              : triangle_bounds(group, item - pieces);
        *whole = item == 0 ? tight : tn_bounds_merge(*whole, tight);
        if (item < pieces) {
            const tn_piece *piece = &group->pieces.items[item];
            bounds[item] =
                pad_bevels(tight, piece->convex.planes, piece->convex.face_count, padding);
            group->contents.items[item] = piece->contents;
        } else {
            const uint32_t mesh = group->triangle_meshes.items[item - pieces];
            bounds[item] = pad_triangle(tight, padding);
            group->contents.items[item] = group->meshes.items[mesh].contents;
        }
    }
    for (uint32_t i = 0; i < group->fields.count; i++) {
        const tn_bounds own = field_bounds(&group->fields.items[i]);
        *whole = count + i == 0 ? own : tn_bounds_merge(*whole, own);
    }
    group->contents.count = (uint32_t)count;
    group->items = tree_build(host, bounds, group->contents.count);
    host->release(host, bounds);
    if (group->items) {
        tree_label(group->items, group->contents.items);
    }
    return group->items != NULL;
}

bool level_prepare_pieces(level *self)
{
    if (!parts_of_level(self->host, &self->prepared, &self->world, TN_MASK_ALL)) {
        return false;
    }
    if (self->prepared.shared) {
        self->shared_tree.prepared = self->prepared.parts.items;
        self->shared_tree.prepared_layout = PARTS_LAYOUT;
    }
    return true;
}

bool level_index(level *self)
{
    for (uint32_t i = 0; i < self->groups.count; i++) {
        level_group *group = &self->groups.items[i];
        tn_group listed = {
            .pieces = group->pieces.items,
            .meshes = group->meshes.items,
            .piece_count = group->pieces.count,
            .mesh_count = group->meshes.count,
        };
        link_pieces(group);
        ARRAY_RELEASE(self->host, &group->vertex_slots);
        if (!index_items(self, group, &listed.bounds) ||
            !ARRAY_PUSH(self->host, &self->listed_groups, listed)) {
            return false;
        }
        link_meshes(group);
    }
    tn_geometry *geometry = &self->geometry;
    geometry->size = sizeof *geometry;
    geometry->groups = self->listed_groups.items;
    geometry->group_count = self->listed_groups.count;
    geometry->materials = self->materials.items;
    geometry->material_count = self->materials.count;
    geometry->entities = self->entities.items;
    geometry->entity_count = self->entities.count;
    const level_group *fixed = self->groups.items;
    self->shared_tree = (tn_tree){fixed->items->nodes, fixed->triangle_meshes.items, NULL, NULL};
    geometry->tree = &self->shared_tree;
    geometry->flags = TN_LEVEL_CAN_POSE;
    geometry->height_fields = fixed->fields.items;
    geometry->height_field_count = fixed->fields.count;
    geometry->spawns = self->spawns.items;
    geometry->spawn_count = self->spawns.count;
    return true;
}
