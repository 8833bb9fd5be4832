#include "touches.h"

#include "adapter.h"
#include "spin_lock.h"

#include <stdlib.h>

/* In metres. A touch ends further out than it begins, so that a trembling body keeps it. */
static const float BEGIN_GAP = 0.003f;
static const float END_GAP = 0.008f;
static const float SAME_NORMAL_COSINE = 0.9848f; /* ten degrees */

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

static sighting turned_round(sighting news)
{
    return (sighting){news.b, news.a, tn_negate(news.normal), news.point, news.speed};
}

void adapter_take_contact(struct adapter *adapter, const engine_contact *contact)
{
    touch_book *book = &adapter->touches;
    touch *known =
        find_touch(adapter, contact->a, contact->b, contact->normal, SAME_NORMAL_COSINE, false);
    if (known && contact->gap < END_GAP) {
        known->seen = book->step;
        return;
    }
    const proxy *a = &adapter->proxies.items[contact->a];
    const proxy *b = &adapter->proxies.items[contact->b];
    const tn_vec3 point = tn_add(centre_of_mass(a), contact->arm);
    const float speed =
        tn_max(0, tn_dot(tn_sub(velocity_at(b, point), velocity_at(a, point)), contact->normal));
    /* Engines stop a body at a gap that it would close within the step. */
    if (!(contact->gap < tn_max(BEGIN_GAP, speed * adapter->dt)) ||
        !adapter_may_collide(adapter, contact->a, contact->b)) {
        return;
    }
    const sighting news = {contact->a, contact->b, contact->normal, point, speed};
    const bool in_order = a->kind == TN_BODY_DYNAMIC && (b->kind != a->kind || news.a < news.b);
    spin_lock(&book->lock);
    if (!ARRAY_PUSH(adapter->host, &book->sightings, in_order ? news : turned_round(news))) {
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

static void take_sighting(struct adapter *adapter, sighting news)
{
    const uint32_t step = adapter->touches.step;
    touch *known = find_touch(adapter, news.a, news.b, news.normal, SAME_NORMAL_COSINE, false);
    if (known) {
        known->seen = step;
        return;
    }
    const touch *sibling = any_touch(adapter, news.a, news.b, false);
    if (sibling && sibling->bodies[0] != news.a) {
        news = turned_round(news);
    }
    /* Unless one of them is stirred, the pair's other touches were not looked for. */
    if (adapter->stirred.items[news.a] || adapter->stirred.items[news.b]) {
        known = any_touch(adapter, news.a, news.b, true);
    }
    const uint32_t change = known ? TN_TOUCH_TURNED : TN_TOUCH_BEGAN;
    known = known ? known : link_touch(adapter, news.a, news.b);
    known->normal = news.normal;
    known->seen = step;
    tn_touch *line = report(adapter, known, change);
    line->point = tn_scale(news.point, adapter->host->metre);
    line->speed = news.speed * adapter->host->metre;
}

/* Threads find contacts in any order. Of a pair's, the hardest hit comes first. */
static int compare_sightings(const void *left, const void *right)
{
    const sighting *x = left, *y = right;
    if (x->a != y->a || x->b != y->b) {
        return (x->a != y->a ? x->a < y->a : x->b < y->b) ? -1 : 1;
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
    book->changes.count = book->sightings.count = 0;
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
        !ARRAY_RESERVE(adapter->host, &book->changes, most)) {
        return false;
    }
    if (book->sightings.count > 0) {
        qsort(book->sightings.items, book->sightings.count, sizeof(sighting), compare_sightings);
    }
    for (uint32_t i = 0; i < book->sightings.count; i++) {
        take_sighting(adapter, book->sightings.items[i]);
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

void touches_release(const tn_host *host, touch_book *book)
{
    ARRAY_RELEASE(host, &book->links);
    ARRAY_RELEASE(host, &book->changes);
    ARRAY_RELEASE(host, &book->sightings);
}
