#include "impacts.h"

#include "bearings.h"
#include "mobility.h"

#define MOST_ROWS 64u /* of one pair; the slowest beyond that are left out */
#define MOST_SWEEPS 24u
static const float SETTLED_SHARE = 0.002f; /* of the closing speed */
/* A body that has lost less than this share of the closing speed was not stopped by the blow. */
static const float STOPPED_SHARE = 0.25f;

/* A point that met. */
typedef struct impact_row {
    sighting *owner;
    tn_vec3 angular[2];           /* the angular Jacobian of each body */
    tn_vec3 velocity[2], spin[2]; /* that a unit impulse gives each */
    float mass, closing, impulse;
} impact_row;

static impact_row row_of(const struct adapter *adapter, sighting *news, uint32_t point)
{
    impact_row row = {.owner = news, .closing = news->speeds[point]};
    float response = 0;
    for (int side = 0; side < 2; side++) {
        const proxy *body = &adapter->proxies.items[news->sides.bodies[side]];
        const tn_vec3 push = side ? tn_negate(news->sides.normal) : news->sides.normal;
        row.angular[side] =
            tn_cross(side ? tn_add(news->arms[point], news->between) : news->arms[point], push);
        row.velocity[side] = velocity_from_impulse(body, push);
        row.spin[side] = spin_from_impulse(body, row.angular[side]);
        response += tn_dot(row.velocity[side], push) + tn_dot(row.spin[side], row.angular[side]);
    }
    row.mass = response > 0 ? 1 / response : 0;
    return row;
}

static float parting_speed(const impact_row *row, const tn_vec3 velocity[2], const tn_vec3 spin[2])
{
    return tn_dot(tn_sub(velocity[0], velocity[1]), row->owner->sides.normal) +
           tn_dot(spin[0], row->angular[0]) + tn_dot(spin[1], row->angular[1]);
}

/* Projected Gauss-Seidel, for the impulses that leave no point closing. */
static void stop_rows(impact_row *rows, uint32_t count, float tolerance)
{
    tn_vec3 velocity[2] = {{0, 0, 0}, {0, 0, 0}}, spin[2] = {{0, 0, 0}, {0, 0, 0}};
    bool is_settled = false;
    for (uint32_t sweep = 0; sweep < MOST_SWEEPS && !is_settled; sweep++) {
        is_settled = true;
        for (impact_row *row = rows; row != rows + count; row++) {
            const float change = tn_max(
                row->mass * (row->closing - parting_speed(row, velocity, spin)), -row->impulse);
            row->impulse += change;
            is_settled &= count == 1 || fabsf(change) <= tolerance * row->mass;
            for (int side = 0; side < 2; side++) {
                velocity[side] = tn_add_scaled(velocity[side], row->velocity[side], change);
                spin[side] = tn_add_scaled(spin[side], row->spin[side], change);
            }
        }
    }
}

/* What the engine has given back of the closing speed, weighted by the points' impulses. */
static float bounce_of(const proxy *a, const proxy *b, const impact_row *rows, uint32_t count)
{
    const tn_vec3 velocity[2] = {a->velocity, b->velocity}, spin[2] = {a->spin, b->spin};
    float closing = 0, parting = 0;
    for (const impact_row *row = rows; row != rows + count; row++) {
        closing += row->impulse * row->closing;
        parting += row->impulse * parting_speed(row, velocity, spin);
    }
    return closing > 0 ? tn_clamp(parting / closing, 0, 1) : 0;
}

static bool is_in_flight(const proxy *body)
{
    return body->kind == TN_BODY_DYNAMIC && body->touch_count == 1 && body->joint_count == 0;
}

/* What stands on something or is joined to it gives way less than its mass says. If the other body
 * was in flight, its change of momentum is the engine's own impulse. Otherwise this is 0. */
static float impulse_on_flier(const struct adapter *adapter, const sighting *news)
{
    const proxy *a = &adapter->proxies.items[news->sides.bodies[0]];
    const proxy *b = &adapter->proxies.items[news->sides.bodies[1]];
    if (b->kind != TN_BODY_DYNAMIC || is_in_flight(a) == is_in_flight(b)) {
        return 0;
    }
    const int side = is_in_flight(b);
    const proxy *flier = side ? b : a;
    const tn_vec3 push = side ? tn_negate(news->sides.normal) : news->sides.normal;
    const float fall =
        tn_max(tn_dot(adapter->gravity, push) * flier->gravity_scale * adapter->dt, 0);
    const float change = tn_dot(flier->velocity, push) + news->approaches[side] - fall;
    return change > STOPPED_SHARE * news->speed ? flier->mass * change : 0;
}

/* The sightings of one pair act together, like the legs of a table that lands. */
static void find_impulses(const struct adapter *adapter, sighting *first, const sighting *end)
{
    impact_row rows[MOST_ROWS];
    uint32_t count = 0;
    for (sighting *news = first; news != end; news++) {
        for (uint32_t i = 0; i < news->point_count && count < MOST_ROWS; i++) {
            rows[count++] = row_of(adapter, news, i);
        }
    }
    stop_rows(rows, count, SETTLED_SHARE * first->speed);
    const proxy *proxies = adapter->proxies.items;
    const float bounce =
        bounce_of(&proxies[first->sides.bodies[0]], &proxies[first->sides.bodies[1]], rows, count);
    float total = 0;
    for (const impact_row *row = rows; row != rows + count; row++) {
        row->owner->impulse += row->impulse * (1 + bounce);
        total += row->impulse * (1 + bounce);
    }
    first->impulse += tn_max(impulse_on_flier(adapter, first) - total, 0);
}

static void list_impact(struct adapter *adapter, const sighting *news)
{
    touch_book *book = &adapter->touches;
    bearing *known = &book->bearings.items[news->link];
    const float metre = adapter->host->metre;
    if (known->struck == book->step && !news->is_change) {
        book->impacts.items[known->impact].impulse += news->impulse * metre;
        return;
    }
    /* In the step after a blow, the engine may still be stopping it. */
    if (news->is_change ||
        (news->speed >= TN_LEAST_IMPACT_SPEED && known->struck + 1 != book->step)) {
        known->struck = book->step;
        known->impact = book->impacts.count++;
        tn_touch_detail *detail = &book->impacts.items[known->impact];
        *detail = detail_of(adapter, news->link, news->sides, news->point);
        detail->speed = news->speed * metre;
        detail->impulse = news->impulse * metre;
    }
}

static bool are_of_one_pair(const sighting *x, const sighting *y)
{
    return x->sides.bodies[0] == y->sides.bodies[0] && x->sides.bodies[1] == y->sides.bodies[1];
}

void list_impacts(struct adapter *adapter)
{
    sighting *all = adapter->touches.sightings.items;
    const uint32_t count = adapter->touches.sightings.count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && are_of_one_pair(&all[first], &all[end])) {
            end++;
        }
        if (all[first].speed > 0) {
            find_impulses(adapter, &all[first], all + end);
        }
        for (uint32_t i = first; i < end; i++) {
            list_impact(adapter, &all[i]);
        }
    }
}
