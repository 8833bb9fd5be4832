/* The calls of the standard interfaces that systems offer. The scene is in every simulation, so
 * whichever plugin offers one of them is scripted and recorded without describing it. This is a
 * part of calls.c, whose constant list needs the counts. */
#ifndef SCENE_SYSTEM_CALLS_H
#define SCENE_SYSTEM_CALLS_H

#include <tenon/car.h>
#include <tenon/describe.h>
#include <tenon/entities.h>
#include <tenon/events.h>
#include <tenon/vehicles.h>
#include <tenon/walk.h>
#include <tenon/wheels.h>

#define TURNING (1u << TN_BODY_DYNAMIC | 1u << TN_BODY_KINEMATIC)
#define BODIES (TURNING | 1u << TN_BODY_FIXED | 1u << TN_BODY_SENSOR)

static uint32_t is_vehicle(const void *table, tn_id id)
{
    const tn_vehicles *vehicles = table;
    tn_vehicle vehicle = {0};
    return vehicles->read(vehicles, id, &vehicle);
}

static uint32_t is_car(const void *table, tn_id id)
{
    const tn_cars *cars = table;
    tn_car car;
    return cars->read(cars, id, &car, NULL);
}

static uint32_t is_kart(const void *table, tn_id id)
{
    const tn_wheels *wheels = table;
    tn_kart kart;
    return wheels->kart(wheels, id, &kart);
}

/* Defines set_FIELD, which leaves the other controls as they are. */
#define DEFINE_CONTROL(type, field)                                                                \
    static void set_##field(const tn_vehicles *vehicles, tn_id id, type value)                     \
    {                                                                                              \
        tn_vehicle vehicle = {0};                                                                  \
        if (vehicles->read(vehicles, id, &vehicle)) {                                              \
            vehicle.controls.field = value;                                                        \
            vehicles->set_controls(vehicles, id, &vehicle.controls);                               \
        }                                                                                          \
    }
DEFINE_CONTROL(float, throttle)
DEFINE_CONTROL(float, brake)
DEFINE_CONTROL(float, steer)
DEFINE_CONTROL(uint32_t, handbrake)

static tn_status status_of(tn_walk_result result, tn_error *error)
{
    return result.status == TN_OK ? TN_OK : tn_fail_memory(error);
}

static tn_status move_by(const tn_walking *walking, tn_id id, tn_vec3 delta, tn_error *error)
{
    return status_of(tn_walk_by(walking, id, delta), error);
}

static tn_status move_forward(const tn_walking *walking, tn_id id, float distance, tn_error *error)
{
    return status_of(tn_walk_forward(walking, id, distance), error);
}

static tn_status strafe(const tn_walking *walking, tn_id id, float distance, tn_error *error)
{
    return status_of(tn_walk_strafe(walking, id, distance), error);
}

static tn_status move_up(const tn_walking *walking, tn_id id, float distance, tn_error *error)
{
    return status_of(tn_walk_up(walking, id, distance), error);
}

static const void *ini_map(const void *table)
{
    const tn_walking *walking = table;
    return walking->ini_map(walking);
}

/* Raises an event with the words for where `other` is, if there are any. */
static tn_status announce(const tn_walking *walking, tn_id id, tn_id other, const tn_host *host,
                          tn_error *error)
{
    const tn_events *events = tn_host_table(host, TN_EVENTS);
    const tn_words words = tn_walk_describe(walking, id, other);
    tn_event event = tn_event_between(TN_EVENT_DESCRIBED, id, other);
    event.detail = "text";
    event.text = words.text;
    return words.text[0] ? events->raise(events, &event, error) : TN_OK;
}

/* clang-format off */
#define VEHICLE_CALLS(CALL, HELPER) \
    HELPER(tn_vehicles, void, throttle, set_throttle, "presses the throttle", \
           TN_ARG_ID_OF(id, TURNING), TN_ARG_NUMBER_IN(throttle, NONE, "0", "1")) \
    HELPER(tn_vehicles, void, brake, set_brake, "presses the brake", \
           TN_ARG_ID_OF(id, TURNING), TN_ARG_NUMBER_IN(brake, NONE, "0", "1")) \
    HELPER(tn_vehicles, void, steer, set_steer, "turns the steering wheel", \
           TN_ARG_ID_OF(id, TURNING), TN_ARG_NUMBER_IN(steer, NONE, "-1", "1")) \
    HELPER(tn_vehicles, void, handbrake, set_handbrake, "pulls the handbrake", \
           TN_ARG_ID_OF(id, TURNING), TN_ARG_SWITCH(handbrake)) \
    CALL(tn_vehicles, void, set_controls, "drives a vehicle", \
         TN_ARG_ID(id), TN_ARG_STRUCT(controls, tn_controls))

#define CAR_CALLS(CALL, HELPER) \
    CALL(tn_cars, tn_status, set_model, "makes a body a car", \
         TN_ARG_ID(id), TN_ARG_SIZED(model, tn_car_model), TN_ARG_ERROR) \
    CALL(tn_cars, uint32_t, set_engine, "starts or stops a car's engine", \
         TN_ARG_ID(id), TN_ARG_SWITCH(on)) \
    CALL(tn_cars, void, set_speed, "sets a car's speed", TN_ARG_ID(id), TN_ARG_NUMBER(speed, SPEED)) \
    CALL(tn_cars, void, set_load, "sets what a car carries", \
         TN_ARG_ID(id), TN_ARG_NUMBER_IN(kilograms, MASS, "0", NULL)) \
    CALL(tn_cars, void, fit_tank, "gives a car a full tank of that size", \
         TN_ARG_ID(id), TN_ARG_NUMBER_IN(litres, NONE, "0", NULL)) \
    CALL(tn_cars, float, refuel, "adds to a car's fuel", \
         TN_ARG_ID(id), TN_ARG_NUMBER_IN(litres, NONE, "0", NULL))

#define KART_CALLS(CALL, HELPER) \
    CALL(tn_wheels, void, boost, "boosts a kart for a time", \
         TN_ARG_ID(id), TN_ARG_NUMBER_IN(seconds, TIME, "0", NULL)) \
    CALL(tn_wheels, void, respawn, "puts a kart back on the track", TN_ARG_ID(id)) \
    CALL(tn_wheels, tn_status, add, "makes a kart, from the keys of a [kart] section", \
         TN_ARG_TEXT(name), TN_ARG_VECTOR(position, LENGTH), TN_ARG_NUMBER(yaw, ANGLE), \
         TN_ARG_TEXT(settings), TN_ARG_OUTPUT(id, tn_id), TN_ARG_ERROR)

#define WALKING_CALLS(CALL, HELPER) \
    HELPER(tn_walking, tn_status, move_by, move_by, "walks a body by that much", \
           TN_ARG_ID_OF(id, TURNING), TN_ARG_VECTOR(delta, LENGTH), TN_ARG_ERROR) \
    HELPER(tn_walking, tn_status, move_forward, move_forward, "walks a body the way it faces", \
           TN_ARG_ID_OF(id, TURNING), TN_ARG_NUMBER(distance, LENGTH), TN_ARG_ERROR) \
    HELPER(tn_walking, tn_status, strafe, strafe, "walks a body to its right", \
           TN_ARG_ID_OF(id, TURNING), TN_ARG_NUMBER(distance, LENGTH), TN_ARG_ERROR) \
    HELPER(tn_walking, tn_status, move_up, move_up, "lifts a body", \
           TN_ARG_ID_OF(id, TURNING), TN_ARG_NUMBER(distance, LENGTH), TN_ARG_ERROR) \
    HELPER(tn_walking, float, turn, tn_walk_turn, "turns a body clockwise", \
           TN_ARG_ID_OF(id, BODIES), TN_ARG_NUMBER(degrees, ANGLE)) \
    HELPER(tn_walking, float, tilt, tn_walk_tilt, "adds to a body's pitch", \
           TN_ARG_ID_OF(id, BODIES), TN_ARG_NUMBER(degrees, ANGLE)) \
    HELPER(tn_walking, void, look_at, tn_walk_look_at, "faces a body towards a point", \
           TN_ARG_ID_OF(id, BODIES), TN_ARG_VECTOR(point, LENGTH)) \
    HELPER(tn_walking, tn_status, describe, announce, "says where another object is, as an event", \
           TN_ARG_ID(id), TN_ARG_ID(other), TN_ARG_HOST, TN_ARG_ERROR) \
    CALL(tn_walking, void, move_by, "walks a body by that much", \
         TN_ARG_ID_OF(id, TURNING), TN_ARG_VECTOR(delta, LENGTH), \
         TN_ARG_OUTPUT(result, tn_walk_result)) \
    CALL(tn_walking, uint32_t, jump, "makes a body jump", \
         TN_ARG_ID_OF(id, 1u << TN_BODY_DYNAMIC), TN_ARG_NUMBER_IN(height, LENGTH, "0", NULL)) \
    CALL(tn_walking, tn_status, build_map, "makes a level from text", \
         TN_ARG_TEXT(text), TN_ARG_NUMBER(tile_size, LENGTH), TN_ARG_NEW_HANDLE(map, const tn_map), \
         TN_ARG_ERROR) \
    CALL(tn_walking, tn_status, load_map, "makes a level from a file", \
         TN_ARG_PATH(path), TN_ARG_NUMBER(tile_size, LENGTH), TN_ARG_NEW_HANDLE(map, const tn_map), \
         TN_ARG_ERROR) \
    CALL(tn_walking, void, release_map, "removes such a level", TN_ARG_LAST_HANDLE(map, const tn_map))

#define ENTITY_CALLS(CALL, HELPER) \
    CALL(tn_entities, uint32_t, send, "sends an input to the entities of a name", \
         TN_ARG_TEXT(name), TN_ARG_TEXT(signal), TN_ARG_ID(activator))
/* clang-format on */

TN_DESCRIBE(vehicle_calls, VEHICLE_CALLS);
TN_DESCRIBE(car_calls, CAR_CALLS);
TN_DESCRIBE(kart_calls, KART_CALLS);
TN_DESCRIBE(walking_calls, WALKING_CALLS);
TN_DESCRIBE(entity_calls, ENTITY_CALLS);

#endif
