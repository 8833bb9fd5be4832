/* Saving and restoring what changes: each thing's condition, the wires' uses, the messages on their
 * way, the visits and the players. The rest comes from the level. */
#include "common/io/newcomers.h"
#include "common/io/transfer.h"
#include "stored.h"

enum {
    VERSION = 2,
    /* The least that any format takes for each. */
    THING_BYTES = 72,
    HOP_BYTES = 12,
    ADDITION_BYTES = 20,
    MESSAGE_BYTES = 24,
    VISIT_BYTES = 20,
    PLAYER_BYTES = 52,
};

#define LISTS_OF(all)                                                                              \
    ARRAY_HANDLES(ARRAY_HANDLE(&(all)->messages), ARRAY_HANDLE(&(all)->visits),                    \
                  ARRAY_HANDLE(&(all)->players), ARRAY_HANDLE(&(all)->hops),                       \
                  ARRAY_HANDLE(&(all)->additions))

static void transfer_condition(transfer *way, condition *now)
{
    TRANSFER_INTEGERS(way, now->body);
    TRANSFER_INTEGERS(way, now->field);
    TRANSFER_INTEGERS(way, now->activator);
    TRANSFER_INTEGERS(way, now->flags);
    TRANSFER_INTEGERS(way, now->phase);
    TRANSFER_INTEGERS(way, now->timer);
    TRANSFER_INTEGERS(way, now->stalled);
    TRANSFER_INTEGERS(way, now->count);
    TRANSFER_INTEGERS(way, now->corner);
    TRANSFER_FINITE(way, now->progress);
    TRANSFER_FINITE(way, now->speed);
    TRANSFER_FINITE(way, now->position);
    if (way->version > 1) {
        TRANSFER_INTEGERS(way, now->joint);
        TRANSFER_FINITE(way, now->goal);
        TRANSFER_FINITE(way, now->yaw);
        TRANSFER_FINITE(way, now->pitch);
        TRANSFER_FINITE(way, now->shift);
        TRANSFER_FINITE(way, now->pace);
        TRANSFER_FINITE(way, now->numbers);
        TRANSFER_INTEGERS(way, now->parent);
        TRANSFER_INTEGERS(way, now->bearer);
    }
    transfer_require(way, now->phase <= PHASE_CLOSING && now->progress >= 0 && now->progress <= 1);
}

static void transfer_thing(transfer *way, stored_thing *item)
{
    TRANSFER_INTEGERS(way, item->number);
    if (way->version > 1 && !way->is_hash) {
        TRANSFER_INTEGERS(way, item->wire_count);
        TRANSFER_INTEGERS(way, item->marks);
        item->label = transfer_text(way, item->label);
    }
    transfer_condition(way, &item->now);
}

static void transfer_message(transfer *way, message *sent)
{
    if (way->reader) {
        *sent = (message){.from.field = NO_FIELD};
    }
    TRANSFER_INTEGERS(way, sent->activator);
    TRANSFER_INTEGERS(way, sent->from.thing);
    if (way->version > 1) {
        TRANSFER_INTEGERS(way, sent->from.field);
        TRANSFER_FINITE(way, sent->amount);
    }
    TRANSFER_INTEGERS(way, sent->to);
    TRANSFER_INTEGERS(way, sent->effect);
    TRANSFER_INTEGERS(way, sent->delay);
    transfer_require(way, sent->effect < INPUT_COUNT);
}

static void transfer_visit(transfer *way, visit *stay)
{
    if (way->reader) {
        *stay = (visit){.flags = VISIT_ADMITTED, .age = 1};
    }
    TRANSFER_INTEGERS(way, stay->visitor);
    TRANSFER_INTEGERS(way, stay->sensor);
    TRANSFER_INTEGERS(way, stay->thing);
    if (way->version > 1) {
        TRANSFER_INTEGERS(way, stay->flags);
        TRANSFER_INTEGERS(way, stay->age);
    }
    transfer_require(way, stay->flags <= VISIT_ADMITTED);
}

static void transfer_player(transfer *way, player *who)
{
    if (way->reader) {
        const citation none = {NO_THING, NO_FIELD};
        *who = (player){.name = none, .class_name = none, .checkpoint = NO_THING};
    }
    TRANSFER_INTEGERS(way, who->id);
    TRANSFER_INTEGERS(way, who->buttons);
    TRANSFER_INTEGERS(way, who->spared);
    TRANSFER_INTEGERS(way, who->dead);
    TRANSFER_FINITE(way, who->harm);
    TRANSFER_FINITE(way, who->drift);
    TRANSFER_FINITE(way, who->home);
    if (way->version > 1) {
        TRANSFER_INTEGERS(way, who->name);
        TRANSFER_INTEGERS(way, who->class_name);
        TRANSFER_INTEGERS(way, who->checkpoint);
        TRANSFER_INTEGERS(way, who->keys);
        TRANSFER_INTEGERS(way, who->restraints);
        TRANSFER_FINITE(way, who->slowing);
    }
    transfer_require(way, !(who->restraints & ~TN_MOVER_RESTRAINTS));
}

static void transfer_lists(transfer *way, entities *all)
{
    (void)TRANSFER_LENGTH(way, all->host, &all->messages, MESSAGE_BYTES);
    for (uint32_t i = 0; i < all->messages.count; i++) {
        transfer_message(way, &all->messages.items[i]);
    }
    (void)TRANSFER_LENGTH(way, all->host, &all->visits, VISIT_BYTES);
    for (uint32_t i = 0; i < all->visits.count; i++) {
        transfer_visit(way, &all->visits.items[i]);
    }
    (void)TRANSFER_LENGTH(way, all->host, &all->players, PLAYER_BYTES);
    for (uint32_t i = 0; i < all->players.count; i++) {
        transfer_player(way, &all->players.items[i]);
    }
    TRANSFER_INTEGERS(way, all->next_spawn);
    if (way->version == 1) {
        return;
    }
    (void)TRANSFER_LENGTH(way, all->host, &all->hops, HOP_BYTES);
    for (uint32_t i = 0; i < all->hops.count; i++) {
        TRANSFER_INTEGERS(way, all->hops.items[i].actor);
        TRANSFER_INTEGERS(way, all->hops.items[i].thing);
    }
    (void)TRANSFER_LENGTH(way, all->host, &all->additions, ADDITION_BYTES);
    for (uint32_t i = 0; i < all->additions.count; i++) {
        TRANSFER_INTEGERS(way, all->additions.items[i]);
    }
}

static void describe_running(transfer *way, void *state)
{
    entities *all = state;
    uint32_t wire_count = 0;
    for (uint32_t i = 0; i < all->active.count; i++) {
        wire_count += all->things.items[all->active.items[i]].wire_count;
    }
    (void)transfer_word(way, all->active.count);
    (void)transfer_word(way, wire_count);
    for (uint32_t i = 0; i < all->active.count; i++) {
        const thing *item = &all->things.items[all->active.items[i]];
        transfer_thing(way,
                       &(stored_thing){.number = all->active.items[i],
                                       .wire_count = item->wire_count,
                                       .label = item->label,
                                       .marks = way->is_hash ? (thing_marks){0} : marks_of(item),
                                       .now = item->now});
    }
    for (uint32_t i = 0; i < all->active.count; i++) {
        const thing *item = &all->things.items[all->active.items[i]];
        for (uint32_t link = 0; link < item->wire_count; link++) {
            TRANSFER_INTEGERS(way, all->wires.items[item->first_wire + link].uses_left);
        }
    }
    transfer_lists(way, all);
}

static void describe_stored(transfer *way, void *state)
{
    stored_state *stored = state;
    (void)TRANSFER_LENGTH(way, stored->lists.host, &stored->things, THING_BYTES);
    (void)TRANSFER_LENGTH(way, stored->lists.host, &stored->uses, sizeof(uint32_t));
    uint64_t use_count = 0;
    for (uint32_t i = 0; i < stored->things.count; i++) {
        stored_thing *item = &stored->things.items[i];
        *item = (stored_thing){.first_use = (uint32_t)use_count, .now.pace = 1};
        transfer_thing(way, item);
        use_count += item->wire_count;
        transfer_require(way, use_count <= stored->uses.count &&
                                  (i == 0 || item[-1].number < item->number));
    }
    for (uint32_t i = 0; i < stored->uses.count; i++) {
        TRANSFER_INTEGERS(way, stored->uses.items[i]);
    }
    transfer_lists(way, &stored->lists);
}

static void save(const tn_state *state, const tn_sink *sink)
{
    entities *all = state->self;
    if (sink->purpose == TN_STATE_SNAPSHOT) {
        transfer_save(describe_running, all, sink, VERSION);
        return;
    }
    write_batch batch = {.sink = sink};
    for (uint32_t i = 0; i < all->active.count; i++) {
        batch_write(&batch, &all->things.items[all->active.items[i]].now, sizeof(condition));
    }
    for (uint32_t i = 0; i < all->wires.count; i++) {
        batch_write(&batch, &all->wires.items[i].uses_left, sizeof(uint32_t));
    }
    batch_write(&batch, &all->next_spawn, sizeof all->next_spawn);
    batch_flush(&batch);
    copies_write(sink, LISTS_OF(all));
}

/* A checkpoint's last part. */
static tn_chunk lists_in(const entities *all, const tn_chunk *chunk)
{
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    (void)read_bytes(&reader, all->active.count * sizeof(condition) +
                                  (all->wires.count + (uint64_t)1) * sizeof(uint32_t));
    return (tn_chunk){.bytes = reader.next, .byte_count = reader.failed ? 0 : reader.left};
}

static void release_stored(const tn_host *host, stored_state *stored)
{
    ARRAY_RELEASE(host, &stored->things);
    ARRAY_RELEASE(host, &stored->uses);
    ARRAY_RELEASE(host, &stored->lists.messages);
    ARRAY_RELEASE(host, &stored->lists.visits);
    ARRAY_RELEASE(host, &stored->lists.players);
    ARRAY_RELEASE(host, &stored->lists.hops);
    ARRAY_RELEASE(host, &stored->lists.additions);
}

void release_staged(entities *all)
{
    if (all->staged) {
        release_stored(all->host, &all->staged->saved);
        release_stored(all->host, &all->staged->fresh);
        pairing_release(all->host, &all->staged->pairs);
        all->host->release(all->host, all->staged);
        all->staged = NULL;
    }
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    entities *all = state->self;
    release_staged(all);
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        const tn_chunk lists = lists_in(all, chunk);
        return copies_check(&lists, all->host, LISTS_OF(all), error);
    }
    staged_state *staged = all->staged = all->host->allocate(all->host, sizeof *staged);
    if (!staged) {
        return tn_fail_memory(error);
    }
    staged->saved.lists.host = staged->fresh.lists.host = all->host;
    tn_status status = tn_chunk_is_fresh(chunk) ? TN_OK
                                                : transfer_check(describe_stored, &staged->saved,
                                                                 chunk, VERSION, "entities", error);
    if (status == TN_OK && has_fresh_chunk(chunk)) {
        status = transfer_check(describe_stored, &staged->fresh, chunk->fresh, VERSION, "entities",
                                error);
    }
    return status == TN_OK ? fit_to_level(all, chunk, error) : status;
}

#define SWAP_ARRAYS(a, b)                                                                          \
    do {                                                                                           \
        const __typeof__(a) first = (a);                                                           \
        (a) = (b);                                                                                 \
        (b) = first;                                                                               \
    } while (0)

/* The messages keep their room, which is what stops a flood. */
static void commit_snapshot(entities *all, const tn_chunk *chunk)
{
    entities *lists = &all->staged->saved.lists;
    for (all->messages.count = 0; all->messages.count < lists->messages.count;
         all->messages.count++) {
        all->messages.items[all->messages.count] = lists->messages.items[all->messages.count];
    }
    SWAP_ARRAYS(all->visits, lists->visits);
    SWAP_ARRAYS(all->players, lists->players);
    SWAP_ARRAYS(all->hops, lists->hops);
    SWAP_ARRAYS(all->additions, lists->additions);
    all->next_spawn = lists->next_spawn;
    take_conditions(all, chunk);
    release_staged(all);
}

static void commit_checkpoint(entities *all, const tn_chunk *chunk)
{
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    for (uint32_t i = 0; i < all->active.count; i++) {
        read_copy(&reader, &all->things.items[all->active.items[i]].now, sizeof(condition));
    }
    for (uint32_t i = 0; i < all->wires.count; i++) {
        all->wires.items[i].uses_left = read_u32(&reader);
    }
    all->next_spawn = read_u32(&reader);
    copies_read(&reader, LISTS_OF(all));
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    entities *all = state->self;
    (chunk->purpose == TN_STATE_CHECKPOINT ? commit_checkpoint : commit_snapshot)(all, chunk);
    for (uint32_t i = 0; i < all->active.count; i++) {
        const uint32_t flags = all->things.items[all->active.items[i]].now.flags;
        all->any_unbuilt |= (flags & IS_UNBUILT) != 0;
        all->any_reattached |= (flags & IS_REATTACHED) != 0;
    }
}

static uint64_t hash(const tn_state *state)
{
    return transfer_hash(describe_running, state->self);
}

tn_state state_table(entities *all)
{
    return (tn_state){sizeof(tn_state), VERSION, all, save, check, commit, hash};
}
