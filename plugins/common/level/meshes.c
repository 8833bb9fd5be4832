/* Takes in triangles, and welds each group's into one list of vertices. */
#include "storage.h"

#define RECENT_VERTICES 2048u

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

/* The slot that holds the vertex, or else the empty one where it belongs. */
static uint32_t *vertex_slot(const level_group *group, tn_vec3 vertex)
{
    uint32_t bits[3];
    memcpy(bits, &vertex, sizeof bits);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < 3; i++) {
        hash = (hash ^ hash >> 32 ^ bits[i]) * UINT64_C(0x9e3779b97f4a7c15);
    }
    uint32_t *slots = group->vertex_slots.items;
    const uint32_t count = group->vertex_slots.count;
    uint32_t at = (uint32_t)((hash >> 32) * count >> 32);
    while (slots[at] && !tn_vec_equal(group->mesh_vertices.items[slots[at] - 1], vertex)) {
        at = at + 1 < count ? at + 1 : 0;
    }
    return &slots[at];
}

/* Leaves half of the slots empty after so many more vertices. */
static bool make_room_for_vertices(const tn_host *host, level_group *group, uint64_t more)
{
    const uint64_t wanted = group->mesh_vertices.count + more;
    if (group->vertex_slots.items && 2 * wanted <= group->vertex_slots.count) {
        return true;
    }
    const uint64_t count = 2 * (wanted + group->mesh_vertices.count) + 2;
    ARRAY_RELEASE(host, &group->vertex_slots);
    if (!ARRAY_RESERVE(host, &group->mesh_vertices, count / 2) ||
        !ARRAY_RESERVE(host, &group->vertex_slots, count) || !group->vertex_slots.items) {
        return false;
    }
    group->vertex_slots.count = (uint32_t)count;
    for (uint32_t i = 0; i < group->mesh_vertices.count; i++) {
        *vertex_slot(group, group->mesh_vertices.items[i]) = i + 1;
    }
    return true;
}

/* What some of a mesh's vertices were last welded to, since each is used several times running. */
typedef struct recent_vertex {
    uint32_t given; /* its index plus one */
    uint32_t welded;
} recent_vertex;

/* There is room for its indices. False when memory runs out. */
static bool add_triangle(const tn_host *host, level_group *group, const tn_vec3 *vertices,
                         const uint32_t indices[3], recent_vertex recents[RECENT_VERTICES])
{
    const dvec area = dvec_area(dvec_from(vertices[indices[0]]), dvec_from(vertices[indices[1]]),
                                dvec_from(vertices[indices[2]]));
    if (!(dvec_dot(area, area) > 0)) {
        return true;
    }
    if (!make_room_for_vertices(host, group, 3)) {
        return false;
    }
    for (uint32_t i = 0; i < 3; i++) {
        recent_vertex *recent = &recents[indices[i] % RECENT_VERTICES];
        if (recent->given != indices[i] + 1) {
            /* Adding zero turns -0 into 0, so that equal vertices have equal bits. */
            const tn_vec3 corner = tn_add(vertices[indices[i]], tn_vec(0, 0, 0));
            uint32_t *slot = vertex_slot(group, corner);
            if (!*slot) {
                group->mesh_vertices.items[group->mesh_vertices.count++] = corner;
                *slot = group->mesh_vertices.count;
            }
            *recent = (recent_vertex){indices[i] + 1, *slot - 1};
        }
        group->mesh_indices.items[group->mesh_indices.count++] = recent->welded;
    }
    group->triangle_meshes.items[group->triangle_meshes.count++] = group->meshes.count;
    return true;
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
    /* A surface has about half as many vertices as triangles. */
    bool fits = ARRAY_RESERVE(self->host, &target->triangle_meshes, most) &&
                ARRAY_RESERVE(self->host, &target->mesh_indices, 3 * most) &&
                ARRAY_RESERVE(self->host, &target->meshes, target->meshes.count + 1) &&
                make_room_for_vertices(self->host, target, mesh->triangle_count * UINT64_C(9) / 16);
    recent_vertex recents[RECENT_VERTICES] = {0};
    for (size_t triangle = 0; triangle < mesh->triangle_count && fits; triangle++) {
        fits =
            add_triangle(self->host, target, mesh->vertices, &mesh->indices[3 * triangle], recents);
    }
    if (target->triangle_meshes.count > before) {
        target->meshes.items[target->meshes.count++] = (tn_mesh){
            .triangle_count = target->triangle_meshes.count - before,
            .contents = mesh->contents,
            .material = mesh->material,
        };
    }
    return fits ? TN_OK : tn_fail_memory(error);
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
