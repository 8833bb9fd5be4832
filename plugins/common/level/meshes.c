/* Takes in triangles, and welds each group's into one list of vertices. */
#include "common/base/hash.h"
#include "storage.h"

static tn_status check_mesh(const level *self, const tn_mesh *mesh, tn_error *error)
{
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        const uint32_t index = mesh->indices[i];
        if (index >= mesh->vertex_count) {
            return tn_fail(error, TN_BAD_INPUT, "its triangle %zu has vertex %u, of only %u", i / 3,
                           index, mesh->vertex_count);
        }
        const tn_vec3 size = tn_vec_abs(mesh->vertices[index]);
        if (!tn_vec_finite(size) ||
            tn_max(tn_max(size.x, size.y), size.z) > LEVEL_REACH * self->host->inch) {
            return tn_fail(error, TN_BAD_INPUT, "its vertex %u is not finite, or too far out",
                           index);
        }
    }
    return TN_OK;
}

tn_status level_add_mesh(level_builder *builder, uint32_t group, const tn_mesh *mesh,
                         tn_error *error)
{
    const level *self = builder->result;
    if (level_check_indices(self, group, mesh->material, error) != TN_OK ||
        check_mesh(self, mesh, error) != TN_OK) {
        return TN_BAD_INPUT;
    }
    level_group *target = &self->groups.items[group];
    const uint32_t before = target->triangle_meshes.count;
    const uint64_t most = (uint64_t)before + mesh->triangle_count;
    if (!ARRAY_RESERVE(self->host, &target->triangle_meshes, most) ||
        !ARRAY_RESERVE(self->host, &target->mesh_vertices, 3 * most) ||
        !ARRAY_RESERVE(self->host, &target->meshes, target->meshes.count + 1)) {
        return tn_fail_memory(error);
    }
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        tn_vec3 *corners = &target->mesh_vertices.items[target->mesh_vertices.count];
        for (size_t i = 0; i < 3; i++) {
            /* Adding zero turns -0 into 0, so that equal vertices have equal bits. */
            corners[i] = tn_add(mesh->vertices[mesh->indices[3 * triangle + i]], tn_vec(0, 0, 0));
        }
        const dvec area =
            dvec_area(dvec_from(corners[0]), dvec_from(corners[1]), dvec_from(corners[2]));
        if (dvec_dot(area, area) > 0) {
            target->mesh_vertices.count += 3;
            target->triangle_meshes.items[target->triangle_meshes.count++] = target->meshes.count;
        }
    }
    if (target->triangle_meshes.count > before) {
        target->meshes.items[target->meshes.count++] = (tn_mesh){
            .triangle_count = target->triangle_meshes.count - before,
            .contents = mesh->contents,
            .material = mesh->material,
        };
    }
    return TN_OK;
}

bool level_weld(const tn_host *host, level_group *group)
{
    const uint32_t count = group->mesh_vertices.count;
    if (count == 0) {
        return true;
    }
    /* A hash table of vertex indices plus one. */
    const uint64_t slot_count = (uint64_t)count + count / 2;
    uint32_t *slots = host->allocate(host, slot_count * sizeof *slots);
    if (!slots || !ARRAY_RESERVE(host, &group->mesh_indices, count)) {
        host->release(host, slots);
        return false;
    }
    tn_vec3 *vertices = group->mesh_vertices.items;
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < count; i++) {
        const tn_vec3 vertex = vertices[i];
        uint64_t at = hash_bytes(HASH_START, &vertex, sizeof vertex) % slot_count;
        while (slots[at] && !tn_vec_equal(vertices[slots[at] - 1], vertex)) {
            at = (at + 1) % slot_count;
        }
        if (!slots[at]) {
            vertices[distinct++] = vertex;
            slots[at] = distinct;
        }
        group->mesh_indices.items[group->mesh_indices.count++] = slots[at] - 1;
    }
    host->release(host, slots);

    tn_vec3 *fitted = host->allocate(host, distinct * sizeof *fitted);
    if (!fitted) {
        return false;
    }
    group->mesh_vertices.items = memcpy(fitted, vertices, distinct * sizeof *fitted);
    group->mesh_vertices.count = group->mesh_vertices.capacity = distinct;
    host->release(host, vertices);
    return true;
}

tn_status level_from_shape(const tn_host *host, const tn_convex *triangles, tn_shape *shape,
                           level **result, tn_error *error)
{
    const tn_mesh mesh = {triangles->vertices,   triangles->indices, triangles->vertex_count,
                          triangles->face_count, TN_CONTENTS_SOLID,  0};
    level_builder *builder = level_begin(host);
    if (!builder) {
        return tn_fail_memory(error);
    }
    tn_status status = level_add_group(builder, &shape->group, error);
    status = status == TN_OK ? level_add_mesh(builder, shape->group, &mesh, error) : status;
    if (status != TN_OK) {
        level_abandon(builder);
        return status;
    }
    status = level_finish(builder, 1, "", result, error);
    shape->world = status == TN_OK ? level_world(*result) : NULL;
    return status;
}
