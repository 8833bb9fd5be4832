#include "tiles.h"

#include "shapes.h"

/* A square that has the area of so many triangles meets fewer than a tile's. */
#define SAFE_TRIANGLES 200
/* In metres: how much wider than a shape Box3D searches. */
static const float SEARCH_MARGIN = 0.15f;

#define MOST_MATERIALS 256u /* of one mesh */

/* A mesh's is its safe size, negated for its tiles. */
static float size_of(b3ShapeId shape)
{
    return tag_of(b3Shape_GetSurfaceMaterial(shape)).size;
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

/* The materials of a mesh. */
typedef struct palette {
    b3SurfaceMaterial materials[MOST_MATERIALS];
    uint32_t count;
} palette;

/* Lists a source if it is new. MOST_MATERIALS when there is no room for it. */
static uint32_t place_in(palette *colours, uint32_t source, b3SurfaceMaterial base)
{
    for (uint32_t i = colours->count; i-- > 0;) {
        if (tag_of(colours->materials[i]).source == source) {
            return i;
        }
    }
    if (colours->count == MOST_MATERIALS) {
        return MOST_MATERIALS;
    }
    set_tag(&base, (material_tag){0, source});
    colours->materials[colours->count] = base;
    return colours->count++;
}

static b3ShapeId attach_one(b3BodyId body, b3ShapeDef definition, palette *colours, float size,
                            const b3MeshData *mesh)
{
    for (uint32_t i = 0; i < colours->count; i++) {
        set_tag(&colours->materials[i], (material_tag){size, tag_of(colours->materials[i]).source});
    }
    definition.materials = colours->materials;
    definition.materialCount = (int)colours->count;
    return b3CreateMeshShape(body, &definition, mesh, (b3Vec3){1, 1, 1});
}

static b3MeshData *make_mesh(const welded_mesh *source, uint32_t first, uint8_t *places,
                             uint32_t count)
{
    const b3MeshDef definition = {.vertices = (b3Vec3 *)source->vertices.items,
                                  .indices = (int32_t *)&source->indices.items[3 * (size_t)first],
                                  .materialIndices = places,
                                  .vertexCount = (int)source->vertices.count,
                                  .triangleCount = (int)count,
                                  .identifyEdges = true};
    return b3CreateMesh(&definition, NULL, 0);
}

/* Takes as many triangles from `first` on as one palette serves, and returns how many. */
static uint32_t attach_run(b3BodyId body, b3ShapeDef definition, const welded_mesh *source,
                           uint32_t first, uint8_t *places, tiled_mesh *mesh)
{
    palette colours = {.count = 0};
    uint32_t count = 0;
    for (; first + count < source->sources.count; count++) {
        const uint32_t place =
            place_in(&colours, source->sources.items[first + count], definition.baseMaterial);
        if (place == MOST_MATERIALS) {
            break;
        }
        places[count] = (uint8_t)place;
    }
    mesh->whole = make_mesh(source, first, places, count);
    if (mesh->whole) {
        mesh->shape =
            attach_one(body, definition, &colours, safe_size_of(mesh->whole), mesh->whole);
    }
    return count;
}

tn_status attach_meshes(const tn_host *host, b3BodyId body, b3ShapeDef definition,
                        const welded_mesh *source, mesh_set *set, tn_error *error)
{
    const uint32_t count = source->sources.count;
    uint8_t *places = host->allocate(host, count);
    tn_status status = TN_OK;
    set->safe_size = INFINITY;
    for (uint32_t first = 0; first < count && status == TN_OK;) {
        if (!places || !ARRAY_RESERVE(host, &set->meshes, set->meshes.count + 1)) {
            status = tn_fail_memory(error);
            break;
        }
        tiled_mesh *mesh = &set->meshes.items[set->meshes.count];
        first += attach_run(body, definition, source, first, places, mesh);
        if (mesh->whole) {
            set->meshes.count++;
            set->safe_size = tn_min(size_of(mesh->shape), set->safe_size);
        } else {
            status = tn_fail(error, TN_UNSUPPORTED,
                             "Box3D cannot make a mesh of these %u triangles", count);
        }
    }
    host->release(host, places);
    return status;
}

static bool tile_mesh(const tn_host *host, tiled_mesh *mesh)
{
    const int count = mesh->whole->triangleCount;
    palette colours = {.count = (uint32_t)b3Shape_GetMeshMaterialCount(mesh->shape)};
    for (uint32_t i = 0; i < colours.count; i++) {
        colours.materials[i] = b3Shape_GetMeshSurfaceMaterial(mesh->shape, (int)i);
    }
    bool fits = ARRAY_RESERVE(host, &mesh->tiles, count / TILE_TRIANGLES + 1);
    for (int first = (int)mesh->tiles.count * TILE_TRIANGLES; first < count && fits;
         first += TILE_TRIANGLES) {
        welded_mesh run = {0};
        uint8_t places[TILE_TRIANGLES];
        for (int i = first; i < first + TILE_TRIANGLES && i < count && fits; i++) {
            tn_vec3 corners[3];
            corners_of(mesh->whole, i, corners);
            places[run.sources.count] = b3GetMeshMaterialIndices(mesh->whole)[i];
            fits = weld_triangle(host, &run, corners, NO_SOURCE);
        }
        b3MeshData *tile = fits ? make_mesh(&run, 0, places, run.sources.count) : NULL;
        if (tile) {
            (void)attach_one(b3Shape_GetBody(mesh->shape), plain_shape(index_of_shape(mesh->shape)),
                             &colours, -size_of(mesh->shape), tile);
        }
        mesh->tiles.items[mesh->tiles.count] = tile;
        mesh->tiles.count += fits;
        weld_release(host, &run);
    }
    return fits;
}

bool attach_tiles(const tn_host *host, mesh_set *set)
{
    bool fits = true;
    for (uint32_t i = 0; i < set->meshes.count && fits; i++) {
        fits = tile_mesh(host, &set->meshes.items[i]);
    }
    return fits;
}

void release_meshes(const tn_host *host, mesh_set *set)
{
    for (uint32_t m = 0; m < set->meshes.count; m++) {
        tiled_mesh *mesh = &set->meshes.items[m];
        for (uint32_t i = 0; i < mesh->tiles.count; i++) {
            if (mesh->tiles.items[i]) {
                b3DestroyMesh(mesh->tiles.items[i]);
            }
        }
        ARRAY_RELEASE(host, &mesh->tiles);
        b3DestroyMesh(mesh->whole);
    }
    ARRAY_RELEASE(host, &set->meshes);
}
