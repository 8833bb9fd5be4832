/* An actor's weight on the props that it stands on. It goes on as a load, with the actor's mass, so
 * a light plank under a player moves as a heavy one would and is not flung by the force alone. */
#include "carry.h"

enum {
    MOST_SUPPORTS = 16
};

/* What is lower than the feet bears less, and from this far down nothing. Were the highest to bear
 * all, two planks would take turns for ever. */
static const float GIVE_INCHES = 2;
static const float STILL_INCHES = 0.02f; /* a weight that shifts less in a tick wakes nothing */
/* A rider's own radius of gyration. Without it, a can would rock under one for ever. */
static const float GYRATION_INCHES = 8;

static tn_status press(const struct carry *carry, const stand *footing, float mass,
                       tn_vec3 acceleration, tn_error *error)
{
    const tn_body prop = tn_body_definition(carry->bodies, footing->prop);
    const tn_vec3 arm = tn_sub(footing->point, tn_pose_apply(prop.pose, prop.centre));
    const float borne = mass * footing->share;
    const tn_vec3 force = tn_scale(acceleration, borne);
    const float gyration = GYRATION_INCHES * carry->host->inch;
    const tn_load load = {footing->prop, force, tn_cross(arm, force), borne,
                          borne * (tn_dot(arm, arm) + gyration * gyration)};
    return carry->bodies->add_load(carry->bodies, &load, error);
}

/* The place in a list of the first contact with an object, or its count. */
static uint32_t first_with(const tn_contact *contacts, uint32_t count, tn_id object)
{
    uint32_t index = 0;
    while (index < count && contacts[index].object != object) {
        index++;
    }
    return index;
}

/* A sole covers a small prop and presses it through its middle. At its rim it would tip it over. */
static tn_vec3 under_sole(const struct carry *carry, tn_id prop, tn_vec3 nearest, float sole)
{
    const tn_bounds bounds = tn_body_read(carry->bodies, prop).bounds;
    const tn_vec3 half = tn_bounds_half(bounds);
    const float size = tn_min(tn_max(half.x, half.y) / sole, 1);
    return tn_lerp(tn_bounds_centre(bounds), nearest, size * size);
}

/* Adds the actor's stands to the list. Each prop bears at its point nearest the middle of the feet.
 */
static bool find_stands(struct carry *carry, const holder *who, tn_id held)
{
    const tn_mover_state *body = &who->state.mover;
    const tn_world *view = carry->queries->view_of(carry->queries, who->id);
    const float give = GIVE_INCHES * carry->host->inch, sole = tn_bounds_half(body->hull.bounds).x;
    tn_contact below[MOST_SUPPORTS], nearest[MOST_SUPPORTS];
    tn_contact_request request = tn_contacts_at(body->hull, body->position, TN_MASK_PLAYER);
    request.margin = give;
    const uint32_t count = view->contacts(view, &request, below, MOST_SUPPORTS);
    request =
        tn_contacts_at(tn_hull_ray(), tn_add(body->position, tn_vec(0, 0, give)), TN_CONTENTS_PROP);
    request.margin = 3 * sole + 2 * give;
    const uint32_t near_count = view->contacts(view, &request, nearest, MOST_SUPPORTS);

    const uint32_t first = carry->stands.count;
    float total = 0;
    for (uint32_t i = 0; i < count; i++) {
        const tn_contact *contact = &below[i];
        if (first_with(below, i, contact->object) < i ||
            (contact->normal.z < GROUND_COSINE && contact->object != body->ground)) {
            below[i].object = TN_ID_NONE;
            continue;
        }
        const float closeness = tn_min(1 + contact->depth / give, 1);
        const uint32_t near = first_with(nearest, near_count, contact->object);
        const tn_vec3 point = near < near_count ? nearest[near].point : contact->point;
        const stand footing = {who->id, contact->object,
                               under_sole(carry, contact->object, point, sole),
                               closeness * closeness};
        total += footing.share;
        if (contact->contents & TN_CONTENTS_PROP && contact->object != held && footing.share > 0 &&
            !ARRAY_PUSH(carry->host, &carry->stands, footing)) {
            return false;
        }
    }
    for (uint32_t i = first; i < carry->stands.count; i++) {
        carry->stands.items[i].share /= total;
    }
    return true;
}

static const stand *stand_on(const stand *stands, uint32_t count, tn_id prop)
{
    while (count > 0 && stands[count - 1].prop != prop) {
        count--;
    }
    return count > 0 ? &stands[count - 1] : NULL;
}

void begin_weighing(struct carry *carry)
{
    const stand_list old = carry->stands;
    carry->stands = carry->old_stands;
    carry->old_stands = old;
    carry->stands.count = carry->old_stands_done = 0;
}

/* Wakes what those stood on who are gone, up to a slot. */
static void pass_over(struct carry *carry, uint32_t slot)
{
    const stand_list *old = &carry->old_stands;
    for (; carry->old_stands_done < old->count &&
           tn_id_slot(old->items[carry->old_stands_done].actor) < slot;
         carry->old_stands_done++) {
        tn_body_wake(carry->bodies, old->items[carry->old_stands_done].prop);
    }
}

void end_weighing(struct carry *carry)
{
    pass_over(carry, UINT32_MAX);
}

static tn_status bear(const struct carry *carry, const holder *who, const stand *old,
                      uint32_t old_count, const stand *now, uint32_t count, tn_error *error)
{
    const tn_bodies *bodies = carry->bodies;
    const tn_move_result *move = &who->result.move;
    const float mass = tn_body_definition(bodies, who->id).mass, rate = 1 / carry->host->dt;
    const tn_vec3 own = who->state.mover.velocity;
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < old_count && status == TN_OK; i++) {
        if (!stand_on(now, count, old[i].prop)) {
            tn_body_wake(bodies, old[i].prop);
        }
        if (move->flags & TN_MOVE_JUMPED) {
            const float parting = own.z - tn_body_velocity(bodies, old[i].prop).z;
            status = press(carry, &old[i], mass, tn_vec(0, 0, -tn_max(parting, 0) * rate), error);
        }
    }
    for (uint32_t i = 0; i < count && status == TN_OK; i++) {
        tn_vec3 acceleration = bodies->gravity(bodies);
        if (move->flags & TN_MOVE_LANDED) {
            acceleration.z -=
                tn_max(move->landing_speed + tn_body_velocity(bodies, now[i].prop).z, 0) * rate;
        }
        const stand *before = stand_on(old, old_count, now[i].prop);
        if (!before || move->flags & TN_MOVE_LANDED ||
            tn_length(tn_sub(now[i].point, before->point)) > STILL_INCHES * carry->host->inch) {
            tn_body_wake(bodies, now[i].prop);
        }
        status = press(carry, &now[i], mass, acceleration, error);
    }
    return status;
}

tn_status weigh_on_props(struct carry *carry, const holder *who, tn_id held, tn_error *error)
{
    pass_over(carry, tn_id_slot(who->id));
    const uint32_t old_first = carry->old_stands_done, first = carry->stands.count;
    while (carry->old_stands_done < carry->old_stands.count &&
           carry->old_stands.items[carry->old_stands_done].actor == who->id) {
        carry->old_stands_done++;
    }
    const uint32_t old_count = carry->old_stands_done - old_first;
    const tn_id ground = who->state.mover.ground;
    const bool is_on_prop = ground != TN_ID_NONE && ground != TN_ID_WORLD &&
                            tn_body_read(carry->bodies, ground).kind == TN_BODY_DYNAMIC;
    if (!is_on_prop && old_count == 0) {
        return TN_OK;
    }
    if (!ARRAY_RESERVE(carry->host, &carry->old_stands, 1) ||
        !ARRAY_RESERVE(carry->host, &carry->stands, 1) ||
        (ground != TN_ID_NONE && !find_stands(carry, who, held))) {
        return tn_fail_memory(error);
    }
    return bear(carry, who, carry->old_stands.items + old_first, old_count,
                carry->stands.items + first, carry->stands.count - first, error);
}
