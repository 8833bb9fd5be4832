/* The scene's own copy of a body's definition: checked, with nothing left unset but its surface. */
#ifndef SCENE_DEFINITION_H
#define SCENE_DEFINITION_H

#include "scene.h"

/* The part of a definition that is worked out where it is unset. */
typedef struct weight {
    float mass, density;
    tn_vec3 centre, inertia, inertia_products;
} weight;

/* Checkpoints rely on its never changing, but for an actor's shape. */
struct definition {
    size_t size;  /* of the whole block */
    tn_body body; /* name, user data, pose, velocities and facing are the object's to tell */
    weight given;
    uint64_t digest;  /* of its stored form, whatever its place in the level's lists */
    uint32_t sharers; /* besides the first */
    shape_library *library;
    collider *collider;
    tn_shape hull; /* an actor's present shape, which takes the collider's place */
    char tag[];    /* and after it the material */
};

/* Those of the solver, or for want of one what fixed and kinematic bodies get. */
static inline tn_body_defaults defaults_of(const struct scene *scene)
{
    return scene->solver ? scene->solver->defaults
                         : (tn_body_defaults){.mass = 1, .friction = TN_USUAL_FRICTION};
}

void body_set_weight(tn_body *body, weight given);

tn_status definition_make(struct scene *scene, const tn_body *body, definition **made,
                          tn_error *error);
/* With a collider in place of the body's shapes. Even a failure takes the collider over. */
tn_status definition_make_with(struct scene *scene, const tn_body *body, collider *shapes,
                               definition **made, tn_error *error);

/* One more owner, who releases it too. */
static inline definition *definition_share(definition *item)
{
    item->sharers++;
    return item;
}

void definition_release(const tn_host *host, definition *old);

/* A hash of all that is not the object's to tell. */
uint64_t definition_copy_hash(const definition *item);

/* From a copy of its block and of its collider's key. */
tn_status definition_revive(struct scene *scene, const void *block, size_t size, byte_reader *key,
                            definition **made, tn_error *error);

/* Whether it has a group of that world, or for NULL of any. */
bool definition_uses_world(const definition *item, const tn_world *world);

/* An actor's are made in `spare`. */
typedef struct spare_parts {
    part_set set;
    convex_part part;
} spare_parts;
const part_set *definition_parts(const definition *item, spare_parts *spare);

/* Where `body` repeats a figure that was worked out for `old`, unsets it again. */
void definition_forget_derived(const struct scene *scene, const definition *old, tn_body *body);

#endif
