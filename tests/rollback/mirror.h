/* A server and a client with nothing between them. */
#ifndef ROLLBACK_MIRROR_H
#define ROLLBACK_MIRROR_H

#include <tenon/netcode.h>

#include "support/stage.h"

#define METRE (1 / 0.0254)
#define YARD                                                                                       \
    IN_INCHES "world = boxes\nmover = source\nsolver = rigid-prop\n%s[block floor]\n"              \
              "min = -900 -900 -16\nmax = 900 900 0\n[body coin]\nkind = sensor\nbox = 2 900 90\n" \
              "position = 30 0 0\n[body crate]\nbox = 9 9 9\nposition = 0 200 50\n[body lift]\n"   \
              "kind = kinematic\nbox = 200 200 8\nposition = 0 0 300\nvelocity = 40 0 64\n"        \
              "[actor rider]\nposition = 0 0 304\n[actor player]\n"
#define ROPE                                                                                       \
    "[joint rope]\nkind = distance\na = world\nb = crate\nanchor = 0 200 90\nanchor_b = 0 200 "    \
    "50\nlimits = 0 45\n"
#define LOCAL "[body litter]\nbox = 9 9 9\nposition = 800 800 4.5\n"

static inline const tn_netcode *net_of(const stage *on)
{
    return sim_table(on->sim, TN_NETCODE);
}

static inline saved next_delta(const stage *server, uint32_t baseline)
{
    const tn_netcode *net = net_of(server);
    saved delta = {0};
    const tn_sink sink = saved_sink(&delta, 0);
    assert_ok(net->capture(net, 0, NULL, &error));
    assert_ok(net->write_delta(net, baseline, &sink, &error));
    return delta;
}

static inline tn_status apply(const stage *client, saved delta, tn_error *error)
{
    return net_of(client)->apply_delta(net_of(client), delta.bytes, (uint32_t)delta.size, error);
}

/* Returns the delta's size. */
static inline uint64_t send_state(const stage *server, const stage *client)
{
    const saved delta = next_delta(server, net_of(client)->latest(net_of(client), NULL));
    assert_ok(apply(client, delta, &error));
    saved_free(delta);
    return delta.size;
}

static inline void assert_mirrored(const stage *server, const stage *client)
{
    const tn_netcode *net = net_of(client);
    for (tn_id id = TN_ID_NONE; (id = server->bodies->next(server->bodies, id));) {
        const tn_object truth = tn_body_read(server->bodies, id);
        const tn_object shown = tn_body_read(client->bodies, net->local_id(net, id));
        const double steps = truth.kind == TN_BODY_DYNAMIC ? 0.51 : 0; /* with a float's rounding */
        assert_int_equal(net->shared_id(net, shown.id), id);
        assert_string_equal(shown.name, truth.name);
        assert_int_equal(shown.kind, truth.kind);
        const tn_vec3 way = tn_vec_abs(tn_sub(shown.pose.position, truth.pose.position));
        const tn_vec3 pace = tn_vec_abs(tn_sub(shown.velocity, truth.velocity));
        assert_between(tn_max(way.x, tn_max(way.y, way.z)), 0,
                       steps * TN_NET_POSITION_METRES * METRE);
        assert_between(tn_max(pace.x, tn_max(pace.y, pace.z)), 0,
                       steps * TN_NET_VELOCITY_METRES * METRE);
        const tn_vec3 arm = tn_vec(0.6f, 0, 0.8f);
        assert_vec_near(tn_rotate(shown.pose.rotation, arm), tn_rotate(truth.pose.rotation, arm),
                        4 * steps * TN_NET_ROTATION);
    }
}

#endif
