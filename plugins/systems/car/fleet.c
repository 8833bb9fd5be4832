/* The list of cars, and what a game can ask of them. */
#include "car.h"
#include "common/base/by_slot.h"

static const float GROUND_REACH_METRES = 0.05f;
static const float IDLE_PITCH = 0.8f;
static const float PITCH_RANGE = 1.2f;

struct car *find_car(const struct fleet *fleet, tn_id id)
{
    const uint32_t at = SLOT_POSITION(&fleet->cars, id, tn_id_slot(id));
    return at < fleet->cars.count && fleet->cars.items[at].id == id &&
                   tn_body_read(fleet->scene.bodies, id).kind == TN_BODY_KINEMATIC
               ? &fleet->cars.items[at]
               : NULL;
}

tn_vec3 forward_of(const struct fleet *fleet, const struct car *car)
{
    return tn_bearing_forward(tn_body_definition(fleet->scene.bodies, car->id).facing, 0);
}

tn_status weigh_body(const struct fleet *fleet, const struct car *car, tn_error *error)
{
    const tn_bodies *bodies = fleet->scene.bodies;
    tn_body body = tn_body_definition(bodies, car->id);
    if (body.mass == weight_of(car)) {
        return TN_OK;
    }
    body.mass = weight_of(car);
    return bodies->redefine(bodies, car->id, &body, error);
}

/* Up to the size that the caller's header knows. */
static void give_model(tn_car_model *out, tn_car_model model)
{
    model.size = out->size < sizeof model ? out->size : sizeof model;
    memcpy(out, &model, model.size);
}

static void preset(const tn_cars *cars, uint32_t which, tn_car_model *model)
{
    give_model(model, preset_model(((const struct fleet *)cars->self)->scene.host, which));
}

/* NULL when memory runs out. */
static struct car *enlist(struct fleet *fleet, tn_id id)
{
    car_list *cars = &fleet->cars;
    if (!ARRAY_RESERVE(fleet->scene.host, cars, cars->count + 1)) {
        return NULL;
    }
    const uint32_t at = SLOT_POSITION(cars, id, tn_id_slot(id));
    if (at == cars->count || tn_id_slot(cars->items[at].id) != tn_id_slot(id)) {
        memmove(&cars->items[at + 1], &cars->items[at], (cars->count++ - at) * sizeof(struct car));
    }
    cars->items[at] = (struct car){
        .id = id, .tank = INFINITY, .fuel = INFINITY, .engine_on = true, .gear = 1, .freedom = 1};
    return &cars->items[at];
}

static tn_status set_model(const tn_cars *cars, tn_id id, const tn_car_model *given,
                           tn_error *error)
{
    struct fleet *fleet = cars->self;
    if (!given || !TN_HAS(tn_car_model, given, consumption)) {
        return tn_fail(error, TN_BAD_INPUT, "set tn_car_model.size to the struct's sizeof");
    }
    tn_car_model model;
    tn_widen(&model, sizeof model, given);
    if (tn_body_read(fleet->scene.bodies, id).kind != TN_BODY_KINEMATIC) {
        return tn_fail(error, TN_BAD_INPUT, "only a kinematic body can be a car");
    }
    if (refuse_bad_model(&model, error) != TN_OK) {
        return TN_BAD_INPUT;
    }
    struct car *car = find_car(fleet, id);
    if (!car && !(car = enlist(fleet, id))) {
        return tn_fail_memory(error);
    }
    car->model = model;
    car->has_ini_model = false;
    car->load = tn_min(car->load, model.max_load);
    limit_speed(car, car->speed);
    return weigh_body(fleet, car, error);
}

static tn_car readings_of(const struct car *car, float metre)
{
    const tn_car_model *model = &car->model;
    const float revs = car->engine_on ? car->rpm_fraction : 0;
    return (tn_car){
        .speed = car->speed,
        .kilometres_an_hour = fabsf(car->speed) / metre * 3.6f,
        .reversing = is_reversing(car, metre),
        .engine_on = car->engine_on,
        .gear = car->engine_on ? car->gear : TN_GEAR_NEUTRAL,
        .rpm = car->engine_on ? model->idle_rpm + (model->max_rpm - model->idle_rpm) * revs : 0,
        .rpm_fraction = revs,
        .engine_pitch = IDLE_PITCH + PITCH_RANGE * revs,
        .fuel = (float)car->fuel,
        .fuel_fraction = car->fuel < car->tank ? (float)(car->fuel / car->tank)
                         : car->fuel > 0       ? 1
                                               : 0,
        .out_of_fuel = car->fuel == 0,
        .load = car->load,
        .weight = weight_of(car),
        .odometer = (float)car->odometer};
}

static uint32_t read_car(const tn_cars *cars, tn_id id, tn_car *readings, tn_car_model *model)
{
    const struct fleet *fleet = cars->self;
    const struct car *car = find_car(fleet, id);
    if (readings) {
        *readings = car ? readings_of(car, fleet->scene.host->metre) : (tn_car){0};
    }
    if (model) {
        give_model(model, car ? car->model : (tn_car_model){0});
    }
    return car != NULL;
}

static uint32_t set_engine(const tn_cars *cars, tn_id id, uint32_t on)
{
    struct car *car = find_car(cars->self, id);
    return car ? (car->engine_on = on && car->fuel > 0) : 0;
}

static void set_speed(const tn_cars *cars, tn_id id, float speed)
{
    struct car *car = find_car(cars->self, id);
    if (car && isfinite(speed)) {
        limit_speed(car, speed);
        car->freedom = 1;
        car->velocity = tn_scale(forward_of(cars->self, car), car->speed);
        car->skid = tn_vec(0, 0, 0);
        tn_body_set_velocity(cars->bodies, id, car->velocity);
    }
}

static void set_load(const tn_cars *cars, tn_id id, float kilograms)
{
    struct car *car = find_car(cars->self, id);
    if (car && isfinite(kilograms)) {
        car->load = tn_clamp(kilograms, 0, car->model.max_load);
        (void)weigh_body(cars->self, car, NULL); /* the next tick tries again, and reports */
    }
}

static void fit_tank(const tn_cars *cars, tn_id id, float litres)
{
    struct car *car = find_car(cars->self, id);
    if (car && isfinite(litres) && litres >= 0) {
        car->tank = car->fuel = litres;
        car->engine_on &= litres > 0;
    }
}

static float refuel(const tn_cars *cars, tn_id id, float litres)
{
    struct car *car = find_car(cars->self, id);
    if (!car || !isfinite(litres) || litres <= 0 || car->fuel >= car->tank) {
        return 0;
    }
    const double before = car->fuel;
    car->fuel = before + litres < car->tank ? before + litres : car->tank;
    return (float)(car->fuel - before);
}

static uint32_t read_vehicle(const tn_vehicles *vehicles, tn_id id, tn_vehicle *vehicle)
{
    const struct fleet *fleet = vehicles->self;
    const struct car *car = find_car(fleet, id);
    *vehicle = (tn_vehicle){0};
    if (car) {
        const tn_vec3 down = {0, 0, -GROUND_REACH_METRES * fleet->scene.host->metre};
        vehicle->controls = car->controls;
        vehicle->ground = body_feel(&fleet->scene, id, down).object;
        vehicle->speed = car->speed;
    }
    return car != NULL;
}

static void set_controls(const tn_vehicles *vehicles, tn_id id, const tn_controls *controls)
{
    struct car *car = find_car(vehicles->self, id);
    if (car && controls &&
        tn_vec_finite(tn_vec(controls->throttle, controls->brake, controls->steer))) {
        car->controls =
            (tn_controls){tn_clamp(controls->throttle, 0, 1), tn_clamp(controls->brake, 0, 1),
                          tn_clamp(controls->steer, -1, 1), controls->handbrake != 0};
    }
}

void fill_tables(struct fleet *fleet)
{
    fleet->vehicles = (tn_vehicles){sizeof(tn_vehicles), 0, fleet, read_vehicle, set_controls};
    fleet->table = (tn_cars){.size = sizeof(tn_cars),
                             .self = fleet,
                             .bodies = fleet->scene.bodies,
                             .vehicles = &fleet->vehicles,
                             .preset = preset,
                             .set_model = set_model,
                             .read = read_car,
                             .set_engine = set_engine,
                             .set_speed = set_speed,
                             .set_load = set_load,
                             .fit_tank = fit_tank,
                             .refuel = refuel};
}
