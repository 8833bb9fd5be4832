/* Saving and restoring which bodies make which ragdoll. The bodies and the joints, with their
 * drives, are the scene's to save. */
#include "common/io/newcomers.h"
#include "common/io/transfer.h"
#include "ragdoll.h"

enum {
    VERSION = 1,
    PART_BYTES = 64,
};

#define ARRAYS_OF(all) ARRAY_HANDLES(ARRAY_HANDLE(&(all)->parts))

typedef struct listing {
    const tn_host *host;
    part_list *parts;
} listing;

static void describe(transfer *way, void *state)
{
    const listing *list = state;
    (void)TRANSFER_LENGTH(way, list->host, list->parts, PART_BYTES);
    for (uint32_t i = 0, first = 0; i < list->parts->count; i++) {
        part *item = &list->parts->items[i];
        TRANSFER_INTEGERS(way, item->ragdoll);
        TRANSFER_INTEGERS(way, item->body);
        TRANSFER_INTEGERS(way, item->joint);
        TRANSFER_FINITE(way, item->bone);
        TRANSFER_INTEGERS(way, item->parent);
        TRANSFER_FINITE(way, item->friction);
        TRANSFER_FINITE(way, item->muscle);
        if (!way->reader) {
            continue;
        }
        transfer_require(way, item->ragdoll > TN_ID_WORLD && is_sound_pose(item->bone) &&
                                  item->friction >= 0 && item->muscle >= 0);
        const tn_id last = list->parts->items[first].ragdoll;
        if (i > 0 && item->ragdoll == last) {
            transfer_require(way, item->parent < i - first && i - first < TN_MOST_BONES);
        } else {
            transfer_require(way, item->body == item->ragdoll &&
                                      (i == 0 || tn_id_slot(item->ragdoll) > tn_id_slot(last)));
            first = i;
        }
    }
}

static void save(const tn_state *state, const tn_sink *sink)
{
    roster *all = state->self;
    if (sink->purpose == TN_STATE_CHECKPOINT) {
        copies_write(sink, ARRAYS_OF(all));
    } else {
        transfer_save(describe, &(listing){all->host, &all->parts}, sink, VERSION);
    }
}

/* The ini's ragdolls that the snapshot is without. */
static tn_status add_newcomers(roster *all, const tn_chunk *chunk, tn_error *error)
{
    part_list fresh = {0};
    tn_status status = transfer_check(describe, &(listing){all->host, &fresh}, chunk->fresh,
                                      VERSION, "ragdoll", error);
    bool is_wanted = false;
    for (uint32_t i = 0; i < fresh.count && status == TN_OK; i++) {
        part item = fresh.items[i];
        const bool is_first = item.body == item.ragdoll;
        item.ragdoll = tn_chunk_newcomer(chunk, item.ragdoll);
        item.body = tn_chunk_restored_id(chunk, item.body);
        item.joint = tn_chunk_restored_id(chunk, item.joint);
        is_wanted = is_first ? lacks_newcomer(ARRAY_HANDLE(&all->staged), item.ragdoll) : is_wanted;
        if (is_wanted && !insert_newcomer(all->host, ARRAY_HANDLE(&all->staged), &item)) {
            status = tn_fail_memory(error);
        }
    }
    ARRAY_RELEASE(all->host, &fresh);
    return status;
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    roster *all = state->self;
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        return copies_check(chunk, all->host, ARRAYS_OF(all), error);
    }
    const tn_status status = transfer_check(describe, &(listing){all->host, &all->staged}, chunk,
                                            VERSION, "ragdoll", error);
    all->staged.count = tn_chunk_is_fresh(chunk) ? 0 : all->staged.count;
    return status == TN_OK && has_fresh_chunk(chunk) ? add_newcomers(all, chunk, error) : status;
}

static uint64_t hash(const tn_state *state)
{
    roster *all = state->self;
    return transfer_hash(describe, &(listing){all->host, &all->parts});
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    roster *all = state->self;
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        copies_commit(chunk, ARRAYS_OF(all));
        return;
    }
    const part_list old = all->parts;
    all->parts = all->staged;
    all->staged = old;
}

tn_state state_table(roster *all)
{
    return (tn_state){sizeof(tn_state), VERSION, all, save, check, commit, hash};
}
