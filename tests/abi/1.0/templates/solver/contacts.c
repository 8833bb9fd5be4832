/* Finds what each dynamic body could reach within the step. A contact with a gap is speculative,
 * after Catto: it lets the two close that gap and no more. */
#include "solver.h"

#define MOST_WORLD_CONTACTS 8u

/* A slower impact does not bounce, or nothing would ever come to rest. */
#define LEAST_BOUNCE_METRES_A_SECOND 1.0f

/* Where it is now. */
static tn_hull hull_of(const body *owner, const part *piece)
{
    const tn_pose pose = tn_pose_multiply(owner->given.pose, piece->shape.offset);
    return piece->shape.kind == TN_SHAPE_SPHERE
               ? (tn_hull){TN_HULL_SPHERE, tn_bounds_shift(piece->bounds, pose.position)}
               : (tn_hull){TN_HULL_BOX, tn_pose_bounds(pose, piece->bounds)};
}

static float radius_of(tn_hull hull)
{
    return hull.kind == TN_HULL_SPHERE ? tn_bounds_half(hull.bounds).x : 0;
}

/* A sphere is a box of no size with a rounding, so one measure serves every pair. */
static tn_contact contact_between(tn_hull a, tn_hull b)
{
    const tn_bounds core = tn_bounds_grow(a.bounds, -radius_of(a));
    const tn_bounds other = tn_bounds_grow(b.bounds, -radius_of(b));
    const tn_vec3 above = tn_sub(core.min, other.max);
    const tn_vec3 below = tn_sub(other.min, core.max);
    const tn_vec3 none = tn_vec(0, 0, 0);
    const tn_vec3 apart = tn_sub(tn_vec_max(above, none), tn_vec_max(below, none));
    tn_contact found = {.normal = tn_normalize(apart), .depth = -tn_length(apart)};
    if (tn_vec_equal(found.normal, none)) {
        static const tn_vec3 ways_out[] = {{0, 0, 1},  {0, 0, -1}, {1, 0, 0},
                                           {-1, 0, 0}, {0, 1, 0},  {0, -1, 0}};
        const float depths[] = {-above.z, -below.z, -above.x, -below.x, -above.y, -below.y};
        for (uint32_t i = 0; i < TN_COUNT(depths); i++) {
            if (i == 0 || depths[i] < found.depth) {
                found.normal = ways_out[i];
                found.depth = depths[i];
            }
        }
    }
    const tn_vec3 nearest = tn_vec_min(tn_vec_max(tn_bounds_centre(core), other.min), other.max);
    found.point = tn_add_scaled(nearest, found.normal, radius_of(b));
    found.depth += radius_of(a) + radius_of(b);
    return found;
}

/* A pair's touches are told apart by which of six ways they face. */
static uint64_t way_of(tn_vec3 normal)
{
    const tn_vec3 size = tn_vec_abs(normal);
    if (size.z >= size.x && size.z >= size.y) {
        return normal.z > 0 ? 0 : 1;
    }
    return size.x >= size.y ? (normal.x > 0 ? 2 : 3) : (normal.y > 0 ? 4 : 5);
}

/* One body's search. */
typedef struct search {
    solver *self;
    body *a;
    tn_hull hull;
    float dt;
    tn_status status;
    tn_error *error;
} search;

static float margin_for(const search *from, const body *b)
{
    const tn_vec3 closing = tn_sub(from->a->given.velocity, b->given.velocity);
    return tn_length(closing) * from->dt + 2 * SLOP_METRES * from->self->host->metre;
}

static void add_contact(search *from, body *b, const tn_contact *found)
{
    list *all = &from->self->contacts;
    if (list_reserve(from->self, all, all->count + 1, sizeof(contact), from->error) != TN_OK) {
        from->status = TN_NO_MEMORY;
        return;
    }
    const tn_body *own = &from->a->given;
    const float closing = -tn_dot(tn_sub(own->velocity, b->given.velocity), found->normal);
    const float bounciness = tn_max(own->bounciness, b->given.bounciness);
    const float free_speed = tn_max(-found->depth, 0) / from->dt;
    const int bounces = bounciness > 0 && closing > free_speed &&
                        closing > LEAST_BOUNCE_METRES_A_SECOND * from->self->host->metre;
    ((contact *)all->items)[all->count++] = (contact){
        .a = from->a,
        .b = b,
        .touch = {from->a->id, b->id, way_of(found->normal), found->point, found->normal,
                  tn_max(closing, 0), TN_TOUCH_BEGAN},
        .depth = found->depth,
        .friction = sqrtf(own->friction * b->given.friction),
        .least_speed = bounces ? bounciness * closing : -free_speed,
    };
}

/* A world answers for its own geometry: group 0 is the level, and any other is a body's shape. */
static void meet_world(search *from, body *b, const tn_world *world, uint32_t group, tn_pose pose)
{
    const tn_vec3 middle = tn_bounds_centre(from->hull.bounds);
    const tn_hull hull = {from->hull.kind, tn_bounds_shift(from->hull.bounds, tn_negate(middle))};
    tn_contact_request request = tn_contacts_at(hull, middle, TN_CONTENTS_SOLID);
    request.margin = margin_for(from, b);
    request.filter.group = group;
    request.filter.pose = pose;
    tn_contact found[MOST_WORLD_CONTACTS];
    const uint32_t count = world->contacts(world, &request, found, TN_COUNT(found));
    for (uint32_t i = 0; i < count; i++) {
        add_contact(from, b, &found[i]);
    }
}

static void meet_body(search *from, body *b)
{
    const tn_body *own = &from->a->given;
    if (!(own->category & b->given.mask) || !(own->mask & b->given.category) ||
        are_ignored(from->self, from->a->id, b->id)) {
        return;
    }
    for (const part *piece = b->parts; piece != b->parts + b->given.shape_count; piece++) {
        const tn_shape *shape = &piece->shape;
        if (shape->kind == TN_SHAPE_GROUP) {
            meet_world(from, b, shape->world, shape->group,
                       tn_pose_multiply(b->given.pose, shape->offset));
            continue;
        }
        const tn_contact found = contact_between(from->hull, hull_of(b, piece));
        if (-found.depth < margin_for(from, b)) {
            add_contact(from, b, &found);
        }
    }
}

tn_status find_contacts(solver *self, float dt, tn_error *error)
{
    body *bodies = self->bodies.items;
    const tn_world **worlds = self->worlds.items;
    search from = {.self = self, .dt = dt, .error = error};
    self->contacts.count = 0;
    for (uint32_t i = 0; i < self->bodies.count; i++) {
        if (bodies[i].inverse_mass == 0) {
            continue;
        }
        from.a = &bodies[i];
        from.hull = hull_of(from.a, from.a->parts);
        for (uint32_t w = 0; w < self->worlds.count; w++) {
            meet_world(&from, &self->level, worlds[w], 0, self->level.given.pose);
        }
        /* Two dynamic bodies meet once, with the lower slot as `a`. */
        for (uint32_t j = 0; j < self->bodies.count; j++) {
            if (bodies[j].id != TN_ID_NONE && (j > i || bodies[j].inverse_mass == 0)) {
                meet_body(&from, &bodies[j]);
            }
        }
    }
    return from.status;
}
