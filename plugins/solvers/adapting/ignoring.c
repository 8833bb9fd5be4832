#include "ignoring.h"

#include "joint_proxy.h"
#include "waking.h"

static uint32_t *find_ignored(const proxy *body, uint32_t other)
{
    for (uint32_t i = 0; i < body->ignored.count; i++) {
        if (body->ignored.items[i] == other) {
            return &body->ignored.items[i];
        }
    }
    return NULL;
}

static void stop_ignoring(proxy *body, uint32_t other)
{
    uint32_t *entry = find_ignored(body, other);
    if (entry) {
        *entry = body->ignored.items[--body->ignored.count];
    }
}

static bool are_kept_apart_by_a_joint(const struct adapter *adapter, uint32_t a, uint32_t b)
{
    const proxy *bodies = adapter->proxies.items;
    const uint32_t walker = bodies[a].joint_count < bodies[b].joint_count ? a : b;
    FOR_JOINTS(link, adapter, walker)
    {
        const joint_proxy *joint = &adapter->joints.items[link];
        if (!joint->collides && joint_other(joint, walker) == (walker == a ? b : a)) {
            return true;
        }
    }
    return false;
}

bool adapter_may_collide(const struct adapter *adapter, uint32_t a, uint32_t b)
{
    const proxy *first = &adapter->proxies.items[a], *second = &adapter->proxies.items[b];
    if (a == b || (first->kind != TN_BODY_DYNAMIC && second->kind != TN_BODY_DYNAMIC)) {
        return false;
    }
    if (a == LEVEL_INDEX || b == LEVEL_INDEX) {
        return !are_kept_apart_by_a_joint(adapter, a, b);
    }
    return (first->category & second->mask) && (second->category & first->mask) &&
           !(first->ignored.count < second->ignored.count ? find_ignored(first, b)
                                                          : find_ignored(second, a)) &&
           !are_kept_apart_by_a_joint(adapter, a, b);
}

/* Refiltering wakes a dynamic body in some engines, so that waits until it stirs anyway. */
void refilter_pair(struct adapter *adapter, proxy *first, proxy *second)
{
    if (first->kind == TN_BODY_DYNAMIC && second->kind == TN_BODY_DYNAMIC) {
        first->filter_stale = second->filter_stale = true;
    } else {
        engine_refilter(adapter->engine, (first->kind == TN_BODY_DYNAMIC ? second : first)->handle);
    }
}

tn_status ignore_pair(const tn_solver *solver, tn_id a, tn_id b, uint32_t ignored, tn_error *error)
{
    struct adapter *adapter = solver->self;
    const uint32_t i = index_of(a), j = index_of(b);
    proxy *first = &adapter->proxies.items[i], *second = &adapter->proxies.items[j];
    if (i == j || !find_ignored(first, j) == !ignored) {
        return TN_OK;
    }
    bool meet = false;
    if (ignored) {
        if (!ARRAY_RESERVE(adapter->host, &second->ignored, second->ignored.count + 1) ||
            !ARRAY_PUSH(adapter->host, &first->ignored, j)) {
            return tn_fail_memory(error);
        }
        second->ignored.items[second->ignored.count++] = i;
        meet = bodies_touch(adapter, i, j);
    } else {
        stop_ignoring(first, j);
        stop_ignoring(second, i);
        meet = tn_bounds_overlap(proxy_bounds(first), proxy_bounds(second));
    }
    refilter_pair(adapter, first, second);
    if (meet) {
        wake_body(adapter, i);
        wake_body(adapter, j);
    }
    return TN_OK;
}

void forget_ignored(struct adapter *adapter, uint32_t index)
{
    proxy *body = &adapter->proxies.items[index];
    for (uint32_t i = 0; i < body->ignored.count; i++) {
        stop_ignoring(&adapter->proxies.items[body->ignored.items[i]], index);
    }
    ARRAY_RELEASE(adapter->host, &body->ignored);
}
