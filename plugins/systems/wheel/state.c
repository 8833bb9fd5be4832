/* Saving and restoring. A vehicle is stored as the name of its section in the ini, or the text with
 * which a game added it, and what it is doing. One walk over the fields serves both directions. */
#include "common/base/hash.h"
#include "common/io/copies.h"
#include "wheel.h"

#define VERSION 2u
#define LEAST_VEHICLE_BYTES 100u

/* Writes to the sink if there is one, and otherwise reads. */
typedef struct transfer {
    const tn_sink *sink;
    byte_reader reader;
    uint32_t purpose, version;
} transfer;

static void move_u32(transfer *way, uint32_t *value)
{
    if (way->sink) {
        write_u32(way->sink, *value);
    } else {
        *value = read_u32(&way->reader);
    }
}

static void move_u64(transfer *way, uint64_t *value)
{
    if (way->sink) {
        write_u64(way->sink, *value);
    } else {
        *value = read_u64(&way->reader);
    }
}

/* The list ends with NULL. */
static void move_floats(transfer *way, float *const *values)
{
    for (; *values; values++) {
        if (way->sink) {
            write_float(way->sink, **values);
        } else {
            **values = read_finite(&way->reader);
        }
    }
}

#define MOVE_FLOATS(way, ...) move_floats((way), (float *const[]){__VA_ARGS__, NULL})
#define XYZ(vector) &(vector).x, &(vector).y, &(vector).z

static void move_wheel(transfer *way, wheel_state *wheel)
{
    MOVE_FLOATS(way, &wheel->extension, &wheel->roll, &wheel->roll_rate, XYZ(wheel->point),
                XYZ(wheel->normal), &wheel->surface_speed, &wheel->surface_grip, &wheel->load,
                &wheel->along, &wheel->across, &wheel->slip_along, &wheel->slip_across);
    move_u64(way, &wheel->ground);
    move_u32(way, &wheel->contents);
    move_u32(way, &wheel->surface_contents);
    if (way->sink) {
        write_text(way->sink, wheel->material);
    } else {
        (void)snprintf(wheel->material, sizeof wheel->material, "%s", read_text(&way->reader));
    }
    way->reader.failed |= !(wheel->surface_speed > 0);
}

static void move_waypoint(transfer *way, const vehicle *kart, uint32_t *index, uint32_t *passed)
{
    move_u32(way, index);
    move_u32(way, passed);
    way->reader.failed |= kart->line && *index >= kart->line->count;
}

static void move_since_version_2(transfer *way, vehicle_state *now)
{
    MOVE_FLOATS(way, &now->drift_side, &now->drift_angle, &now->drift_charge, &now->hop_time,
                XYZ(now->swing_heading), &now->swing_rate, &now->swing_time);
    move_u32(way, &now->handbrake_was_on);
    move_u32(way, &now->has_landed);
    for (meeting *entry = now->meetings; entry != now->meetings + MOST_MEETINGS; entry++) {
        move_u64(way, &entry->other);
        MOVE_FLOATS(way, &entry->time_left);
    }
    way->reader.failed |= fabsf(now->drift_side) > 1 || fabsf(now->drift_angle) > 90 ||
                          now->drift_charge < 0 || now->drift_charge > HIGHEST_DRIFT_LEVEL;
}

static void move_fields(transfer *way, vehicle *kart)
{
    vehicle_state *now = &kart->now;
    MOVE_FLOATS(way, &now->controls.throttle, &now->controls.brake, &now->controls.steer,
                &now->turn, &now->steer_angle, &now->boost, &now->air_time, &now->trouble_time,
                &now->safe_time, XYZ(now->last_position));
    uint32_t drifting = now->drift_side != 0;
    uint32_t *const counts[] = {&now->controls.handbrake, &drifting,         &now->resting,
                                &now->respawn_asked,      &now->just_placed, &now->laps,
                                &now->lap_ticks};
    for (uint32_t i = 0; i < TN_COUNT(counts); i++) {
        move_u32(way, counts[i]);
    }
    move_waypoint(way, kart, &now->waypoint, &now->waypoints_passed);
    for (safe_place *place = now->safe; place != now->safe + TN_COUNT(now->safe); place++) {
        MOVE_FLOATS(way, XYZ(place->pose.position), XYZ(place->pose.rotation),
                    &place->pose.rotation.w);
        move_waypoint(way, kart, &place->waypoint, &place->waypoints_passed);
    }
    for (uint32_t i = 0; i < kart->built->wheel_count; i++) {
        move_wheel(way, &now->wheels[i]);
    }
    if (way->version >= 2) {
        move_since_version_2(way, now);
    } else {
        now->drift_side = drifting ? copysignf(1, now->turn) : 0;
        now->handbrake_was_on = now->controls.handbrake;
        now->has_landed = true;
    }
}

static void move_vehicle(transfer *way, vehicle *kart)
{
    if (way->purpose != TN_STATE_CHECKPOINT) {
        move_fields(way, kart);
    } else if (way->sink) {
        way->sink->write(way->sink, &kart->now, sizeof kart->now);
    } else {
        read_copy(&way->reader, &kart->now, sizeof kart->now);
    }
}

static void save(const tn_state *state, const tn_sink *sink)
{
    const wheel_system *system = state->self;
    transfer way = {.sink = sink, .purpose = sink->purpose, .version = VERSION};
    write_u64(sink, system->level_hash);
    write_u32(sink, system->level_has_falls);
    write_u32(sink, system->fleet.count);
    for (uint32_t i = 0; i < system->fleet.count; i++) {
        write_u64(sink, system->fleet.items[i].id);
        write_u32(sink, system->fleet.items[i].kind->is_from_ini);
        write_text(sink, system->fleet.items[i].kind->key);
        write_u32(sink, system->fleet.items[i].built->wheel_count);
        move_vehicle(&way, &system->fleet.items[i]);
    }
}

/* Version 1 held just the ini's vehicles, in order. `kind` stays NULL for one that is not there. */
static tn_status read_model(wheel_system *system, transfer *way, uint32_t index, tn_id id,
                            model **kind, tn_error *error)
{
    if (way->version < 2) {
        const bool is_known =
            index < system->starters.count && system->starters.items[index].id == id;
        *kind = is_known ? system->starters.items[index].kind : NULL;
        return TN_OK;
    }
    const bool is_from_ini = read_u32(&way->reader);
    const char *key = read_text(&way->reader);
    *kind = find_model(system, is_from_ini, key);
    return *kind || is_from_ini || way->reader.failed ? TN_OK
                                                      : model_of_text(system, "", key, kind, error);
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    wheel_system *system = state->self;
    if (chunk->version > VERSION) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "the state of wheel is of version %u, and this one reads up to %u",
                       chunk->version, VERSION);
    }
    transfer way = {.reader = byte_reader_over(chunk->bytes, chunk->byte_count),
                    .purpose = chunk->purpose,
                    .version = chunk->version};
    (void)read_bytes(&way.reader, sizeof system->level_hash + sizeof system->level_has_falls);
    const uint32_t count = read_count(&way.reader, LEAST_VEHICLE_BYTES);
    vehicle_list *fleet = &system->staged;
    if (!ARRAY_RESERVE(system->host, fleet, count)) {
        return tn_fail_memory(error);
    }
    release_unused_models(system);
    for (fleet->count = 0; fleet->count < count && !way.reader.failed; fleet->count++) {
        vehicle *kart = &fleet->items[fleet->count];
        const tn_id id = read_u64(&way.reader);
        model *kind = NULL;
        const tn_status status = read_model(system, &way, fleet->count, id, &kind, error);
        if (status != TN_OK) {
            return status;
        }
        if (kind && read_u32(&way.reader) == kind->built.wheel_count &&
            (fleet->count == 0 || tn_id_slot(kart[-1].id) < tn_id_slot(id))) {
            *kart = vehicle_of(id, kind);
            move_vehicle(&way, kart);
        } else {
            way.reader.failed = true;
        }
    }
    return way.reader.failed || way.reader.left
               ? tn_fail(error, TN_BAD_INPUT,
                         "the state of wheel is damaged, or is of other vehicles or routes than "
                         "this ini's")
               : TN_OK;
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
    return (tn_state){sizeof(tn_state), VERSION, system, save, check, commit, hash_saved_state};
}
