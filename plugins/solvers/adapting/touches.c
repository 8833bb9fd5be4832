#include "touches.h"

#include "adapter.h"
#include "mobility.h"
#include "spin_lock.h"

#include <stdlib.h>

/* In metres. A touch ends further out than it begins, so that a trembling body keeps it. */
static const float BEGIN_GAP = 0.003f;
static const float END_GAP = 0.008f;
static const float SAME_NORMAL_COSINE = 0.9848f; /* ten degrees */
/* An engine's cylinder may be a prism. Its edges come down at up to this share of its rim's speed,
 * which is rolling and no hit. */
static const float RUMBLE_SHARE = 0.25f;
static const float FLAT_SHARE = 0.9f;

static uint32_t less_touched(const struct adapter *adapter, uint32_t a, uint32_t b)
{
    const proxy *proxies = adapter->proxies.items;
    return proxies[a].touch_count <= proxies[b].touch_count ? a : b;
}

/* The pair's first touch that is within an angle of the normal, which points out of b. */
static touch *find_touch(const struct adapter *adapter, uint32_t a, uint32_t b, tn_vec3 normal,
                         float least_cosine, bool unseen_only)
{
    const touch_book *book = &adapter->touches;
    const uint32_t walker = less_touched(adapter, a, b);
    FOR_TOUCHES(link, adapter, walker)
    {
        touch *known = &book->links.items[link];
        if (touch_other(book, link, walker) == (walker == a ? b : a) &&
            tn_dot(known->normal, normal) * (known->bodies[0] == a ? 1.0f : -1.0f) > least_cosine &&
            !(unseen_only && known->seen == book->step)) {
            return known;
        }
    }
    return NULL;
}

static touch *any_touch(const struct adapter *adapter, uint32_t a, uint32_t b, bool unseen_only)
{
    return find_touch(adapter, a, b, tn_vec(0, 0, 0), -1, unseen_only);
}

bool bodies_touch(const struct adapter *adapter, uint32_t a, uint32_t b)
{
    return any_touch(adapter, a, b, false) != NULL;
}

uint32_t nearest_touch(const struct adapter *adapter, const contact_sides *sides)
{
    const uint32_t a = sides->bodies[0], b = sides->bodies[1];
    const touch *known = find_touch(adapter, a, b, sides->normal, SAME_NORMAL_COSINE, false);
    known = known ? known : find_touch(adapter, a, b, sides->normal, 0, false);
    return known ? (uint32_t)(known - adapter->touches.links.items) : NO_TOUCH;
}

/* No less than the speed that its spin gives any of its points. */
static float most_rim_speed(const proxy *body)
{
    return 2 * body->reach * (fabsf(body->spin.x) + fabsf(body->spin.y) + fabsf(body->spin.z));
}

bool adapter_wants_contact(struct adapter *adapter, uint32_t a, uint32_t b, tn_vec3 normal,
                           float gap)
{
    touch *known =
        gap < END_GAP ? find_touch(adapter, a, b, normal, SAME_NORMAL_COSINE, false) : NULL;
    if (known) {
        known->seen = adapter->touches.step;
        if (adapter->has_surfaces) {
            return true;
        }
    }
    const proxy *first = &adapter->proxies.items[a], *second = &adapter->proxies.items[b];
    const float most_speed = tn_dot(tn_sub(second->velocity, first->velocity), normal) +
                             most_rim_speed(first) + most_rim_speed(second);
    return known ? most_speed >= TN_LEAST_IMPACT_SPEED
                 : gap < tn_max(BEGIN_GAP, most_speed * adapter->dt);
}

static float fall_along(const struct adapter *adapter, const proxy *body, tn_vec3 direction)
{
    const bool falls = body->kind == TN_BODY_DYNAMIC && body->touch_count + body->joint_count == 0;
    return falls ? body->gravity_scale *
                       tn_dot(allowed_velocity(body->flags, adapter->gravity), direction)
                 : 0;
}

/* An engine sees a falling body a little before or after it lands, and half a substep ahead of
 * where its speed would have it. */
static float speed_at_no_gap(const struct adapter *adapter, float speed, float gap, float fall)
{
    const float lead = speed * adapter->dt / (2 * (float)engine_substeps);
    return speed > TN_LEAST_IMPACT_SPEED ? sqrtf(tn_max(speed * speed + 2 * fall * (gap + lead), 0))
                                         : speed;
}

/* Of the points that close about as fast as the fastest, so that a flat blow is at a face's middle.
 */
static tn_vec3 middle_arm(const sighting *news)
{
    tn_vec3 sum = {0, 0, 0};
    float count = 0;
    for (uint32_t i = 0; i < news->point_count; i++) {
        if (tn_max(news->speeds[i], 0) >= FLAT_SHARE * news->speed) {
            sum = tn_add(sum, news->arms[i]);
            count++;
        }
    }
    return tn_scale(sum, 1 / tn_max(count, 1));
}

/* Lists the points that meet in this step: engines stop a body at a gap that it would close. */
static sighting sight(const struct adapter *adapter, const engine_contact *contact, bool is_swapped)
{
    const contact_sides sides = is_swapped ? sides_swapped(contact->sides) : contact->sides;
    const proxy *a = &adapter->proxies.items[sides.bodies[0]];
    const proxy *b = &adapter->proxies.items[sides.bodies[1]];
    const tn_vec3 centre = centre_of_mass(a), between = tn_sub(centre, centre_of_mass(b));
    sighting news = {
        .sides = sides,
        .between = between,
        .approaches = {-tn_dot(a->velocity, sides.normal), tn_dot(b->velocity, sides.normal)}};
    const float fall = fall_along(adapter, b, sides.normal) - fall_along(adapter, a, sides.normal);
    for (uint32_t i = 0; i < contact->point_count; i++) {
        const tn_vec3 arm = is_swapped ? tn_sub(contact->arms[i], between) : contact->arms[i];
        const tn_vec3 turning =
            tn_sub(tn_cross(b->spin, tn_add(arm, between)), tn_cross(a->spin, arm));
        float speed = news.approaches[0] + news.approaches[1] + tn_dot(turning, sides.normal);
        if (!(contact->gaps[i] < tn_max(BEGIN_GAP, speed * adapter->dt))) {
            continue;
        }
        speed = speed_at_no_gap(adapter, speed, contact->gaps[i], fall);
        news.speed = tn_max(speed, news.speed);
        news.arms[news.point_count] = arm;
        news.speeds[news.point_count++] = speed;
    }
    news.point = tn_add(centre, middle_arm(&news));
    return news;
}

static void keep_sources(touch_book *book, const touch *known, const contact_sides *sides)
{
    const bool is_in_order = known->bodies[0] == sides->bodies[0];
    uint32_t *sources = book->bearings.items[known - book->links.items].sources;
    sources[0] = sides->sources[!is_in_order];
    sources[1] = sides->sources[is_in_order];
}

static bool is_a_hit(const proxy *a, const proxy *b, float speed)
{
    return speed >= TN_LEAST_IMPACT_SPEED &&
           speed > RUMBLE_SHARE * (tn_length(a->spin) * a->radius + tn_length(b->spin) * b->radius);
}

void adapter_take_contact(struct adapter *adapter, const engine_contact *contact)
{
    touch_book *book = &adapter->touches;
    const uint32_t first = contact->sides.bodies[0], second = contact->sides.bodies[1];
    const proxy *a = &adapter->proxies.items[first], *b = &adapter->proxies.items[second];
    const bool in_order = a->kind == TN_BODY_DYNAMIC && (b->kind != a->kind || first < second);
    const sighting news = sight(adapter, contact, !in_order);
    if (news.point_count == 0) {
        return;
    }
    const touch *known =
        find_touch(adapter, first, second, contact->sides.normal, SAME_NORMAL_COSINE, false);
    const bool stands = known && known->seen == book->step;
    if (stands) {
        keep_sources(book, known, &contact->sides);
    }
    if (stands ? !is_a_hit(a, b, news.speed) : !adapter_may_collide(adapter, first, second)) {
        return;
    }
    spin_lock(&book->lock);
    if (!ARRAY_PUSH(adapter->host, &book->sightings, news)) {
        book->short_of_memory = true;
    }
    spin_unlock(&book->lock);
}

/* Room must have been made for it. */
static touch *link_touch(struct adapter *adapter, uint32_t a, uint32_t b)
{
    touch_book *book = &adapter->touches;
    touch *links = book->links.items;
    const uint32_t link = book->first_free ? book->first_free : ++book->links.count;
    book->first_free = links[link].next[0];
    links[link] = (touch){.bodies = {a, b}, .part = ++book->parts_issued};
    book->bearings.items[link] = (bearing){0};
    for (int side = 0; side < 2; side++) {
        const uint32_t index = links[link].bodies[side];
        proxy *body = &adapter->proxies.items[index];
        touch *first = &links[body->first_touch];
        first->previous[first->bodies[1] == index] = link;
        links[link].next[side] = body->first_touch;
        body->first_touch = link;
        body->touch_count++;
    }
    return &links[link];
}

static void unlink_touch(struct adapter *adapter, uint32_t link)
{
    touch *links = adapter->touches.links.items;
    for (int side = 0; side < 2; side++) {
        const uint32_t index = links[link].bodies[side];
        const uint32_t next = links[link].next[side], previous = links[link].previous[side];
        proxy *body = &adapter->proxies.items[index];
        links[next].previous[links[next].bodies[1] == index] = previous;
        if (previous == NO_TOUCH) {
            body->first_touch = next;
        } else {
            links[previous].next[links[previous].bodies[1] == index] = next;
        }
        body->touch_count--;
    }
    links[link].next[0] = adapter->touches.first_free;
    adapter->touches.first_free = link;
}

/* Room must have been made for it. */
static tn_touch *report(struct adapter *adapter, const touch *known, uint32_t change)
{
    tn_touch *line = &adapter->touches.changes.items[adapter->touches.changes.count++];
    *line = (tn_touch){.a = adapter->proxies.items[known->bodies[0]].id,
                       .b = adapter->proxies.items[known->bodies[1]].id,
                       .part = known->part,
                       .normal = known->normal,
                       .change = change};
    return line;
}

/* Begins a touch or turns one. */
static touch *change_touch(struct adapter *adapter, const sighting *news)
{
    const uint32_t a = news->sides.bodies[0], b = news->sides.bodies[1];
    const touch *sibling = any_touch(adapter, a, b, false);
    const contact_sides sides =
        sibling && sibling->bodies[0] != a ? sides_swapped(news->sides) : news->sides;
    /* Unless one of them is stirred, the pair's other touches were not looked for. */
    touch *known = adapter->stirred.items[a] || adapter->stirred.items[b]
                       ? any_touch(adapter, a, b, true)
                       : NULL;
    const uint32_t change = known ? TN_TOUCH_TURNED : TN_TOUCH_BEGAN;
    known = known ? known : link_touch(adapter, sides.bodies[0], sides.bodies[1]);
    known->normal = sides.normal;
    keep_sources(&adapter->touches, known, &sides);
    tn_touch *line = report(adapter, known, change);
    line->point = tn_scale(news->point, adapter->host->metre);
    line->speed = news->speed * adapter->host->metre;
    return known;
}

static void take_sighting(struct adapter *adapter, sighting *news)
{
    touch_book *book = &adapter->touches;
    touch *known = find_touch(adapter, news->sides.bodies[0], news->sides.bodies[1],
                              news->sides.normal, SAME_NORMAL_COSINE, false);
    news->is_change = !known;
    known = known ? known : change_touch(adapter, news);
    known->seen = book->step;
    news->link = (uint32_t)(known - book->links.items);
    book->bearings.items[news->link].point = news->point;
}

/* Threads find contacts in any order. Of a pair's, the hardest hit comes first. */
static int compare_sightings(const void *left, const void *right)
{
    const sighting *x = left, *y = right;
    for (int side = 0; side < 2; side++) {
        if (x->sides.bodies[side] != y->sides.bodies[side]) {
            return x->sides.bodies[side] < y->sides.bodies[side] ? -1 : 1;
        }
    }
    if (x->speed != y->speed) {
        return x->speed > y->speed ? -1 : 1;
    }
    return memcmp(left, right, sizeof *x);
}

static int compare_parts(const void *left, const void *right)
{
    const tn_touch *x = left, *y = right;
    return (x->part > y->part) - (x->part < y->part);
}

static bool is_simulated(const proxy *body)
{
    return body->kind == TN_BODY_DYNAMIC && !body->asleep;
}

/* An engine says nothing about sleepers, so its silence ends none of their touches. */
static bool went_unseen(const struct adapter *adapter, const touch *known)
{
    const proxy *a = &adapter->proxies.items[known->bodies[0]];
    const proxy *b = &adapter->proxies.items[known->bodies[1]];
    return known->seen != adapter->touches.step && (is_simulated(a) || is_simulated(b));
}

/* After a redefinition. If the bodies still touch, they begin anew in the other order. */
static bool is_out_of_order(const struct adapter *adapter, const touch *known)
{
    return adapter->proxies.items[known->bodies[0]].kind != TN_BODY_DYNAMIC;
}

/* Only the touches of stirred bodies can end. */
static void end_touches(struct adapter *adapter,
                        bool (*has_ended)(const struct adapter *, const touch *))
{
    touch_book *book = &adapter->touches;
    const uint32_t first = book->changes.count;
    for (uint32_t i = 0; i < adapter->stirred_list.count; i++) {
        const uint32_t index = adapter->stirred_list.items[i];
        for (uint32_t link = adapter->proxies.items[index].first_touch; link != NO_TOUCH;) {
            const uint32_t next = touch_after(book, link, index);
            if (has_ended(adapter, &book->links.items[link])) {
                report(adapter, &book->links.items[link], TN_TOUCH_ENDED);
                unlink_touch(adapter, link);
            }
            link = next;
        }
    }
    if (book->changes.count > first) {
        qsort(&book->changes.items[first], book->changes.count - first, sizeof(tn_touch),
              compare_parts);
    }
}

/* The last step left room to report the end of every touch. */
void touches_begin_step(struct adapter *adapter)
{
    touch_book *book = &adapter->touches;
    book->step++;
    book->changes.count = book->impacts.count = book->sightings.count = 0;
    book->short_of_memory = false;
    if (book->kinds_changed) {
        book->kinds_changed = false;
        end_touches(adapter, is_out_of_order);
    }
}

bool touches_end_step(struct adapter *adapter)
{
    touch_book *book = &adapter->touches;
    const uint64_t most = (uint64_t)book->links.count + book->sightings.count + 1;
    if (book->short_of_memory || !ARRAY_RESERVE(adapter->host, &book->links, most) ||
        !ARRAY_RESERVE(adapter->host, &book->bearings, most) ||
        !ARRAY_RESERVE(adapter->host, &book->changes, most) ||
        !ARRAY_RESERVE(adapter->host, &book->impacts, most)) {
        return false;
    }
    if (book->sightings.count > 0) {
        qsort(book->sightings.items, book->sightings.count, sizeof(sighting), compare_sightings);
    }
    for (uint32_t i = 0; i < book->sightings.count; i++) {
        take_sighting(adapter, &book->sightings.items[i]);
    }
    end_touches(adapter, went_unseen);
    return true;
}

void touches_forget(struct adapter *adapter, uint32_t index)
{
    while (adapter->proxies.items[index].first_touch != NO_TOUCH) {
        unlink_touch(adapter, adapter->proxies.items[index].first_touch);
    }
}

void touches_forget_sources(struct adapter *adapter, uint32_t index)
{
    touch_book *book = &adapter->touches;
    FOR_TOUCHES(link, adapter, index)
    {
        book->bearings.items[link].sources[book->links.items[link].bodies[1] == index] = NO_SOURCE;
    }
}

void touches_release(const tn_host *host, touch_book *book)
{
    ARRAY_RELEASE(host, &book->links);
    ARRAY_RELEASE(host, &book->bearings);
    ARRAY_RELEASE(host, &book->changes);
    ARRAY_RELEASE(host, &book->impacts);
    ARRAY_RELEASE(host, &book->sightings);
}
