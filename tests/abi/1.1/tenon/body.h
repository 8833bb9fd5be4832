/* The definition of a body: what a game gives the scene, and the scene gives a solver. */
#ifndef TENON_BODY_H
#define TENON_BODY_H

#include "world.h"

#define TN_SHAPE_BOX 0u
#define TN_SHAPE_SPHERE 1u
#define TN_SHAPE_CAPSULE 2u /* along its own z */
#define TN_SHAPE_CONVEX 3u
#define TN_SHAPE_GROUP 4u /* a world's movable group; not for dynamic bodies */
/* Since ABI 1.1. Only a solver that claims TN_CAN_CYLINDERS or TN_CAN_MESHES is given these. */
#define TN_SHAPE_CYLINDER 5u /* along its own z */
#define TN_SHAPE_MESH 6u     /* triangles, which need not be convex or closed */

typedef struct tn_shape {
    uint32_t kind;
    tn_pose offset; /* within the body */
    tn_vec3 half;   /* a box's half sizes; in z, half a capsule's segment or a cylinder's length */
    float radius;
    /* A game need give only the vertices: the scene wraps them. A solver gets all of it. A mesh has
     * its triangles here, as tn_triangles lists them. */
    const tn_convex *convex;
    const tn_world *world; /* of a group: one that has been added */
    uint32_t group;
    float density; /* in kilograms a cubic metre, or 0 for the body's; since ABI 1.1 */
} tn_shape;

#define TN_BODY_DYNAMIC 0u   /* moved by the solver */
#define TN_BODY_FIXED 1u     /* moved only by teleports */
#define TN_BODY_KINEMATIC 2u /* moved by its velocity, through anything */
#define TN_BODY_SENSOR 3u    /* not solid; notices what enters. A solver never sees one. */
#define TN_BODY_ACTOR 4u     /* moved by a mover; made by tn_actors.add */

#define TN_BODY_LOCK_ROTATION 1u
#define TN_BODY_NO_PICKUP 2u
/* Since ABI 1.1. A dynamic body does not move along that axis of the world or, with an R, turn
 * about it. */
#define TN_BODY_LOCK_X 0x004u
#define TN_BODY_LOCK_Y 0x008u
#define TN_BODY_LOCK_Z 0x010u
#define TN_BODY_LOCK_RX 0x020u
#define TN_BODY_LOCK_RY 0x040u
#define TN_BODY_LOCK_RZ 0x080u
#define TN_BODY_LOCKS 0x0fcu
/* A fixed or kinematic platform that stops only what comes from above it, along its own z. */
#define TN_BODY_ONE_WAY 0x100u
#define TN_ONE_WAY_COSINE 0.5f /* of the steepest of its faces that holds */
/* A sensor that is water too: actors swim in it and `buoyancy` floats bodies in it. Its density is
 * the liquid's, by default 1,000, and its surface velocity the current. */
#define TN_BODY_LIQUID 0x200u
/* One of a level's own sensors and solids. A sensor that has it takes no notice of a body that has
 * it, so that a door is no visitor of its own field. */
#define TN_BODY_OF_LEVEL 0x400u

/* Start from tn_body_default(). Where a number is left unset, the scene fills it in from the
 * shapes and the solver's defaults, so a solver sees no unset number but `max_speed`. Whoever
 * receives a definition copies all that it points to. Where shapes overlap, the mass counts once,
 * at the density of the first.
 *
 * The scene refuses a size under 0.01 mm, a hull of over 2,048 corners, a friction or a gravity
 * scale beyond 1,000, and a dynamic body whose mass is outside 1e-12 to 1e15 kg. */
typedef struct tn_body {
    uint32_t size;
    uint32_t kind;
    const char *name; /* unique, or NULL */
    const char *tag;  /* or NULL */
    uint64_t user_data;
    /* Two bodies collide when each one's category has a bit of the other's mask. A world collides
     * with all. */
    uint64_t category;
    uint64_t mask;
    const tn_shape *shapes;
    uint32_t shape_count;
    uint32_t flags;

    tn_pose pose;
    tn_vec3 velocity; /* of the centre of mass; a kinematic body's is that of its origin */
    tn_vec3 spin;     /* radians a second */

    float mass;
    float density;  /* in kilograms a cubic metre; counts when the mass is unset */
    tn_vec3 centre; /* of mass, within the body */
    /* The inertia tensor about the centre, in the body's axes: xx, yy, zz; and xy, xz, yz. */
    tn_vec3 inertia;
    tn_vec3 inertia_products;

    float friction;    /* Coulomb's; the geometric mean of two counts */
    float bounciness;  /* the larger of two counts */
    float ground_drag; /* share of speed lost a second on the ground, where there is no friction */
    float damping;     /* share of speed and of spin lost a second, always */
    float gravity_scale;
    float max_speed; /* unset for no limit */
    float facing;    /* a compass bearing in degrees, 0 for +y and 90 for +x; turns no shape */
    float pitch;

    /* Since ABI 1.1. materials.h says how these come together. A solver need read only the last. */
    const char *material;               /* or NULL */
    const char *const *shape_materials; /* NULL, or one for each shape, which may be NULL too */
    float rolling_resistance;           /* as in tn_surface */
    tn_vec3 surface_velocity;           /* likewise */
    /* The scene's, for a solver that claims TN_CAN_SURFACES: NULL, or one for each shape. What is
     * unset in one is left to a group's materials, then to `friction` and `bounciness`, or is 0. */
    const tn_surface *surfaces;
} tn_body;

/* A dynamic body at the origin, with no shape yet. */
static inline tn_body tn_body_default(void)
{
    const float unset = tn_unset();
    tn_body body;
    memset(&body, 0, sizeof body);
    body.size = sizeof body;
    body.category = 1;
    body.mask = UINT64_MAX;
    body.pose.rotation.w = 1;
    body.mass = body.density = body.max_speed = unset;
    body.friction = body.bounciness = body.ground_drag = body.rolling_resistance = unset;
    body.centre = body.inertia = body.surface_velocity = tn_vec(unset, unset, unset);
    body.gravity_scale = 1;
    return body;
}

static inline tn_shape tn_shape_of_kind(uint32_t kind)
{
    const tn_shape shape = {kind, {{0, 0, 0}, {0, 0, 0, 1}}, {0, 0, 0}, 0, NULL, NULL, 0, 0};
    return shape;
}

/* From full sizes. */
static inline tn_shape tn_shape_box(float x, float y, float z)
{
    tn_shape shape = tn_shape_of_kind(TN_SHAPE_BOX);
    shape.half = tn_vec(x / 2, y / 2, z / 2);
    return shape;
}

static inline tn_shape tn_shape_sphere(float radius)
{
    tn_shape shape = tn_shape_of_kind(TN_SHAPE_SPHERE);
    shape.radius = radius;
    return shape;
}

/* The length is that of the segment between the caps' centres. */
static inline tn_shape tn_shape_capsule(float radius, float length)
{
    tn_shape shape = tn_shape_of_kind(TN_SHAPE_CAPSULE);
    shape.radius = radius;
    shape.half.z = length / 2;
    return shape;
}

static inline tn_shape tn_shape_convex(const tn_convex *convex)
{
    tn_shape shape = tn_shape_of_kind(TN_SHAPE_CONVEX);
    shape.convex = convex;
    return shape;
}

static inline tn_shape tn_shape_cylinder(float radius, float length)
{
    tn_shape shape = tn_shape_capsule(radius, length);
    shape.kind = TN_SHAPE_CYLINDER;
    return shape;
}

/* Three indices a triangle, counter-clockwise seen from the front. It has no planes or faces. */
static inline tn_convex tn_triangles(const tn_vec3 *vertices, uint32_t vertex_count,
                                     const uint32_t *indices, uint32_t triangle_count)
{
    const tn_convex triangles = {vertices, NULL, NULL, indices, vertex_count, triangle_count};
    return triangles;
}

/* A closed mesh weighs as the solid inside it, and an open one as a sheet 1 cm thick. Triangles
 * are one-sided, except that those of a dynamic body stop other bodies from both sides. */
static inline tn_shape tn_shape_mesh(const tn_convex *triangles)
{
    tn_shape shape = tn_shape_of_kind(TN_SHAPE_MESH);
    shape.convex = triangles;
    return shape;
}

static inline tn_shape tn_shape_group(const tn_world *world, uint32_t group)
{
    tn_shape shape = tn_shape_of_kind(TN_SHAPE_GROUP);
    shape.world = world;
    shape.group = group;
    return shape;
}

#endif
