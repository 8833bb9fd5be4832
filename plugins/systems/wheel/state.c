/* Saving and restoring. A vehicle is stored as the name of its section in the ini, or the text with
 * which a game added it, and what it is doing. */
#include "common/io/newcomers.h"
#include "common/io/transfer.h"
#include "wheel.h"

#define VERSION 2u
#define LEAST_VEHICLE_BYTES 100u

/* A list of vehicles on its way into or out of a chunk. */
typedef struct listing {
    wheel_system *system;
    vehicle_list *fleet;
    uint32_t purpose;
    const tn_chunk *chunk; /* these three are for reading */
    tn_status status;
    tn_error *error;
} listing;

static void transfer_wheel(transfer *way, wheel_state *wheel)
{
    TRANSFER_FINITE(way, wheel->extension);
    TRANSFER_FINITE(way, wheel->roll);
    TRANSFER_FINITE(way, wheel->roll_rate);
    TRANSFER_FINITE(way, wheel->point);
    TRANSFER_FINITE(way, wheel->normal);
    TRANSFER_FINITE(way, wheel->surface_speed);
    TRANSFER_FINITE(way, wheel->surface_grip);
    TRANSFER_FINITE(way, wheel->load);
    TRANSFER_FINITE(way, wheel->along);
    TRANSFER_FINITE(way, wheel->across);
    TRANSFER_FINITE(way, wheel->slip_along);
    TRANSFER_FINITE(way, wheel->slip_across);
    TRANSFER_INTEGERS(way, wheel->ground);
    TRANSFER_INTEGERS(way, wheel->contents);
    TRANSFER_INTEGERS(way, wheel->surface_contents);
    transfer_name(way, wheel->material, sizeof wheel->material);
    transfer_require(way, wheel->surface_speed > 0);
}

static void transfer_since_version_2(transfer *way, vehicle_state *now)
{
    TRANSFER_FINITE(way, now->drift_side);
    TRANSFER_FINITE(way, now->drift_angle);
    TRANSFER_FINITE(way, now->drift_charge);
    TRANSFER_FINITE(way, now->hop_time);
    TRANSFER_FINITE(way, now->swing_heading);
    TRANSFER_FINITE(way, now->swing_rate);
    TRANSFER_FINITE(way, now->swing_time);
    TRANSFER_INTEGERS(way, now->handbrake_was_on);
    TRANSFER_INTEGERS(way, now->has_landed);
    for (meeting *entry = now->meetings; entry != now->meetings + MOST_MEETINGS; entry++) {
        TRANSFER_INTEGERS(way, entry->other);
        TRANSFER_FINITE(way, entry->time_left);
    }
    transfer_require(way, fabsf(now->drift_side) <= 1 && fabsf(now->drift_angle) <= 90 &&
                              now->drift_charge >= 0 && now->drift_charge <= HIGHEST_DRIFT_LEVEL);
}

static void transfer_fields(transfer *way, vehicle_state *now, uint32_t wheel_count)
{
    TRANSFER_FINITE(way, now->controls.throttle);
    TRANSFER_FINITE(way, now->controls.brake);
    TRANSFER_FINITE(way, now->controls.steer);
    TRANSFER_FINITE(way, now->turn);
    TRANSFER_FINITE(way, now->steer_angle);
    TRANSFER_FINITE(way, now->boost);
    TRANSFER_FINITE(way, now->air_time);
    TRANSFER_FINITE(way, now->trouble_time);
    TRANSFER_FINITE(way, now->safe_time);
    TRANSFER_FINITE(way, now->last_position);
    TRANSFER_INTEGERS(way, now->controls.handbrake);
    const uint32_t is_drifting = transfer_word(way, now->drift_side != 0);
    TRANSFER_INTEGERS(way, now->resting);
    TRANSFER_INTEGERS(way, now->respawn_asked);
    TRANSFER_INTEGERS(way, now->just_placed);
    TRANSFER_INTEGERS(way, now->laps);
    TRANSFER_INTEGERS(way, now->lap_ticks);
    TRANSFER_INTEGERS(way, now->waypoint);
    TRANSFER_INTEGERS(way, now->waypoints_passed);
    for (safe_place *place = now->safe; place != now->safe + TN_COUNT(now->safe); place++) {
        TRANSFER_FINITE(way, place->pose);
        TRANSFER_INTEGERS(way, place->waypoint);
        TRANSFER_INTEGERS(way, place->waypoints_passed);
    }
    for (uint32_t i = 0; i < wheel_count; i++) {
        transfer_wheel(way, &now->wheels[i]);
    }
    if (way->version >= 2) {
        transfer_since_version_2(way, now);
    } else {
        now->drift_side = is_drifting ? copysignf(1, now->turn) : 0;
        now->handbrake_was_on = now->controls.handbrake;
        now->has_landed = true;
    }
}

/* Version 1 held just the ini's vehicles, most often in today's order. */
static model *model_of_starter(const listing *list, uint32_t index, tn_id id)
{
    const wheel_system *system = list->system;
    for (uint32_t i = 0; i < system->starters.count; i++) {
        const starter *own = &system->starters.items[(index + i) % system->starters.count];
        if (list->chunk && tn_chunk_restored_id(list->chunk, own->id) == id) {
            return own->kind;
        }
    }
    return NULL;
}

/* Reading leaves it NULL where the ini no longer has its section. */
static void transfer_model(transfer *way, listing *list, uint32_t index, vehicle *kart)
{
    if (way->version < 2) {
        kart->kind = model_of_starter(list, index, kart->id);
        return;
    }
    const bool is_from_ini = transfer_word(way, kart->kind && kart->kind->is_from_ini);
    const char *key = transfer_text(way, kart->kind ? kart->kind->key : NULL);
    if (way->reader && !way->reader->failed &&
        !(kart->kind = find_model(list->system, is_from_ini, key)) && !is_from_ini) {
        list->status = model_of_text(list->system, "", key, &kart->kind, list->error);
        transfer_require(way, list->status == TN_OK);
    }
}

/* The ini may since have given it more wheels, or a shorter route. */
static void fit_to_model(vehicle *kart, uint32_t wheel_count)
{
    const vehicle_state stored = kart->now;
    *kart = vehicle_of(kart->id, kart->kind);
    vehicle_state *now = &kart->now;
    *now = stored;
    for (uint32_t i = wheel_count; i < kart->built->wheel_count; i++) {
        now->wheels[i] = now->wheels[0];
    }
    uint32_t *const waypoints[] = {&now->waypoint, &now->safe[0].waypoint, &now->safe[1].waypoint};
    for (uint32_t i = 0; kart->line && i < TN_COUNT(waypoints); i++) {
        *waypoints[i] = *waypoints[i] < kart->line->count ? *waypoints[i] : 0;
    }
}

static void describe(transfer *way, void *state)
{
    listing *list = state;
    vehicle_list *fleet = list->fleet;
    uint64_t level_hash = list->system->level_hash;
    TRANSFER_INTEGERS(way, level_hash);
    (void)transfer_word(way, list->system->level_has_falls);
    (void)TRANSFER_LENGTH(way, list->system->host, fleet, LEAST_VEHICLE_BYTES);
    const uint32_t count = fleet->count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count && !(way->reader && way->reader->failed); i++) {
        vehicle *kart = &fleet->items[kept];
        if (way->reader) {
            *kart = (vehicle){0};
        }
        TRANSFER_INTEGERS(way, kart->id);
        transfer_model(way, list, i, kart);
        const uint32_t wheels = transfer_word(way, kart->built ? kart->built->wheel_count : 0);
        transfer_require(way, wheels >= 1 && wheels <= MOST_WHEELS &&
                                  (kept == 0 || tn_id_slot(kart[-1].id) < tn_id_slot(kart->id)));
        if (list->purpose == TN_STATE_CHECKPOINT) {
            transfer_bytes(way, &kart->now, sizeof kart->now);
        } else {
            transfer_fields(way, &kart->now, wheels <= MOST_WHEELS ? wheels : 0);
        }
        if (way->reader && kart->kind) {
            fit_to_model(kart, wheels);
        }
        kept += kart->kind != NULL;
    }
    fleet->count = kept;
    if (way->reader && kept < count && transfer_is_whole(way)) {
        tn_log(
            list->system->host, TN_LOG_WARNING,
            "the ini has no [kart] for %u of the snapshot's vehicles, which are now plain bodies",
            count - kept);
    }
}

static listing own_listing(wheel_system *system, uint32_t purpose)
{
    return (listing){.system = system, .fleet = &system->fleet, .purpose = purpose};
}

static void save(const tn_state *state, const tn_sink *sink)
{
    listing list = own_listing(state->self, sink->purpose);
    transfer_save(describe, &list, sink, VERSION);
}

static uint64_t hash(const tn_state *state)
{
    listing list = own_listing(state->self, TN_STATE_SNAPSHOT);
    return transfer_hash(describe, &list);
}

static tn_status read_fleet(wheel_system *system, const tn_chunk *chunk, vehicle_list *fleet,
                            tn_error *error)
{
    listing list = {system, fleet, chunk->purpose, chunk, TN_OK, error};
    tn_error cause;
    const tn_status status = transfer_check(describe, &list, chunk, VERSION, "wheel", &cause);
    return list.status != TN_OK ? list.status
           : status != TN_OK    ? tn_fail(error, status, "%s", cause.message)
                                : TN_OK;
}

/* The ini's vehicles that the snapshot is without. */
static tn_status add_newcomers(wheel_system *system, const tn_chunk *chunk, tn_error *error)
{
    const array_handle staged = ARRAY_HANDLE(&system->staged);
    vehicle_list fresh = {0};
    tn_status status = read_fleet(system, chunk->fresh, &fresh, error);
    for (uint32_t i = 0; i < fresh.count && status == TN_OK; i++) {
        vehicle *kart = &fresh.items[i];
        kart->id = tn_chunk_newcomer(chunk, kart->id);
        if (lacks_newcomer(staged, kart->id) && !insert_newcomer(system->host, staged, kart)) {
            status = tn_fail_memory(error);
        }
    }
    ARRAY_RELEASE(system->host, &fresh);
    return status;
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    wheel_system *system = state->self;
    release_unused_models(system);
    const tn_status status = read_fleet(system, chunk, &system->staged, error);
    system->staged.count = tn_chunk_is_fresh(chunk) ? 0 : system->staged.count;
    return status == TN_OK && has_fresh_chunk(chunk) ? add_newcomers(system, chunk, error) : status;
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    wheel_system *system = state->self;
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    system->level_hash = read_u64(&reader);
    system->level_has_falls = read_u32(&reader);
    const vehicle_list old = system->fleet;
    system->fleet = system->staged;
    system->staged = old;
}

tn_state state_table(wheel_system *system)
{
    return (tn_state){sizeof(tn_state), VERSION, system, save, check, commit, hash};
}
