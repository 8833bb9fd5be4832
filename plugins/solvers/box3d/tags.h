/* What rides in the numbers that Box3D keeps for its user. A shape's data is its body's index, and
 * its material's number is a size and a source. */
#ifndef BOX3D_TAGS_H
#define BOX3D_TAGS_H

#include "solvers/adapting/engine.h"

#include <box3d/box3d.h>

typedef struct material_tag {
    float size; /* across the shape; for a mesh, see tiles.h */
    uint32_t source;
} material_tag;

/* The rules for combining take the place of the size's last bits. */
#define RULE_BITS 4u
#define RULE_MASK ((UINT64_C(1) << RULE_BITS) - 1)

static inline void set_rules(b3SurfaceMaterial *material, uint32_t friction, uint32_t bounciness)
{
    material->userMaterialId = material->userMaterialId >> 2 * RULE_BITS << 2 * RULE_BITS |
                               bounciness << RULE_BITS | friction;
}

static inline void set_tag(b3SurfaceMaterial *material, material_tag tag)
{
    memcpy(&material->userMaterialId, &tag, sizeof tag);
    set_rules(material, TN_COMBINE_USUAL, TN_COMBINE_USUAL);
}

static inline material_tag tag_of(b3SurfaceMaterial material)
{
    material_tag tag;
    memcpy(&tag, &material.userMaterialId, sizeof tag);
    return tag;
}

static inline void *index_as_data(uint32_t index)
{
    return (void *)(uintptr_t)index; /* NOLINT(performance-no-int-to-ptr): never followed */
}

static inline uint32_t index_of_shape(b3ShapeId shape)
{
    return (uint32_t)(uintptr_t)b3Shape_GetUserData(shape);
}

/* The triangle counts only in a mesh. */
static inline uint32_t source_of(b3ShapeId shape, int triangle)
{
    const int material = b3Shape_GetType(shape) == b3_meshShape
                             ? b3GetMeshMaterialIndices(b3Shape_GetMesh(shape).data)[triangle]
                             : 0;
    return tag_of(b3Shape_GetMeshSurfaceMaterial(shape, material)).source;
}

#endif
