#include "pilot.h"

#include <tenon/vehicles.h>

#include "spare_keys.h"

#define MOST_BODIES_TO_FOLLOW 6u /* more are a crowd, to be seen whole */
#define STEER_A_SECOND 5.0f      /* so that a key turns the wheel and does not snap it */
#define STAIR_LAG_SECONDS 0.08f
#define MOST_STAIR_LAG_METRES 0.6f
#define SWIMMING_DEPTH 2u

static subject_kind kind_of(const stage *on, tn_id id)
{
    const tn_object object = tn_body_read(on->bodies, id);
    tn_vehicle vehicle;
    if (object.id == TN_ID_NONE || object.kind == TN_BODY_FIXED || object.kind == TN_BODY_SENSOR) {
        return SUBJECT_NONE;
    }
    return object.kind == TN_BODY_ACTOR              ? SUBJECT_ACTOR
           : tn_vehicle_find(on->host, id, &vehicle) ? SUBJECT_VEHICLE
                                                     : SUBJECT_BODY;
}

tn_id pilot_first_subject(const stage *on)
{
    tn_id first[SUBJECT_NONE + 1] = {0};
    uint32_t bodies = 0;
    for (tn_id id = TN_ID_NONE; (id = on->bodies->next(on->bodies, id));) {
        const subject_kind kind = kind_of(on, id);
        if (!first[kind] || strcmp(tn_body_read(on->bodies, id).name, "player") == 0) {
            first[kind] = id;
        }
        bodies += kind == SUBJECT_BODY;
    }
    return first[SUBJECT_ACTOR]              ? first[SUBJECT_ACTOR]
           : first[SUBJECT_VEHICLE]          ? first[SUBJECT_VEHICLE]
           : bodies <= MOST_BODIES_TO_FOLLOW ? first[SUBJECT_BODY]
                                             : TN_ID_NONE;
}

tn_id pilot_next_subject(const pilot *user, const stage *on)
{
    const bool any_is_driven = kind_of(on, pilot_first_subject(on)) < SUBJECT_BODY;
    const subject_kind last_kind = any_is_driven ? SUBJECT_VEHICLE : SUBJECT_BODY;
    tn_id id = user->subject;
    for (int lap = 0; lap < 2; lap++) {
        while ((id = on->bodies->next(on->bodies, id))) {
            if (kind_of(on, id) <= last_kind) {
                return id;
            }
        }
    }
    return TN_ID_NONE;
}

void pilot_recall(pilot *user, const stage *on)
{
    const tn_command command = tn_actor_command(on->actors, user->subject);
    user->yaw = command.yaw;
    user->pitch = command.pitch;
    user->noclip = command.buttons & TN_BUTTON_NOCLIP;
    user->stair_lag = 0;
    user->eye_before = user->eye_now = tn_actor_read(on->actors, user->subject).mover.eye_height;
}

void pilot_follow(pilot *user, const stage *on, tn_id subject)
{
    user->wanted = (intent){0};
    user->steer = 0;
    pilot_steer(user, on);
    *user = (pilot){.subject = subject, .kind = kind_of(on, subject)};
    pilot_recall(user, on);
}

static bool is_idle(const intent *wanted)
{
    return wanted->forward == 0 && wanted->side == 0 && wanted->throttle == 0 &&
           wanted->brake == 0 && wanted->buttons == 0 && wanted->turn == 0 && wanted->tilt == 0 &&
           wanted->spare_keys == 0 && !(wanted->asks & ASK_NOCLIP);
}

void pilot_listen(pilot *user, const stage *on, const intent *wanted)
{
    if (!user->is_in_control && user->kind < SUBJECT_BODY && !is_idle(wanted)) {
        pilot_recall(user, on);
        user->is_in_control = true;
    }
    user->wanted = *wanted;
    user->yaw = tn_angle_wrap(user->yaw + wanted->turn);
    user->pitch = limit_pitch(user->pitch + wanted->tilt);
    user->noclip ^= (wanted->asks & ASK_NOCLIP) != 0;
}

static void steer_actor(const pilot *user, const stage *on)
{
    const intent *wanted = &user->wanted;
    tn_command command = {.forward = wanted->forward,
                          .side = wanted->side,
                          .yaw = user->yaw,
                          .pitch = user->pitch,
                          .buttons = wanted->buttons | (user->noclip ? TN_BUTTON_NOCLIP : 0)};
    if (user->noclip ||
        tn_actor_read(on->actors, user->subject).mover.water_level >= SWIMMING_DEPTH) {
        command.up = wanted->up;
    }
    obey_spare_keys(on->host, wanted->spare_keys, &command);
    on->actors->set_command(on->actors, user->subject, &command);
}

static void steer_vehicle(pilot *user, const stage *on)
{
    tn_vehicle vehicle;
    const tn_vehicles *driver = tn_vehicle_find(on->host, user->subject, &vehicle);
    const float most = STEER_A_SECOND * on->host->dt;
    user->steer += tn_clamp(user->wanted.side - user->steer, -most, most);
    if (driver) {
        const tn_controls controls = {user->wanted.throttle, user->wanted.brake, user->steer,
                                      (user->wanted.buttons & TN_BUTTON_JUMP) != 0};
        driver->set_controls(driver, user->subject, &controls);
    }
}

void pilot_steer(pilot *user, const stage *on)
{
    if (user->is_in_control && user->kind == SUBJECT_ACTOR) {
        steer_actor(user, on);
    } else if (user->is_in_control) {
        steer_vehicle(user, on);
    }
}

void pilot_observe(pilot *user, const stage *on)
{
    tn_actor_state state;
    tn_actor_result result;
    if (!on->actors->read(on->actors, user->subject, &state, &result)) {
        return;
    }
    const float most = MOST_STAIR_LAG_METRES * on->host->metre;
    const float kept = STAIR_LAG_SECONDS / (STAIR_LAG_SECONDS + on->host->dt);
    user->stair_lag = kept * tn_clamp(user->stair_lag + result.move.step_rise, -most, most);
    user->eye_before = user->eye_now;
    user->eye_now = state.mover.eye_height - user->stair_lag;
    user->yaw += result.turn;
}

tn_command pilot_view(const pilot *user, const stage *on)
{
    return user->is_in_control ? (tn_command){.yaw = user->yaw, .pitch = user->pitch}
                               : tn_actor_command(on->actors, user->subject);
}
