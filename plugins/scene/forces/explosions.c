#include "explosions.h"

#include "casts/ray.h"
#include "common/shape/facets.h"
#include "objects/mass.h"
#include "objects/slots.h"
#include "space/placement.h"
#include "space/view.h"

/* A facet is halved until its sides are shorter than this share of its distance, and than this
 * share of its body's size, but only so many times. */
static const float DISTANCE_SHARE = 0.4f;
static const float SIZE_SHARE = 0.15f;
static const uint32_t MOST_HALVINGS = 10;
/* Points that are nearer than this are taken to be hidden alike, which spares small bodies rays. */
static const float SAME_SHADOW_METRES = 0.05f;
/* A centre that is up to this deep in a wall, as a contact's point may be, counts as on it. */
static const float BURIED_METRES = 0.05f;

typedef struct blast {
    struct scene *scene;
    tn_vec3 centre;
    float radius;
    /* Of the object in hand. Points are from the centre. */
    const object *item;
    uint32_t shape;
    float longest_side;
    bool is_inside; /* the centre is in the shape */
    tn_vec3 last_tested;
    bool was_hidden;
    tn_vec3 push, moment; /* for a strength of 1 */
} blast;

static bool is_hidden(const blast *wave, tn_vec3 point, float distance)
{
    const struct scene *scene = wave->scene;
    const tn_ray back = {tn_add(wave->centre, point), tn_negate(point), distance - 2 * scene->skin};
    const tn_cast_filter walls = {TN_CONTENTS_SOLID, 0, NULL, UINT64_MAX};
    const tn_body *body = &wave->item->definition->body;
    if (body->shape_count > 1 || body->shapes->world) {
        const tn_cast_hit own =
            cast_ray_at(scene, wave->item, &(tn_ray){wave->centre, point, distance});
        if (own.body && (own.shape != wave->shape ||
                         (body->shapes[own.shape].world && own.distance < back.reach))) {
            return true;
        }
    }
    /* A point may lie a little inside what its body rests on. */
    const tn_cast_hit wall = cast_ray(scene, &back, &walls, false);
    return wall.body &&
           (wall.distance > 0 ||
            cast_ray(scene, &(tn_ray){wave->centre, point, back.reach - 8 * scene->skin}, &walls,
                     false)
                .body);
}

static void strike_point(blast *wave, tn_vec3 point, tn_vec3 area)
{
    const float distance = tn_length(point);
    if (distance >= wave->radius || distance == 0) {
        return;
    }
    const tn_vec3 way = tn_scale(point, 1 / distance);
    if (!(tn_length(tn_sub(point, wave->last_tested)) <
          SAME_SHADOW_METRES * wave->scene->host->metre)) {
        wave->last_tested = point;
        wave->was_hidden = is_hidden(wave, point, distance);
    }
    if (!wave->was_hidden) {
        const tn_vec3 push =
            tn_scale(way, fabsf(tn_dot(area, way)) * (1 - distance / wave->radius));
        wave->push = tn_add(wave->push, push);
        wave->moment =
            tn_add(wave->moment,
                   tn_cross(tn_sub(tn_add(wave->centre, point), wave->item->pose.position), push));
    }
}

/* `a` to `b` is made the longest side, and cut in two. */
static void strike_facet(blast *wave, tn_vec3 a, tn_vec3 b, tn_vec3 c, uint32_t halvings)
{
    for (int turn = 0; turn < 2; turn++) {
        if (length_squared(tn_sub(b, a)) <
            tn_max(length_squared(tn_sub(c, b)), length_squared(tn_sub(a, c)))) {
            const tn_vec3 first = a;
            a = b;
            b = c;
            c = first;
        }
    }
    const tn_vec3 middle = tn_scale(tn_add(tn_add(a, b), c), 1.0f / 3);
    const float side = tn_length(tn_sub(b, a)), distance = tn_length(middle);
    if (distance - side > wave->radius) {
        return;
    }
    if (halvings < MOST_HALVINGS && side > tn_min(DISTANCE_SHARE * distance, wave->longest_side)) {
        const tn_vec3 cut = tn_lerp(a, b, 0.5f);
        strike_facet(wave, a, cut, c, halvings + 1);
        strike_facet(wave, cut, b, c, halvings + 1);
    } else {
        strike_point(wave, middle, tn_scale(tn_cross(tn_sub(b, a), tn_sub(c, a)), 0.5f));
    }
}

static void try_facet(void *context, tn_vec3 a, tn_vec3 b, tn_vec3 c)
{
    blast *wave = context;
    const bool faces_it = tn_dot(tn_cross(tn_sub(b, a), tn_sub(c, a)), a) < 0;
    if (faces_it != wave->is_inside) {
        strike_facet(wave, a, b, c, 0);
    }
}

static void strike_object(blast *wave, const object *item, float strength)
{
    struct scene *scene = wave->scene;
    const tn_body *body = &item->definition->body;
    const float metre = scene->host->metre;
    const tn_cast_hit own = cast_ray_at(scene, item, &(tn_ray){wave->centre, {0, 0, 1}, 0});
    wave->item = item;
    wave->push = wave->moment = tn_vec(0, 0, 0);
    wave->longest_side =
        tn_max(SIZE_SHARE * 2 * tn_length(tn_bounds_half(object_bounds(item, item->pose))),
               2 * SAME_SHADOW_METRES * metre);
    for (wave->shape = 0; wave->shape < body->shape_count; wave->shape++) {
        const tn_shape *shape = &body->shapes[wave->shape];
        const tn_pose pose = {tn_sub(item->pose.position, wave->centre), item->pose.rotation};
        wave->is_inside = own.body && own.shape == wave->shape;
        wave->last_tested.x = INFINITY;
        shape_facets(shape, tn_pose_multiply(pose, shape->offset), try_facet, wave);
    }
    if (length_squared(wave->push) == 0) {
        return;
    }
    const tn_vec3 push = tn_scale(wave->push, strength / metre);
    const tn_vec3 twist = tn_sub(tn_scale(wave->moment, strength / metre),
                                 tn_cross(tn_rotate(item->pose.rotation, body->centre), push));
    const bool turns = !item->actor && tn_provider_can(scene->solver_provider, TN_CAN_ROTATION);
    scene->bodies.set_velocity(
        &scene->bodies, item->id, tn_add_scaled(item->velocity, push, 1 / body->mass),
        turns ? tn_add(item->spin, mass_spin_in_world(body, item->pose.rotation, twist))
              : item->spin);
}

typedef struct victim_search {
    blast wave;
    float strength;
} victim_search;

/* Each is struck by itself, so their order changes nothing. */
static void try_object(void *context, uint32_t slot)
{
    victim_search *search = context;
    const object *item = &search->wave.scene->now.objects.items[slot];
    if (contents_of(item) & (TN_CONTENTS_PROP | TN_CONTENTS_ACTOR)) {
        strike_object(&search->wave, item, search->strength);
    }
}

static tn_vec3 unburied(struct scene *scene, tn_vec3 centre)
{
    const tn_world *world = scene->queries.view(&scene->queries);
    const float reach = BURIED_METRES * scene->host->metre;
    const tn_contact_request request =
        tn_contacts_at(tn_hull_sphere(reach), centre, TN_CONTENTS_SOLID);
    tn_contact deepest;
    const float depth = world->contacts(world, &request, &deepest, 1) ? deepest.depth - reach : 0;
    return depth > 0 && depth <= reach ? tn_add_scaled(centre, deepest.normal, depth) : centre;
}

void explode(const tn_bodies *bodies, tn_vec3 centre, float radius, float strength)
{
    struct scene *scene = bodies->self;
    if (!tn_vec_finite(centre) || !(radius > 0) || !isfinite(strength)) {
        return;
    }
    centre = unburied(scene, centre);
    victim_search search = {{.scene = scene, .centre = centre, .radius = radius}, strength};
    update_tree(scene);
    moving_tree_sweep(&scene->now.tree,
                      tn_bounds_grow((tn_bounds){centre, centre}, tn_min(radius, 4 * scene->range)),
                      tn_vec(0, 0, 0), try_object, &search);
}
