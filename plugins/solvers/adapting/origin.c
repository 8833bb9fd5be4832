#include "origin.h"

#include "joint_proxy.h"

static void shift_joint(struct adapter *adapter, uint32_t link, tn_vec3 to)
{
    joint_proxy *joint = &adapter->joints.items[link];
    tn_pose *frame = &joint->frames[joint->bodies[1] == LEVEL_INDEX];
    unbuild_joint(adapter, link);
    frame->position = tn_sub(frame->position, to);
    build_joint(adapter, link);
}

static void shift(const tn_solver_origin *solver, tn_vec3 native)
{
    struct adapter *adapter = solver->self;
    const tn_vec3 to = tn_scale(native, adapter->unit);
    for (uint32_t index = LEVEL_INDEX + 1; index < adapter->proxies.count; index++) {
        proxy *body = &adapter->proxies.items[index];
        if (body->handle) {
            body->pose.position = tn_sub(body->pose.position, to);
            body->stirred_pose.position = tn_sub(body->stirred_pose.position, to);
            body->target.position = tn_sub(body->target.position, to);
            engine_place(adapter->engine, body->handle, body->pose);
        }
    }
    for (uint32_t link = NO_TOUCH + 1; link <= adapter->touches.links.count; link++) {
        bearing *known = &adapter->touches.bearings.items[link];
        known->point = tn_sub(known->point, to);
    }
    FOR_JOINTS(link, adapter, LEVEL_INDEX)
    {
        shift_joint(adapter, link, to);
    }
}

static void place_world(const tn_solver_origin *solver, const tn_world *world, const tn_site *site)
{
    const struct adapter *adapter = solver->self;
    const double unit = adapter->unit;
    const tn_vec3 zero = {(float)(site->x * unit), (float)(site->y * unit),
                          (float)(site->z * unit)};
    for (uint32_t i = 0; i < adapter->worlds.count; i++) {
        loaded_world *loaded = &adapter->worlds.items[i];
        if (loaded->world == world && !tn_vec_equal(zero, loaded->zero)) {
            loaded->zero = zero;
            engine_place(adapter->engine, loaded->handle, tn_pose_at(zero));
        }
    }
}

tn_solver_origin origin_table(struct adapter *adapter)
{
    return (tn_solver_origin){sizeof(tn_solver_origin), 0, adapter, shift, place_world};
}
