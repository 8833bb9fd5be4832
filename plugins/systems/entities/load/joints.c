/* Reading Source's phys_ constraints. */
#include "load.h"

#define KILOGRAMS_A_POUND (1 / 2.2f)
#define HINGE_FRICTION_FACTOR 1000.0f

/* A breaking limit is the weight of so many pounds, at an arm of an inch for a torque. */
float key_limit(loader *load, const thing *item, const char *key, float arm)
{
    const float pounds = key_number(load, item, key, 0);
    return pounds > 0 ? pounds * KILOGRAMS_A_POUND * downward_gravity(load->all) * arm : INFINITY;
}

void take_joint_plan(loader *load, thing *item, joint_plan planned)
{
    entities *all = load->all;
    if (have_memory(all, ARRAY_PUSH(all->host, &all->joint_plans, planned))) {
        item->kind = KIND_JOINT;
        item->has_shape = false;
        item->joint = all->joint_plans.count - 1;
    }
}

/* `far_end` is where it holds its second body. */
static void plan(loader *load, thing *item, tn_joint joint, tn_pose frame, tn_vec3 far_end)
{
    enum {
        NO_COLLISION = 1,
        START_INACTIVE = 4,
        CONNECTS_LATE = 16
    };
    joint.frames[0] = frame;
    joint.frames[1] = (tn_pose){far_end, frame.rotation};
    joint.flags |= trait_if(!key_flag(load, item, NO_COLLISION), TN_JOINT_COLLIDE);
    joint.break_force = key_limit(load, item, "forcelimit", 1);
    joint.break_torque = key_limit(load, item, "torquelimit", load->unit);
    take_joint_plan(load, item,
                    (joint_plan){joint, {NO_THING, NO_THING}, key_flag(load, item, CONNECTS_LATE)});
    item->now.flags |= trait_if(key_flag(load, item, START_INACTIVE | CONNECTS_LATE), IS_OFF);
}

/* From its origin toward the point that the key holds. */
static void plan_on_axis(loader *load, thing *item, tn_joint joint, const char *key)
{
    const tn_vec3 origin = item->rest.position;
    const tn_vec3 axis = tn_sub(key_point(load, item, key), origin);
    if (tn_length(tn_normalize(axis)) > 0) {
        plan(load, item, joint, tn_joint_frame(origin, axis), origin);
    } else {
        warn_about(load, item, "it is left out: its \"%s\" is its origin, so it has no axis", key);
    }
}

static tn_joint_drive friction_of(float most_force)
{
    return most_force > 0 ? tn_drive_speed(0, most_force) : (tn_joint_drive){TN_DRIVE_NONE};
}

void read_weld(loader *load, thing *item)
{
    plan(load, item, tn_joint_fixed(), item->rest, item->rest.position);
}

void read_ball_socket(loader *load, thing *item)
{
    plan(load, item, tn_joint_ball(), item->rest, item->rest.position);
}

void read_hinge(loader *load, thing *item)
{
    tn_joint joint = tn_joint_hinge();
    joint.drives[TN_JOINT_TWIST_X] = friction_of(key_number(load, item, "hingefriction", 0) *
                                                 HINGE_FRICTION_FACTOR * load->unit * load->unit);
    plan_on_axis(load, item, joint, "hingeaxis");
}

/* Its limits depend on where the sliding body is; see limit_slide. */
void read_slide_joint(loader *load, thing *item)
{
    tn_joint joint = tn_joint_slider();
    joint.drives[TN_JOINT_X] = friction_of(key_number(load, item, "slidefriction", 0) * load->unit);
    plan_on_axis(load, item, joint, "slideaxis");
}

void read_rope(loader *load, thing *item)
{
    enum {
        IS_A_ROD = 2
    };
    const tn_vec3 far_end = key_point(load, item, "attachpoint");
    const float slack = key_number(load, item, "addlength", 0) * load->unit;
    const float most = tn_max(tn_length(tn_sub(far_end, item->rest.position)) + slack, 0);
    const float least =
        key_flag(load, item, IS_A_ROD)
            ? most
            : tn_clamp(key_number(load, item, "minlength", 0) * load->unit, 0, most);
    plan(load, item, tn_joint_distance(least, most), item->rest, far_end);
}

void read_spring(loader *load, thing *item)
{
    enum {
        ONLY_PULLS = 1
    };
    const tn_vec3 far_end = key_point(load, item, "springaxis");
    const float given = key_number(load, item, "length", 0) * load->unit;
    const float length = given > 0 ? given : tn_length(tn_sub(far_end, item->rest.position));
    tn_joint joint = tn_joint_distance(key_flag(load, item, ONLY_PULLS) ? 0 : length, length);
    joint.flags = TN_JOINT_COLLIDE;
    joint.limits[TN_JOINT_DISTANCE].stiffness = fabsf(key_nonzero(load, item, "constant", 50));
    joint.limits[TN_JOINT_DISTANCE].damping = fabsf(key_number(load, item, "damping", 2));
    plan(load, item, joint, item->rest, far_end);
}

void read_ragdoll_joint(loader *load, thing *item)
{
    enum {
        ONLY_TURNS = 2
    };
    static const char *const keys[3][3] = {{"xmin", "xmax", "xfriction"},
                                           {"ymin", "ymax", "yfriction"},
                                           {"zmin", "zmax", "zfriction"}};
    tn_joint joint = key_flag(load, item, ONLY_TURNS) ? tn_joint_locking(0) : tn_joint_ball();
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float least = tn_clamp(key_number(load, item, keys[axis][0], -90), -180, 180);
        const float most = tn_clamp(key_number(load, item, keys[axis][1], 90), least, 180);
        if (most - least < 360) {
            joint.limits[TN_JOINT_TWIST_X + axis] =
                tn_limit_between(least * TN_RADIANS_PER_DEGREE, most * TN_RADIANS_PER_DEGREE);
        }
        joint.drives[TN_JOINT_TWIST_X + axis] = friction_of(
            most > least ? key_number(load, item, keys[axis][2], 0) * load->unit * load->unit : 0);
    }
    plan(load, item, joint, item->rest, item->rest.position);
}

/* The body's origin stays between the ends of the axis, or as far beyond one as it starts. */
static void limit_slide(loader *load, const thing *item, joint_plan *planned)
{
    const tn_vec3 axis = tn_sub(key_point(load, item, "slideaxis"), item->rest.position);
    const tn_vec3 slider = load->all->things.items[planned->ends[1]].rest.position;
    const float along = tn_dot(tn_sub(slider, item->rest.position), tn_normalize(axis));
    planned->joint.limits[TN_JOINT_X] =
        tn_limit_between(tn_min(-along, 0), tn_max(tn_length(axis) - along, 0));
}

uint32_t key_body(const loader *load, const thing *item, const char *key)
{
    uint32_t found = key_thing(load, item, key);
    if (found != NO_THING && is_class(&load->all->things.items[found], "info_constraint_anchor")) {
        found = load->all->things.items[found].now.parent;
    }
    const thing *end = found == NO_THING ? NULL : &load->all->things.items[found];
    return end && end->kind != KIND_INERT && end->has_shape && !is_volume(end) ? found : NO_THING;
}

/* With one body, that is the second, and the level holds the other end. */
void link_joint(loader *load, thing *item)
{
    enum {
        LIMITS_ENDS = 2
    };
    joint_plan *planned = &load->all->joint_plans.items[item->joint];
    const uint32_t first = key_body(load, item, "attach1"),
                   second = key_body(load, item, "attach2");
    if (first == NO_THING && second == NO_THING) {
        skip_thing(load, item, "for want of a body to hold");
        return;
    }
    planned->ends[0] = second == NO_THING ? NO_THING : first;
    planned->ends[1] = second == NO_THING ? first : second;
    if (second == NO_THING) {
        const tn_pose own = planned->joint.frames[0];
        planned->joint.frames[0] = planned->joint.frames[1];
        planned->joint.frames[1] = own;
    }
    if (is_class(item, "phys_slideconstraint") && key_flag(load, item, LIMITS_ENDS)) {
        limit_slide(load, item, planned);
    }
}
