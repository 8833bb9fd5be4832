#include "response.h"

#include "common/math/planes.h"
#include "forces.h"
#include "surfaces.h"
#include "touches.h"

/* A push of which less than this share is left, once braces have taken theirs, moves nothing. */
static const float JAMMED_SHARE = 0.01f;
static const float STILL_METRES_A_SECOND = 0.001f;
/* A bounce that would be lower or shorter than this is left out, or a ball would rattle for ever.
 */
static const float LEAST_BOUNCE_METRES = 0.01f;
static const float LEAST_BOUNCE_STEPS = 4;

float closing_speed(const body_world *world, const body *mover, const body *other, tn_vec3 normal)
{
    tn_vec3 surface = {0, 0, 0};
    if (is_dynamic(other)) {
        surface = other->velocity;
        if (world->has_riders) {
            const tn_vec3 drift = sideways(world, tn_sub(other->carried, mover->carried));
            surface = tn_add_scaled(surface, drift, 1 / world->dt);
        }
    } else if (other && other->travels) {
        const tn_vec3 travel = travel_at(world, other, mover->centre);
        surface = tn_scale(tn_sub(travel, sideways(world, mover->carried)), 1 / world->dt);
    }
    return tn_dot(tn_sub(surface, mover->velocity), normal);
}

/* Where a push in a unit direction sends the body, and how much of the push is left. */
static tn_vec3 give_of(const body_world *world, const body *item, tn_vec3 direction)
{
    const float still = STILL_METRES_A_SECOND * world->host->metre;
    plane_set braces;
    braces.count = 0;
    FOR_TOUCHES(contact, world, item)
    {
        const int side = side_of(contact, item);
        const tn_vec3 normal = normal_at(contact, side);
        if (contact->pressed && contact->braced[side] && !contact->ended &&
            closing_speed(world, item, find_body(world, contact->ids[!side]), normal) > -still) {
            planes_add(&braces, felt_normal(item, normal));
        }
    }
    const tn_vec3 free = unlocked(item, direction);
    const tn_vec3 give = braces.count ? planes_allow(&braces, free) : free;
    return tn_dot(give, direction) < JAMMED_SHARE ? tn_vec(0, 0, 0) : give;
}

static bool is_zero(tn_vec3 v)
{
    return tn_dot(v, v) == 0;
}

bool is_braced(const body_world *world, const body *item, tn_vec3 direction)
{
    return is_zero(give_of(world, item, direction));
}

/* A step's velocity is the one at its middle. This is what acceleration has added to the closing
 * speed by the moment of impact; a bounce that left it out would gain or lose energy at random. */
static float gain_since_middle(const body_world *world, const body *mover, float pull)
{
    return pull * world->dt * (0.5f - mover->time_left);
}

static float impact_speed(const body_world *world, const body *mover, float closing, float pull)
{
    const float still = STILL_METRES_A_SECOND * world->host->metre;
    const bool was_resting = closing < tn_max(pull, 0) * world->dt + still &&
                             (1 - mover->time_left) * closing * world->dt < world->skin;
    const float speed = closing + gain_since_middle(world, mover, pull);
    return was_resting ? 0 : tn_clamp(speed, 0, tn_max(closing, mover->max_speed));
}

static float least_bounce(const body_world *world, float weight)
{
    return tn_max(weight * world->dt * LEAST_BOUNCE_STEPS / 2,
                  sqrtf(2 * weight * LEAST_BOUNCE_METRES * world->host->metre));
}

static float bounce_speed(const body_world *world, const body *mover, body *other, tn_vec3 normal,
                          float speed)
{
    const float bounce = speed * bounciness_between(world, mover, other, normal);
    if (bounce == 0) {
        return 0;
    }
    const tn_vec3 acceleration = acceleration_of(world, mover);
    const float weight = find_touch(world, mover, other, normal)
                             ? tn_length(acceleration)
                             : tn_max(-tn_dot(acceleration, normal), 0);
    return bounce > least_bounce(world, weight) ? bounce : 0;
}

/* Whether the mover only leans on this immovable surface, and touches nothing else. */
static bool rests_alone(const body_world *world, const body *mover, const body *other,
                        const touch *contact, tn_vec3 normal, float closing)
{
    return contact && !is_dynamic(other) && !mover->locks && contact->next[0] == NO_INDEX &&
           contact->ids[1] == (other ? other->id : TN_ID_WORLD) && !contact->ended &&
           tn_vec_equal(contact->normal, normal) &&
           impact_speed(world, mover, closing, -tn_dot(acceleration_of(world, mover), normal)) == 0;
}

void collide(body_world *world, body *mover, body *other, tn_vec3 normal)
{
    const float closing = closing_speed(world, mover, other, normal);
    /* Two that fall side by side can be a rounding apart without having met. */
    if (closing <= 0 && is_dynamic(other) && !find_touch(world, mover, other, normal)) {
        return;
    }
    touch *standing = touch_at(world, mover->first_touch);
    if (closing > 0 && rests_alone(world, mover, other, standing, normal, closing)) {
        /* What the rest comes to for a body that only bears its own weight, as most do. */
        mover->velocity = tn_add_scaled(mover->velocity, normal, closing / tn_dot(normal, normal));
        add_impulse(standing, mover, tn_scale(normal, closing / mover->inverse_mass));
        standing->struck = standing->pressed = standing->braced[0] = true;
        standing->braced[1] = false;
        return;
    }
    const tn_vec3 mine = give_of(world, mover, normal);
    const tn_vec3 theirs =
        is_dynamic(other) ? give_of(world, other, tn_negate(normal)) : tn_vec(0, 0, 0);

    /* An obstacle that is free falls as the mover does. */
    const float pull = is_zero(theirs) ? -tn_dot(acceleration_of(world, mover), normal) : 0;
    const float speed = impact_speed(world, mover, closing, pull);

    const float bounce = speed > 0 ? bounce_speed(world, mover, other, normal, speed) : 0;
    const float rebound =
        bounce > 0 ? tn_max(bounce + gain_since_middle(world, mover, pull), 0) : 0;

    /* Caught between two immovable things, the mover only stops. */
    const bool caught = is_zero(mine) && is_zero(theirs);
    const float mobility = (caught ? 1 : tn_dot(mine, normal)) * mover->inverse_mass -
                           (is_zero(theirs) ? 0 : tn_dot(theirs, normal) * other->inverse_mass);
    touch *contact =
        strike(world, mover, other, normal, (blow){speed, (speed + bounce) / mobility});
    if (!contact) {
        return;
    }
    contact->braced[side_of(contact, mover)] = is_zero(theirs);
    contact->braced[!side_of(contact, mover)] = is_zero(mine);
    if (closing <= 0) {
        return;
    }
    const float change = caught ? closing : closing + rebound;
    const float impulse = change / mobility;
    if (is_zero(theirs)) {
        mover->velocity = caught
                              ? tn_add_scaled(mover->velocity, unlocked(mover, normal), change)
                              : tn_add_scaled(mover->velocity, mine, change / tn_dot(mine, normal));
    } else {
        mover->velocity = tn_add_scaled(mover->velocity, mine, impulse * mover->inverse_mass);
        other->velocity = tn_add_scaled(other->velocity, theirs, impulse * other->inverse_mass);
    }
    add_impulse(contact, mover, tn_scale(normal, impulse));
    if (!caught && !tn_vec_equal(mine, normal)) {
        add_burden(world, mover, tn_scale(tn_sub(normal, mine), impulse));
    }
    if (is_dynamic(other)) {
        add_burden(world, other, tn_scale(tn_add(normal, theirs), -impulse));
    }
}
