#include "frames.h"

#include "objects/slots.h"
#include "ties.h"

tn_status begin_history(struct scene *scene, bool is_client, tn_error *error)
{
    if (!scene->history &&
        !(scene->history = scene->host->allocate(scene->host, sizeof(net_history)))) {
        return tn_fail_memory(error);
    }
    if (scene->history->latest && scene->history->is_client != is_client) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "a simulation either captures frames or applies deltas, not both");
    }
    scene->history->is_client = is_client;
    net_frame *spare = &scene->history->spare;
    spare->objects.count = spare->words.count = spare->ignored.count = spare->joints.count = 0;
    return TN_OK;
}

void release_history(struct scene *scene)
{
    const tn_host *host = scene->host;
    net_history *history = scene->history;
    for (uint32_t i = 0; history && i <= TN_NET_FRAMES_KEPT; i++) {
        net_frame *moment = i < TN_NET_FRAMES_KEPT ? &history->ring[i] : &history->spare;
        ARRAY_RELEASE(host, &moment->objects);
        ARRAY_RELEASE(host, &moment->words);
        ARRAY_RELEASE(host, &moment->ignored);
        ARRAY_RELEASE(host, &moment->joints);
    }
    if (history) {
        ARRAY_RELEASE(host, &history->joint_marks);
        ARRAY_RELEASE(host, &history->local_joints);
        ARRAY_RELEASE(host, &history->bytes);
    }
    host->release(host, history);
}

const net_frame *kept_frame(const struct scene *scene, uint32_t number)
{
    const net_frame *moment =
        scene->history && number ? &scene->history->ring[number % TN_NET_FRAMES_KEPT] : NULL;
    return moment && moment->number == number ? moment : NULL;
}

const net_frame *latest_frame(const struct scene *scene)
{
    return kept_frame(scene, scene->history ? scene->history->latest : 0);
}

const frame_object *find_shared(const net_frame *moment, tn_id shared)
{
    uint32_t low = 0;
    for (uint32_t high = moment ? moment->objects.count : 0; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const frame_object *item = &moment->objects.items[middle];
        if (item->shared == shared) {
            return item;
        }
        if (tn_id_slot(item->shared) < tn_id_slot(shared)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

frame_object *add_frame_object(struct scene *scene, frame_object item)
{
    net_frame *moment = &scene->history->spare;
    const uint32_t count = word_count(item.kind);
    item.first_word = moment->words.count;
    if (!ARRAY_RESERVE(scene->host, &moment->words, (uint64_t)item.first_word + count) ||
        !ARRAY_PUSH(scene->host, &moment->objects, item)) {
        return NULL;
    }
    memset(moment->words.items + item.first_word, 0, count * sizeof(uint32_t));
    moment->words.count += count;
    return &moment->objects.items[moment->objects.count - 1];
}

uint32_t teleports_in(const net_frame *moment, const frame_object *item)
{
    const size_t at = item->kind == TN_BODY_ACTOR ? offsetof(actor_words, teleports)
                                                  : offsetof(body_words, teleports);
    return ((const uint8_t *)(moment->words.items + item->first_word))[at];
}

void keep_spare_frame(net_history *history)
{
    net_frame *place = &history->ring[history->spare.number % TN_NET_FRAMES_KEPT];
    const net_frame old = *place;
    *place = history->spare;
    history->spare = old;
    history->latest = place->number;
}

static float step_of(const struct scene *scene, uint32_t component)
{
    const float metre = scene->host->metre;
    return component < 3    ? TN_NET_POSITION_METRES * metre
           : component < 7  ? TN_NET_ROTATION
           : component < 10 ? TN_NET_VELOCITY_METRES * metre
                            : TN_NET_SPIN_RADIANS;
}

static body_words words_of_body(const struct scene *scene, const object *item)
{
    const body_motion motion = {item->pose, item->velocity, item->spin};
    body_words words = {.facing = item->facing,
                        .pitch = item->pitch,
                        .flags = item->flags,
                        .teleports = item->teleports};
    _Static_assert(sizeof motion == sizeof words.motion, "a word for each number");
    memcpy(words.motion, &motion, sizeof motion);
    memcpy(words.user_data, &item->user_data, sizeof words.user_data);
    for (uint32_t i = 0; item->kind == TN_BODY_DYNAMIC && i < TN_COUNT(words.motion); i++) {
        float value = 0;
        memcpy(&value, &words.motion[i], sizeof value);
        const double steps = floor((double)value / step_of(scene, i) + 0.5);
        words.motion[i] = (uint32_t)(int32_t)fmax(fmin(steps, INT32_MAX), -INT32_MAX);
    }
    return words;
}

body_motion motion_of_words(const struct scene *scene, uint32_t kind, const body_words *words)
{
    float values[TN_COUNT(words->motion)];
    memcpy(values, words->motion, sizeof values);
    for (uint32_t i = 0; kind == TN_BODY_DYNAMIC && i < TN_COUNT(values); i++) {
        values[i] = (float)((int32_t)words->motion[i] * (double)step_of(scene, i));
    }
    body_motion motion;
    memcpy(&motion, values, sizeof motion);
    return motion;
}

static bool capture_object(struct scene *scene, const object *item, uint32_t number)
{
    const frame_object *last = find_shared(latest_frame(scene), item->id);
    const bool is_as_defined = last && last->edition == item->edition;
    const bool is_same =
        is_as_defined || (last && scene->history->restore_count == scene->restore_count);
    const frame_object *added = add_frame_object(
        scene, (frame_object){.shared = item->id,
                              .local = item->id,
                              .edition = item->edition,
                              .born_at = is_same ? last->born_at : number,
                              .defined_at = is_as_defined ? last->defined_at : number,
                              .kind = item->kind,
                              .pose = item->pose});
    uint32_t *to = added ? scene->history->spare.words.items + added->first_word : NULL;
    if (to && item->actor) {
        const actor *character = item->actor;
        actor_words words = {character->state,
                             character->command.yaw,
                             character->command.pitch,
                             {0},
                             item->teleports};
        memcpy(words.user_data, &item->user_data, sizeof words.user_data);
        memcpy(to, &words, sizeof words);
    } else if (to) {
        const body_words words = words_of_body(scene, item);
        memcpy(to, &words, sizeof words);
    }
    return to;
}

static void capture_surroundings(struct scene *scene)
{
    net_history *history = scene->history;
    const material_list *materials = &scene->now.materials;
    const net_frame *last = latest_frame(scene);
    const uint64_t digest = materials->count ? hash_words(HASH_START, materials->items,
                                                          materials->count * sizeof(material))
                                             : 0;
    const uint32_t materials_at = digest != history->materials_digest ? history->spare.number
                                  : last                              ? last->around.materials_at
                                                                      : 0;
    history->spare.around = (surroundings){scene->now.origin, scene->now.gravity, materials_at};
    history->materials_digest = digest;
}

static uint32_t digest_of_frame(const net_frame *moment)
{
    uint64_t hash = hash_words(moment->tick, &moment->around, sizeof moment->around);
    for (uint32_t i = 0; i < moment->objects.count; i++) {
        const frame_object *item = &moment->objects.items[i];
        hash = hash_mix(hash_mix(hash, item->shared), item->defined_at);
    }
    hash = hash_words(hash, moment->words.items, moment->words.count * sizeof(uint32_t));
    hash = hash_words(hash, moment->ignored.items, moment->ignored.count * sizeof(id_pair));
    return (
        uint32_t)(hash_words(hash, moment->joints.items, moment->joints.count * sizeof(id_pair)) >>
                  32);
}

tn_status capture_frame(struct scene *scene, uint64_t local_categories, tn_error *error)
{
    const tn_status status = begin_history(scene, false, error);
    if (status != TN_OK) {
        return status;
    }
    net_history *history = scene->history;
    history->spare.number = history->latest + 1;
    history->spare.tick = scene->now.tick;
    for (uint32_t slot = 0; slot < scene->now.objects.count; slot++) {
        const object *item = &scene->now.objects.items[slot];
        const bool is_local =
            !item->definition || (local_categories && !item->actor &&
                                  !(item->definition->body.category & ~local_categories));
        if (!is_local && !capture_object(scene, item, history->spare.number)) {
            return tn_fail_memory(error);
        }
    }
    if (!capture_ties(scene)) {
        return tn_fail_memory(error);
    }
    capture_surroundings(scene);
    history->spare.digest = digest_of_frame(&history->spare);
    history->restore_count = scene->restore_count;
    keep_spare_frame(history);
    return TN_OK;
}
