#include "shapes.hpp"

#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionDispatch/btInternalEdgeUtility.h>
#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btCompoundShape.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <LinearMath/btConvexHullComputer.h>

namespace
{

/* In metres. Bullet rounds edges by a margin. Its own 4 cm would make a groove of each seam in a
 * level, and a different solid of a small hull. */
constexpr float fine_margin = 0.004f;
/* Bullet's packed tree has 21 bits for a triangle's index. */
constexpr int most_packed_triangles = 1 << 21;

/* A lone part that the solver never moves is its own frame, which saves a compound around it. */
void find_frame(figure &shapes, const tn_body &body, const outline &source)
{
    const bool is_own_frame = (body.kind == TN_BODY_FIXED || body.kind == TN_BODY_ACTOR) &&
                              source.parts.count == 1 && source.mesh.indices.count == 0;
    shapes.frame = tn_pose_at(is_own_frame ? source.parts.items[0].offset.position : body.centre);
    shapes.inertia = to_vector(body.inertia);
    const tn_vec3 d = body.inertia, p = body.inertia_products;
    if (tn_length(p) > 1e-6f * tn_length(d)) {
        btMatrix3x3 tensor(d.x, p.x, p.y, p.x, d.y, p.z, p.y, p.z, d.z), axes;
        tensor.diagonalize(axes, 1e-6f, 32);
        shapes.frame.rotation = from_transform(btTransform(axes)).rotation;
        shapes.inertia = btVector3(tensor[0][0], tensor[1][1], tensor[2][2]);
    }
    shapes.is_moved = !tn_pose_equal(shapes.frame, tn_pose_at(tn_vec(0, 0, 0)));
}

float core_radius_of(const outline &source, const outline_part &part, tn_vec3 centre)
{
    if (part.kind != TN_SHAPE_CONVEX) {
        return part.radius + tn_min(part.half.x, tn_min(part.half.y, part.half.z));
    }
    const float metre = source.host->metre;
    const tn_vec3 inside = tn_add_scaled(part.middle, tn_pose_unapply(part.offset, centre), metre);
    float nearest = INFINITY;
    for (uint32_t i = 0; i < part.convex->face_count; i++) {
        const tn_plane plane = part.convex->planes[i];
        nearest = tn_min(nearest, plane.offset - tn_dot(plane.normal, inside));
    }
    return tn_max(nearest / metre, 0);
}

/* Shrunk by the margin that Bullet adds. */
btCollisionShape *make_hull(outline &source, const outline_part &part, tn_pose offset)
{
    const tn_vec3 *corners = outline_corners(&source, &part);
    const int count = static_cast<int>(part.convex->vertex_count);
    btConvexHullComputer shrunk;
    const float margin = shrunk.compute(&corners->x, sizeof *corners, count, fine_margin, 0.25f);
    const bool has_shrunk = margin > 0 && shrunk.vertices.size() > 0;

    auto *hull = new btConvexHullShape();
    for (int i = 0; i < (has_shrunk ? shrunk.vertices.size() : count); i++) {
        const tn_vec3 corner = has_shrunk ? from_vector(shrunk.vertices[i]) : corners[i];
        hull->addPoint(to_vector(tn_pose_apply(offset, corner)), false);
    }
    hull->setMargin(has_shrunk ? margin : 0);
    hull->recalcLocalAabb();
    return hull;
}

/* Leaves in `offset` what the shape itself could not take up. */
btCollisionShape *make_part(const body_recipe &recipe, const outline_part &part, tn_pose &offset)
{
    switch (part.kind) {
    case TN_SHAPE_BOX: {
        auto *box = new btBoxShape(to_vector(part.half));
        if (recipe.body.kind != TN_BODY_DYNAMIC) {
            box->setMargin(tn_min(box->getMargin(), fine_margin));
        }
        /* Against a triangle, Bullet then finds all corners at once instead of one a step. */
        if (recipe.body.kind == TN_BODY_DYNAMIC) {
            box->initializePolyhedralFeatures();
        }
        return box;
    }
    case TN_SHAPE_SPHERE:
        return new btSphereShape(part.radius);
    case TN_SHAPE_CAPSULE:
        return new btCapsuleShapeZ(part.radius, 2 * part.half.z);
    case TN_SHAPE_CYLINDER: {
        auto *cylinder = new btCylinderShapeZ(to_vector(part.half));
        cylinder->setMargin(tn_min(cylinder->getMargin(), fine_margin));
        return cylinder;
    }
    default:
        if (recipe.body.kind != TN_BODY_DYNAMIC) {
            return make_hull(*recipe.outline, part, tn_pose_at(tn_vec(0, 0, 0)));
        }
        /* Bullet sweeps a fast body only if it is one convex shape, not in a compound. */
        btCollisionShape *hull = make_hull(*recipe.outline, part, offset);
        offset = tn_pose_at(tn_vec(0, 0, 0));
        return hull;
    }
}

void make_mesh(figure &shapes, const welded_mesh &source)
{
    shapes.vertices.resizeNoInitialize(static_cast<int>(source.vertices.count));
    shapes.indices.resizeNoInitialize(static_cast<int>(source.indices.count));
    memcpy(&shapes.vertices[0], source.vertices.items, source.vertices.count * sizeof(tn_vec3));
    memcpy(&shapes.indices[0], source.indices.items, source.indices.count * sizeof(int));
    for (uint32_t i = 0; i < source.sources.count; i++) {
        shapes.triangle_sources.push_back(source.sources.items[i]);
    }

    btIndexedMesh view;
    view.m_numTriangles = shapes.indices.size() / 3;
    view.m_triangleIndexBase = reinterpret_cast<unsigned char *>(&shapes.indices[0]);
    view.m_triangleIndexStride = 3 * sizeof(int);
    view.m_numVertices = shapes.vertices.size();
    view.m_vertexBase = reinterpret_cast<unsigned char *>(&shapes.vertices[0]);
    view.m_vertexStride = sizeof(tn_vec3);
    shapes.triangles.addIndexedMesh(view);
    shapes.mesh =
        new btBvhTriangleMeshShape(&shapes.triangles, view.m_numTriangles < most_packed_triangles);
    shapes.owned.push_back(shapes.mesh);
    btGenerateInternalEdgeInfo(shapes.mesh, &shapes.edges);
}

} // namespace

figure::~figure()
{
    for (int i = 0; i < owned.size(); i++) {
        delete owned[i];
    }
}

figure *make_figure(const body_recipe &recipe)
{
    const outline &source = *recipe.outline;
    const tn_pose identity = tn_pose_at(tn_vec(0, 0, 0));
    auto *shapes = new figure;
    find_frame(*shapes, recipe.body, source);

    btAlignedObjectArray<tn_pose> offsets;
    for (uint32_t i = 0; i < source.parts.count; i++) {
        const outline_part &part = source.parts.items[i];
        tn_pose offset = tn_pose_multiply(inverse_of(shapes->frame), part.offset);
        shapes->owned.push_back(make_part(recipe, part, offset));
        shapes->part_sources.push_back(part.source);
        offsets.push_back(offset);
    }
    if (source.mesh.indices.count > 0) {
        make_mesh(*shapes, source.mesh);
        offsets.push_back(identity);
    }
    if (offsets.size() == 1 && tn_pose_equal(offsets[0], identity)) {
        shapes->root = shapes->owned[0];
        if (recipe.body.kind == TN_BODY_DYNAMIC) {
            shapes->core_radius = core_radius_of(source, source.parts.items[0], recipe.body.centre);
        }
        return shapes;
    }
    auto *compound = new btCompoundShape(true, offsets.size());
    for (int i = 0; i < offsets.size(); i++) {
        compound->addChildShape(to_transform(offsets[i]), shapes->owned[i]);
    }
    shapes->owned.push_back(compound);
    shapes->root = compound;
    return shapes;
}

void drop_figure(figure *shapes)
{
    if (shapes && --shapes->users == 0) {
        delete shapes;
    }
}

uint32_t source_of(const figure &shapes, int part, int index)
{
    if (!shapes.mesh && shapes.part_sources.size() == 1) {
        return shapes.part_sources[0];
    }
    const auto &sources = shapes.mesh && part == 0 ? shapes.triangle_sources : shapes.part_sources;
    return index >= 0 && index < sources.size() ? sources[index] : NO_SOURCE;
}

/* Bullet means this to be done from a callback that is global to the process, and looks for the
 * mesh at the root of the body. A proxy for the body serves as well. */
void smooth_edges(const figure &shapes, btPersistentManifold &manifold)
{
    const btTransform &where = manifold.getBody1()->getWorldTransform();
    btCollisionObject proxy;
    proxy.setCollisionShape(shapes.mesh);
    proxy.setWorldTransform(where);
    for (int i = 0; i < manifold.getNumContacts(); i++) {
        btManifoldPoint &point = manifold.getContactPoint(i);
        const int index = point.m_index1;
        if (point.m_partId1 == 0 && index >= 0 && index < shapes.indices.size() / 3) {
            const int *corners = &shapes.indices[3 * index];
            const btTriangleShape triangle(to_vector(shapes.vertices[corners[0]]),
                                           to_vector(shapes.vertices[corners[1]]),
                                           to_vector(shapes.vertices[corners[2]]));
            const btCollisionObjectWrapper wrapper(nullptr, &triangle, &proxy, where, 0, index);
            btAdjustInternalEdgeContacts(point, &wrapper, nullptr, 0, index);
        }
    }
}
