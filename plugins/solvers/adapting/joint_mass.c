#include "joint_mass.h"

#define ROWS 6u /* three lengths, then three twists */

/* A row of which the locks before it leave less than this share is held by them already. */
static const double REDUNDANT_SHARE = 1e-6;

/* The inverse inertia, in the body's axes, times a vector. */
static tn_vec3 spin_from(const proxy *body, tn_vec3 torque)
{
    const float scale = 1 / (body->inertia.x + body->inertia.y + body->inertia.z);
    const tn_vec3 d = tn_scale(body->inertia, scale), p = tn_scale(body->inertia_products, scale);
    const tn_vec3 x = {d.x, p.x, p.y}, y = {p.x, d.y, p.z}, z = {p.y, p.z, d.z};
    const tn_vec3 spin = {tn_dot(tn_cross(y, z), torque), tn_dot(tn_cross(z, x), torque),
                          tn_dot(tn_cross(x, y), torque)};
    return tn_scale(spin, scale / tn_dot(x, tn_cross(y, z)));
}

/* Adds how fast an impulse along each row moves each other row, by way of this body. */
static void add_response(const proxy *body, tn_vec3 point, const tn_vec3 axes[3],
                         double response[ROWS][ROWS])
{
    const tn_vec3 arm = tn_sub(point, centre_of_mass(body));
    tn_vec3 jacobian[ROWS];
    for (uint32_t i = 0; i < 3; i++) {
        jacobian[i] = tn_unrotate(body->pose.rotation, tn_cross(arm, axes[i]));
        jacobian[3 + i] = tn_unrotate(body->pose.rotation, axes[i]);
        response[i][i] += 1 / body->mass;
    }
    for (uint32_t i = 0; i < ROWS && !body->locked; i++) {
        const tn_vec3 spin = spin_from(body, jacobian[i]);
        for (uint32_t j = 0; j < ROWS; j++) {
            response[i][j] += tn_dot(spin, jacobian[j]);
        }
    }
}

/* Gaussian elimination of the locked rows, which leaves the Schur complement in the others. */
static void apply_locks(uint32_t locks, double response[ROWS][ROWS])
{
    double least[ROWS];
    for (uint32_t i = 0; i < ROWS; i++) {
        least[i] = REDUNDANT_SHARE * response[i][i];
    }
    for (uint32_t lock = 0; lock < ROWS; lock++) {
        for (uint32_t i = 0; i < ROWS && locks >> lock & 1 && response[lock][lock] > least[lock];
             i++) {
            const double share = i == lock ? 0 : response[i][lock] / response[lock][lock];
            for (uint32_t j = 0; j < ROWS; j++) {
                response[i][j] -= share * response[lock][j];
            }
        }
    }
}

static void read_masses(const joint_proxy *joint, double response[ROWS][ROWS], float masses[3])
{
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t row = is_angular(joint) ? 3 + i : i;
        masses[i] = response[row][row] > 0 ? (float)(1 / response[row][row]) : 0;
    }
}

static const uint32_t locks_of[] = {[TN_JOINT_KIND_BALL] = 0x07,
                                    [TN_JOINT_KIND_HINGE] = 0x37,
                                    [TN_JOINT_KIND_SLIDER] = 0x3e,
                                    [TN_JOINT_KIND_DISTANCE] = 0};

static void find_response(const struct adapter *adapter, const joint_proxy *joint,
                          const tn_pose frames[2], double response[ROWS][ROWS])
{
    const bool is_distance = joint->kind == TN_JOINT_KIND_DISTANCE;
    const tn_quat q = frames[joint->kind == TN_JOINT_KIND_BALL].rotation;
    const tn_vec3 axes[] = {is_distance
                                ? tn_normalize(tn_sub(frames[1].position, frames[0].position))
                                : tn_rotate(q, tn_vec(1, 0, 0)),
                            tn_rotate(q, tn_vec(0, 1, 0)), tn_rotate(q, tn_vec(0, 0, 1))};
    for (uint32_t side = 0; side < 2; side++) {
        const proxy *body = joined_body(adapter, joint, side);
        if (body->kind == TN_BODY_DYNAMIC) {
            add_response(body, frames[1].position, axes, response);
        }
    }
}

void weigh_joint(const struct adapter *adapter, joint_proxy *joint, const tn_pose frames[2])
{
    double response[ROWS][ROWS] = {{0}};
    find_response(adapter, joint, frames, response);
    read_masses(joint, response, joint->free_masses);
    apply_locks(locks_of[joint->kind], response);
    read_masses(joint, response, joint->masses);
    joint->has_masses = true;
}

static void push_body(const struct adapter *adapter, proxy *body, tn_vec3 point, tn_vec3 impulse,
                      tn_vec3 angular_impulse)
{
    const tn_quat rotation = body->pose.rotation;
    const tn_vec3 about_centre =
        tn_add(angular_impulse, tn_cross(tn_sub(point, centre_of_mass(body)), impulse));
    body->velocity = tn_add_scaled(body->velocity, impulse, 1 / body->mass);
    if (!body->locked) {
        body->spin = tn_add(
            body->spin, tn_rotate(rotation, spin_from(body, tn_unrotate(rotation, about_centre))));
    }
    engine_set_velocity(adapter->engine, body->handle, body->velocity, body->spin);
}

void change_hinge_speed(const struct adapter *adapter, const joint_proxy *joint,
                        const tn_pose frames[2], float change)
{
    const uint32_t turning = TN_JOINT_TWIST_X;
    double response[ROWS][ROWS] = {{0}};
    find_response(adapter, joint, frames, response);
    apply_locks(locks_of[TN_JOINT_KIND_HINGE], response);
    float impulses[ROWS];
    for (uint32_t i = 0; i < ROWS; i++) {
        const double share = i == turning ? 1 : -response[i][turning] / response[i][i];
        impulses[i] = (float)(share * change / response[turning][turning]);
        if (!isfinite(impulses[i])) {
            return;
        }
    }
    const tn_vec3 linear =
        tn_rotate(frames[0].rotation, tn_vec(impulses[0], impulses[1], impulses[2]));
    const tn_vec3 angular =
        tn_rotate(frames[0].rotation, tn_vec(impulses[3], impulses[4], impulses[5]));
    for (uint32_t side = 0; side < 2; side++) {
        proxy *body = joined_body(adapter, joint, side);
        const float sign = side ? 1 : -1;
        if (body->kind == TN_BODY_DYNAMIC) {
            push_body(adapter, body, frames[1].position, tn_scale(linear, sign),
                      tn_scale(angular, sign));
        }
    }
}
