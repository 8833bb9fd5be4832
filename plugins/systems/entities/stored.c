/* Follows things through edits to the level. */
#include "stored.h"

#include "common/base/hash.h"
#include "format_1.h"
#include "run/run.h"

static uint64_t hash_of_text(uint64_t hash, const char *text)
{
    return hash_words(hash, text, strlen(text));
}

/* A compiler numbers "model", and an editor "id". */
thing_marks marks_of(const thing *item)
{
    const uint64_t kind =
        hash_of_text(hash_mix(HASH_START + item->kind, item->copy), item->class_name);
    thing_marks marks = {.name = item->name ? hash_of_text(kind, item->name) : 0,
                         .place = hash_words(hash_words(kind, &item->rest, sizeof item->rest),
                                             &item->bounds, sizeof item->bounds)};
    marks.whole = marks.place;
    for (uint32_t i = 0; i < item->record->field_count; i++) {
        const tn_field field = item->record->fields[i];
        if (field.value[0] != '*' && strcmp(field.key, "id") != 0) {
            marks.whole = hash_of_text(hash_of_text(marks.whole, field.key), field.value);
        }
    }
    return marks;
}

/* The last round takes the scene's word for it, and is all that format 1 has. */
enum {
    BY_BODY = 4,
    ROUNDS
};

static uint64_t key_of_thing(const void *context, uint32_t round, uint32_t side, uint32_t index)
{
    const entities *all = context;
    const staged_state *staged = all->staged;
    if (round == BY_BODY) {
        return side == 0 ? staged->saved.things.items[index].now.body
               : index < staged->fresh.things.count
                   ? tn_chunk_restored_id(staged->chunk, staged->fresh.things.items[index].now.body)
                   : TN_ID_NONE;
    }
    if (staged->chunk->version == 1) {
        return 0;
    }
    const thing_marks marks = side == 0 ? staged->saved.things.items[index].marks
                                        : marks_of(&all->things.items[all->active.items[index]]);
    const uint64_t keys[] = {marks.whole, hash_mix(marks.name, marks.place), marks.name,
                             marks.place};
    return keys[round];
}

static const stored_thing *find_stored(const stored_state *state, uint32_t number)
{
    uint32_t low = 0;
    for (uint32_t high = state->things.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        low = state->things.items[middle].number < number ? middle + 1 : low;
        high = low > middle ? high : middle;
    }
    return low < state->things.count && state->things.items[low].number == number
               ? &state->things.items[low]
               : NULL;
}

/* NO_THING for one that is gone. An inert thing is in no list, and format 1 counts no copies. */
static uint32_t number_now(const entities *all, const tn_chunk *chunk, uint32_t number)
{
    const stored_thing *old = find_stored(&all->staged->saved, number);
    if (old || (tn_chunk_patch(chunk) & TN_PATCH_LEVEL)) {
        return old ? old->number_now : NO_THING;
    }
    if (chunk->version == 1) {
        return number < all->originals.count ? all->originals.items[number] : NO_THING;
    }
    return number < all->things.count ? number : NO_THING;
}

static void renumber_lists(const entities *all, const tn_chunk *chunk, entities *lists)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < lists->messages.count; i++) {
        message sent = lists->messages.items[i];
        const bool is_special = sent.to >= TO_NAMED_PLAYERS;
        sent.from.thing = number_now(all, chunk, sent.from.thing);
        sent.to = is_special ? sent.to : number_now(all, chunk, sent.to);
        lists->messages.items[kept] = sent;
        kept += (is_special || sent.to != NO_THING) && kept < all->messages.capacity;
    }
    lists->messages.count = kept;
    kept = 0;
    for (uint32_t i = 0; i < lists->visits.count; i++) {
        visit stay = lists->visits.items[i];
        stay.thing = number_now(all, chunk, stay.thing);
        const thing *item = stay.thing == NO_THING ? NULL : &all->things.items[stay.thing];
        lists->visits.items[kept] = stay;
        kept += item && (is_volume(item) || goes_to_and_fro(item));
    }
    lists->visits.count = kept;
    for (uint32_t i = 0; i < lists->players.count; i++) {
        player *who = &lists->players.items[i];
        who->name.thing = number_now(all, chunk, who->name.thing);
        who->class_name.thing = number_now(all, chunk, who->class_name.thing);
        who->checkpoint = number_now(all, chunk, who->checkpoint);
    }
    for (uint32_t i = 0; i < lists->hops.count; i++) {
        lists->hops.items[i].thing = number_now(all, chunk, lists->hops.items[i].thing);
    }
    for (uint32_t i = 0; i < lists->additions.count; i++) {
        addition *added = &lists->additions.items[i];
        added->source.thing = number_now(all, chunk, added->source.thing);
        added->owner = number_now(all, chunk, added->owner);
    }
}

static tn_status check_thing(const entities *all, const tn_chunk *chunk, stored_thing *old,
                             tn_error *error)
{
    const uint32_t number = old->number_now;
    condition *now = &old->now;
    now->corner = number_now(all, chunk, now->corner);
    const thing *item = number == NO_THING ? NULL : &all->things.items[number];
    now->parent = item && !(now->flags & IS_REATTACHED) ? item->at_load.parent
                                                        : number_now(all, chunk, now->parent);
    if (item && item->kind == KIND_TRAIN &&
        (now->corner == NO_THING || all->things.items[now->corner].kind != KIND_CORNER)) {
        return tn_fail(error, TN_BAD_INPUT,
                       "the train \"%s\" was heading for a corner that this level lacks",
                       item->label);
    }
    return !item || ((item->kind == KIND_TIMER || (now->goal >= 0 && now->goal <= 1)) &&
                     (item->kind != KIND_TRAIN || now->speed > 0))
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT, "the state of entities is damaged");
}

/* What a new thing sends as the level starts. */
static bool add_first_messages(entities *all)
{
    staged_state *staged = all->staged;
    for (uint32_t i = 0; i < staged->fresh.lists.messages.count; i++) {
        const message sent = staged->fresh.lists.messages.items[i];
        const stored_thing *sender = find_stored(&staged->fresh, sent.from.thing);
        if (sender &&
            staged->pairs.partners[1].items[sender - staged->fresh.things.items] == UNPAIRED &&
            staged->saved.lists.messages.count < all->messages.capacity &&
            !ARRAY_PUSH(all->host, &staged->saved.lists.messages, sent)) {
            return false;
        }
    }
    return true;
}

tn_status fit_to_level(entities *all, const tn_chunk *chunk, tn_error *error)
{
    staged_state *staged = all->staged;
    const uint32_t counts[] = {staged->saved.things.count, all->active.count};
    staged->chunk = chunk;
    if (!pair_up(all->host, &staged->pairs, counts, ROUNDS, key_of_thing, all)) {
        return tn_fail_memory(error);
    }
    for (uint32_t i = 0; i < staged->saved.things.count; i++) {
        const uint32_t partner = staged->pairs.partners[0].items[i];
        staged->saved.things.items[i].number_now =
            partner == UNPAIRED ? NO_THING : all->active.items[partner];
    }
    tn_status status = chunk->version == 1 ? number_format_1(all, chunk, error) : TN_OK;
    for (uint32_t i = 0; i < staged->saved.things.count && status == TN_OK; i++) {
        status = check_thing(all, chunk, &staged->saved.things.items[i], error);
    }
    renumber_lists(all, chunk, &staged->saved.lists);
    return status != TN_OK || chunk->version == 1 || add_first_messages(all)
               ? status
               : tn_fail_memory(error);
}

/* The scene has carried over the bodies that were there at the start, with their new labels. */
static tn_id body_called(const entities *all, const thing *item, const char *suffix)
{
    char name[sizeof item->label + sizeof ".field"];
    (void)snprintf(name, sizeof name, "%s%s", item->label, suffix);
    const tn_object body = tn_body_read(all->bodies, all->bodies->find(all->bodies, name));
    return body.user_data == number_of(all, item) &&
                   strcmp(body.tag, *suffix ? "field" : item->class_name) == 0
               ? body.id
               : TN_ID_NONE;
}

/* Those that were made later have old labels. A prop stays, whatever has become of its entity. */
static void remove_if_disowned(const entities *all, tn_id id)
{
    const tn_object body = tn_body_read(all->bodies, id);
    const thing *item =
        body.user_data < all->things.count ? &all->things.items[body.user_data] : NULL;
    if (body.id && body.kind != TN_BODY_DYNAMIC && body.kind != TN_BODY_ACTOR &&
        !(item && (body_called(all, item, "") == id || body_called(all, item, ".field") == id))) {
        all->bodies->remove(all->bodies, id);
    }
}

/* The next tick steers it, if its thing is moving. */
static void put_body(const entities *all, const thing *item)
{
    all->bodies->place(all->bodies, item->now.body, pose_of(all, item));
    all->bodies->set_velocity(all->bodies, item->now.body, tn_vec(0, 0, 0), tn_vec(0, 0, 0));
}

static void claim_bodies(entities *all, thing *item, bool was_there, bool is_edited)
{
    condition *now = &item->now;
    const bool wants_body = now->body != TN_ID_NONE;
    const bool was_removed = wants_body && !was_there && !is_edited;
    const bool keeps_prop = item->kind == KIND_PROP && thing_behind(all, now->body) == item;
    now->body = keeps_prop ? now->body : body_called(all, item, "");
    now->field = body_called(all, item, ".field");
    if (!wants_body || !now->body || ((item->traits & ON_NEARBY) && !now->field)) {
        all->bodies->remove(all->bodies, now->body);
        all->bodies->remove(all->bodies, now->field);
        now->body = now->field = TN_ID_NONE;
        now->flags |= wants_body && !was_removed ? IS_UNBUILT : 0;
    } else if (is_edited && item->kind != KIND_PROP) {
        put_body(all, item);
    }
}

/* NULL for a thing that is new. */
static const stored_thing *saved_partner(const staged_state *staged, uint32_t index)
{
    const uint32_t partner = staged->pairs.partners[1].items[index];
    return partner == UNPAIRED ? NULL : &staged->saved.things.items[partner];
}

static void take_condition(entities *all, const tn_chunk *chunk, uint32_t index)
{
    const staged_state *staged = all->staged;
    thing *item = &all->things.items[all->active.items[index]];
    const stored_thing *old = saved_partner(staged, index);
    if (old) {
        item->now = old->now;
    } else if (index < staged->fresh.things.count) {
        item->now = staged->fresh.things.items[index].now;
        item->now.body = tn_chunk_restored_id(chunk, item->now.body);
        item->now.field = tn_chunk_restored_id(chunk, item->now.field);
        item->now.joint = tn_chunk_restored_id(chunk, item->now.joint);
    } else {
        item->now = item->at_load;
        item->now.flags = item->copy ? IS_KILLED : item->now.flags | IS_UNBUILT;
    }
    for (uint32_t i = 0; i < item->wire_count; i++) {
        wire *link = &all->wires.items[item->first_wire + i];
        link->uses_left = old && old->wire_count == item->wire_count
                              ? staged->saved.uses.items[old->first_use + i]
                              : link->uses;
    }
}

static void follow_edits(entities *all)
{
    const staged_state *staged = all->staged;
    for (uint32_t i = 0; i < all->active.count; i++) {
        thing *item = &all->things.items[all->active.items[i]];
        const stored_thing *old = saved_partner(staged, i);
        claim_bodies(all, item, tn_body_read(all->bodies, item->now.body).id != TN_ID_NONE,
                     !old || old->marks.whole != marks_of(item).whole);
    }
    char names[600] = "";
    for (uint32_t i = 0; i < staged->saved.things.count; i++) {
        const stored_thing *old = &staged->saved.things.items[i];
        remove_if_disowned(all, old->now.body);
        remove_if_disowned(all, old->now.field);
        const size_t used = strlen(names);
        if (old->number_now == NO_THING) {
            (void)snprintf(names + used, sizeof names - used, "%s\"%s\"", used ? ", " : "",
                           old->label);
        }
    }
    if (names[0]) {
        tn_log(all->host, TN_LOG_WARNING,
               "%s%s: its state is left out, as no such entity is in the level", names,
               strlen(names) + 1 == sizeof names ? "..." : "");
    }
}

/* An edit may have moved it, or taken the brushes of a body that the level began without. */
static void follow_edit_in_format_1(entities *all, thing *item)
{
    if (!item->now.body || item->kind == KIND_PROP) {
        return;
    }
    const tn_object body = tn_body_read(all->bodies, item->now.body);
    if (!body.id) {
        remove_bodies(all, item);
    } else if (tn_length(tn_sub(body.pose.position, pose_of(all, item).position)) >
               all->host->inch) {
        put_body(all, item);
    }
}

/* Format 1 is from when fewer classes, outputs and inputs ran, so it lists only some of the things
 * and wires. The others start afresh. */
static void take_format_1(entities *all, const tn_chunk *chunk)
{
    const stored_state *saved = &all->staged->saved;
    start_afresh(all);
    for (uint32_t i = 0; i < saved->things.count; i++) {
        const stored_thing *old = &saved->things.items[i];
        if (old->number_now != NO_THING) {
            take_format_1_condition(all, &all->things.items[old->number_now], old->now);
        } else {
            all->bodies->remove(all->bodies, old->now.field);
        }
    }
    for (uint32_t i = 0; (tn_chunk_patch(chunk) & TN_PATCH_LEVEL) && i < all->active.count; i++) {
        follow_edit_in_format_1(all, &all->things.items[all->active.items[i]]);
    }
    for (uint32_t i = 0; i < all->wires.count; i++) {
        wire *link = &all->wires.items[i];
        link->uses_left =
            link->format_1_place && link->uses && saved->uses.count == all->format_1_wire_count
                ? saved->uses.items[link->format_1_place - 1]
                : link->uses;
    }
}

void take_conditions(entities *all, const tn_chunk *chunk)
{
    if (chunk->version == 1) {
        take_format_1(all, chunk);
        return;
    }
    for (uint32_t i = 0; i < all->active.count; i++) {
        take_condition(all, chunk, i);
    }
    if (tn_chunk_patch(chunk) & TN_PATCH_LEVEL) {
        follow_edits(all);
    }
}
