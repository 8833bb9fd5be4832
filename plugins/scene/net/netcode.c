/* The scene behind TN_NETCODE. */
#include "actors/actors.h"
#include "frames.h"
#include "objects/slots.h"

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
    const net_frame *moment = latest_frame(net->self);
    if (tick) {
        *tick = moment ? moment->tick : 0;
    }
    return moment ? moment->number : 0;
}

static tn_id local_id(const tn_netcode *net, tn_id shared)
{
    const frame_object *item = find_shared(latest_frame(net->self), shared);
    return item ? item->local : shared == TN_ID_WORLD ? TN_ID_WORLD : TN_ID_NONE;
}

static tn_id shared_id(const tn_netcode *net, tn_id local)
{
    const net_history *history = ((const struct scene *)net->self)->history;
    const bool is_listed = history && history->is_client && local > TN_ID_WORLD &&
                           tn_id_slot(local) < history->shared_ids.capacity;
    const tn_id shared = is_listed ? history->shared_ids.items[tn_id_slot(local)] : local;
    return local_id(net, shared) == local ? shared : TN_ID_NONE;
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
    const late_command late = {id, sound_command(*command)};
    return !find_actor(&scene->actors, id) ||
                   ARRAY_PUSH(scene->host, &scene->now.late_commands, late)
               ? TN_OK
               : tn_fail_memory(error);
}

tn_netcode netcode_table(struct scene *scene)
{
    return (tn_netcode){sizeof(tn_netcode), 0,        scene,    capture, write_from, apply, latest,
                        shared_id,          local_id, trace_in, catch_up};
}
