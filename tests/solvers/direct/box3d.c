#include "direct.h"

#include <box3d/box3d.h>

#define SUBSTEPS 4 /* as Box3D's manual advises */

typedef struct direct_world {
    b3WorldId id;
    b3BodyId bodies[LAYOUT_ROOM];
} direct_world;

static b3BodyId add_body(b3WorldId world, const layout_body *source, const b3ShapeDef *surface)
{
    b3BodyDef definition = b3DefaultBodyDef();
    definition.type = source->is_fixed ? b3_staticBody : b3_dynamicBody;
    definition.position = (b3Vec3){source->position.x, source->position.y, source->position.z};
    const b3BodyId body = b3CreateBody(world, &definition);
    const tn_vec3 half = source->half;
    if (source->shape == TN_SHAPE_BOX) {
        const b3BoxHull box = b3MakeBoxHull(half.x, half.y, half.z);
        b3CreateHullShape(body, surface, &box.base);
    } else if (source->shape == TN_SHAPE_SPHERE) {
        b3CreateSphereShape(body, surface, &(b3Sphere){{0, 0, 0}, source->radius});
    } else {
        b3CreateCapsuleShape(body, surface,
                             &(b3Capsule){{0, 0, -half.z}, {0, 0, half.z}, source->radius});
    }
    return body;
}

static void add_triangles(b3WorldId world, const layout *scene, const b3ShapeDef *surface)
{
    const b3MeshDef mesh = {.vertices = (b3Vec3 *)scene->vertices,
                            .indices = (int32_t *)scene->triangles,
                            .vertexCount = (int)scene->vertex_count,
                            .triangleCount = (int)scene->triangle_count,
                            .identifyEdges = true};
    const b3BodyDef fixed = b3DefaultBodyDef();
    b3CreateMeshShape(b3CreateBody(world, &fixed), surface, b3CreateMesh(&mesh, NULL, 0),
                      (b3Vec3){1, 1, 1});
}

static void *open_world(const layout *scene, direct_options options)
{
    (void)options;
    static direct_world world;
    b3WorldDef definition = b3DefaultWorldDef();
    definition.gravity = (b3Vec3){0, 0, GRAVITY};
    definition.enableSleep = false;
    definition.workerCount = 1;
    world.id = b3CreateWorld(&definition);
    b3ShapeDef surface = b3DefaultShapeDef();
    surface.baseMaterial.friction = FRICTION;
    if (scene->triangle_count > 0) {
        add_triangles(world.id, scene, &surface);
    }
    for (uint32_t i = 0; i < scene->body_count; i++) {
        surface.density = scene->bodies[i].density;
        world.bodies[i] = add_body(world.id, &scene->bodies[i], &surface);
    }
    return &world;
}

static void step(void *world)
{
    b3World_Step(((direct_world *)world)->id, DT, SUBSTEPS);
}

static tn_vec3 position(void *world, uint32_t body)
{
    const b3Vec3 at = b3Body_GetPosition(((direct_world *)world)->bodies[body]);
    return tn_vec(at.x, at.y, at.z);
}

static float cast(void *world, tn_vec3 origin, tn_vec3 move, tn_vec3 *normal)
{
    const b3RayResult hit =
        b3World_CastRayClosest(((direct_world *)world)->id, (b3Vec3){origin.x, origin.y, origin.z},
                               (b3Vec3){move.x, move.y, move.z}, b3DefaultQueryFilter());
    *normal = tn_vec(hit.normal.x, hit.normal.y, hit.normal.z);
    return hit.hit ? hit.fraction : 1;
}

const direct_engine direct_box3d = {"box3d", open_world, step, position, cast};
