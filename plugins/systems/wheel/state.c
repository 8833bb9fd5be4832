/* Saving and restoring. The vehicles themselves come from the ini, so a snapshot holds only what
 * they are doing. One walk over the fields serves both directions. */
#include "common/base/hash.h"
#include "common/io/copies.h"
#include "wheel.h"

#define VERSION 1u

/* Writes to the sink if there is one, and otherwise reads. */
typedef struct transfer {
    const tn_sink *sink;
    byte_reader reader;
    uint32_t purpose;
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

static void move_fields(transfer *way, vehicle *kart)
{
    vehicle_state *now = &kart->now;
    MOVE_FLOATS(way, &now->controls.throttle, &now->controls.brake, &now->controls.steer,
                &now->turn, &now->steer_angle, &now->boost, &now->air_time, &now->trouble_time,
                &now->safe_time, XYZ(now->last_position));
    uint32_t *const counts[] = {&now->controls.handbrake, &now->drifting,    &now->resting,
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
    transfer way = {.sink = sink, .purpose = sink->purpose};
    write_u64(sink, system->level_hash);
    write_u32(sink, system->level_has_falls);
    write_u32(sink, system->fleet.count);
    for (uint32_t i = 0; i < system->fleet.count; i++) {
        write_u64(sink, system->fleet.items[i].id);
        write_u32(sink, system->fleet.items[i].built->wheel_count);
        move_vehicle(&way, &system->fleet.items[i]);
    }
}

/* Reads all of the chunk, and takes it on if `keep` is set. */
static tn_status load(wheel_system *system, const tn_chunk *chunk, bool keep, tn_error *error)
{
    transfer way = {.reader = byte_reader_over(chunk->bytes, chunk->byte_count),
                    .purpose = chunk->purpose};
    const uint64_t level_hash = read_u64(&way.reader);
    const uint32_t level_has_falls = read_u32(&way.reader);
    bool same_fleet = read_u32(&way.reader) == system->fleet.count;
    for (uint32_t i = 0; i < system->fleet.count && same_fleet && !way.reader.failed; i++) {
        vehicle trial = system->fleet.items[i];
        same_fleet =
            read_u64(&way.reader) == trial.id && read_u32(&way.reader) == trial.built->wheel_count;
        move_vehicle(&way, keep ? &system->fleet.items[i] : &trial);
    }
    if (!same_fleet || way.reader.failed || way.reader.left) {
        return tn_fail(
            error, TN_BAD_INPUT,
            "the state of wheel is damaged, or is of other vehicles or routes than this ini's");
    }
    if (keep) {
        system->level_hash = level_hash;
        system->level_has_falls = level_has_falls;
    }
    return TN_OK;
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    return chunk->version == VERSION
               ? load(state->self, chunk, false, error)
               : tn_fail(error, TN_UNSUPPORTED,
                         "the state of wheel is of version %u, and this one reads up to %u",
                         chunk->version, VERSION);
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    (void)load(state->self, chunk, true, NULL);
}

tn_state state_table(wheel_system *system)
{
    return (tn_state){sizeof(tn_state), VERSION, system, save, check, commit, hash_saved_state};
}
