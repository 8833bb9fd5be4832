/* Saving and restoring the cars. Their bodies are the scene's to save. */
#include "car.h"
#include "common/base/hash.h"
#include "common/io/copies.h"

enum {
    VERSION = 2,
    LEAST_CAR_BYTES = 152,
};

#define ARRAYS_OF(fleet) ARRAY_HANDLES(ARRAY_HANDLE(&(fleet)->cars))

/* Fails on a negative number, and on NaN. */
static double read_amount(byte_reader *reader)
{
    const uint64_t bits = read_u64(reader);
    double value;
    memcpy(&value, &bits, sizeof value);
    reader->failed |= !(value >= 0);
    return value;
}

static float read_between(byte_reader *reader, float low, float high)
{
    const float value = read_finite(reader);
    reader->failed |= value < low || value > high;
    return value;
}

static void write_car(const tn_sink *sink, const struct car *car)
{
    write_u64(sink, car->id);
    write_u32(sink, (uint32_t)car->model.gears);
    const model_numbers numbers = numbers_of(&car->model);
    for (uint32_t i = 0; i < MODEL_NUMBERS; i++) {
        write_float(sink, numbers.values[i]);
    }
    write_float(sink, car->controls.throttle);
    write_float(sink, car->controls.brake);
    write_float(sink, car->controls.steer);
    write_u32(sink, car->controls.handbrake);
    write_float(sink, car->speed);
    write_float(sink, car->load);
    write_double(sink, car->tank);
    write_double(sink, car->fuel);
    write_double(sink, car->odometer);
    write_u32(sink, car->engine_on);
    write_u32(sink, car->stopping);
    write_u32(sink, (uint32_t)car->gear);
    write_float(sink, car->rpm_fraction);
    write_float(sink, car->freedom);
    write_vec3(sink, car->velocity);
    write_vec3(sink, car->skid);
    write_vec3(sink, car->remainder);
    for (const meeting *entry = car->meetings; entry != car->meetings + MOST_MEETINGS; entry++) {
        write_u64(sink, entry->other);
        write_float(sink, entry->time_left);
    }
}

static struct car read_car(byte_reader *reader, uint32_t version)
{
    struct car car = {.id = read_u64(reader), .model.size = sizeof(tn_car_model)};
    car.model.gears = (int32_t)read_u32(reader);
    model_numbers numbers;
    for (uint32_t i = 0; i < MODEL_NUMBERS; i++) {
        numbers.values[i] = read_float(reader);
    }
    set_numbers(&car.model, &numbers);
    reader->failed |= refuse_bad_model(&car.model, NULL) != TN_OK;
    car.controls.throttle = read_between(reader, 0, 1);
    car.controls.brake = read_between(reader, 0, 1);
    car.controls.steer = read_between(reader, -1, 1);
    car.controls.handbrake = read_u32(reader) != 0;
    car.speed = read_between(reader, -car.model.reverse_speed, car.model.top_speed);
    car.load = read_between(reader, 0, car.model.max_load);
    car.tank = read_amount(reader);
    car.fuel = read_amount(reader);
    car.odometer = read_amount(reader);
    car.engine_on = read_u32(reader) != 0;
    car.stopping = read_u32(reader);
    car.gear = (int32_t)read_u32(reader);
    car.rpm_fraction = read_between(reader, 0, 1);
    car.freedom = read_between(reader, 0, 1);
    car.velocity = read_vec3(reader);
    if (version < 2) {
        return car;
    }
    car.skid = read_vec3(reader);
    car.remainder = read_vec3(reader);
    for (meeting *entry = car.meetings; entry != car.meetings + MOST_MEETINGS; entry++) {
        entry->other = read_u64(reader);
        entry->time_left = read_between(reader, 0, 1);
    }
    return car;
}

static void save(const tn_state *state, const tn_sink *sink)
{
    struct fleet *fleet = state->self;
    if (sink->purpose == TN_STATE_CHECKPOINT) {
        copies_write(sink, ARRAYS_OF(fleet));
        return;
    }
    const car_list *cars = &fleet->cars;
    write_u32(sink, cars->count);
    for (uint32_t i = 0; i < cars->count; i++) {
        write_car(sink, &cars->items[i]);
    }
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    struct fleet *fleet = state->self;
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        return copies_check(chunk, fleet->scene.host, ARRAYS_OF(fleet), error);
    }
    if (chunk->version > VERSION) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "the cars were saved in version %u, which is after %d", chunk->version,
                       VERSION);
    }
    car_list *cars = &fleet->staged;
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    const uint32_t count = read_count(&reader, LEAST_CAR_BYTES);
    if (!ARRAY_RESERVE(fleet->scene.host, cars, count)) {
        return tn_fail_memory(error);
    }
    for (cars->count = 0; cars->count < count; cars->count++) {
        struct car *car = &cars->items[cars->count];
        *car = read_car(&reader, chunk->version);
        reader.failed |= cars->count > 0 && tn_id_slot(car[-1].id) >= tn_id_slot(car->id);
    }
    return reader.failed || reader.left
               ? tn_fail(error, TN_BAD_INPUT, "the state of car is damaged")
               : TN_OK;
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    struct fleet *fleet = state->self;
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        copies_commit(chunk, ARRAYS_OF(fleet));
        return;
    }
    const car_list old = fleet->cars;
    fleet->cars = fleet->staged;
    fleet->staged = old;
}

tn_state state_table(struct fleet *fleet)
{
    return (tn_state){sizeof(tn_state), VERSION, fleet, save, check, commit, hash_saved_state};
}
