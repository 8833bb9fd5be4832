#include "joint_keys.h"

#include <tenon/nearest.h>

#include "common/math/joint_measures.h"

static const char *const kinds[] = {"fixed",    "ball",    "hinge", "slider",
                                    "distance", "generic", NULL};
static const char *const generic_keys[] = {"x", "y", "z", "rx", "ry", "rz"};

#define KEY(name, type, dimension) TN_FIELD(joint_values, name, type, dimension)
#define GENERIC_KEY(key, index)                                                                    \
    .name = (key), .type = TN_SETTING_TEXT,                                                        \
    .offset = offsetof(joint_values, generic) + (index) * sizeof(const char *)

/* clang-format off */
const tn_setting joint_settings[JOINT_SETTING_COUNT] = {
    {KEY(kind, CHOICE, NONE), .choices = kinds, .fallback = "fixed", .help = "what is left free"},
    {KEY(a, TEXT, NONE), .fallback = "world", .help = "the first body, or world"},
    {KEY(b, TEXT, NONE), .help = "the second body, or world"},
    {KEY(anchor, NUMBER, LENGTH), .components = 3,
     .help = "in space, as the bodies stand at load; by default at b, or for a distance at a"},
    {KEY(anchor_b, NUMBER, LENGTH), .components = 3,
     .help = "a distance joint's end on b; by default at b"},
    {KEY(axis, NUMBER, NONE), .components = 3, .fallback = "0 0 1",
     .help = "of a hinge, a slider, or a ball's cone and twist; a generic joint's x, by default 1 0 0"},
    {KEY(side, NUMBER, NONE), .components = 3, .help = "a generic joint's y lies toward this"},
    {KEY(limits, TEXT, NONE),
     .help = "the least and the most angle or length, of b against a; 0 is the pose at load"},
    {KEY(cone, NUMBER, ANGLE), .least = "0", .most = "180",
     .help = "how far a ball joint swings from its axis"},
    {KEY(twist, NUMBER, ANGLE), .components = 2, .least = "-180", .most = "180",
     .help = "the least and the most that it turns about that"},
    {GENERIC_KEY("x", 0), .help = "of a generic joint: locked, free, or the least and the most; locked by default"},
    {GENERIC_KEY("y", 1), .help = "likewise"},
    {GENERIC_KEY("z", 2), .help = "likewise"},
    {GENERIC_KEY("rx", 3), .help = "likewise, for its twist about x"},
    {GENERIC_KEY("ry", 4), .help = "likewise"},
    {GENERIC_KEY("rz", 5), .help = "likewise"},
    {KEY(motor_speed, TEXT, NONE), .help = "degrees or a length, each second; 0 is friction"},
    {KEY(motor_target, TEXT, NONE), .help = "an angle or a length to go to"},
    {KEY(motor_force, TEXT, NONE), .help = "the motor's most, in newtons or newton metres; by default unlimited"},
    {KEY(frequency, NUMBER, RATE), .least = "0", .most = "100000", .help = "of a spring toward the target"},
    {KEY(damping_ratio, NUMBER, NONE), .least = "0", .most = "1000",
     .help = "of that spring; 1, the default, is the least that does not swing"},
    {KEY(break_force, NUMBER, FORCE), .least = "0", .help = "beyond which it breaks"},
    {KEY(break_torque, NUMBER, NONE), .least = "0", .help = "likewise, in newton metres"},
    {KEY(collide, SWITCH, NONE), .fallback = "off", .help = "the two bodies collide"},
    {KEY(count, INTEGER, NONE), .components = 3, .least = "1", .most = "1000000",
     .help = "repeats it on a grid, x fastest, as NAME.0, NAME.1..., between bodies such as link.0 and link.1"},
    {KEY(step, INTEGER, NONE), .components = 3, .least = "-1000000", .most = "1000000",
     .help = "by how much those bodies' numbers rise along each axis; by default they count up"},
    {KEY(spacing, NUMBER, LENGTH), .components = 3,
     .help = "of that grid; by default the anchors keep their places against the numbered body"},
};
/* clang-format on */

tn_status refuse_foreign_keys(const joint_reader *reader)
{
    const uint32_t one_way = 1u << TN_JOINT_KIND_HINGE | 1u << TN_JOINT_KIND_SLIDER |
                             1u << TN_JOINT_KIND_DISTANCE,
                   generic = 1u << TN_JOINT_KIND_GENERIC;
    const uint32_t moving = one_way | generic | 1u << TN_JOINT_KIND_BALL,
                   cones = 1u << TN_JOINT_KIND_BALL | generic;
    const struct {
        const char *key;
        uint32_t kinds;
    } keys[] = {{"anchor_b", 1u << TN_JOINT_KIND_DISTANCE},
                {"side", generic},
                {"limits", one_way},
                {"cone", cones},
                {"twist", 1u << TN_JOINT_KIND_BALL},
                {"x", generic},
                {"y", generic},
                {"z", generic},
                {"rx", generic},
                {"ry", generic},
                {"rz", generic},
                {"motor_speed", moving},
                {"motor_target", moving},
                {"motor_force", moving},
                {"frequency", moving}};
    for (uint32_t i = 0; i < TN_COUNT(keys); i++) {
        if (has_key(reader, keys[i].key) && !(keys[i].kinds >> reader->values->kind & 1)) {
            char cause[64];
            (void)snprintf(cause, sizeof cause, "means nothing to a %s joint",
                           kinds[reader->values->kind]);
            return refuse_key(reader, keys[i].key, cause);
        }
    }
    static const char *const motors[] = {"motor_speed", "motor_target", NULL};
    if (has_key(reader, "damping_ratio") && !has_key(reader, "frequency")) {
        return refuse_key(reader, "damping_ratio", "is a spring's, which needs a \"frequency\"");
    }
    if (!reader->values->b) {
        return refuse_key(reader, "b", "is missing: it names the second body");
    }
    return refuse_rival_keys(reader->section, motors, reader->error);
}

/* Leaves the numbers alone if the key is not there. Angles come out in radians. */
static tn_status parse_key(const joint_reader *reader, const char *key, uint32_t dimension,
                           uint32_t count, float *numbers)
{
    const tn_entry *entry = tn_section_entry(reader->section, key);
    const tn_host *host = reader->scene->host;
    const tn_setting setting = {
        .name = key, .type = TN_SETTING_NUMBER, .dimension = dimension, .components = count};
    const tn_status status =
        entry ? host->parse(host, &setting, entry->value, entry->place, numbers, reader->error)
              : TN_OK;
    for (uint32_t i = 0; entry && dimension == TN_DIMENSION_ANGLE && i < count; i++) {
        numbers[i] *= TN_RADIANS_PER_DEGREE;
    }
    return status;
}

static tn_status parse_limit(const joint_reader *reader, const char *key, uint32_t measure,
                             tn_joint *joint)
{
    tn_joint_limit *limit = &joint->limits[measure];
    float ends[] = {limit->least, limit->most};
    const tn_status status = parse_key(
        reader, key, is_angle(measure) ? TN_DIMENSION_ANGLE : TN_DIMENSION_LENGTH, 2, ends);
    *limit = tn_limit_between(ends[0], ends[1]);
    return status == TN_OK && ends[0] > ends[1]
               ? refuse_key(reader, key, "must give the least first")
               : status;
}

/* `rest` is a spring's target where none is given. */
static tn_status parse_drive(const joint_reader *reader, uint32_t measure, float rest,
                             tn_joint_drive *drive)
{
    const joint_values *values = reader->values;
    const bool turns = is_angle(measure);
    const float metre = reader->scene->host->metre;
    float speed = 0, target = rest, most = INFINITY;
    tn_status status =
        parse_key(reader, "motor_speed", turns ? TN_DIMENSION_SPIN : TN_DIMENSION_SPEED, 1, &speed);
    if (status == TN_OK) {
        status = parse_key(reader, "motor_target", turns ? TN_DIMENSION_ANGLE : TN_DIMENSION_LENGTH,
                           1, &target);
    }
    if (status == TN_OK) {
        status = parse_key(reader, "motor_force", turns ? TN_DIMENSION_NONE : TN_DIMENSION_FORCE, 1,
                           &most);
    }
    if (tn_is_set(values->frequency) && values->frequency > 0) {
        *drive = tn_drive_frequency(target, values->frequency,
                                    tn_is_set(values->damping_ratio) ? values->damping_ratio : 1);
        drive->speed = speed;
    } else if (values->motor_target) {
        *drive = tn_drive_target(target, most);
    } else if (values->motor_speed || values->motor_force) {
        *drive = tn_drive_speed(speed, most);
    }
    drive->most_force = turns ? most * metre * metre : most;
    return status == TN_OK && most < 0 ? refuse_key(reader, "motor_force", "must be 0 or more")
                                       : status;
}

/* A speed or a target is for the first measure that is not locked. The others get the same spring
 * or friction, toward rest. */
static tn_status parse_drives(const joint_reader *reader, tn_joint *joint)
{
    bool is_first = true;
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < TN_JOINT_DISTANCE && status == TN_OK; i++) {
        if (!tn_limit_is_locked(joint->limits[i])) {
            status = parse_drive(reader, i, 0, &joint->drives[i]);
            if (!is_first) {
                joint->drives[i].speed = joint->drives[i].target = 0;
            }
            is_first = false;
        }
    }
    return status;
}

static tn_status parse_generic(const joint_reader *reader, tn_joint *joint)
{
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < TN_COUNT(generic_keys) && status == TN_OK; i++) {
        const char *text = reader->values->generic[i];
        const bool swings = i > TN_JOINT_TWIST_X && tn_is_set(reader->values->cone);
        if (text ? tn_same_name(text, "free") : swings) {
            joint->limits[i] = tn_limit_between(-INFINITY, INFINITY);
        } else if (text && !tn_same_name(text, "locked")) {
            status = parse_limit(reader, generic_keys[i], i, joint);
        }
    }
    return status;
}

/* A distance joint is a rod of its length at load, unless it has limits or a drive. */
static tn_status parse_distance(const joint_reader *reader, float length, tn_joint *joint)
{
    tn_joint_drive *drive = &joint->drives[TN_JOINT_DISTANCE];
    const tn_status status = parse_drive(reader, TN_JOINT_DISTANCE, length, drive);
    if (drive->kind == TN_DRIVE_NONE) {
        joint->limits[TN_JOINT_DISTANCE] = tn_limit_between(length, length);
    }
    return status == TN_OK ? parse_limit(reader, "limits", TN_JOINT_DISTANCE, joint) : status;
}

tn_status parse_joint(const joint_reader *reader, float length, tn_joint *joint)
{
    static const uint32_t locks[] = {0x3f, 0x07, 0x37, 0x3e, 0, 0x3f};
    const joint_values *values = reader->values;
    const float metre = reader->scene->host->metre;
    *joint = tn_joint_locking(locks[values->kind]);
    joint->flags = values->collide ? TN_JOINT_COLLIDE : 0;
    joint->break_force = tn_is_set(values->break_force) ? values->break_force : INFINITY;
    joint->break_torque =
        tn_is_set(values->break_torque) ? values->break_torque * metre * metre : INFINITY;
    if (tn_is_set(values->cone)) {
        joint->limits[TN_JOINT_SWING].most = values->cone * TN_RADIANS_PER_DEGREE;
    }
    if (values->kind == TN_JOINT_KIND_DISTANCE) {
        return parse_distance(reader, length, joint);
    }
    const tn_status status =
        values->kind == TN_JOINT_KIND_GENERIC
            ? parse_generic(reader, joint)
            : parse_limit(reader, values->kind == TN_JOINT_KIND_BALL ? "twist" : "limits",
                          values->kind == TN_JOINT_KIND_SLIDER ? TN_JOINT_X : TN_JOINT_TWIST_X,
                          joint);
    return status == TN_OK ? parse_drives(reader, joint) : status;
}

tn_status find_rotation(const joint_reader *reader, tn_quat *rotation)
{
    const joint_values *values = reader->values;
    const tn_vec3 axis = values->kind == TN_JOINT_KIND_GENERIC && !has_key(reader, "axis")
                             ? tn_vec(1, 0, 0)
                             : values->axis;
    if (!(tn_length(tn_normalize(axis)) > 0.5f)) {
        return refuse_key(reader, "axis", "must be a direction, not 0 0 0");
    }
    *rotation = tn_joint_frame(tn_vec(0, 0, 0), axis).rotation;
    if (tn_is_set(values->side.x)) {
        const tn_vec3 side = tn_unrotate(*rotation, tn_normalize(values->side));
        if (side.y * side.y + side.z * side.z < 1e-6f) {
            return refuse_key(reader, "side", "must not lie along the axis");
        }
        *rotation =
            tn_quat_multiply(*rotation, tn_quat_about(tn_vec(1, 0, 0), tn_atan2(side.z, side.y)));
    }
    return TN_OK;
}
