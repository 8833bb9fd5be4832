#include "joint_bytes.h"

/* A word has a byte of each: locked at 0, otherwise limited, and driven. */
#define LIMITED_SHIFT 8u
#define DRIVEN_SHIFT 16u

static uint32_t layout_of(const tn_joint *joint)
{
    uint32_t layout = 0;
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        const tn_joint_limit limit = joint->limits[i];
        const bool is_hard = limit.stiffness == 0 && limit.damping == 0;
        if (is_hard && limit.least == 0 && limit.most == 0) {
            layout |= 1u << i;
        } else if (!is_hard || !tn_limit_is_free(limit)) {
            layout |= 1u << (LIMITED_SHIFT + i);
        }
        layout |= (uint32_t)(joint->drives[i].kind != TN_DRIVE_NONE) << (DRIVEN_SHIFT + i);
    }
    return layout;
}

void transfer_joint(transfer *way, tn_joint *joint)
{
    const uint32_t layout = transfer_word(way, way->reader ? 0 : layout_of(joint));
    if (way->reader) {
        *joint = tn_joint_locking(layout);
    }
    TRANSFER_INTEGERS(way, joint->flags);
    TRANSFER_INTEGERS(way, joint->distance_axes);
    TRANSFER_INTEGERS(way, joint->swing_axes);
    TRANSFER_FLOATS(way, joint->break_force);
    TRANSFER_FLOATS(way, joint->break_torque);
    for (uint32_t side = 0; side < 2; side++) {
        TRANSFER_INTEGERS(way, joint->bodies[side]);
        TRANSFER_FINITE(way, joint->frames[side]);
    }
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        tn_joint_limit *limit = &joint->limits[i];
        tn_joint_drive *drive = &joint->drives[i];
        if (layout >> (LIMITED_SHIFT + i) & 1) {
            TRANSFER_FLOATS(way, limit->least);
            TRANSFER_FLOATS(way, limit->most);
            TRANSFER_FLOATS(way, limit->stiffness);
            TRANSFER_FLOATS(way, limit->damping);
        }
        if (layout >> (DRIVEN_SHIFT + i) & 1) {
            TRANSFER_INTEGERS(way, drive->kind);
            TRANSFER_FLOATS(way, drive->target);
            TRANSFER_FLOATS(way, drive->speed);
            TRANSFER_FLOATS(way, drive->stiffness);
            TRANSFER_FLOATS(way, drive->damping);
            TRANSFER_FLOATS(way, drive->most_force);
        }
    }
}
