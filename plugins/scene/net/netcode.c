/* The scene behind TN_NETCODE. */
#include "actors/actors.h"
#include "objects/slots.h"
#include "replica.h"

static tn_status capture(const tn_netcode *net, uint64_t local_categories, uint32_t *moment,
                         tn_error *error)
{
    const tn_status status = capture_frame(net->self, local_categories, error);
    if (moment) {
        *moment = status == TN_OK ? latest_frame(net->self)->number : 0;
    }
    return status;
}

static tn_status write_from(const tn_netcode *net, uint32_t baseline, const tn_sink *sink,
                            tn_error *error)
{
    return write_delta(net->self, baseline, sink, error);
}

static tn_status apply(const tn_netcode *net, const uint8_t *bytes, uint32_t size, tn_error *error)
{
    return apply_delta(net->self, bytes, bytes ? size : 0, error);
}

static uint32_t latest(const tn_netcode *net, uint64_t *tick)
{
    const struct scene *scene = net->self;
    const net_frame *moment = latest_frame(scene);
    if (tick) {
        *tick = moment ? moment->tick : 0;
    }
    return moment && !scene->history->is_behind ? moment->number : 0;
}

static tn_id shared_id(const tn_netcode *net, tn_id local)
{
    const struct scene *scene = net->self;
    const replica *known = find_replica(&scene->now.replicas, local);
    const frame_object *item = find_shared(latest_frame(scene), known ? known->shared : local);
    if (item && item->local == local && (known || !scene->history->is_client)) {
        return item->shared;
    }
    return local == TN_ID_WORLD ? TN_ID_WORLD : TN_ID_NONE;
}

static tn_id local_id(const tn_netcode *net, tn_id shared)
{
    const frame_object *item = find_shared(latest_frame(net->self), shared);
    const tn_id local = item ? item->local : shared;
    return shared_id(net, local) == shared ? local : TN_ID_NONE;
}

static tn_status restart(const tn_netcode *net, tn_error *error)
{
    struct scene *scene = net->self;
    const tn_status status = begin_history(scene, true, error);
    if (status == TN_OK) {
        for (uint32_t i = 0; i < TN_NET_FRAMES_KEPT; i++) {
            scene->history->ring[i].number = 0;
        }
        scene->history->latest = 0;
    }
    return status;
}

static uint32_t trace_in(const tn_netcode *net, uint32_t moment, float fraction,
                         const tn_trace_request *request, tn_trace_hit *hit)
{
    return trace_past(net->self, moment, fraction, request, hit);
}

static tn_status catch_up(const tn_netcode *net, tn_id id, const tn_command *command,
                          tn_error *error)
{
    struct scene *scene = net->self;
    if (scene->now.late_commands.count >= TN_MOST_LATE_COMMANDS) {
        return tn_fail(error, TN_BAD_INPUT, "a tick catches up at most %u commands",
                       TN_MOST_LATE_COMMANDS);
    }
    if (!command) {
        return tn_fail(error, TN_BAD_INPUT, "there is no command to catch up");
    }
    const late_command late = {id, sound_command(*command)};
    return !find_actor(&scene->actors, id) ||
                   ARRAY_PUSH(scene->host, &scene->now.late_commands, late)
               ? TN_OK
               : tn_fail_memory(error);
}

tn_netcode netcode_table(struct scene *scene)
{
    return (tn_netcode){sizeof(tn_netcode), 0,        scene,    capture,  write_from, apply, latest,
                        shared_id,          local_id, trace_in, catch_up, restart};
}
