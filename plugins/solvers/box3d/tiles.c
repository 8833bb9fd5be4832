#include "tiles.h"

#include "shapes.h"

/* A square that has the area of so many triangles meets fewer than a tile's. */
#define SAFE_TRIANGLES 200
/* In metres: how much wider than a shape Box3D searches. */
static const float SEARCH_MARGIN = 0.15f;

/* A shape's size rides in its material's number: a mesh's safe size, negated for its tiles. */
void note_size(b3ShapeDef *definition, float size)
{
    memcpy(&definition->baseMaterial.userMaterialId, &size, sizeof size);
}

static float size_of(b3ShapeId shape)
{
    const b3SurfaceMaterial material = b3Shape_GetSurfaceMaterial(shape);
    float size = 0;
    memcpy(&size, &material.userMaterialId, sizeof size);
    return size;
}

bool sizes_suit(b3ShapeId a, b3ShapeId b)
{
    const bool first = b3Shape_GetType(a) == b3_meshShape;
    if (!first && b3Shape_GetType(b) != b3_meshShape) {
        return true;
    }
    const float limit = size_of(first ? a : b);
    return (size_of(first ? b : a) > fabsf(limit)) == (limit < 0);
}

static void corners_of(const b3MeshData *mesh, int triangle, tn_vec3 corners[3])
{
    const b3Vec3 *vertices = b3GetMeshVertices(mesh);
    const b3MeshTriangle indices = b3GetMeshTriangles(mesh)[triangle];
    corners[0] = from_vector(vertices[indices.index1]);
    corners[1] = from_vector(vertices[indices.index2]);
    corners[2] = from_vector(vertices[indices.index3]);
}

/* Box3D keeps triangles in the order of its tree, so those of a run lie together. */
static float safe_size_of(const b3MeshData *mesh)
{
    float least = INFINITY, area = 0;
    for (int i = 0; i < mesh->triangleCount && mesh->triangleCount > TILE_TRIANGLES; i++) {
        tn_vec3 at[3];
        corners_of(mesh, i, at);
        area += tn_length(tn_cross(tn_sub(at[1], at[0]), tn_sub(at[2], at[0]))) / 2;
        if ((i + 1) % SAFE_TRIANGLES == 0) {
            least = tn_min(area, least);
            area = 0;
        }
    }
    return tn_max(sqrtf(least) - SEARCH_MARGIN, 1e-6f);
}

static b3MeshData *make_mesh(const welded_mesh *source)
{
    const b3MeshDef definition = {.vertices = (b3Vec3 *)source->vertices.items,
                                  .indices = (int32_t *)source->indices.items,
                                  .vertexCount = (int)source->vertices.count,
                                  .triangleCount = (int)(source->indices.count / 3),
                                  .identifyEdges = true};
    return b3CreateMesh(&definition, NULL, 0);
}

bool attach_mesh(b3BodyId body, b3ShapeDef definition, const welded_mesh *source, tiled_mesh *mesh)
{
    mesh->whole = make_mesh(source);
    if (mesh->whole) {
        mesh->safe_size = safe_size_of(mesh->whole);
        note_size(&definition, mesh->safe_size);
        mesh->shape = b3CreateMeshShape(body, &definition, mesh->whole, (b3Vec3){1, 1, 1});
    }
    return mesh->whole != NULL;
}

bool attach_tiles(const tn_host *host, b3ShapeDef definition, tiled_mesh *mesh)
{
    const int count = mesh->whole->triangleCount;
    definition.userData = b3Shape_GetUserData(mesh->shape);
    definition.baseMaterial = b3Shape_GetSurfaceMaterial(mesh->shape);
    note_size(&definition, -mesh->safe_size);
    bool fits = ARRAY_RESERVE(host, &mesh->tiles, count / TILE_TRIANGLES + 1);
    for (int first = (int)mesh->tiles.count * TILE_TRIANGLES; first < count && fits;
         first += TILE_TRIANGLES) {
        welded_mesh run = {0};
        for (int i = first; i < first + TILE_TRIANGLES && i < count && fits; i++) {
            tn_vec3 corners[3];
            corners_of(mesh->whole, i, corners);
            fits = weld_triangle(host, &run, corners);
        }
        b3MeshData *tile = fits ? make_mesh(&run) : NULL;
        if (tile) {
            b3CreateMeshShape(b3Shape_GetBody(mesh->shape), &definition, tile, (b3Vec3){1, 1, 1});
        }
        mesh->tiles.items[mesh->tiles.count] = tile;
        mesh->tiles.count += fits;
        weld_release(host, &run);
    }
    return fits;
}

void release_mesh(const tn_host *host, tiled_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->tiles.count; i++) {
        if (mesh->tiles.items[i]) {
            b3DestroyMesh(mesh->tiles.items[i]);
        }
    }
    ARRAY_RELEASE(host, &mesh->tiles);
    if (mesh->whole) {
        b3DestroyMesh(mesh->whole);
    }
}
