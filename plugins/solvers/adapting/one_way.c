/* A one-way platform holds only what is on top of it, and has not come up through it. */
#include "adapter.h"

/* In metres: how deep in a platform a body may have been a step ago, and still land on it. */
static const float LANDING_DEPTH = 0.01f;

bool adapter_is_one_way(const struct adapter *adapter, uint32_t index)
{
    return adapter->proxies.items[index].flags & TN_BODY_ONE_WAY;
}

tn_pose adapter_pose(const struct adapter *adapter, uint32_t index)
{
    return adapter->proxies.items[index].pose;
}

bool adapter_platform_holds(const struct adapter *adapter, uint32_t platform_index, uint32_t index,
                            tn_vec3 normal, float gap)
{
    const proxy *platform = &adapter->proxies.items[platform_index];
    const proxy *body = &adapter->proxies.items[index];
    if (tn_unrotate(platform->pose.rotation, normal).z <= TN_ONE_WAY_COSINE) {
        return false;
    }
    /* Engines find a contact only after a step has carried the body into it. */
    const float closing =
        tn_dot(tn_sub(velocity_at(platform, centre_of_mass(body)), body->velocity), normal) +
        tn_length(tn_cross(body->spin, normal)) * body->reach;
    return gap > -LANDING_DEPTH - tn_max(closing, 0) * adapter->dt ||
           bodies_touch(adapter, platform_index, index);
}
