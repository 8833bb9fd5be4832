#include "shapes.h"

/* A hull of this many vertices cannot have more edges than Box3D allows, by Euler's formula. */
#define SAFE_VERTEX_COUNT ((B3_MAX_HULL_EDGES + 6) / 3)

#define PRISM_SIDES 32u /* Box3D has no cylinder */

/* In metres: of the slab behind a triangle that moves. */
static const float SLAB_THICKNESS = 0.02f;

_Static_assert(sizeof(b3Vec3) == sizeof(tn_vec3), "vertices are handed over as they are");

static bool attach_hull(b3BodyId body, const b3ShapeDef *definition, const tn_vec3 *corners,
                        uint32_t count, int most_corners, tn_pose offset)
{
    b3HullData *hull = b3CreateHull((const b3Vec3 *)corners, (int)count, most_corners);
    if (hull) {
        b3CreateTransformedHullShape(body, definition, hull, to_transform(offset),
                                     (b3Vec3){1, 1, 1});
        b3DestroyHull(hull);
    }
    return hull != NULL;
}

/* A dynamic hull with too many edges loses corners; any other is refused and kept exact. */
static bool attach_convex(b3BodyId body, const b3ShapeDef *definition, const body_recipe *recipe,
                          const outline_part *part)
{
    const tn_vec3 *corners = outline_corners(recipe->outline, part);
    const uint32_t count = part->convex->vertex_count;
    const bool fits = count + part->convex->face_count - 2 <= B3_MAX_HULL_EDGES;
    return (fits &&
            attach_hull(body, definition, corners, count, B3_MAX_HULL_VERTICES, part->offset)) ||
           (recipe->body.kind == TN_BODY_DYNAMIC &&
            attach_hull(body, definition, corners, count, SAFE_VERTEX_COUNT, part->offset));
}

static bool attach_box(b3BodyId body, const b3ShapeDef *definition, const outline_part *part)
{
    const tn_vec3 half = part->half;
    const b3BoxHull box =
        b3MakeTransformedBoxHull(half.x, half.y, half.z, to_transform(part->offset));
    b3CreateHullShape(body, definition, &box.base);
    return true;
}

/* Its sides touch the cylinder, so that it rests at the right height. */
static bool attach_prism(b3BodyId body, const b3ShapeDef *definition, const outline_part *part)
{
    const float step = 360.0f / PRISM_SIDES;
    const float radius =
        part->half.x / tn_rotate(tn_quat_about(tn_vec(0, 0, 1), step / 2), tn_vec(1, 0, 0)).x;
    tn_vec3 corners[2 * PRISM_SIDES];
    for (uint32_t i = 0; i < 2 * PRISM_SIDES; i++) {
        const float angle = ((float)(i % PRISM_SIDES) + 0.5f) * step;
        corners[i] = tn_rotate(tn_quat_about(tn_vec(0, 0, 1), angle), tn_vec(radius, 0, 0));
        corners[i].z = i < PRISM_SIDES ? -part->half.z : part->half.z;
    }
    return attach_hull(body, definition, corners, 2 * PRISM_SIDES, 2 * PRISM_SIDES, part->offset);
}

static bool attach_part(b3BodyId body, const b3ShapeDef *definition, const body_recipe *recipe,
                        const outline_part *part)
{
    const tn_vec3 half = part->half;
    switch (part->kind) {
    case TN_SHAPE_BOX:
        return attach_box(body, definition, part);
    case TN_SHAPE_SPHERE:
        b3CreateSphereShape(body, definition,
                            &(b3Sphere){to_vector(part->offset.position), part->radius});
        return true;
    case TN_SHAPE_CAPSULE:
        b3CreateCapsuleShape(body, definition,
                             &(b3Capsule){to_vector(tn_pose_apply(part->offset, tn_negate(half))),
                                          to_vector(tn_pose_apply(part->offset, half)),
                                          part->radius});
        return true;
    case TN_SHAPE_CYLINDER:
        /* One too small for a hull is as good as a box. */
        return attach_prism(body, definition, part) || attach_box(body, definition, part);
    default:
        return attach_convex(body, definition, recipe, part);
    }
}

/* Box3D collides with a mesh only on a static body, and asks about none of its contacts. A sliver
 * that it refuses is left out. */
static void attach_slabs(b3BodyId body, b3ShapeDef definition, const welded_mesh *mesh)
{
    for (uint32_t first = 0; first < mesh->indices.count; first += 3) {
        const tn_vec3 origin = mesh->vertices.items[mesh->indices.items[first]];
        tn_vec3 corners[6];
        for (uint32_t i = 0; i < 3; i++) {
            corners[i] = tn_sub(mesh->vertices.items[mesh->indices.items[first + i]], origin);
        }
        const tn_vec3 normal = tn_normalize(tn_cross(corners[1], corners[2]));
        for (uint32_t i = 0; i < 3; i++) {
            corners[3 + i] = tn_add_scaled(corners[i], normal, -SLAB_THICKNESS);
        }
        set_tag(&definition.baseMaterial, (material_tag){0, mesh->sources.items[first / 3]});
        (void)attach_hull(body, &definition, corners, 6, 6, tn_pose_at(origin));
    }
}

b3ShapeDef plain_shape(uint32_t index)
{
    b3ShapeDef shape = b3DefaultShapeDef();
    shape.enableCustomFiltering = true; /* asked once for a pair, so it costs next to nothing */
    shape.updateBodyMass = false;
    shape.userData = index_as_data(index);
    return shape;
}

tn_status attach_shapes(b3BodyId body, const body_recipe *recipe, mesh_set *meshes, tn_error *error)
{
    const bool is_one_way = recipe->body.flags & TN_BODY_ONE_WAY;
    b3ShapeDef definition = plain_shape(recipe->index);
    definition.baseMaterial.friction = recipe->body.friction;
    definition.baseMaterial.restitution = recipe->body.bounciness;
    definition.enablePreSolveEvents = is_one_way;
    struct outline *outline = recipe->outline;
    for (uint32_t i = 0; i < outline->parts.count; i++) {
        const outline_part *part = &outline->parts.items[i];
        set_tag(&definition.baseMaterial, (material_tag){size_of_part(part), part->source});
        const tn_status status = attach_part(body, &definition, recipe, part)
                                     ? TN_OK
                                     : outline_fall_back(outline, part, recipe->body.kind, error);
        if (status != TN_OK) {
            return status;
        }
    }
    if (recipe->body.kind == TN_BODY_KINEMATIC || is_one_way) {
        attach_slabs(body, definition, &outline->mesh);
    } else if (outline->mesh.indices.count > 0) {
        return attach_meshes(outline->host, body, definition, &outline->mesh, meshes, error);
    }
    return TN_OK;
}
