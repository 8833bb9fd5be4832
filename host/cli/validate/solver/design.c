/* Turns a design in metres into the complete definition that the scene would give a solver. */
#include "yard.h"

design design_of(uint32_t kind, tn_shape shape, float x, float y, float z)
{
    design plan = {.body = tn_body_default(), .shapes = {shape}};
    tn_body *body = &plan.body;
    body->kind = kind;
    body->shape_count = 1;
    body->pose.position = tn_vec(x, y, z);
    body->mass = 10;
    body->density = 600;
    body->centre = tn_vec(0, 0, 0);
    body->friction = 0.5f;
    body->bounciness = body->ground_drag = 0;
    return plan;
}

design crate_at(float x, float y, float z)
{
    return design_of(TN_BODY_DYNAMIC, tn_shape_box(1, 1, 1), x, y, z);
}

design ball_at(float x, float y, float z)
{
    return design_of(TN_BODY_DYNAMIC, tn_shape_sphere(0.5f), x, y, z);
}

design slab_at(uint32_t kind, float x, float y, float top)
{
    return design_of(kind, tn_shape_box(4, 4, 0.4f), x, y, top - 0.2f);
}

tn_surface *design_surface(design *plan, uint32_t shape)
{
    for (uint32_t i = 0; i < MOST_SHAPES && !plan->has_surfaces; i++) {
        plan->surfaces[i] = tn_surface_unset();
    }
    plan->has_surfaces = true;
    return &plan->surfaces[shape];
}

/* The shapes share the mass equally. It is exact for boxes and spheres. */
static tn_vec3 inertia_of(const design *plan)
{
    tn_vec3 spread = tn_vec(0, 0, 0);
    for (uint32_t i = 0; i < plan->body.shape_count; i++) {
        const tn_shape *shape = &plan->shapes[i];
        const tn_vec3 arm = tn_sub(shape->offset.position, plan->body.centre);
        const tn_vec3 half = shape->half;
        const float round = shape->radius * shape->radius / 5;
        spread = tn_add(spread, tn_vec(half.x * half.x / 3 + round + arm.x * arm.x,
                                       half.y * half.y / 3 + round + arm.y * arm.y,
                                       half.z * half.z / 3 + round + arm.z * arm.z));
    }
    return tn_scale(tn_vec(spread.y + spread.z, spread.x + spread.z, spread.x + spread.y),
                    plan->body.mass / (float)plan->body.shape_count);
}

/* A design in native length, and what its shapes point to. */
typedef struct definition {
    design plan;
    tn_convex convexes[MOST_SHAPES];
    block_storage storage[MOST_SHAPES];
    tn_vec3 corners[MOST_SHAPES][8];
} definition;

static tn_convex tray_of(tn_vec3 half, tn_vec3 corners[8])
{
    static const uint32_t indices[] = {0, 6, 4, 0, 2, 6, 1, 7, 3, 1, 5, 7, 0, 5, 1,
                                       0, 4, 5, 2, 7, 6, 2, 3, 7, 0, 3, 2, 0, 1, 3};
    for (uint32_t i = 0; i < 8; i++) {
        corners[i] =
            tn_vec(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
    }
    return tn_triangles(corners, 8, indices, TN_COUNT(indices) / 3);
}

static void define(design plan, float metre, definition *made)
{
    made->plan = plan;
    tn_body *body = &made->plan.body;
    body->shapes = made->plan.shapes;
    body->surfaces = plan.has_surfaces ? made->plan.surfaces : NULL;
    body->pose.position = tn_scale(body->pose.position, metre);
    body->velocity = tn_scale(body->velocity, metre);
    body->centre = tn_scale(body->centre, metre);
    body->inertia = tn_is_set(body->inertia.x) ? body->inertia : inertia_of(&plan);
    body->inertia = tn_scale(body->inertia, metre * metre);
    body->inertia_products = tn_scale(body->inertia_products, metre * metre);
    body->max_speed *= metre;
    for (uint32_t i = 0; i < body->shape_count; i++) {
        tn_shape *shape = &made->plan.shapes[i];
        if (shape->kind == TN_SHAPE_CONVEX) {
            const block box = {.min = tn_negate(shape->half), .max = shape->half};
            made->convexes[i] = block_piece(&box, metre, &made->storage[i]).convex;
        } else if (shape->kind == TN_SHAPE_MESH) {
            made->convexes[i] = tray_of(tn_scale(shape->half, metre), made->corners[i]);
        }
        if (shape->kind == TN_SHAPE_CONVEX || shape->kind == TN_SHAPE_MESH) {
            shape->convex = &made->convexes[i];
            shape->half = tn_vec(0, 0, 0);
        }
        shape->offset.position = tn_scale(shape->offset.position, metre);
        shape->half = tn_scale(shape->half, metre);
        shape->radius *= metre;
        made->plan.surfaces[i].velocity = tn_scale(plan.surfaces[i].velocity, metre);
    }
}

void yard_hand_over(const yard *in, tn_id id, design plan, bool is_new)
{
    const tn_solver *solver = in->solver;
    definition made;
    define(plan, in->metre, &made);
    require_ok(in->on, is_new ? "add" : "redefine",
               (is_new ? solver->add : solver->redefine)(solver, id, &made.plan.body, &error));
    /* The solver must have copied it all. */
    explicit_bzero(&made, sizeof made);
}
