#include "joints.h"

#define SLACK_STIFFNESS 1.0 /* in newtons a metre */
#define UNBOUNDED 1e6       /* in native length or radians: exporters write a float's largest */

static uint32_t read_axes(document *file, entry limit, const char *key)
{
    const list axes = entry_list(file, limit, key);
    uint32_t bits = 0;
    for (uint32_t i = 0; i < axes.count; i++) {
        const json_t *axis = json_array_get(axes.json, i);
        const double number = json_is_real(axis) ? json_real_value(axis) : -1;
        if (number != 0 && number != 1 && number != 2) {
            document_refuse(file, limit, "\"%s\" may hold only 0, 1 and 2", key);
            return 0;
        }
        bits |= 1u << (uint32_t)number;
    }
    return bits;
}

/* Two limits on one measure both hold. */
static void narrow(tn_joint_limit *known, tn_joint_limit limit)
{
    if (!tn_limit_is_free(*known)) {
        limit.least = tn_max(limit.least, known->least);
        limit.most = tn_min(limit.most, known->most);
    }
    *known = tn_limit_is_free(limit) ? *known : limit;
}

/* On several axes it bounds a length or an angle over them all, which at 0 locks each. */
static void apply_limit(document *file, entry listed, tn_joint *joint, bool is_angular,
                        uint32_t axes, tn_joint_limit limit)
{
    if (__builtin_popcount(axes) < 2 || limit.most == 0) {
        limit.least = __builtin_popcount(axes) < 2 ? limit.least : 0;
        for (uint32_t i = 0; i < 3; i++) {
            if (axes >> i & 1) {
                narrow(&joint->limits[(is_angular ? TN_JOINT_TWIST_X : TN_JOINT_X) + i], limit);
            }
        }
        return;
    }
    tn_joint_limit *known = &joint->limits[is_angular ? TN_JOINT_SWING : TN_JOINT_DISTANCE];
    uint32_t *known_axes = is_angular ? &joint->swing_axes : &joint->distance_axes;
    if (!tn_limit_is_free(*known) && *known_axes != axes) {
        document_refuse(file, listed, "it has two %s limits over different groups of axes",
                        is_angular ? "angular" : "linear");
    }
    limit.least = tn_max(limit.least, 0);
    *known_axes = axes;
    narrow(known, limit);
}

static float end_of(double value)
{
    return (float)(fabs(value) < UNBOUNDED ? value : copysign(INFINITY, value));
}

static void read_limit(document *file, entry listed, double unit, bool may_be_soft,
                       joint_reading *reading)
{
    const bool is_soft = may_be_soft && entry_has(listed, "stiffness");
    const double stiffness = is_soft ? entry_number(file, listed, "stiffness", 0) : 0;
    const double damping = is_soft ? entry_number(file, listed, "damping", 0) : 0;
    for (uint32_t is_angular = 0; is_angular < 2 && !(is_soft && stiffness == 0); is_angular++) {
        const uint32_t axes = read_axes(file, listed, is_angular ? "angularAxes" : "linearAxes");
        const double length = is_angular ? 1 : unit, moment = is_angular ? unit * unit : 1;
        const tn_joint_limit limit = {end_of(entry_number(file, listed, "min", -INFINITY) * length),
                                      end_of(entry_number(file, listed, "max", INFINITY) * length),
                                      (float)(stiffness * moment), (float)(damping * moment)};
        apply_limit(file, listed, &reading->joint, is_angular, axes, limit);
        reading->is_slack |= axes && !is_angular && is_soft && stiffness <= SLACK_STIFFNESS;
    }
}

/* Whether a member that must be one of two words is the second. */
static bool is_second(document *file, entry from, const char *key, const char *first,
                      const char *second)
{
    const char *word = entry_text(file, from, key);
    if (strcmp(word, first) != 0 && strcmp(word, second) != 0) {
        document_refuse(file, from, "a drive's \"%s\" must be %s or %s", key, first, second);
    }
    return strcmp(word, second) == 0;
}

static void read_drive(document *file, entry listed, double unit, tn_joint *joint)
{
    const bool is_angular = is_second(file, listed, "type", "linear", "angular");
    const bool is_scaled = is_second(file, listed, "mode", "force", "acceleration");
    const uint32_t axis = entry_whole(file, listed, "axis", 3);
    if (axis > 2) {
        document_refuse(file, listed, "a drive's \"axis\" must be 0, 1 or 2");
        return;
    }
    const double length = is_angular ? 1 : unit;
    const double moment = is_angular && !is_scaled ? unit * unit : 1;
    const double stiffness =
        entry_has(listed, "positionTarget") ? entry_number(file, listed, "stiffness", 0) : 0;
    const tn_joint_drive drive = {
        .kind = is_scaled ? TN_DRIVE_SCALED_SPRING : TN_DRIVE_SPRING,
        .target = (float)(entry_number(file, listed, "positionTarget", 0) * length),
        .speed = (float)(entry_number(file, listed, "velocityTarget", 0) * length),
        .stiffness = (float)(stiffness * moment),
        .damping = (float)(entry_number(file, listed, "damping", 0) * moment),
        .most_force = (float)(entry_number(file, listed, "maxForce", INFINITY) * unit *
                              (is_angular ? unit : 1))};
    const uint32_t measure = (is_angular ? TN_JOINT_TWIST_X : TN_JOINT_X) + axis;
    if (!tn_limit_is_locked(joint->limits[measure]) &&
        (drive.stiffness != 0 || drive.damping != 0)) {
        joint->drives[measure] = drive;
    }
}

/* Only a hinge counts whole turns. Any other twist never reaches a limit beyond half of one. */
static void drop_unreachable_limits(tn_joint *joint)
{
    for (uint32_t i = TN_JOINT_TWIST_X; i <= TN_JOINT_TWIST_Z; i++) {
        tn_joint_limit *limit = &joint->limits[i];
        if (!tn_joint_winds(joint, i)) {
            limit->least = limit->least < -TN_PI ? -INFINITY : limit->least;
            limit->most = limit->most > TN_PI ? INFINITY : limit->most;
        }
    }
}

/* The axis of a hinge, a cone or a slider, which solvers expect to be x. */
static uint32_t find_main_axis(const tn_joint *joint)
{
    if (!tn_limit_is_free(joint->limits[TN_JOINT_SWING]) && joint->swing_axes != 7) {
        return (uint32_t)__builtin_ctz(~joint->swing_axes);
    }
    for (uint32_t i = 0; i < 6; i++) {
        if (!tn_limit_is_locked(joint->limits[(TN_JOINT_TWIST_X + i) % 6])) {
            return i % 3;
        }
    }
    return 0;
}

static tn_joint led_by(const tn_joint *given, uint32_t axis)
{
    tn_joint joint = *given;
    for (uint32_t i = 0; i < 6; i++) {
        const uint32_t from = i / 3 * 3 + (i + axis) % 3;
        joint.limits[i] = given->limits[from];
        joint.drives[i] = given->drives[from];
    }
    joint.distance_axes = (given->distance_axes | given->distance_axes << 3) >> axis & 7;
    joint.swing_axes = (given->swing_axes | given->swing_axes << 3) >> axis & 7;
    return joint;
}

joint_reading joint_read(document *file, entry listed, double unit, bool soft_limits)
{
    joint_reading reading = {.joint = tn_joint_locking(0)};
    const list limits = entry_list(file, listed, "limits");
    for (uint32_t i = 0; i < limits.count && document_spend(file, listed, 1); i++) {
        read_limit(file, list_part(file, listed, limits, i), unit, soft_limits, &reading);
    }
    const list drives = entry_list(file, listed, "drives");
    for (uint32_t i = 0; i < drives.count && document_spend(file, listed, 1); i++) {
        read_drive(file, list_part(file, listed, drives, i), unit, &reading.joint);
    }
    drop_unreachable_limits(&reading.joint);
    reading.x_axis = find_main_axis(&reading.joint);
    reading.joint = led_by(&reading.joint, reading.x_axis);
    return reading;
}
