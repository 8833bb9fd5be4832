/* The end of a step for pairs: what their contacts report, and what they keep for the next. */
#include "collide/surfaces.h"

#define PAIRS_A_JOB 1024u
#define UNFINISHED_SHARE 0.02f /* of its speed, at which an impact is still closing */

static tn_touch touch_of(const rigid_store *store, uint32_t index, uint32_t place)
{
    const uint32_t *bodies = store->pairs.items[index].key.bodies;
    return (tn_touch){.a = store->bodies.items[bodies[0]].id,
                      .b = store->bodies.items[bodies[1]].id,
                      .part = (uint64_t)store->contacts.items[place].serial << 32 | index,
                      .change = TN_TOUCH_ENDED};
}

/* The point is the middle of those that are about as near as the nearest. */
static tn_touch_detail detail_of(const rigid_solver *rigid, uint32_t index, uint32_t place)
{
    const rigid_store *store = &rigid->store;
    const body_pair *pair = &store->pairs.items[index];
    const contact_manifold *manifold = &store->manifolds.items[place];
    const float limit = manifold_nearest(manifold) + rigid->tuning.slop;
    tn_vec3 sum = {0, 0, 0};
    float count = 0;
    for (uint32_t i = 0; i < store->contacts.items[place].point_count; i++) {
        if (manifold->points[i].separation <= limit) {
            sum = tn_add(sum, manifold->points[i].at);
            count++;
        }
    }
    const tn_touch touch = touch_of(store, index, place);
    const uint32_t *bodies = pair->key.bodies;
    const part_origin origin = store->extras.items[place].origin;
    return (tn_touch_detail){
        .a = touch.a,
        .b = touch.b,
        .part = touch.part,
        .point = tn_add_scaled(store->bodies.items[bodies[0]].centre, sum, 1 / tn_max(count, 1)),
        .normal = manifold->normal,
        .shapes = {origin.shapes[0] ? present_shape(rigid, bodies[0], origin.shapes[0]) : 0,
                   origin.shapes[1] ? present_shape(rigid, bodies[1], origin.shapes[1]) : 0},
        .material = face_material(rigid, pair, origin, manifold->normal)};
}

/* Zeros unless it was struck in this step. */
static contact_blow blow_at(const rigid_solver *rigid, uint32_t place)
{
    const contact_blow blow = rigid->blows.items[place];
    return blow.step == rigid->step_count ? blow : (contact_blow){0};
}

static tn_vec3 point_velocity(const rigid_body *body, tn_vec3 point)
{
    return tn_add(body->velocity, tn_cross(body->spin, tn_sub(point, body->centre)));
}

/* A blow on a body that is backed by something may come too late in a step to be stopped in it. It
 * is then held for the next step, so that one report has the whole impulse. */
static bool hold_unfinished(rigid_solver *rigid, uint32_t index, uint32_t place, float speed)
{
    rigid_store *store = &rigid->store;
    body_pair *pair = &store->pairs.items[index];
    contact_extra *extra = &store->extras.items[place];
    const rigid_body *a = &store->bodies.items[pair->key.bodies[0]];
    const rigid_body *b = &store->bodies.items[pair->key.bodies[1]];
    const float least = TN_LEAST_IMPACT_SPEED * rigid->host->metre;
    const float impulse = blow_at(rigid, place).impulse;
    if (b->kind != TN_BODY_DYNAMIC || speed < least || extra->held_speed > 0 ||
        !(impulse > 0 && isfinite(impulse + speed))) {
        return false;
    }
    const tn_touch_detail met = detail_of(rigid, index, place);
    if (tn_dot(tn_sub(point_velocity(b, met.point), point_velocity(a, met.point)), met.normal) <
        UNFINISHED_SHARE * speed) {
        return false;
    }
    extra->held_speed = speed;
    extra->held_impulse = impulse;
    pair->news = true;
    return true;
}

static tn_touch_detail *add_impact(rigid_solver *rigid, uint32_t index, uint32_t place, float speed)
{
    const contact_extra *extra = &rigid->store.extras.items[place];
    tn_touch_detail *impact = &rigid->impacts.items[rigid->impacts.count++];
    *impact = detail_of(rigid, index, place);
    impact->speed = tn_max(speed, extra->held_speed);
    impact->impulse = blow_at(rigid, place).impulse + extra->held_impulse;
    return impact;
}

static void report_contact(rigid_solver *rigid, uint32_t index, uint32_t place, uint32_t change)
{
    pair_contact *contact = &rigid->store.contacts.items[place];
    const tn_touch_detail *met = add_impact(rigid, index, place, contact->closing);
    rigid->touches.items[rigid->touches.count++] =
        (tn_touch){met->a, met->b, met->part, met->point, met->normal, met->speed, change};
    contact->reported_normal = met->normal;
    contact->flags |= CONTACT_TOUCHING;
}

/* Being near is touching only for bodies that have come to rest so, and have no room for a third
 * between them. */
static bool begins(const rigid_solver *rigid, const body_pair *pair, uint32_t place)
{
    const pair_contact *contact = &rigid->store.contacts.items[place];
    const float slop = rigid->tuning.slop;
    const float near =
        relative_travel(rigid, pair) < slop ? tn_min(slop, contact->girth) : HIT_SLOPS * slop;
    return contact->nearness == MEETING &&
           (contact->flags & CONTACT_PRESSED ||
            manifold_nearest(&rigid->store.manifolds.items[place]) < near);
}

static void report_news(rigid_solver *rigid, uint32_t index, uint32_t place)
{
    const pair_contact *contact = &rigid->store.contacts.items[place];
    const bool touching = contact->flags & CONTACT_TOUCHING;
    const bool was_held = rigid->store.extras.items[place].held_speed > 0;
    const float hit = contact->closing > 0 ? blow_at(rigid, place).speed : 0;
    if (touching && contact->flags & CONTACT_TURNED) {
        report_contact(rigid, index, place, TN_TOUCH_TURNED);
    } else if (touching) {
        if (was_held || (hit > 0 && !hold_unfinished(rigid, index, place, hit))) {
            add_impact(rigid, index, place, hit);
        }
    } else if (was_held || (begins(rigid, &rigid->store.pairs.items[index], place) &&
                            !hold_unfinished(rigid, index, place, contact->closing))) {
        report_contact(rigid, index, place, TN_TOUCH_BEGAN);
    }
}

/* Returns whether the pair also has something to end. */
static bool report_beginnings(rigid_solver *rigid, uint32_t index)
{
    rigid_store *store = &rigid->store;
    const body_pair *pair = &store->pairs.items[index];
    bool ends = pair->flags & PAIR_DEAD;
    FOR_EACH_CONTACT (place, store, pair) {
        pair_contact *contact = &store->contacts.items[place];
        contact_extra *extra = &store->extras.items[place];
        const bool was_held = extra->held_speed > 0;
        if (contact->point_count > 0 && (was_held || contact->nearness != APART)) {
            report_news(rigid, index, place);
        }
        if (was_held) {
            extra->held_speed = extra->held_impulse = 0;
        }
        ends |= contact->nearness == APART &&
                (contact->flags & CONTACT_TOUCHING || contact->point_count == 0);
        contact->flags &= (uint8_t)~CONTACT_TURNED;
    }
    return ends;
}

static void report_endings(rigid_solver *rigid, uint32_t index)
{
    rigid_store *store = &rigid->store;
    body_pair *pair = &store->pairs.items[index];
    for (uint32_t *link = &pair->first_contact; *link != NONE;) {
        pair_contact *contact = &store->contacts.items[*link];
        if (contact->nearness == APART && contact->flags & CONTACT_TOUCHING) {
            rigid->touches.items[rigid->touches.count++] = touch_of(store, index, *link);
            contact->flags &= (uint8_t)~CONTACT_TOUCHING;
        }
        if (contact->point_count == 0) {
            contacts_give_back(store, link);
        } else {
            link = &contact->next;
        }
    }
    if (pair->flags & PAIR_DEAD) {
        pairs_remove(store, index);
    }
}

/* Touches end only after all have begun, so one that crosses a seam never lapses. */
void report_touches(rigid_solver *rigid)
{
    rigid_store *store = &rigid->store;
    join_parts(&rigid->fresh,
               share_out(rigid, rigid->active.count, PAIRS_A_JOB, rigid->kernels->age));
    uint32_t *listed = rigid->fresh.items;
    uint32_t ending_count = 0;
    rigid->touches.count = rigid->impacts.count = 0;
    for (uint32_t i = 0; i < rigid->fresh.count; i++) {
        fetch_pairs_ahead(store, listed + i, rigid->fresh.count - i);
        const uint32_t index = listed[i];
        const uint32_t *bodies = store->pairs.items[index].key.bodies;
        listed[ending_count] = index;
        ending_count += report_beginnings(rigid, index);
        if (!bits_have(&store->awake, bodies[0]) && !bits_have(&store->awake, bodies[1])) {
            bits_remove(&store->active, index);
        }
    }
    for (uint32_t i = 0; i < ending_count; i++) {
        report_endings(rigid, listed[i]);
    }
}

static const tn_touch_detail *list_impacts(const tn_solver_contacts *table, uint32_t *count)
{
    const rigid_solver *rigid = table->self;
    *count = rigid->impacts.count;
    return rigid->impacts.items;
}

static void visit_contacts(const tn_solver_contacts *table, tn_id id, tn_touch_visitor visit,
                           void *context)
{
    const rigid_solver *rigid = table->self;
    const rigid_store *store = &rigid->store;
    FOR_EACH_END (end, store, body_index(id)) {
        FOR_EACH_MANIFOLD (place, store, &store->pairs.items[end / 2]) {
            if (store->contacts.items[place].flags & CONTACT_TOUCHING) {
                const contact_manifold *manifold = &store->manifolds.items[place];
                tn_touch_detail detail = detail_of(rigid, end / 2, place);
                detail.force = tn_add_scaled(manifold->friction_force, manifold->normal,
                                             manifold_load(manifold));
                visit(context, &detail);
            }
        }
    }
}

tn_solver_contacts rigid_contacts(rigid_solver *rigid)
{
    return (tn_solver_contacts){sizeof(tn_solver_contacts), 0, rigid, list_impacts, visit_contacts};
}
