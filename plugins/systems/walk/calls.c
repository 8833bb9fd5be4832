#include "calls.h"

#include <tenon/describe.h>

#define TURNING (1u << TN_BODY_DYNAMIC | 1u << TN_BODY_KINEMATIC)
#define BODIES (TURNING | 1u << TN_BODY_FIXED | 1u << TN_BODY_SENSOR)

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

/* clang-format off */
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
           TN_ARG_ID(id), TN_ARG_ID(other), TN_ARG_ERROR) \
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
/* clang-format on */
TN_DESCRIBE(walking_calls, WALKING_CALLS);

const tn_interface walk_interface = {.name = TN_WALKING,
                                     .calls = walking_calls,
                                     .call_count = TN_COUNT(walking_calls),
                                     .first_handle = ini_map};
