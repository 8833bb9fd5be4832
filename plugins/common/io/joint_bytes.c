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

static void write_floats(const tn_sink *sink, const float *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        write_float(sink, values[i]);
    }
}

void write_joint(const tn_sink *sink, const tn_joint *joint)
{
    const uint32_t layout = layout_of(joint);
    write_u32(sink, layout);
    write_u32(sink, joint->flags);
    write_u32(sink, joint->distance_axes);
    write_u32(sink, joint->swing_axes);
    write_float(sink, joint->break_force);
    write_float(sink, joint->break_torque);
    for (uint32_t side = 0; side < 2; side++) {
        write_u64(sink, joint->bodies[side]);
        write_pose(sink, joint->frames[side]);
    }
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        const tn_joint_limit limit = joint->limits[i];
        const tn_joint_drive drive = joint->drives[i];
        if (layout >> (LIMITED_SHIFT + i) & 1) {
            write_floats(
                sink, (const float[]){limit.least, limit.most, limit.stiffness, limit.damping}, 4);
        }
        if (layout >> (DRIVEN_SHIFT + i) & 1) {
            write_u32(sink, drive.kind);
            write_floats(sink,
                         (const float[]){drive.target, drive.speed, drive.stiffness, drive.damping,
                                         drive.most_force},
                         5);
        }
    }
}

static void read_floats(byte_reader *reader, float *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        *values[i] = read_float(reader);
    }
}

tn_joint read_joint(byte_reader *reader)
{
    const uint32_t layout = read_u32(reader);
    tn_joint joint = tn_joint_locking(layout);
    joint.flags = read_u32(reader);
    joint.distance_axes = read_u32(reader);
    joint.swing_axes = read_u32(reader);
    joint.break_force = read_float(reader);
    joint.break_torque = read_float(reader);
    for (uint32_t side = 0; side < 2; side++) {
        joint.bodies[side] = read_u64(reader);
        joint.frames[side] = read_pose(reader);
    }
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        tn_joint_limit *limit = &joint.limits[i];
        tn_joint_drive *drive = &joint.drives[i];
        if (layout >> (LIMITED_SHIFT + i) & 1) {
            read_floats(
                reader,
                (float *const[]){&limit->least, &limit->most, &limit->stiffness, &limit->damping},
                4);
        }
        if (layout >> (DRIVEN_SHIFT + i) & 1) {
            drive->kind = read_u32(reader);
            read_floats(reader,
                        (float *const[]){&drive->target, &drive->speed, &drive->stiffness,
                                         &drive->damping, &drive->most_force},
                        5);
        }
    }
    return joint;
}
