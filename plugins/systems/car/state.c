/* Saving and restoring the cars. Their bodies are the scene's to save. */
#include "car.h"
#include "common/io/newcomers.h"
#include "common/io/transfer.h"

enum {
    VERSION = 2,
    LEAST_CAR_BYTES = 152,
};

#define ARRAYS_OF(fleet) ARRAY_HANDLES(ARRAY_HANDLE(&(fleet)->cars))

typedef struct listing {
    const tn_host *host;
    car_list *cars;
} listing;

static void transfer_between(transfer *way, float *value, float low, float high)
{
    TRANSFER_FINITE(way, *value);
    transfer_require(way, *value >= low && *value <= high);
}

static void transfer_amount(transfer *way, double *value)
{
    transfer_bytes(way, value, sizeof *value);
    transfer_require(way, *value >= 0);
}

static void transfer_model(transfer *way, tn_car_model *model)
{
    model_numbers numbers = numbers_of(model);
    TRANSFER_INTEGERS(way, model->gears);
    TRANSFER_FLOATS(way, numbers);
    if (way->reader) {
        set_numbers(model, &numbers);
        transfer_require(way, refuse_bad_model(model, NULL) == TN_OK);
    }
}

static void transfer_car(transfer *way, struct car *car)
{
    TRANSFER_INTEGERS(way, car->id);
    transfer_model(way, &car->model);
    transfer_between(way, &car->controls.throttle, 0, 1);
    transfer_between(way, &car->controls.brake, 0, 1);
    transfer_between(way, &car->controls.steer, -1, 1);
    car->controls.handbrake = transfer_word(way, car->controls.handbrake) != 0;
    transfer_between(way, &car->speed, -car->model.reverse_speed, car->model.top_speed);
    transfer_between(way, &car->load, 0, car->model.max_load);
    transfer_amount(way, &car->tank);
    transfer_amount(way, &car->fuel);
    transfer_amount(way, &car->odometer);
    car->engine_on = transfer_word(way, car->engine_on) != 0;
    TRANSFER_INTEGERS(way, car->stopping);
    TRANSFER_INTEGERS(way, car->gear);
    transfer_between(way, &car->rpm_fraction, 0, 1);
    transfer_between(way, &car->freedom, 0, 1);
    TRANSFER_FINITE(way, car->velocity);
    if (way->version < 2) {
        car->ini_load = -1;
        return;
    }
    TRANSFER_INTEGERS(way, car->has_ini_model);
    TRANSFER_FINITE(way, car->ini_load);
    TRANSFER_FINITE(way, car->skid);
    TRANSFER_FINITE(way, car->remainder);
    for (meeting *entry = car->meetings; entry != car->meetings + MOST_MEETINGS; entry++) {
        TRANSFER_INTEGERS(way, entry->other);
        transfer_between(way, &entry->time_left, 0, 1);
    }
}

static void describe(transfer *way, void *state)
{
    const listing *list = state;
    (void)TRANSFER_LENGTH(way, list->host, list->cars, LEAST_CAR_BYTES);
    for (uint32_t i = 0; i < list->cars->count; i++) {
        struct car *car = &list->cars->items[i];
        if (way->reader) {
            *car = (struct car){.model.size = sizeof(tn_car_model)};
        }
        transfer_car(way, car);
        transfer_require(way, i == 0 || tn_id_slot(car[-1].id) < tn_id_slot(car->id));
    }
}

static void save(const tn_state *state, const tn_sink *sink)
{
    struct fleet *fleet = state->self;
    if (sink->purpose == TN_STATE_CHECKPOINT) {
        copies_write(sink, ARRAYS_OF(fleet));
    } else {
        transfer_save(describe, &(listing){fleet->scene.host, &fleet->cars}, sink, VERSION);
    }
}

static void take_ini_settings(struct car *car, const struct car *fresh)
{
    if (car->has_ini_model) {
        car->model = fresh->model;
        car->speed = tn_clamp(car->speed, -car->model.reverse_speed, car->model.top_speed);
    }
    car->load = tn_min(car->load == car->ini_load ? fresh->load : car->load, car->model.max_load);
    car->ini_load = fresh->ini_load;
}

/* The ini's cars: those that the snapshot is without, and the models of the others. */
static tn_status follow_ini(struct fleet *fleet, const tn_chunk *chunk, tn_error *error)
{
    const tn_host *host = fleet->scene.host;
    const array_handle staged = ARRAY_HANDLE(&fleet->staged);
    car_list fresh = {0};
    tn_status status =
        transfer_check(describe, &(listing){host, &fresh}, chunk->fresh, VERSION, "car", error);
    for (uint32_t i = 0; i < fresh.count && status == TN_OK; i++) {
        struct car *car = &fresh.items[i];
        struct car *stored = find_by_id(staged, tn_chunk_restored_id(chunk, car->id));
        if (stored) {
            take_ini_settings(stored, car);
        }
        car->id = tn_chunk_newcomer(chunk, car->id);
        if (lacks_newcomer(staged, car->id) && !insert_newcomer(host, staged, car)) {
            status = tn_fail_memory(error);
        }
    }
    ARRAY_RELEASE(host, &fresh);
    return status;
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    struct fleet *fleet = state->self;
    const tn_host *host = fleet->scene.host;
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        return copies_check(chunk, host, ARRAYS_OF(fleet), error);
    }
    const tn_status status =
        transfer_check(describe, &(listing){host, &fleet->staged}, chunk, VERSION, "car", error);
    fleet->staged.count = tn_chunk_is_fresh(chunk) ? 0 : fleet->staged.count;
    return status == TN_OK && has_fresh_chunk(chunk) ? follow_ini(fleet, chunk, error) : status;
}

static uint64_t hash(const tn_state *state)
{
    struct fleet *fleet = state->self;
    return transfer_hash(describe, &(listing){fleet->scene.host, &fleet->cars});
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
    return (tn_state){sizeof(tn_state), VERSION, fleet, save, check, commit, hash};
}
