#include "history.h"

#include <stdlib.h>

#include "../output.h"
#include "platform/memory_stream.h"

#define MOST_BYTES (UINT64_C(512) << 20)

static checkpoint *checkpoint_at(history *past, uint32_t index)
{
    return &past->ring[(past->oldest + index) % MOST_CHECKPOINTS];
}

static void forget(history *past, checkpoint *kept)
{
    free(kept->bytes);
    past->total_size -= kept->size;
    past->count--;
}

void history_keep(history *past, const tn_sim *sim)
{
    checkpoint kept = {.tick = tn_sim_ticks(sim)};
    if (past->count > 0 && checkpoint_at(past, past->count - 1)->tick == kept.tick) {
        return;
    }
    memory_stream memory;
    if (!memory_stream_open(&memory)) {
        return;
    }
    const tn_sink sink = sink_to_stream(memory.file, TN_STATE_CHECKPOINT);
    tn_sim_save(sim, &sink);
    kept.bytes = memory_stream_close(&memory);
    kept.size = memory.size;
    if (!kept.bytes) {
        return;
    }
    while (past->count == MOST_CHECKPOINTS ||
           (past->count > 0 && past->total_size + kept.size > MOST_BYTES)) {
        forget(past, checkpoint_at(past, 0));
        past->oldest = (past->oldest + 1) % MOST_CHECKPOINTS;
    }
    *checkpoint_at(past, past->count++) = kept;
    past->total_size += kept.size;
}

tn_status history_rewind(history *past, tn_sim *sim, uint64_t tick, tn_error *error)
{
    while (past->count > 1 && checkpoint_at(past, past->count - 1)->tick > tick) {
        forget(past, checkpoint_at(past, past->count - 1));
    }
    if (past->count == 0) {
        return TN_OK;
    }
    const checkpoint *last = checkpoint_at(past, past->count - 1);
    return last->tick == tn_sim_ticks(sim) ? TN_OK
                                           : tn_sim_restore(sim, last->bytes, last->size, error);
}

void history_release(history *past)
{
    while (past->count > 0) {
        forget(past, checkpoint_at(past, past->count - 1));
    }
}
