#include "jolt_loading.h"

#include "solvers/direct/jolt_level.hpp"

#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>

uint64_t jolt_load_mesh(const tn_world_chunk_mesh *mesh)
{
    start_jolt();
    JPH::MeshShapeSettings settings;
    settings.mTriangleVertices.reserve(mesh->vertex_count);
    settings.mIndexedTriangles.reserve(mesh->triangle_count);
    for (const tn_vec3 *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++) {
        settings.mTriangleVertices.emplace_back(v->x, v->y, v->z);
    }
    for (const uint32_t *i = mesh->indices; i < mesh->indices + 3 * mesh->triangle_count; i += 3) {
        settings.mIndexedTriangles.emplace_back(i[0], i[1], i[2], 0);
    }
    return settings.Create().Get()->GetStats().mSizeBytes;
}

uint64_t jolt_load_field(const tn_world_chunk_height_field *field)
{
    start_jolt();
    JPH::HeightFieldShapeSettings settings;
    settings.mSampleCount = field->columns;
    settings.mScale = JPH::Vec3(field->spacing.x, field->spacing.z, field->spacing.y);
    settings.mHeightSamples.assign(field->samples, field->samples + field->columns * field->rows);
    return settings.Create().Get()->GetStats().mSizeBytes;
}
