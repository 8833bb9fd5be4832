/* For servers and their clients: deltas to send, ids that agree, traces in the past and commands
 * that come late. The scene offers it; the transport is the game's. Call it between ticks, on one
 * thread at a time. Since ABI 1.1.
 *
 * A server captures a frame after each tick, and sends each client the delta from the last frame
 * that this client has acknowledged. Frames are no part of the saved state. */
#ifndef TENON_NETCODE_H
#define TENON_NETCODE_H

#include "actors.h"
#include "state.h"

#define TN_NETCODE "tenon.netcode/1"

#define TN_NET_FRAMES_KEPT 128u
#define TN_MOST_LATE_COMMANDS 4096u /* in one tick, of all actors */

/* A client has dynamic bodies to within half of these steps, in each component, and everything
 * else bit for bit. */
#define TN_NET_POSITION_METRES (1.0f / 1024)
#define TN_NET_ROTATION (1.0f / 8192) /* of a unit quaternion */
#define TN_NET_VELOCITY_METRES (1.0f / 128)
#define TN_NET_SPIN_RADIANS (1.0f / 64)

typedef struct tn_netcode tn_netcode;
struct tn_netcode {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Keeps the objects as they are, and gives that frame its number, from 1. Bodies whose
     * categories are all among `local_categories` are left out. `frame` may be NULL. */
    tn_status (*capture)(const tn_netcode *net, uint64_t local_categories, uint32_t *frame,
                         tn_error *error);

    /* Writes the way from the frame `baseline` to the latest. From 0, or from a frame that is no
     * longer kept, that is all of it. Write before anything is removed or redefined. */
    tn_status (*write_delta)(const tn_netcode *net, uint32_t baseline, const tn_sink *sink,
                             tn_error *error);

    /* For a client on the same level: adds, removes, redefines and places objects and joints as the
     * server has them, with its gravity, origin, materials and ignored pairs. One of its own is
     * taken for the server's of that name, and the rest are left alone. A delta that is older than
     * the last changes nothing, and neither does one that is refused. If memory runs out, a part
     * may have been applied, and the client then asks for a delta without a baseline. */
    tn_status (*apply_delta)(const tn_netcode *net, const uint8_t *bytes, uint32_t byte_count,
                             tn_error *error);

    /* The last frame captured or applied, which a client acknowledges. It is 0 before the first,
     * and while a client lacks something that it was sent, as after a rollback, so that it is sent
     * everything. `tick`, which may be NULL, is the server's. */
    uint32_t (*latest)(const tn_netcode *net, uint64_t *tick);

    /* A shared id is the server's own, and the one to send. Each gives TN_ID_NONE for an object
     * that is not in the latest frame. */
    tn_id (*shared_id)(const tn_netcode *net, tn_id local);
    tn_id (*local_id)(const tn_netcode *net, tn_id shared);

    /* Lag compensation: traces with every object where it was, and every actor in the hull that it
     * had, `fraction` of the way from that frame to the next. A teleport is not blended. A body has
     * its present shapes, and what has since been removed is not hit. It changes nothing. Returns
     * 0, with a miss, for a frame that is not kept. */
    uint32_t (*trace_past)(const tn_netcode *net, uint32_t frame, float fraction,
                           const tn_trace_request *request, tn_trace_hit *hit);

    /* Has the next tick run one more command for an actor, before its present one. Each is a whole
     * step, with its events, and the sensors and predictors see each. An id that is no actor's does
     * nothing, and more than TN_MOST_LATE_COMMANDS are refused. */
    tn_status (*catch_up)(const tn_netcode *net, tn_id actor, const tn_command *command,
                          tn_error *error);

    /* For a client that joins another server, or one that has started again: forgets the frames.
     * The objects stay until the next delta replaces them. */
    tn_status (*restart)(const tn_netcode *net, tn_error *error);
};

#endif
