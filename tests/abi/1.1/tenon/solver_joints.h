/* What a solver offers, beside TN_SOLVER, if it has joints. Since ABI 1.1.
 *
 * Its caller is the scene, which has checked each definition against the solver's capabilities. It
 * passes only live ids, removes a body's joints before the body, and breaks joints itself. Joints
 * stay when a body is redefined or placed, whatever kind it becomes, and one without a dynamic body
 * does nothing. The solver keeps joined bodies from colliding, unless TN_JOINT_COLLIDE is set on
 * every joint between them. Joined bodies sleep and wake together.
 *
 * Every such solver has these kinds of joint, with hard limits and TN_DRIVE_SPEED:
 *
 *     fixed      all six locked
 *     ball       the three lengths locked; perhaps a cone about x, and limits to the twist about x
 *     hinge      all locked but the twist about x, which may have limits and a drive
 *     slider     all locked but x, likewise
 *     distance   all free but the distance over three axes, which may have limits */
#ifndef TENON_SOLVER_JOINTS_H
#define TENON_SOLVER_JOINTS_H

#include "joint.h"
#include "solver.h"

#define TN_SOLVER_JOINTS "tenon.solver-joints/1"

#define TN_CAN_GENERIC_JOINTS "generic-joints" /* any limits and drives on any measures */
#define TN_CAN_JOINT_TARGETS "joint-targets"   /* TN_DRIVE_TARGET */
#define TN_CAN_JOINT_SPRINGS "joint-springs"   /* the two drives that are springs */
#define TN_CAN_BALL_DRIVES "ball-drives" /* on a ball's twists; perhaps only if they are alike */
#define TN_CAN_DISTANCE_DRIVES "distance-drives" /* and on a distance joint's length */
#define TN_CAN_SOFT_LIMITS "soft-limits"
#define TN_CAN_WINDING_JOINTS "winding-joints" /* limits and targets beyond half a turn */

#define TN_JOINT_KIND_FIXED 0u
#define TN_JOINT_KIND_BALL 1u
#define TN_JOINT_KIND_HINGE 2u
#define TN_JOINT_KIND_SLIDER 3u
#define TN_JOINT_KIND_DISTANCE 4u
#define TN_JOINT_KIND_GENERIC 5u

typedef struct tn_solver_joints tn_solver_joints;
struct tn_solver_joints {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* `twist` is the present one of a joint that winds, with its whole turns, and otherwise 0.
     * This and the next two wake the bodies. */
    tn_status (*add)(const tn_solver_joints *joints, tn_id id, const tn_joint *joint, float twist,
                     tn_error *error);
    void (*remove)(const tn_solver_joints *joints, tn_id id);

    /* Its bodies are the same as before. A failure leaves the joint as it was. */
    tn_status (*redefine)(const tn_solver_joints *joints, tn_id id, const tn_joint *joint,
                          float twist, tn_error *error);

    /* Zero until a step has solved it. */
    void (*read_load)(const tn_solver_joints *joints, tn_id id, tn_joint_load *load);
};

/* Which of the kinds above a joint has. Drives on a ball's twists or on a distance leave it so. */
static inline uint32_t tn_joint_kind(const tn_joint *joint)
{
    /* The measures that are locked at 0, that may have limits, and that may have drives. */
    static const uint8_t kinds[][3] = {
        {0x3f, 0, 0}, {0x07, 0x88, 0x38}, {0x37, 0x08, 0x08}, {0x3e, 0x01, 0x01}, {0, 0x40, 0x40}};
    uint32_t locked = 0, limited = 0, driven = 0;
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        const tn_joint_limit limit = joint->limits[i];
        locked |= (uint32_t)(tn_limit_is_locked(limit) && limit.most == 0) << i;
        limited |= (uint32_t)!tn_limit_is_free(limit) << i;
        driven |= (uint32_t)(joint->drives[i].kind != TN_DRIVE_NONE) << i;
    }
    const int is_plain =
        (!((limited | driven) & 0x40) || joint->distance_axes == 7) &&
        (!(limited & 0x80) || (joint->swing_axes == 6 && joint->limits[TN_JOINT_SWING].least <= 0));
    for (uint32_t i = 0; i < TN_JOINT_KIND_GENERIC && is_plain; i++) {
        const uint32_t locks = kinds[i][0], limits = kinds[i][1], drives = kinds[i][2];
        if ((locked & locks) == locks && !(limited & ~(locks | limits)) && !(driven & ~drives)) {
            return i;
        }
    }
    return TN_JOINT_KIND_GENERIC;
}

#endif
