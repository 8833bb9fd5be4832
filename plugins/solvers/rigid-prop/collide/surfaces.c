#include "surfaces.h"

/* A material of one of the worlds. */
typedef struct world_face {
    uint32_t world; /* its place, or their count for none */
    uint32_t material;
    const tn_geometry *geometry;
} world_face;

uint32_t present_shape(const rigid_solver *rigid, uint32_t body, uint32_t shape)
{
    const rigid_store *store = &rigid->store;
    return body != LEVEL && shape < shapes_of(store, &store->bodies.items[body])->shape_count
               ? shape
               : 0;
}

static world_face face_at(const rigid_solver *rigid, uint32_t body, uint32_t shape, uint32_t source,
                          tn_vec3 normal)
{
    const rigid_store *store = &rigid->store;
    const world_face none = {.world = rigid->worlds.count};
    world_face face = {.world = shape};
    uint32_t group = 0;
    if (body != LEVEL) {
        const tn_shape *own = &shapes_of(store, &store->bodies.items[body])
                                   ->shapes[present_shape(rigid, body, shape)];
        face.world = own->world ? world_list_find(&rigid->worlds, own->world) : none.world;
        group = own->group;
        normal = tn_unrotate(own->offset.rotation, normal);
    }
    if (face.world >= none.world) {
        return none;
    }
    const tn_world *world = rigid->worlds.items[face.world];
    face.geometry = world->geometry(world);
    face.material = source_material(face.geometry, group, source, normal);
    return face.material < face.geometry->material_count ? face : none;
}

tn_surface surface_at(const rigid_solver *rigid, uint32_t index, uint32_t shape, uint32_t source,
                      tn_vec3 normal)
{
    const rigid_body *body = &rigid->store.bodies.items[index];
    tn_surface surface = {.friction =
                              index == LEVEL ? rigid->request.world_friction : body->friction,
                          .bounciness = body->bounciness};
    const tn_surface *const *worlds = rigid->request.surfaces;
    if (worlds && body->kind != TN_BODY_DYNAMIC) {
        const world_face face = face_at(rigid, index, shape, source, normal);
        if (face.geometry && worlds[face.world]) {
            surface = tn_surface_or(worlds[face.world][face.material], surface);
        }
    }
    return body->has_surfaces
               ? tn_surface_or(
                     shapes_of(&rigid->store, body)->surfaces[present_shape(rigid, index, shape)],
                     surface)
               : surface;
}

tn_surface surface_between(const rigid_solver *rigid, const body_pair *pair, part_origin origin,
                           tn_vec3 normal)
{
    tn_surface sides[2];
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t body = pair->key.bodies[side];
        const tn_quat rotation = rigid->store.bodies.items[body].rotation;
        sides[side] = surface_at(rigid, body, origin.shapes[side], origin.source,
                                 tn_unrotate(rotation, side ? normal : tn_negate(normal)));
        sides[side].velocity = tn_rotate(rotation, sides[side].velocity);
    }
    return tn_surface_between(sides[0], sides[1]);
}

const char *face_material(const rigid_solver *rigid, const body_pair *pair, part_origin origin,
                          tn_vec3 normal)
{
    const rigid_body *body = &rigid->store.bodies.items[pair->key.bodies[1]];
    if (body->kind == TN_BODY_DYNAMIC) {
        return NULL;
    }
    const world_face face = face_at(rigid, pair->key.bodies[1], origin.shapes[1], origin.source,
                                    tn_unrotate(body->rotation, normal));
    return face.geometry ? face.geometry->materials[face.material] : NULL;
}
