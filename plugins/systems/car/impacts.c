/* What a car does to the things that it hits, and they to it. */
#include "car.h"

static const float CRASH_METRES_A_SECOND = 0.5f;
/* Meeting something again within this time is pushing it, and no new crash. */
static const float PUSHING_SECONDS = 0.5f;
static const float TOUCHING_METRES = 0.02f;
/* A loose body that runs into a car any faster may be left to the solver. */
static const float FASTEST_BODY_METRES_A_SECOND = 30;
/* Cosines between a push and a surface's normal. From the first the surface is in the way at all,
 * and from the second it stops what is pushed against it. */
static const float IN_THE_WAY = 0.3f;
static const float SQUARELY_IN_THE_WAY = 0.8f;

enum {
    LONGEST_ROW = 16,
    MOST_CONTACTS = 16,
};

/* One side of an impact. */
typedef struct party {
    tn_id id;
    struct car *car; /* or NULL */
    float mass;      /* infinite for what no blow moves */
    float bounciness;
    tn_vec3 velocity;
} party;

static party party_of(const struct fleet *fleet, tn_id id)
{
    struct car *car = find_car(fleet, id);
    if (car) {
        return (party){id, car, weight_of(car), 0, car->velocity};
    }
    const tn_object object = tn_body_read(fleet->scene.bodies, id);
    if (object.kind != TN_BODY_DYNAMIC && object.kind != TN_BODY_ACTOR) {
        return (party){id, NULL, INFINITY, 0, object.velocity};
    }
    const tn_body body = tn_body_definition(fleet->scene.bodies, id);
    return (party){id, NULL, body.mass, tn_set_or(body.bounciness, 0), object.velocity};
}

bool stands_fast(const struct fleet *fleet, tn_id id)
{
    const party other = party_of(fleet, id);
    return isinf(other.mass) && other.velocity.x == 0 && other.velocity.y == 0;
}

/* What a car's wheels cannot take up by rolling, they skid. */
static void change_velocity(const struct fleet *fleet, const party *of, tn_vec3 change)
{
    struct car *car = of->car;
    if (!car) {
        tn_body_kick(fleet->scene.bodies, of->id, change);
        return;
    }
    const tn_vec3 forward = forward_of(fleet, car);
    car->velocity = tn_add(car->velocity, change);
    limit_speed(car, tn_dot(car->velocity, forward));
    car->skid = tn_add_scaled(car->velocity, forward, -car->speed);
}

/* What a push on this party passes on to, or TN_ID_NONE. Two walls can stop what neither would. */
static tn_id next_in_row(const struct fleet *fleet, const party *pushed, tn_vec3 direction)
{
    const tn_object object = tn_body_read(fleet->scene.bodies, pushed->id);
    const tn_vec3 half = tn_bounds_half(object.bounds);
    tn_contact_request request =
        tn_contacts_at(pushed->car ? tn_hull_sphere(pushed->car->model.radius)
                                   : tn_hull_box(tn_negate(half), half),
                       tn_bounds_centre(object.bounds), TN_MASK_SOLID);
    request.margin = TOUCHING_METRES * fleet->scene.host->metre;
    const tn_world *view = fleet->scene.queries->view_of(fleet->scene.queries, pushed->id);
    tn_contact contacts[MOST_CONTACTS];
    const uint32_t count = view->contacts(view, &request, contacts, MOST_CONTACTS);

    tn_id next = TN_ID_NONE;
    tn_vec3 walls = {0, 0, 0};
    for (const tn_contact *contact = contacts; contact != contacts + count; contact++) {
        const float squareness = -tn_dot(contact->normal, direction);
        if (squareness > IN_THE_WAY && stands_fast(fleet, contact->object)) {
            walls = tn_add(walls, contact->normal);
            if (-tn_dot(tn_normalize(walls), direction) > SQUARELY_IN_THE_WAY) {
                return contact->object;
            }
        } else if (squareness > SQUARELY_IN_THE_WAY && !next) {
            next = contact->object;
        }
    }
    return next;
}

/* An inelastic collision: the car, what it hits, and whatever stands right behind that, all leave
 * with one speed along the direction. Only a loose body on its own bounces. Returns whether
 * the row ends at a wall. */
static bool share_momentum(const struct fleet *fleet, tn_id car, tn_id hit, tn_vec3 direction,
                           bool bounces)
{
    party row[LONGEST_ROW] = {party_of(fleet, car)};
    uint32_t count = 1;
    float mass = row->mass;
    float shared = tn_dot(row->velocity, direction);
    bool pinned = false;
    for (tn_id id = hit; id && count < LONGEST_ROW;) {
        const party next = party_of(fleet, id);
        const float speed = tn_dot(next.velocity, direction);
        if (speed >= shared) {
            break;
        }
        if (isinf(next.mass)) {
            shared = speed;
            pinned = true;
            break;
        }
        mass += next.mass;
        shared += (speed - shared) * (next.mass / mass);
        row[count++] = next;
        id = next_in_row(fleet, &next, direction);
    }
    const float rebound = bounces && count == 2 && !pinned ? 1 + row[1].bounciness : 1;
    for (const party *member = row; member != row + count; member++) {
        const float change = shared - tn_dot(member->velocity, direction);
        change_velocity(fleet, member, tn_scale(direction, rebound * change));
    }
    return pinned;
}

/* Whether the car has been clear of the other for a while. */
static bool note_meeting(struct car *car, tn_id other)
{
    meeting *entry = meeting_for(car->meetings, other);
    const bool is_new = !meeting_is_with(entry, other);
    *entry = (meeting){other, PUSHING_SECONDS};
    return is_new;
}

static tn_status announce_crash(const struct fleet *fleet, const struct car *car, tn_id other,
                                tn_vec3 normal, float lost, float closing, tn_error *error)
{
    tn_event event = tn_event_between(TN_EVENT_CRASHED, car->id, other);
    event.speed = lost;
    event.detail = "closing_speed";
    event.number = closing;
    event.normal = normal;
    event.point =
        tn_add_scaled(tn_body_position(fleet->scene.bodies, car->id), normal, -car->model.radius);
    return fleet->scene.events->raise(fleet->scene.events, &event, error);
}

/* Between two cars, the crash is that of each which was driving toward the other. Pushing
 * something into a wall is another crash. */
static tn_status hear(const struct fleet *fleet, const party *before, tn_id other, tn_vec3 normal,
                      float closing, bool pinned, tn_error *error)
{
    if (!before->car || !(note_meeting(before->car, other) || pinned) ||
        (tn_dot(before->velocity, normal) >= 0 && find_car(fleet, other)) ||
        closing <= CRASH_METRES_A_SECOND * fleet->scene.host->metre) {
        return TN_OK;
    }
    const float lost = tn_max(
        tn_dot(tn_sub(before->velocity, before->car->velocity), tn_normalize(before->velocity)), 0);
    return announce_crash(fleet, before->car, other, normal, lost, closing, error);
}

static tn_vec3 levelled(tn_vec3 normal)
{
    return tn_normalize(tn_vec(normal.x, normal.y, 0));
}

tn_status hit_body(const struct fleet *fleet, struct car *car, tn_id id, tn_vec3 normal,
                   tn_error *error)
{
    const party self = party_of(fleet, car->id);
    const party other = party_of(fleet, id);
    normal = levelled(normal);
    const float closing = tn_dot(tn_sub(other.velocity, self.velocity), normal);
    if (closing <= 0) {
        return TN_OK;
    }
    const bool pinned = share_momentum(fleet, car->id, id, tn_negate(normal),
                                       closing > CRASH_METRES_A_SECOND * fleet->scene.host->metre);
    const tn_status status = hear(fleet, &self, id, normal, closing, pinned, error);
    return status == TN_OK ? hear(fleet, &other, car->id, tn_negate(normal), closing, false, error)
                           : status;
}

/* A car loses the part of its speed that goes into a wall, once. It then scrapes along, and loses
 * more only as it turns further in. So one accident makes one sound. */
tn_status hit_wall(const struct fleet *fleet, struct car *car, const tn_walk_result *move,
                   tn_error *error)
{
    const tn_vec3 forward = forward_of(fleet, car);
    const float into = tn_max(-tn_dot(forward, move->normal) * (car->speed < 0 ? -1.0f : 1.0f), 0);
    const float freedom = move->freedom == 0 && into > 0 ? 0 : tn_max(1 - into * into, 0);
    const float kept = freedom < car->freedom ? freedom / car->freedom : 1;
    const float pace = fabsf(car->speed);
    const float skidding = tn_max(-tn_dot(car->skid, move->normal), 0);
    const float lost = pace * (1 - kept) + skidding;
    const float closing = car->freedom == 1 ? pace * sqrtf(1 - kept) + skidding : lost;
    if (car->freedom < 1 && pace > fabsf(car->last_speed)) {
        car->speed = car->last_speed + (car->speed - car->last_speed) * freedom;
    }
    car->speed *= freedom > 0 ? kept : 0;
    car->skid = tn_add_scaled(car->skid, move->normal, skidding);
    car->velocity = tn_add_scaled(car->skid, forward, car->speed);
    car->freedom = freedom;
    return closing > CRASH_METRES_A_SECOND * fleet->scene.host->metre
               ? announce_crash(fleet, car, move->obstacle, move->normal, lost, closing, error)
               : TN_OK;
}

/* Whether the car's path, as the body sees it, comes within the car's radius of the body's nearest
 * point before the time is up. */
static bool will_meet(const struct fleet *fleet, const struct car *car, const tn_contact *near,
                      float time)
{
    const float touching = TOUCHING_METRES * fleet->scene.host->metre;
    const tn_vec3 approach = tn_sub(car->velocity, near->velocity);
    const float closing = -tn_dot(approach, near->normal);
    const float aside = (car->model.radius - near->depth) *
                        tn_length(tn_cross(tn_normalize(approach), near->normal));
    return closing * time + near->depth > -touching && aside < car->model.radius + touching;
}

static tn_status meet_loose_body(const struct fleet *fleet, struct car *car, const tn_contact *near,
                                 float time, tn_error *error)
{
    const tn_vec3 away = tn_negate(levelled(near->normal));
    const float squareness = -tn_dot(near->normal, away);
    if (squareness < IN_THE_WAY || !will_meet(fleet, car, near, time)) {
        return TN_OK;
    }
    const float gap = -near->depth / squareness;
    const tn_vec3 before = car->velocity;
    const float closing = tn_dot(tn_sub(before, near->velocity), away);
    const tn_status status = hit_body(fleet, car, near->object, near->normal, error);
    /* Until they meet, it goes at its old velocity. */
    const float delay = closing > 0 ? tn_clamp(gap / closing, 0, time) : 0;
    const tn_vec3 lead = tn_scale(tn_sub(before, car->velocity), delay);
    car->remainder = tn_add(car->remainder, lead);
    /* The solver moves the body only after the car, which must not be inside it then. */
    const float overlap = tn_dot(tn_add_scaled(lead, car->velocity, time), away) - gap;
    if (status != TN_OK || overlap <= 0) {
        return status;
    }
    const tn_walk_result shove =
        body_move(&fleet->scene, near->object, tn_scale(away, overlap), false);
    if (shove.blocked && stands_fast(fleet, shove.obstacle)) {
        const float shortfall = tn_clamp(overlap - tn_dot(shove.moved, away), 0, overlap);
        car->remainder = tn_add_scaled(car->remainder, away, -shortfall);
    }
    return shove.status == TN_OK ? TN_OK : tn_fail_memory(error);
}

/* To a solver a car is a wall at rest, which would stop a body outright. So the two share their
 * momentum just before they meet, whichever of them is moving. */
tn_status meet_loose_bodies(const struct fleet *fleet, struct car *car, float time, tn_error *error)
{
    const tn_host *host = fleet->scene.host;
    tn_contact_request request =
        tn_contacts_at(tn_hull_sphere(car->model.radius),
                       tn_body_position(fleet->scene.bodies, car->id), TN_CONTENTS_PROP);
    request.margin =
        (tn_length(car->velocity) + FASTEST_BODY_METRES_A_SECOND * host->metre) * host->dt;
    const tn_world *view = fleet->scene.queries->view_of(fleet->scene.queries, car->id);
    tn_contact contacts[MOST_CONTACTS];
    const uint32_t count = view->contacts(view, &request, contacts, MOST_CONTACTS);
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < count && status == TN_OK; i++) {
        /* A body of several shapes is met by the nearest. */
        bool is_first = true;
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            is_first = is_first && contacts[earlier].object != contacts[i].object;
        }
        status = is_first ? meet_loose_body(fleet, car, &contacts[i], time, error) : TN_OK;
    }
    return status;
}
