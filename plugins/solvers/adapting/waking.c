#include "waking.h"

#include "joint_proxy.h"

void wake_body(struct adapter *adapter, uint32_t index)
{
    proxy *body = &adapter->proxies.items[index];
    stir(adapter, index);
    if (body->kind == TN_BODY_DYNAMIC) {
        set_asleep(adapter, body, false);
        engine_wake(adapter->engine, body->handle);
    }
}

void disturb(struct adapter *adapter, uint32_t index)
{
    wake_body(adapter, index);
    FOR_TOUCHES(link, adapter, index)
    {
        const uint32_t other = touch_other(&adapter->touches, link, index);
        if (adapter->proxies.items[other].kind == TN_BODY_DYNAMIC) {
            wake_body(adapter, other);
        }
    }
    FOR_JOINTS(link, adapter, index)
    {
        const uint32_t other = joint_other(&adapter->joints.items[link], index);
        if (adapter->proxies.items[other].kind == TN_BODY_DYNAMIC) {
            wake_body(adapter, other);
        }
    }
}

void wake_within(struct adapter *adapter, tn_bounds bounds)
{
    if (adapter->sleeper_count > 0) {
        engine_wake_within(adapter->engine, bounds);
    }
}
