/* Saving and restoring what changes: each thing's condition, the wires' uses, the messages on their
 * way, the visits and the players. The rest comes from the level. */
#include "common/base/hash.h"
#include "common/io/copies.h"
#include "format_1.h"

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

static void write_condition(const tn_sink *sink, const condition *now)
{
    write_u64(sink, now->body);
    write_u64(sink, now->field);
    write_u64(sink, now->activator);
    write_u32(sink, now->flags);
    write_u32(sink, now->phase);
    write_u32(sink, now->timer);
    write_u32(sink, now->stalled);
    write_u32(sink, now->count);
    write_u32(sink, now->corner);
    write_float(sink, now->progress);
    write_float(sink, now->speed);
    write_vec3(sink, now->position);
    write_u64(sink, now->joint);
    write_float(sink, now->goal);
    write_float(sink, now->yaw);
    write_float(sink, now->pitch);
    write_vec3(sink, now->shift);
    write_float(sink, now->pace);
    for (uint32_t i = 0; i < TN_COUNT(now->numbers); i++) {
        write_float(sink, now->numbers[i]);
    }
}

static void write_citation(const tn_sink *sink, citation source)
{
    write_u32(sink, source.thing);
    write_u32(sink, source.field);
}

static void write_player(const tn_sink *sink, const player *who)
{
    write_u64(sink, who->id);
    write_u32(sink, who->buttons);
    write_u32(sink, who->spared);
    write_u32(sink, who->dead);
    write_float(sink, who->harm);
    write_vec3(sink, who->drift);
    write_vec3(sink, who->home.position);
    write_float(sink, who->home.yaw);
    write_citation(sink, who->name);
    write_citation(sink, who->class_name);
    write_u32(sink, who->checkpoint);
    write_u32(sink, who->keys);
    write_u32(sink, who->restraints);
    write_float(sink, who->slowing);
}

static void save(const tn_state *state, const tn_sink *sink)
{
    const entities *all = state->self;
    write_u32(sink, all->active.count);
    write_u32(sink, all->wires.count);
    for (uint32_t i = 0; i < all->active.count; i++) {
        write_u32(sink, all->active.items[i]);
        const condition *now = &all->things.items[all->active.items[i]].now;
        if (sink->purpose == TN_STATE_CHECKPOINT) {
            sink->write(sink, now, sizeof *now);
        } else {
            write_condition(sink, now);
        }
    }
    for (uint32_t i = 0; i < all->wires.count; i++) {
        write_u32(sink, all->wires.items[i].uses_left);
    }
    write_u32(sink, all->messages.count);
    for (uint32_t i = 0; i < all->messages.count; i++) {
        const message *sent = &all->messages.items[i];
        write_u64(sink, sent->activator);
        write_citation(sink, sent->from);
        write_u32(sink, sent->to);
        write_u32(sink, sent->effect);
        write_u32(sink, sent->delay);
        write_float(sink, sent->amount);
    }
    write_u32(sink, all->visits.count);
    for (uint32_t i = 0; i < all->visits.count; i++) {
        write_u64(sink, all->visits.items[i].visitor);
        write_u64(sink, all->visits.items[i].sensor);
        write_u32(sink, all->visits.items[i].thing);
        write_u32(sink, all->visits.items[i].flags);
        write_u32(sink, all->visits.items[i].age);
    }
    write_u32(sink, all->players.count);
    for (uint32_t i = 0; i < all->players.count; i++) {
        write_player(sink, &all->players.items[i]);
    }
    write_u32(sink, all->next_spawn);
    write_u32(sink, all->hops.count);
    for (uint32_t i = 0; i < all->hops.count; i++) {
        write_u64(sink, all->hops.items[i].actor);
        write_u32(sink, all->hops.items[i].thing);
    }
    write_u32(sink, all->additions.count);
    for (uint32_t i = 0; i < all->additions.count; i++) {
        const addition *added = &all->additions.items[i];
        write_citation(sink, added->source);
        write_u32(sink, added->owner);
        write_u32(sink, added->cause);
        write_u32(sink, added->uses_left);
    }
}

/* The chunk is read twice by the same code: once to judge it and make room, once to keep it. */
typedef struct reading {
    entities *all;
    byte_reader bytes;
    bool is_format_1;
    bool keeps;
    bool out_of_memory;
} reading;

static void require(reading *from, bool holds)
{
    from->bytes.failed |= !holds;
}

static condition read_condition(reading *from, const thing *item)
{
    byte_reader *bytes = &from->bytes;
    condition now = {.body = read_u64(bytes), .pace = 1};
    now.field = read_u64(bytes);
    now.activator = read_u64(bytes);
    now.flags = read_u32(bytes);
    now.phase = read_u32(bytes);
    now.timer = read_u32(bytes);
    now.stalled = read_u32(bytes);
    now.count = read_u32(bytes);
    now.corner = read_u32(bytes);
    now.progress = read_finite(bytes);
    now.speed = read_finite(bytes);
    now.position = read_vec3(bytes);
    if (!from->is_format_1) {
        now.joint = read_u64(bytes);
        now.goal = read_finite(bytes);
        now.yaw = read_finite(bytes);
        now.pitch = read_finite(bytes);
        now.shift = read_vec3(bytes);
        now.pace = read_finite(bytes);
        for (uint32_t i = 0; i < TN_COUNT(now.numbers); i++) {
            now.numbers[i] = read_finite(bytes);
        }
    }
    require(from, now.corner == NO_THING || now.corner < from->all->things.count);
    require(from, now.phase <= PHASE_CLOSING && now.progress >= 0 && now.progress <= 1);
    require(from, item->kind == KIND_TIMER || (now.goal >= 0 && now.goal <= 1));
    require(from,
            item->kind != KIND_TRAIN || (now.corner < from->all->things.count && now.speed > 0 &&
                                         from->all->things.items[now.corner].kind == KIND_CORNER));
    return now;
}

static void read_things(reading *from, uint32_t purpose)
{
    entities *all = from->all;
    for (uint32_t i = 0; i < all->active.count; i++) {
        require(from, read_u32(&from->bytes) == all->active.items[i]);
        thing *item = &all->things.items[all->active.items[i]];
        condition now;
        if (purpose == TN_STATE_CHECKPOINT) {
            read_copy(&from->bytes, &now, sizeof now);
        } else {
            now = read_condition(from, item);
        }
        if (from->keeps) {
            item->now = now;
            all->any_unbuilt |= (now.flags & IS_UNBUILT) != 0;
        }
    }
    for (uint32_t i = 0; i < all->wires.count; i++) {
        const uint32_t uses_left = read_u32(&from->bytes);
        all->wires.items[i].uses_left = from->keeps ? uses_left : all->wires.items[i].uses_left;
    }
}

/* Format 1 is from when fewer classes, outputs and inputs ran, so it lists only some of the things
 * and wires. The others start afresh. */
static void read_things_of_format_1(reading *from, uint32_t thing_count, uint32_t wire_count)
{
    entities *all = from->all;
    require(from, thing_count <= from->bytes.left / THING_BYTES);
    if (from->keeps) {
        start_afresh(all);
    }
    for (uint32_t i = 0; i < thing_count && !from->bytes.failed; i++) {
        const uint32_t number = read_u32(&from->bytes);
        require(from, number < all->things.count);
        if (!from->bytes.failed) {
            const condition stored = read_condition(from, &all->things.items[number]);
            if (from->keeps) {
                take_format_1_condition(all, &all->things.items[number], stored);
            }
        }
    }
    const uint8_t *uses = read_bytes(&from->bytes, 4 * (uint64_t)wire_count);
    for (uint32_t i = 0; from->keeps && i < all->wires.count; i++) {
        wire *link = &all->wires.items[i];
        link->uses_left = link->uses;
        if (link->format_1_place && wire_count == all->format_1_wire_count) {
            byte_reader own = byte_reader_over(uses + 4 * (size_t)(link->format_1_place - 1), 4);
            link->uses_left = read_u32(&own);
        }
    }
}

static void read_messages(reading *from)
{
    entities *all = from->all;
    const uint32_t count = read_count(&from->bytes, MESSAGE_BYTES);
    require(from, count <= all->messages.capacity);
    for (uint32_t i = 0; i < count; i++) {
        message sent = {.activator = read_u64(&from->bytes)};
        sent.from.thing = read_u32(&from->bytes);
        sent.from.field = from->is_format_1 ? NO_FIELD : read_u32(&from->bytes);
        sent.to = read_u32(&from->bytes);
        sent.effect = read_u32(&from->bytes);
        sent.delay = read_u32(&from->bytes);
        sent.amount = from->is_format_1 ? 0 : read_finite(&from->bytes);
        require(from, (sent.to < all->things.count || sent.to >= TO_NAMED_PLAYERS) &&
                          sent.effect < INPUT_COUNT);
        if (from->keeps) {
            all->messages.items[i] = sent;
        }
    }
    all->messages.count = from->keeps ? count : all->messages.count;
}

static void read_visits(reading *from)
{
    entities *all = from->all;
    const uint32_t count = read_count(&from->bytes, VISIT_BYTES);
    from->out_of_memory |= !ARRAY_RESERVE(all->host, &all->visits, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        visit stay = {.visitor = read_u64(&from->bytes)};
        stay.sensor = read_u64(&from->bytes);
        stay.thing = read_u32(&from->bytes);
        const thing *item = stay.thing < all->things.count ? &all->things.items[stay.thing] : NULL;
        stay.flags = from->is_format_1 ? VISIT_ADMITTED : read_u32(&from->bytes);
        stay.age = from->is_format_1 ? 1 : read_u32(&from->bytes);
        const bool can_be = item && (is_volume(item) || goes_to_and_fro(item));
        require(from, stay.flags <= VISIT_ADMITTED && (can_be || (item && from->is_format_1)));
        if (from->keeps && can_be) {
            all->visits.items[kept++] = stay;
        }
    }
    all->visits.count = from->keeps ? kept : all->visits.count;
}

static citation read_citation(reading *from)
{
    citation source = {NO_THING, NO_FIELD};
    if (!from->is_format_1) {
        source.thing = read_u32(&from->bytes);
        source.field = read_u32(&from->bytes);
    }
    return source;
}

static void read_players(reading *from)
{
    entities *all = from->all;
    byte_reader *bytes = &from->bytes;
    const uint32_t count = read_count(bytes, PLAYER_BYTES);
    from->out_of_memory |= !ARRAY_RESERVE(all->host, &all->players, count);
    for (uint32_t i = 0; i < count; i++) {
        player who = {.id = read_u64(bytes)};
        who.buttons = read_u32(bytes);
        who.spared = read_u32(bytes);
        who.dead = read_u32(bytes);
        who.harm = read_finite(bytes);
        who.drift = read_vec3(bytes);
        who.home.position = read_vec3(bytes);
        who.home.yaw = read_finite(bytes);
        who.name = read_citation(from);
        who.class_name = read_citation(from);
        who.checkpoint = NO_THING;
        if (!from->is_format_1) {
            who.checkpoint = read_u32(bytes);
            who.keys = read_u32(bytes);
            who.restraints = read_u32(bytes) & TN_MOVER_RESTRAINTS;
            who.slowing = read_finite(bytes);
        }
        require(from, who.checkpoint == NO_THING || who.checkpoint < all->things.count);
        if (from->keeps) {
            all->players.items[i] = who;
        }
    }
    all->players.count = from->keeps ? count : all->players.count;
}

static void read_hops(reading *from)
{
    entities *all = from->all;
    const uint32_t count = from->is_format_1 ? 0 : read_count(&from->bytes, HOP_BYTES);
    from->out_of_memory |= !ARRAY_RESERVE(all->host, &all->hops, count);
    for (uint32_t i = 0; i < count; i++) {
        hop taken = {.actor = read_u64(&from->bytes)};
        taken.thing = read_u32(&from->bytes);
        if (from->keeps) {
            all->hops.items[i] = taken;
        }
    }
    all->hops.count = from->keeps ? count : all->hops.count;
}

static void read_additions(reading *from)
{
    entities *all = from->all;
    const uint32_t count = from->is_format_1 ? 0 : read_count(&from->bytes, ADDITION_BYTES);
    from->out_of_memory |= !ARRAY_RESERVE(all->host, &all->additions, count);
    for (uint32_t i = 0; i < count; i++) {
        addition added = {.source = read_citation(from)};
        added.owner = read_u32(&from->bytes);
        added.cause = read_u32(&from->bytes);
        added.uses_left = read_u32(&from->bytes);
        if (from->keeps) {
            all->additions.items[i] = added;
        }
    }
    all->additions.count = from->keeps ? count : all->additions.count;
}

static tn_status read_state(entities *all, const tn_chunk *chunk, bool keeps, tn_error *error)
{
    reading from = {all, byte_reader_over(chunk->bytes, chunk->byte_count), chunk->version == 1,
                    keeps, false};
    const uint32_t thing_count = read_u32(&from.bytes);
    const uint32_t wire_count = read_u32(&from.bytes);
    if (from.is_format_1) {
        read_things_of_format_1(&from, thing_count, wire_count);
    } else if (from.bytes.failed ||
               (thing_count == all->active.count && wire_count == all->wires.count)) {
        read_things(&from, chunk->purpose);
    } else {
        return tn_fail(error, TN_BAD_INPUT,
                       "the state has %u entities with %u links, and this level runs %u with %u; "
                       "use the level and the [entities] settings that it was saved with",
                       thing_count, wire_count, all->active.count, all->wires.count);
    }
    read_messages(&from);
    read_visits(&from);
    read_players(&from);
    const uint32_t next_spawn = read_u32(&from.bytes);
    all->next_spawn = keeps ? next_spawn : all->next_spawn;
    read_hops(&from);
    read_additions(&from);
    if (from.bytes.failed || from.bytes.left) {
        return tn_fail(error, TN_BAD_INPUT, "the state of entities is damaged");
    }
    return from.out_of_memory ? tn_fail_memory(error) : TN_OK;
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    if (chunk->version < 1 || chunk->version > VERSION) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "the state of entities is of version %u, and this one reads up to %d",
                       chunk->version, VERSION);
    }
    return read_state(state->self, chunk, false, error);
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    (void)read_state(state->self, chunk, true, NULL);
}

tn_state state_table(entities *all)
{
    return (tn_state){sizeof(tn_state), VERSION, all, save, check, commit, hash_saved_state};
}
