/* Small glTF files for tests, written with ' for ". */
#ifndef TESTS_GLTF_WRITING_H
#define TESTS_GLTF_WRITING_H

#include <tenon/joints.h>

#include "support/stage.h"

#define SKIN (0.0254 / 32)
#define ON_GLTF IN_METRES "world = gltf\nsolver = rigid-prop\n[gltf]\nfile = %s\n"

/* Mesh 0, in tetra.bin: a closed tetrahedron of the origin and a metre along each axis. */
#define TETRA_BUFFER "'buffers':[{'uri':'tetra.bin','byteLength':60}],"
#define TETRA_VIEWS "{'buffer':0,'byteLength':48},{'buffer':0,'byteOffset':48,'byteLength':12}"
#define TETRA_ACCESSORS                                                                            \
    "{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"                               \
    "{'bufferView':1,'componentType':5121,'count':12,'type':'SCALAR'}"
#define TETRA_MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],"
#define TETRA_PARTS "'bufferViews':[" TETRA_VIEWS "],'accessors':[" TETRA_ACCESSORS "]," TETRA_MESH
#define TETRA TETRA_BUFFER TETRA_PARTS

/* `members` are those of the root but its asset. Returns the path. */
static inline const char *write_gltf(const char *members)
{
    static const struct {
        float corners[12];
        uint8_t indices[12];
    } tetra = {{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}};
    scratch_bytes("level/tetra.bin", &tetra, sizeof tetra);
    char *text = (char *)text_of("{'asset':{'version':'2.0'},%s}", members);
    for (char *at = text; (at = strchr(at, '\''));) {
        *at = '"';
    }
    return scratch_text("level/test.gltf", "%s", text);
}

static inline stage open_gltf(const char *members, const char *more)
{
    return stage_open(ON_GLTF "%s", 60, write_gltf(members), more);
}

static inline const tn_geometry *level_of(const stage *on)
{
    const tn_world *world = on->queries->world(on->queries, 0);
    return world->geometry(world);
}

static inline uint32_t triangle_count(const stage *on)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < level_of(on)->groups->mesh_count; i++) {
        count += level_of(on)->groups->meshes[i].triangle_count;
    }
    return count;
}

static inline tn_trace_hit ray_down(const stage *on, float x, float y)
{
    return tn_world_trace(on->queries->view(on->queries), tn_hull_ray(), tn_vec(x, y, 50),
                          tn_vec(x, y, -50), TN_MASK_SOLID);
}

#endif
