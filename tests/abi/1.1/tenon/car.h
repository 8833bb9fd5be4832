/* Cars and trucks that are easy to follow by ear: kinematic bodies with one speed along their
 * facing. Drive them through TN_VEHICLES or tn_car_drive. One thread at a time. A call with an id
 * that is no car's, or with numbers that are not finite, does nothing and returns zeros. */
#ifndef TENON_CAR_H
#define TENON_CAR_H

#include "events.h"
#include "vehicles.h"
#include "words.h"

#define TN_CARS "tenon.cars/1"

/* The car a drove into b and lost `speed`. The number is the speed at which the two closed. */
#define TN_EVENT_CRASHED "crashed"
#define TN_EVENT_GEAR_CHANGED "gear_changed" /* the car a is now in the gear `number` */

#define TN_GEAR_REVERSE (-1)
#define TN_GEAR_NEUTRAL 0 /* while the engine is off */

#define TN_CAR_PRESET_CAR 0u
#define TN_CAR_PRESET_TRUCK 1u

/* What kind of car it is. Start from tn_car_preset(). Lengths and forces are native. */
typedef struct tn_car_model {
    uint32_t size;
    int32_t gears;
    float radius; /* of the sphere that tn_car_add makes */
    float mass;   /* empty */
    float max_load;
    float top_speed, reverse_speed;
    float engine_force, brake_force;
    float grip; /* the most that tyres can speed it up or slow it, as an acceleration */
    float rolling_resistance, engine_braking; /* accelerations too */
    float turn_radius;
    float turn_rate; /* the most, in radians a second */
    float idle_rpm, max_rpm;
    float consumption; /* litres in 100 km, empty and at full throttle */
} tn_car_model;

/* A car as it is now. */
typedef struct tn_car {
    float speed;              /* along its facing; negative in reverse */
    float kilometres_an_hour; /* never negative */
    uint32_t reversing;
    uint32_t engine_on;
    int32_t gear;
    float rpm;
    float rpm_fraction; /* 0 at idle and 1 at the limit */
    float engine_pitch; /* at which to play its sound: 0.8 to 2 */
    float fuel;         /* litres; infinite without a tank */
    float fuel_fraction;
    uint32_t out_of_fuel;
    float load;
    float weight; /* with the load, in kilograms */
    float odometer;
} tn_car;

typedef struct tn_cars tn_cars;
struct tn_cars {
    uint32_t size;
    uint32_t reserved;
    void *self;
    const tn_bodies *bodies; /* for the helpers below */
    const tn_vehicles *vehicles;

    /* Fills the model, up to its size, with one of the TN_CAR_PRESET_ kinds; an unknown one is a
     * car. */
    void (*preset)(const tn_cars *cars, uint32_t preset, tn_car_model *model);

    /* Makes a kinematic body a car: engine on, first gear, no load and no end of fuel. For one that
     * is a car already it changes only the model. Removing the body ends it. Refuses any other id.
     */
    tn_status (*set_model)(const tn_cars *cars, tn_id id, const tn_car_model *model,
                           tn_error *error);

    /* Returns 0 for an id that is no car's. Either pointer may be NULL. */
    uint32_t (*read)(const tn_cars *cars, tn_id id, tn_car *car, tn_car_model *model);

    /* Returns whether the engine runs afterwards. It does not start on an empty tank. */
    uint32_t (*set_engine)(const tn_cars *cars, tn_id id, uint32_t on);

    /* These two clamp to the model's limits. */
    void (*set_speed)(const tn_cars *cars, tn_id id, float speed);
    void (*set_load)(const tn_cars *cars, tn_id id, float kilograms);

    /* The tank starts full. `refuel` returns the litres that fitted. */
    void (*fit_tank)(const tn_cars *cars, tn_id id, float litres);
    float (*refuel)(const tn_cars *cars, tn_id id, float litres);
};

static inline tn_car_model tn_car_preset(const tn_cars *cars, uint32_t preset)
{
    tn_car_model model;
    model.size = sizeof model;
    cars->preset(cars, preset, &model);
    return model;
}

/* Adds a sphere tagged "car" or "truck", facing north. TN_ID_NONE when it is refused. */
static inline tn_id tn_car_add(const tn_cars *cars, uint32_t preset, tn_vec3 position,
                               tn_error *error)
{
    const tn_car_model model = tn_car_preset(cars, preset);
    const tn_id id =
        tn_body_add(cars->bodies, TN_BODY_KINEMATIC, position, tn_shape_sphere(model.radius),
                    preset == TN_CAR_PRESET_TRUCK ? "truck" : "car", error);
    if (id && cars->set_model(cars, id, &model, error) != TN_OK) {
        cars->bodies->remove(cars->bodies, id);
        return TN_ID_NONE;
    }
    return id;
}

static inline tn_car tn_car_read(const tn_cars *cars, tn_id id)
{
    tn_car car;
    cars->read(cars, id, &car, NULL);
    return car;
}

/* The controls hold until they are replaced. */
static inline void tn_car_drive(const tn_cars *cars, tn_id id, float throttle, float brake,
                                float steer, int handbrake)
{
    const tn_controls controls = {throttle, brake, steer, handbrake != 0};
    cars->vehicles->set_controls(cars->vehicles, id, &controls);
}

/* "54 kilometers per hour", or "reversing, 8 kilometers per hour". */
static inline tn_words tn_car_speed_words(const tn_cars *cars, tn_id id)
{
    const tn_car car = tn_car_read(cars, id);
    const long whole = lroundf(car.kilometres_an_hour);
    tn_words words;
    (void)snprintf(words.text, sizeof words.text, "%s%ld kilometer%s per hour",
                   car.reversing ? "reversing, " : "", whole, whole == 1 ? "" : "s");
    return words;
}

/* "reverse", "neutral", or the gear's number. */
static inline tn_words tn_car_gear_words(const tn_cars *cars, tn_id id)
{
    const int gear = tn_car_read(cars, id).gear;
    tn_words words;
    if (gear > 0) {
        (void)snprintf(words.text, sizeof words.text, "%d", gear);
    } else {
        (void)snprintf(words.text, sizeof words.text, "%s", gear ? "reverse" : "neutral");
    }
    return words;
}

/* This frame's first crash of the car, or NULL. */
static inline const tn_event *tn_event_crashed(const tn_events *events, tn_id car)
{
    return tn_event_of(events, TN_EVENT_CRASHED, car);
}

/* This frame's last change of its gear, or NULL. */
static inline const tn_event *tn_event_gear_changed(const tn_events *events, tn_id car)
{
    const tn_event *last = NULL;
    for (const tn_event *event = NULL;
         (event = tn_event_next(events, TN_EVENT_GEAR_CHANGED, event));) {
        last = event->a == car ? event : last;
    }
    return last;
}

#endif
