#include "drag.h"

#include <tenon/joints.h>

#include "palette.h"

#define SPRING_RATE 25.0f                   /* radians a second; it is critically damped */
#define MOST_METRES_A_SECOND_SQUARED 100.0f /* beyond what gravity takes */
#define SPIN_DAMPING 5.0f                   /* a second, so that what dangles comes to rest */
#define MOST_WEIGHED 64u

bool drag_start(drag *hand, const stage *on, tn_vec3 eye, tn_vec3 direction, tn_id ignored)
{
    const tn_ray_hit hit = tn_raycast(on->queries, eye, direction, INFINITY, ignored);
    const tn_object object = tn_body_read(on->bodies, hit.body);
    hand->body = object.kind == TN_BODY_DYNAMIC ? object.id : TN_ID_NONE;
    hand->anchor = tn_pose_unapply(object.pose, hit.point);
    hand->reach = hit.distance;
    hand->target = hit.point;
    return hand->body != TN_ID_NONE;
}

void drag_aim(drag *hand, tn_vec3 eye, tn_vec3 direction)
{
    hand->target = tn_add_scaled(eye, direction, hand->reach);
}

void drag_stop(drag *hand)
{
    hand->body = TN_ID_NONE;
}

/* Of the body and the nearest that are joined to it, so that a hand lifts a whole ragdoll. */
static float joined_mass(const stage *on, const tn_joints *joints, tn_id body)
{
    tn_id found[MOST_WEIGHED] = {body};
    uint32_t count = 1;
    float mass = 0;
    for (uint32_t i = 0; i < count; i++) {
        mass += tn_body_definition(on->bodies, found[i]).mass;
        for (tn_id id = TN_ID_NONE;
             count < MOST_WEIGHED && (id = joints->next_of(joints, found[i], id));) {
            const tn_joint joint = tn_joint_definition(joints, id);
            const tn_id other = joint.bodies[joint.bodies[0] == found[i]];
            bool is_new = tn_body_read(on->bodies, other).kind == TN_BODY_DYNAMIC;
            for (uint32_t j = 0; j < count; j++) {
                is_new &= found[j] != other;
            }
            if (is_new) {
                found[count++] = other;
            }
        }
    }
    return mass;
}

/* A spring along each axis or, where the solver refuses that, one along the distance. False if it
 * takes neither. */
static bool pull_by_joint(drag *hand, const stage *on, float most_acceleration)
{
    const tn_joints *joints = tn_host_table(on->host, TN_JOINTS);
    if (!joints) {
        return false;
    }
    const float mass = joined_mass(on, joints, hand->body);
    const tn_joint_drive spring = {.kind = TN_DRIVE_SPRING,
                                   .stiffness = mass * SPRING_RATE * SPRING_RATE,
                                   .damping = 2 * mass * SPRING_RATE,
                                   .most_force = mass * most_acceleration};
    tn_joint along_axes = tn_joint_locking(0);
    along_axes.bodies[0] = TN_ID_WORLD;
    along_axes.bodies[1] = hand->body;
    along_axes.frames[0].position = hand->target;
    along_axes.frames[1].position = hand->anchor;
    tn_joint along_distance = along_axes;
    along_distance.drives[TN_JOINT_DISTANCE] = spring;
    for (uint32_t i = TN_JOINT_X; i <= TN_JOINT_Z; i++) {
        along_axes.drives[i] = spring;
    }
    return joints->add(joints, &along_axes, NULL, &hand->joint, NULL) == TN_OK ||
           joints->add(joints, &along_distance, NULL, &hand->joint, NULL) == TN_OK;
}

/* The same spring by an implicit Euler step, on the centre of mass. */
static void pull_by_force(const drag *hand, const stage *on, const tn_object *object,
                          float most_acceleration)
{
    const float step = SPRING_RATE * on->host->dt;
    const tn_vec3 stretch = tn_sub(hand->target, tn_pose_apply(object->pose, hand->anchor));
    const tn_vec3 wanted =
        tn_add_scaled(tn_scale(stretch, SPRING_RATE), object->velocity, -2 - step);
    const tn_vec3 acceleration =
        tn_limit(tn_scale(wanted, SPRING_RATE / ((1 + step) * (1 + step))), most_acceleration);
    tn_body_push(on->bodies, hand->body,
                 tn_scale(acceleration, tn_body_definition(on->bodies, hand->body).mass));
}

void drag_pull(drag *hand, const stage *on)
{
    const tn_bodies *bodies = on->bodies;
    const tn_object object = tn_body_read(bodies, hand->body);
    if (!object.id || object.kind != TN_BODY_DYNAMIC) {
        return;
    }
    const float most_acceleration =
        MOST_METRES_A_SECOND_SQUARED * on->host->metre + tn_length(bodies->gravity(bodies));
    bodies->set_velocity(bodies, object.id, object.velocity,
                         tn_scale(object.spin, 1 / (1 + SPIN_DAMPING * on->host->dt)));
    if (!pull_by_joint(hand, on, most_acceleration)) {
        pull_by_force(hand, on, &object, most_acceleration);
    }
}

void drag_slacken(drag *hand, const stage *on)
{
    if (hand->joint) {
        const tn_joints *joints = tn_host_table(on->host, TN_JOINTS);
        joints->remove(joints, hand->joint);
        hand->joint = TN_ID_NONE;
    }
}

void drag_picture(const drag *hand, const stage *on, sketch *page, float fraction)
{
    const tn_object object = tn_body_read(on->bodies, hand->body);
    if (object.id) {
        const tn_pose pose = tn_pose_lerp(object.previous, object.pose, fraction);
        sketch_pin(page, tn_pose_apply(pose, hand->anchor), hand->target,
                   colour_of_line(TN_LINE_JOINT));
    }
}
