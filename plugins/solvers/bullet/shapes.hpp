/* Bullet's shapes from an outline, and its vectors from ours. */
#ifndef BULLET_SHAPES_HPP
#define BULLET_SHAPES_HPP

#include "solvers/adapting/engine.h"

#include <BulletCollision/CollisionDispatch/btCollisionObject.h>
#include <BulletCollision/CollisionShapes/btBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btTriangleIndexVertexArray.h>
#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>

/* The shapes of one or more bodies. Bullet wants a body's origin at its centre of mass and its axes
 * along those of its inertia, so the shapes are moved into that frame. */
struct figure {
    BT_DECLARE_ALIGNED_ALLOCATOR();
    ~figure();

    int users = 1;
    btCollisionShape *root = nullptr;
    tn_pose frame{};       /* within the body as the game sees it */
    bool is_moved = false; /* whether that frame is other than the body's own */
    btVector3 inertia{0, 0, 0};
    float core_radius = 0; /* of a ball around the centre that fits inside; 0 for a compound */

    btAlignedObjectArray<btCollisionShape *> owned;
    btAlignedObjectArray<uint32_t> part_sources, triangle_sources;
    btAlignedObjectArray<tn_vec3> vertices;
    btAlignedObjectArray<int> indices;
    btTriangleIndexVertexArray triangles;
    btTriangleInfoMap edges;
    btBvhTriangleMeshShape *mesh = nullptr;
};

figure *make_figure(const body_recipe &recipe);
void drop_figure(figure *shapes);

/* From the two numbers by which Bullet tells a triangle or a compound's child. NO_SOURCE where they
 * tell nothing. */
uint32_t source_of(const figure &shapes, int part, int index);

/* Where the manifold's second body has these shapes: turns the normals that come from edges inside
 * its mesh to those of the faces, so that bodies do not trip over them. */
void smooth_edges(const figure &shapes, btPersistentManifold &manifold);

inline btVector3 to_vector(tn_vec3 v)
{
    return {v.x, v.y, v.z};
}

inline tn_vec3 from_vector(const btVector3 &v)
{
    return tn_vec(v.x(), v.y(), v.z());
}

inline btTransform to_transform(tn_pose pose)
{
    const tn_quat q = pose.rotation;
    return btTransform(btQuaternion(q.x, q.y, q.z, q.w), to_vector(pose.position));
}

inline tn_pose from_transform(const btTransform &transform)
{
    const btQuaternion q = transform.getRotation();
    return {from_vector(transform.getOrigin()), {q.x(), q.y(), q.z(), q.w()}};
}

inline tn_pose inverse_of(tn_pose pose)
{
    return {tn_pose_unapply(pose, tn_vec(0, 0, 0)), tn_quat_invert(pose.rotation)};
}

#endif
