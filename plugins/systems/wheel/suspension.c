#include "suspension.h"

#define MOST_CONTACTS 8
#define GROUND_CONTENTS (TN_CONTENTS_SOLID | TN_CONTENTS_PROP)

/* A correction that is larger than this is checked against the world again. */
#define SETTLED_METRES 0.002f
#define MOST_SETTLINGS 2

/* A damper resists no more beyond this rate, or a kerb would strike through it like a hammer. */
#define BLOW_OFF_METRES_A_SECOND 3.0f

/* Deepest first. */
typedef struct ground_list {
    tn_contact items[MOST_CONTACTS];
    uint32_t count;
} ground_list;

tn_trace_hit trace_ground(const suspension_tick *tick, tn_hull hull, tn_vec3 from, tn_vec3 to)
{
    tn_trace_request request = tn_trace_between(hull, from, to, GROUND_CONTENTS);
    request.filter.ignore = tick->litter;
    request.filter.ignore_count = tick->litter_count;
    tn_trace_hit hit;
    tick->world->trace(tick->world, &request, &hit);
    return hit;
}

bool can_stand_on(const suspension_tick *tick, tn_vec3 axis, tn_vec3 normal, uint32_t contents)
{
    return !(contents & TN_CONTENTS_WALL) &&
           tn_min(tn_dot(normal, tick->upright), -tn_dot(normal, axis)) > STEEPEST_GROUND;
}

static void find_ground(const suspension_tick *tick, const mount *wheel, tn_vec3 axis,
                        tn_vec3 centre, float margin, ground_list *found)
{
    tn_contact_request request =
        tn_contacts_at(tn_hull_sphere(wheel->hitbox), centre, GROUND_CONTENTS);
    request.margin = margin;
    request.filter.ignore = tick->litter;
    request.filter.ignore_count = tick->litter_count;
    const uint32_t count =
        tick->world->contacts(tick->world, &request, found->items, MOST_CONTACTS);
    found->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const tn_contact *contact = &found->items[i];
        if (can_stand_on(tick, axis, contact->normal, contact->contents)) {
            found->items[found->count++] = *contact;
        }
    }
}

/* On each axis, the largest push one way plus the largest the other way. */
static tn_vec3 push_out_of(const ground_list *ground)
{
    tn_bounds pushes = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t i = 0; i < ground->count; i++) {
        const tn_vec3 push = tn_scale(ground->items[i].normal, ground->items[i].depth);
        pushes = tn_bounds_merge(pushes, (tn_bounds){push, push});
    }
    return tn_add(pushes.min, pushes.max);
}

/* How far up the axis the hitbox must go to clear every contact, and the one that decides it. */
static float rise_to_clear(const ground_list *ground, tn_vec3 axis, tn_contact *decisive)
{
    float most = -INFINITY;
    for (uint32_t i = 0; i < ground->count; i++) {
        const float rise = ground->items[i].depth / -tn_dot(ground->items[i].normal, axis);
        if (rise > most) {
            most = rise;
            *decisive = ground->items[i];
        }
    }
    return most;
}

/* Where the ground is oblique to the axis, projecting the wheel onto the axis puts part of it back
 * in the ground, by an amount that depends on the tick rate. Newton's method takes that out. */
static void settle(const suspension_tick *tick, const mount *wheel, float reach,
                   ground_list *ground, suspension *result)
{
    float room = reach - rise_to_clear(ground, result->axis, &result->ground);
    for (int pass = 0;
         pass < MOST_SETTLINGS && fabsf(room - result->room) > SETTLED_METRES * tick->metre;
         pass++) {
        result->room = tn_max(room, -wheel->hitbox);
        const tn_vec3 centre = tn_add_scaled(result->hitbox, result->axis, result->room - reach);
        find_ground(tick, wheel, result->axis, centre, wheel->hitbox / 2, ground);
        if (ground->count) {
            room = result->room - rise_to_clear(ground, result->axis, &result->ground);
        }
    }
    result->room = tn_min(room, reach);
}

/* A fast fall or a high kerb can leave the hitbox's centre under the ground, where it feels
 * nothing. This is how far back up the axis it should then look. */
static float overshoot(const suspension_tick *tick, const mount *wheel, const suspension *result)
{
    const tn_vec3 from = tn_add_scaled(result->retracted, result->axis, -wheel->hitbox / 2);
    const tn_vec3 to = tn_add_scaled(result->hitbox, result->axis, wheel->hitbox / 2);
    const tn_trace_hit hit = trace_ground(tick, tn_hull_ray(), from, to);
    return hit.flags ? 0 : (1 - hit.fraction) * (result->extension + wheel->hitbox);
}

suspension suspend_wheel(const suspension_tick *tick, const mount *wheel, float last_extension)
{
    /* Steps 1 to 3: the top of the travel and the way down. The mount has the handle in it. */
    suspension result = {.top = tn_pose_apply(tick->pose, wheel->top),
                         .axis = tn_rotate(tick->pose.rotation, wheel->axis),
                         .ground.material = ""};

    /* Steps 4 to 6: the wheel drops, and the hitbox shares its lowest point. */
    result.extension = result.room =
        tick->just_placed
            ? wheel->travel
            : tn_min(last_extension + tick->extension_speed * tick->dt, wheel->travel);
    const tn_vec3 hub = tn_add_scaled(result.top, result.axis, result.extension);
    result.hitbox = tn_add_scaled(hub, result.axis, wheel->radius - wheel->hitbox);
    if (wheel->hitbox > wheel->radius) {
        const tn_vec3 shift = tn_vec(0, LEAN_SHIFT * tick->lean * wheel->hitbox, 0);
        result.hitbox = tn_add(result.hitbox, tn_rotate(tick->pose.rotation, shift));
    }
    result.retracted = tn_add_scaled(result.hitbox, result.axis, -result.extension);

    /* Step 7. */
    ground_list ground;
    find_ground(tick, wheel, result.axis, result.hitbox, 0, &ground);
    const float too_far = ground.count ? 0 : overshoot(tick, wheel, &result);
    const float reach = result.extension - too_far;
    if (too_far > 0) {
        result.hitbox = tn_add_scaled(result.hitbox, result.axis, -too_far);
        find_ground(tick, wheel, result.axis, result.hitbox, 0, &ground);
    }
    if (ground.count == 0) {
        return result;
    }

    /* Steps 8 and 9: out of the ground, and back onto the axis. */
    result.push_out = push_out_of(&ground);
    result.room = reach + tn_dot(result.push_out, result.axis);
    settle(tick, wheel, reach, &ground, &result);
    result.extension = tn_max(result.room, 0);

    /* Steps 10 and 11. The damper may pull, which keeps a landing from bouncing. The ground can
     * only push along its normal, and on level ground that is the vertical. */
    result.rate = tick->just_placed ? 0 : (last_extension - result.extension) / tick->dt;
    const float compression = wheel->travel - result.extension;
    const float damped = tn_min(result.rate, BLOW_OFF_METRES_A_SECOND * tick->metre);
    const float along_axis = wheel->spring * compression + wheel->damping * damped;
    result.lift = along_axis * -tn_dot(result.axis, result.ground.normal);
    return result;
}
