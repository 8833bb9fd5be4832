#include "row.h"

enum {
    MOST_CONTACTS = 16
};

static const float OPPOSED_COSINE = 0.5f;

static void join_row(row *all, tn_id prop)
{
    for (uint32_t i = 0; i < all->count; i++) {
        if (all->props[i] == prop) {
            return;
        }
    }
    if (all->count == MOST_IN_ROW) {
        all->is_endless = true;
    } else {
        all->props[all->count++] = prop;
    }
}

static bool is_locked_along(uint32_t flags, tn_vec3 way)
{
    const tn_vec3 held = {flags & TN_BODY_LOCK_X ? way.x : 0, flags & TN_BODY_LOCK_Y ? way.y : 0,
                          flags & TN_BODY_LOCK_Z ? way.z : 0};
    return tn_length(held) > OPPOSED_COSINE;
}

/* Adds the prop's own figures, and those that are in its way. */
static void follow_row(const struct carry *carry, tn_id actor, tn_id prop, tn_vec3 way, row *all)
{
    const tn_bodies *bodies = carry->bodies;
    const tn_body body = tn_body_definition(bodies, prop);
    if (body.kind != TN_BODY_DYNAMIC || is_locked_along(body.flags, way)) {
        all->is_wedged = true;
        return;
    }
    const tn_id ground = tn_body_read(bodies, prop).ground;
    all->mass += body.mass;
    all->momentum += body.mass * tn_dot(body.velocity, way);
    if (ground != TN_ID_NONE && ground != actor && way.z < GROUND_COSINE) {
        all->grip += sqrtf(body.friction * tn_body_definition(bodies, ground).friction) *
                     body.mass * tn_length(bodies->gravity(bodies));
    }
    tn_body_contact contacts[MOST_CONTACTS];
    const uint32_t count = bodies->contacts(bodies, prop, contacts, MOST_CONTACTS);
    for (uint32_t i = 0; i < count && i < MOST_CONTACTS; i++) {
        if (contacts[i].other != actor && tn_dot(contacts[i].normal, way) <= -OPPOSED_COSINE) {
            join_row(all, contacts[i].other);
        }
    }
}

row find_row(const struct carry *carry, tn_id actor, tn_id prop, tn_vec3 way)
{
    row all = {.props = {prop}, .count = 1};
    for (uint32_t i = 0; i < all.count && !all.is_wedged; i++) {
        follow_row(carry, actor, all.props[i], way, &all);
    }
    return all;
}
