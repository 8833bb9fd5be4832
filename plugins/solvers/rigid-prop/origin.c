/* Following the scene's origin. Manifolds are measured from their bodies' centres, so they hold. */
#include "rigid.h"

static void shift(const tn_solver_origin *solver, tn_vec3 to)
{
    rigid_solver *rigid = solver->self;
    rigid_store *store = &rigid->store;
    for (uint32_t i = LEVEL + 1; i < store->bodies.count; i++) {
        rigid_body *body = &store->bodies.items[i];
        if (body->id == TN_ID_NONE) {
            continue;
        }
        body->centre = tn_sub(body->centre, to);
        body->fat_bounds = tn_bounds_shift(body->fat_bounds, tn_negate(to));
        if (bits_have(&store->driven, i)) {
            body->target.position = tn_sub(body->target.position, to);
        }
        /* Rounding may have brought bounds together that had no pair. */
        if (body->kind == TN_BODY_DYNAMIC) {
            bits_add(&store->searching, i);
        }
    }
    for (uint32_t i = 0; i < store->joints.count; i++) {
        rigid_joint *joint = &store->joints.items[i];
        for (uint32_t side = 0; side < 2; side++) {
            if (joint->is_used && joint->bodies[side] == LEVEL) {
                tn_vec3 *anchor = &store->joint_definitions.items[i].frames[side].position;
                joint->ends[side].position = *anchor = tn_sub(*anchor, to);
            }
        }
    }
    moving_tree_shift(&store->obstacles, tn_negate(to));
    rigid->props.in_doubt = true;
}

static void place_world(const tn_solver_origin *solver, const tn_world *world, const tn_site *zero)
{
    rigid_solver *rigid = solver->self;
    parts_place(&rigid->levels.items[world_list_find(&rigid->worlds, world)],
                (dvec){zero->x, zero->y, zero->z});
}

tn_solver_origin rigid_origin(rigid_solver *rigid)
{
    return (tn_solver_origin){sizeof(tn_solver_origin), 0, rigid, shift, place_world};
}
