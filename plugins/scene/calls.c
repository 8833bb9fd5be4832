#include "calls.h"

#include <stdbool.h>
#include <tenon/actors.h>
#include <tenon/casts.h>
#include <tenon/describe.h>
#include <tenon/drawing.h>
#include <tenon/joints.h>
#include <tenon/level_objects.h>
#include <tenon/materials.h>
#include <tenon/migration.h>
#include <tenon/netcode.h>
#include <tenon/origin.h>
#include <tenon/predictor.h>
#include <tenon/queries.h>
#include <tenon/solver_contacts.h>
#include <tenon/solver_joints.h>
#include <tenon/state.h>
#include <tenon/system.h>

#include "system_calls.h"

#define MOVING (TURNING | 1u << TN_BODY_ACTOR)
/* A kind that no object has, so that no script gives one for a joint. */
#define A_JOINT (1u << 31)

static void set_spin(const tn_bodies *bodies, tn_id id, tn_vec3 spin)
{
    bodies->set_velocity(bodies, id, tn_body_velocity(bodies, id), spin);
}

static tn_status change_mover(const tn_actors *actors, tn_id id, const char *mover, tn_error *error)
{
    return actors->set_mover(actors, id, mover, NULL, error);
}

static tn_status run_belt(const tn_materials *materials, const char *name, tn_vec3 velocity,
                          tn_error *error)
{
    tn_surface surface = tn_material_read(materials, name);
    surface.velocity = velocity;
    return materials->define(materials, name, &surface, error);
}

static tn_status find_joint(const tn_joints *joints, const char *name, tn_id *id, tn_error *error)
{
    *id = joints->find(joints, name);
    return *id ? TN_OK : tn_fail(error, TN_BAD_INPUT, "there is no joint named \"%s\"", name);
}

static tn_status cut_joint(const tn_joints *joints, const char *name, tn_error *error)
{
    tn_id id = TN_ID_NONE;
    const tn_status status = find_joint(joints, name, &id, error);
    joints->remove(joints, id);
    return status;
}

/* A motor keeps its strength, and a spring that is given a target stays a spring. */
static tn_status drive_joint(const tn_joints *joints, const char *name, bool turns,
                             tn_joint_drive drive, tn_error *error)
{
    tn_id id = TN_ID_NONE;
    const tn_status status = find_joint(joints, name, &id, error);
    const tn_joint joint = tn_joint_definition(joints, id);
    const uint32_t measure = turns                                             ? TN_JOINT_TWIST_X
                             : tn_joint_kind(&joint) == TN_JOINT_KIND_DISTANCE ? TN_JOINT_DISTANCE
                                                                               : TN_JOINT_X;
    tn_joint_drive old = joint.drives[measure];
    old.target = drive.target;
    drive.most_force = old.kind == TN_DRIVE_NONE ? INFINITY : old.most_force;
    const bool stays = old.kind >= TN_DRIVE_SPRING && drive.kind == TN_DRIVE_TARGET;
    return status == TN_OK ? tn_joint_set_drive(joints, id, measure, stays ? old : drive, error)
                           : status;
}

#define DEFINE_MOTOR(word, turns, drive)                                                           \
    static tn_status word(const tn_joints *joints, const char *name, float value, tn_error *error) \
    {                                                                                              \
        return drive_joint(joints, name, turns, drive, error);                                     \
    }
DEFINE_MOTOR(turn_at, true, tn_drive_speed(value, 0))
DEFINE_MOTOR(turn_to, true, tn_drive_target(TN_RADIANS_PER_DEGREE *value, 0))
DEFINE_MOTOR(slide_at, false, tn_drive_speed(value, 0))
DEFINE_MOTOR(slide_to, false, tn_drive_target(value, 0))

/* clang-format off */
#define BODY_CALLS(CALL, HELPER) \
    HELPER(tn_bodies, void, position, tn_body_set_position, "puts an object there", \
           TN_ARG_ID(id), TN_ARG_VECTOR(position, LENGTH)) \
    HELPER(tn_bodies, void, velocity, tn_body_set_velocity, "sets an object's velocity", \
           TN_ARG_ID_OF(id, MOVING), TN_ARG_VECTOR(velocity, SPEED)) \
    HELPER(tn_bodies, void, kick, tn_body_kick, "adds to an object's velocity", \
           TN_ARG_ID_OF(id, MOVING), TN_ARG_VECTOR(change, SPEED)) \
    HELPER(tn_bodies, void, spin, set_spin, "sets a body's spin", \
           TN_ARG_ID_OF(id, TURNING), TN_ARG_VECTOR(spin, SPIN)) \
    CALL(tn_bodies, tn_status, add, "makes a body", \
         TN_ARG_BODY(body), TN_ARG_OUTPUT(id, tn_id), TN_ARG_ERROR) \
    CALL(tn_bodies, void, remove, "removes an object", TN_ARG_ID(id)) \
    CALL(tn_bodies, tn_status, redefine, "changes what a body is", \
         TN_ARG_ID(id), TN_ARG_BODY(body), TN_ARG_ERROR) \
    CALL(tn_bodies, void, place, "sets an object's pose", TN_ARG_ID(id), TN_ARG_POSE(pose)) \
    CALL(tn_bodies, void, set_velocity, "sets a body's velocity and spin", \
         TN_ARG_ID_OF(id, TURNING), TN_ARG_VECTOR(velocity, SPEED), TN_ARG_VECTOR(spin, SPIN)) \
    CALL(tn_bodies, void, add_force, "pushes a body for one tick", \
         TN_ARG_ID_OF(id, 1u << TN_BODY_DYNAMIC), TN_ARG_VECTOR(force, FORCE), \
         TN_ARG_VECTOR(torque, NONE)) \
    CALL(tn_bodies, void, add_impulse, "strikes a body at a point", \
         TN_ARG_ID_OF(id, 1u << TN_BODY_DYNAMIC), TN_ARG_VECTOR(impulse, NONE), \
         TN_ARG_VECTOR(point, LENGTH)) \
    CALL(tn_bodies, tn_status, ignore, "lets two objects pass through each other", \
         TN_ARG_ID(id), TN_ARG_ID(other), TN_ARG_SWITCH(ignored), TN_ARG_ERROR) \
    CALL(tn_bodies, void, set_gravity, "sets the scene's gravity", \
         TN_ARG_VECTOR(gravity, ACCELERATION)) \
    CALL(tn_bodies, tn_status, add_world, "adds to the level", TN_ARG_WORLD(world), TN_ARG_ERROR) \
    CALL(tn_bodies, void, remove_world, "takes from the level", TN_ARG_WORLD(world)) \
    CALL(tn_bodies, tn_status, travel, "moves a body there, through any sensors on the way", \
         TN_ARG_ID_OF(id, TURNING), TN_ARG_VECTOR(position, LENGTH), TN_ARG_ERROR) \
    CALL(tn_bodies, void, face, "sets where a body looks", \
         TN_ARG_ID_OF(id, ~(1u << TN_BODY_ACTOR)), TN_ARG_NUMBER(facing, ANGLE), TN_ARG_NUMBER(pitch, ANGLE)) \
    CALL(tn_bodies, tn_status, add_load, "weighs on a body for one tick", \
         TN_ARG_STRUCT(load, tn_load), TN_ARG_ERROR) \
    CALL(tn_bodies, void, explode, "throws props and actors away from a point, by N s on each m2", \
         TN_ARG_VECTOR(centre, LENGTH), TN_ARG_NUMBER_IN(radius, LENGTH, "0", NULL), \
         TN_ARG_NUMBER(strength, NONE))

#define NET_CALLS(CALL, HELPER) \
    CALL(tn_netcode, tn_status, apply_delta, "takes on what a server has sent", \
         TN_ARG_ARRAY(bytes, uint8_t), TN_ARG_UNSIGNED(byte_count), TN_ARG_ERROR) \
    CALL(tn_netcode, tn_status, restart, "forgets what a server has sent", TN_ARG_ERROR) \
    CALL(tn_netcode, tn_status, catch_up, "has the next tick run one more command for an actor", \
         TN_ARG_ID(id), TN_ARG_STRUCT(command, tn_command), TN_ARG_ERROR)

#define ACTOR_CALLS(CALL, HELPER) \
    CALL(tn_actors, tn_status, add, "makes an actor", \
         TN_ARG_ACTOR(actor), TN_ARG_OUTPUT(id, tn_id), TN_ARG_ERROR) \
    CALL(tn_actors, void, set_command, "steers an actor", \
         TN_ARG_ID(id), TN_ARG_STRUCT(command, tn_command)) \
    CALL(tn_actors, void, set_state, "corrects an actor", TN_ARG_ID(id), TN_ARG_ACTOR_STATE(state)) \
    HELPER(tn_actors, tn_status, mover, change_mover, "gives an actor another mover", \
           TN_ARG_ID_OF(id, 1u << TN_BODY_ACTOR), TN_ARG_TEXT(mover), TN_ARG_ERROR) \
    CALL(tn_actors, tn_status, set_mover, "gives an actor a mover and settings", \
         TN_ARG_ID_OF(id, 1u << TN_BODY_ACTOR), TN_ARG_TEXT(mover), TN_ARG_TEXT(settings), \
         TN_ARG_ERROR) \
    CALL(tn_actors, tn_status, tune, "changes one of an actor's mover settings", \
         TN_ARG_ID_OF(id, 1u << TN_BODY_ACTOR), TN_ARG_TEXT(setting), TN_ARG_TEXT(value), \
         TN_ARG_ERROR)

#define MATERIAL_CALLS(CALL, HELPER) \
    HELPER(tn_materials, tn_status, belt, run_belt, "sets a material's surface velocity", \
           TN_ARG_TEXT(material), TN_ARG_VECTOR(velocity, SPEED), TN_ARG_ERROR) \
    CALL(tn_materials, tn_status, define, "defines a material", \
         TN_ARG_TEXT(name), TN_ARG_STRUCT(surface, tn_surface), TN_ARG_ERROR)

#define JOINT_CALLS(CALL, HELPER) \
    HELPER(tn_joints, tn_status, turn_at, turn_at, "runs a hinge's motor at a speed", \
           TN_ARG_TEXT(joint), TN_ARG_NUMBER(speed, SPIN), TN_ARG_ERROR) \
    HELPER(tn_joints, tn_status, turn_to, turn_to, "sends it to an angle", \
           TN_ARG_TEXT(joint), TN_ARG_NUMBER(angle, ANGLE), TN_ARG_ERROR) \
    HELPER(tn_joints, tn_status, slide_at, slide_at, "runs a slider's or a distance's motor at a speed", \
           TN_ARG_TEXT(joint), TN_ARG_NUMBER(speed, SPEED), TN_ARG_ERROR) \
    HELPER(tn_joints, tn_status, slide_to, slide_to, "sends it to a length", \
           TN_ARG_TEXT(joint), TN_ARG_NUMBER(length, LENGTH), TN_ARG_ERROR) \
    HELPER(tn_joints, tn_status, cut, cut_joint, "removes a joint", TN_ARG_TEXT(joint), TN_ARG_ERROR) \
    CALL(tn_joints, tn_status, add, "makes a joint", TN_ARG_SIZED(joint, tn_joint), \
         TN_ARG_TEXT(name), TN_ARG_OUTPUT(id, tn_id), TN_ARG_ERROR) \
    CALL(tn_joints, void, remove, "removes a joint, by its id", TN_ARG_ID_OF(id, A_JOINT)) \
    CALL(tn_joints, tn_status, redefine, "changes what a joint is", \
         TN_ARG_ID_OF(id, A_JOINT), TN_ARG_SIZED(joint, tn_joint), TN_ARG_ERROR)

#define ORIGIN_CALLS(CALL, HELPER) \
    CALL(tn_origin, tn_status, shift, "moves the origin to a point", TN_ARG_VECTOR(to, LENGTH), \
         TN_ARG_ERROR) \
    CALL(tn_origin, tn_status, add_world, "adds to the level, at a site", TN_ARG_WORLD(world), \
         TN_ARG_STRUCT(site, tn_site), TN_ARG_ERROR)

#define EVENT_CALLS(CALL, HELPER) \
    CALL(tn_events, tn_status, raise, "adds an event", TN_ARG_EVENT(event), TN_ARG_ERROR) \
    CALL(tn_events, tn_status, raise_impact, "adds an event with an impulse", TN_ARG_EVENT(event), \
         TN_ARG_NUMBER(impulse, NONE), TN_ARG_ERROR)
/* clang-format on */

TN_DESCRIBE(body_calls, BODY_CALLS);
TN_DESCRIBE(net_calls, NET_CALLS);
TN_DESCRIBE(actor_calls, ACTOR_CALLS);
TN_DESCRIBE(joint_calls, JOINT_CALLS);
TN_DESCRIBE(material_calls, MATERIAL_CALLS);
TN_DESCRIBE(origin_calls, ORIGIN_CALLS);
TN_DESCRIBE(event_calls, EVENT_CALLS);

const tn_interface scene_interfaces[SCENE_INTERFACE_COUNT] = {
    {.name = TN_BODIES, .calls = body_calls, .call_count = TN_COUNT(body_calls)},
    {.name = TN_ACTORS, .calls = actor_calls, .call_count = TN_COUNT(actor_calls)},
    {.name = TN_EVENTS, .calls = event_calls, .call_count = TN_COUNT(event_calls)},
    {.name = TN_JOINTS, .calls = joint_calls, .call_count = TN_COUNT(joint_calls)},
    {.name = TN_MATERIALS, .calls = material_calls, .call_count = TN_COUNT(material_calls)},
    {.name = TN_ORIGIN, .calls = origin_calls, .call_count = TN_COUNT(origin_calls)},
    {.name = TN_NETCODE, .calls = net_calls, .call_count = TN_COUNT(net_calls)},
    {.name = TN_VEHICLES,
     .calls = vehicle_calls,
     .call_count = TN_COUNT(vehicle_calls),
     .has_object = is_vehicle,
     .objects = "vehicles, such as a [car] or a [kart]"},
    {.name = TN_CARS,
     .calls = car_calls,
     .call_count = TN_COUNT(car_calls),
     .has_object = is_car,
     .objects = "cars"},
    {.name = TN_WHEELS,
     .calls = kart_calls,
     .call_count = TN_COUNT(kart_calls),
     .has_object = is_kart,
     .objects = "karts"},
    {.name = TN_WALKING,
     .calls = walking_calls,
     .call_count = TN_COUNT(walking_calls),
     .first_handle = ini_map},
    {.name = TN_ENTITIES, .calls = entity_calls, .call_count = TN_COUNT(entity_calls)},
    /* A game only asks through these. */
    {.name = TN_MIGRATION},
    {.name = TN_PREDICTOR},
    {.name = TN_CASTS},
    {.name = TN_LEVEL_OBJECTS},
    {.name = TN_SOLVER_CONTACTS},
    {.name = TN_SOLVER_ORIGIN},
    {.name = TN_ORIGIN_FOLLOWER},
    {.name = TN_QUERIES},
    {.name = TN_WORLD},
    {.name = TN_MOVER},
    {.name = TN_SOLVER},
    {.name = TN_SOLVER_JOINTS},
    {.name = TN_STATE},
    {.name = TN_SYSTEM},
    {.name = TN_DRAWING},
};
