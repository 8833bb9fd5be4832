/* What drives physics props. Each acts before the solver's step, for that step. */
#include "common/math/inertia.h"
#include "run.h"

/* Of a pulley's stretch, the share that a tick takes up. More would ring under unequal loads. */
#define PULLEY_CORRECTION 0.05f
#define SOURCE_TICK_SECONDS 0.015f /* for which an upright's limit is given */

void set_motor_speed(thing *motor, float degrees)
{
    float *numbers = motor->now.numbers;
    numbers[0] = degrees * TN_RADIANS_PER_DEGREE;
    /* One that is told to stop slows as quickly as it last gained speed. */
    numbers[2] = degrees != 0 ? fabsf(numbers[0]) / motor->duration : numbers[2];
}

void start_force(const entities *all, thing *item)
{
    item->now.flags &= ~(uint32_t)IS_OFF;
    item->now.timer = item->wait > 0 ? ticks_in(all, item->wait) + 1 : 0;
}

/* `turn` times the inverse of the inertia tensor times `turn`, all within the body. */
static float mobility_about(const tn_body *body, tn_vec3 turn)
{
    return tn_dot(turn, inverse_inertia_times(body->inertia, body->inertia_products, turn));
}

/* At no speed it lets the body coast. */
static void run_motor(entities *all, thing *item)
{
    float *numbers = item->now.numbers;
    const float most = numbers[2] * all->host->dt;
    numbers[1] = item->now.flags & IS_RUNNING
                     ? tn_clamp(numbers[0], numbers[1] - most, numbers[1] + most)
                     : 0;
    if (!item->now.joint) {
        return;
    }
    const tn_joint joint = tn_joint_definition(all->joints, item->now.joint);
    if (joint.drives[TN_JOINT_TWIST_X].speed == numbers[1]) {
        return;
    }
    const tn_body body = tn_body_definition(all->bodies, joint.bodies[1]);
    const tn_vec3 axis = tn_rotate(joint.frames[1].rotation, tn_vec(1, 0, 0));
    const float torque =
        item->figures[0] > 0
            ? item->figures[0] * inertia_about(body.inertia, body.inertia_products, axis)
            : INFINITY;
    const tn_joint_drive drive =
        numbers[1] != 0 ? tn_drive_speed(numbers[1], torque) : (tn_joint_drive){TN_DRIVE_NONE};
    have_memory(all, tn_joint_set_drive(all->joints, item->now.joint, TN_JOINT_TWIST_X, drive,
                                        NULL) != TN_NO_MEMORY);
}

/* Where a direction that the level gives points, now that the prop has turned. */
static tn_vec3 turned_with(const thing *prop, const tn_body *body, tn_vec3 direction)
{
    return tn_rotate(body->pose.rotation, tn_unrotate(prop->rest.rotation, direction));
}

static void thrust(const entities *all, const thing *item, const thing *prop, const tn_body *body)
{
    const tn_vec3 none = tn_vec(0, 0, 0);
    const float scale = item->now.numbers[0] * (item->manners & IGNORES_MASS ? body->mass : 1);
    const tn_vec3 force = tn_scale(
        item->manners & TURNS_WITH_BODY ? turned_with(prop, body, item->travel) : item->travel,
        scale);
    const tn_vec3 point =
        item->manners & ACTS_AT_ORIGIN ? none : tn_pose_unapply(prop->rest, item->rest.position);
    const tn_vec3 arm = tn_rotate(body->pose.rotation, tn_sub(point, body->centre));
    all->bodies->add_force(all->bodies, prop->now.body, item->manners & PUSHES ? force : none,
                           item->manners & TURNS ? tn_cross(arm, force) : none);
}

/* It tips no faster than it can stop from, and leaves the spin about the upright alone. */
static tn_vec3 righting_spin(const entities *all, const thing *item, const tn_body *body)
{
    const float dt = all->host->dt, acceleration = item->now.numbers[0] / SOURCE_TICK_SECONDS;
    const tn_vec3 up = tn_rotate(body->pose.rotation, tn_vec(0, 0, 1));
    const tn_vec3 across = tn_cross(up, item->axis);
    const float angle = tn_atan2(tn_length(across), tn_dot(up, item->axis)) * TN_RADIANS_PER_DEGREE;
    const tn_vec3 wanted =
        tn_scale(tn_normalize(across), tn_min(angle / dt, sqrtf(acceleration * angle)));
    const tn_vec3 tipping = tn_add_scaled(body->spin, up, -tn_dot(body->spin, up));
    return tn_limit(tn_sub(wanted, tipping), acceleration * dt);
}

/* One side of a pulley, counted with its gear. */
typedef struct rope {
    tn_id body;
    tn_vec3 outward; /* from the wheel */
    tn_vec3 turn;    /* the torque of a unit of force along that */
    float stretch;   /* since the level began */
    float rate;
    float softness; /* the acceleration of its length that a unit of tension gives */
} rope;

static rope rope_to(const entities *all, uint32_t number, tn_vec3 hold, tn_vec3 wheel, float gear)
{
    if (number == NO_THING) {
        return (rope){0};
    }
    const thing *prop = &all->things.items[number];
    const tn_body body = tn_body_definition(all->bodies, prop->now.body);
    const tn_vec3 way = tn_sub(tn_pose_apply(body.pose, hold), in_scene(all, wheel));
    const float at_first = tn_length(tn_sub(tn_pose_apply(prop->rest, hold), wheel));
    const tn_vec3 outward = tn_scale(tn_normalize(way), gear);
    const tn_vec3 turn =
        tn_cross(tn_rotate(body.pose.rotation, tn_sub(hold, body.centre)), outward);
    const float softness =
        body.kind == TN_BODY_DYNAMIC
            ? gear * gear / body.mass + mobility_about(&body, tn_unrotate(body.pose.rotation, turn))
            : 0;
    return (rope){prop->now.body,
                  outward,
                  turn,
                  gear * (tn_length(way) - at_first),
                  tn_dot(body.velocity, outward) + tn_dot(body.spin, turn),
                  softness};
}

/* No joint has a measure for the sum of two lengths, so the tension is found here: from how the
 * last tick's left the rope moving, which tells of gravity and contacts alike. */
static void tension_pulley(entities *all, thing *item)
{
    const float dt = all->host->dt;
    const rope ropes[] = {rope_to(all, item->passenger, item->holds[0], item->rest.position, 1),
                          rope_to(all, item->partner, item->holds[1], item->travel, item->factor)};
    const float softness = ropes[0].softness + ropes[1].softness;
    if (!(softness > 0) || !ropes[1].body || (item->passenger != NO_THING && !ropes[0].body)) {
        return;
    }
    float *numbers = item->now.numbers;
    const float stretch = ropes[0].stretch + ropes[1].stretch - item->figures[0];
    const float rate = ropes[0].rate + ropes[1].rate;
    const bool is_rigid = item->manners & RIGID;
    const float allowed = -stretch * (stretch > 0 || is_rigid ? PULLEY_CORRECTION : 1) / dt;
    const float tension = numbers[0] + (2 * rate - numbers[1] - allowed) / (softness * dt);
    numbers[0] = is_rigid ? tension : tn_max(tension, 0);
    numbers[1] = rate;
    if (!(fabsf(numbers[0]) < item->figures[1])) {
        numbers[0] = 0;
        break_joint(all, item);
        return;
    }
    for (uint32_t i = 0; i < TN_COUNT(ropes) && numbers[0] != 0; i++) {
        all->bodies->add_force(all->bodies, ropes[i].body, tn_scale(ropes[i].outward, -numbers[0]),
                               tn_scale(ropes[i].turn, -numbers[0]));
    }
}

static void act_on_prop(const entities *all, const thing *item)
{
    const thing *prop = &all->things.items[item->passenger];
    const tn_body body = tn_body_definition(all->bodies, prop->now.body);
    if (!prop->now.body || body.kind != TN_BODY_DYNAMIC) {
        return;
    }
    if (item->force == FORCE_THRUSTER) {
        thrust(all, item, prop, &body);
    } else if (item->force == FORCE_TORQUE) {
        const tn_vec3 acceleration = turned_with(prop, &body, item->travel);
        all->bodies->set_velocity(
            all->bodies, prop->now.body, body.velocity,
            tn_add_scaled(body.spin, acceleration, item->now.numbers[0] * all->host->dt));
    } else if (!(tn_body_read(all->bodies, prop->now.body).flags & TN_OBJECT_ASLEEP)) {
        all->bodies->set_velocity(all->bodies, prop->now.body, body.velocity,
                                  tn_add(body.spin, righting_spin(all, item, &body)));
    }
}

void apply_force(entities *all, thing *item)
{
    if (item->now.timer && --item->now.timer == 0) {
        item->now.flags |= IS_OFF;
    }
    if (item->now.flags & IS_OFF) {
        return;
    }
    if (item->force == FORCE_MOTOR) {
        run_motor(all, item);
    } else if (item->force == FORCE_PULLEY) {
        tension_pulley(all, item);
    } else {
        act_on_prop(all, item);
    }
}

static void tell_motor(thing *item, input effect, float amount)
{
    if (effect == INPUT_ENABLE) {
        item->now.flags |= IS_RUNNING;
    } else if (effect == INPUT_DISABLE) {
        item->now.flags &= ~(uint32_t)IS_RUNNING;
    } else if (effect == INPUT_SET_SPEED) {
        set_motor_speed(item, amount);
        item->now.flags |= IS_RUNNING;
    }
}

void tell_force(entities *all, thing *item, input effect, float amount)
{
    const bool scales = item->force == FORCE_THRUSTER || item->force == FORCE_TORQUE;
    if (item->force == FORCE_MOTOR) {
        tell_motor(item, effect, amount);
    } else if (effect == INPUT_USE && item->force == FORCE_PULLEY) {
        break_joint(all, item);
    } else if (effect == INPUT_SET_SPEED && item->force == FORCE_UPRIGHT) {
        item->now.numbers[0] = fabsf(amount) * TN_RADIANS_PER_DEGREE;
    } else if (effect == INPUT_DISABLE) {
        item->now.flags |= IS_OFF;
    } else if (effect == INPUT_ENABLE || (effect == INPUT_SCALE && scales)) {
        if (item->now.flags & IS_OFF) {
            start_force(all, item);
            item->now.numbers[0] = scales ? 1 : item->now.numbers[0];
        }
        item->now.numbers[0] = effect == INPUT_SCALE ? amount : item->now.numbers[0];
    }
}
