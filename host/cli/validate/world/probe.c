#include "probe.h"

#include <float.h>
#include <stdlib.h>

#include "samples.h"

#define CLEAR_SKINS 4

/* Rounding may take a share of the skin, and a few last bits of a coordinate. */
#define TOLERANCE_IN_SKINS 0.125f
#define TOLERANCE_IN_BITS 4

#define WORKOUT_PROBES 8u

#define SHALLOW_COSINE 0.5f
#define LEAST_CREASE 1e-3f /* a sine */

prober *prober_for(rig *on, uint32_t group)
{
    prober *probes = on->state;
    free(probes->all.items);
    probes->group = group;
    probes->all = obstacles_in(probes->geometry, group);
    require(probes->all.count > 0, "group %u has a mesh without triangles", group);
    return probes;
}

void skip_if_unused(const prober *probes)
{
    skip_unless(probes->used > 0, "the level has no place for it");
}

tn_vec3 random_offset(prober *probes, float inches)
{
    const float most = inches * probes->inch;
    const float x = random_between(&probes->seed, -most, most);
    const float y = random_between(&probes->seed, -most, most);
    return tn_vec(x, y, random_between(&probes->seed, -most, most));
}

bool is_ray(tn_hull hull)
{
    return tn_vec_equal(hull.bounds.min, hull.bounds.max);
}

bool is_axial(tn_vec3 normal)
{
    return (normal.x != 0) + (normal.y != 0) + (normal.z != 0) == 1;
}

static tn_hull pick_hull(prober *probes, uint32_t number)
{
    const float radius = random_between(&probes->seed, 2, 16) * probes->inch;
    const float height = radius * random_between(&probes->seed, 2.5f, 4.5f);
    const tn_hull hulls[] = {
        tn_hull_ray(), tn_hull_box(tn_vec(-radius, -radius / 2, 0), tn_vec(radius, radius, height)),
        tn_hull_sphere(radius), tn_hull_capsule(radius, height)};
    return hulls[number % TN_COUNT(hulls)];
}

probe probe_pick(prober *probes, uint32_t number)
{
    probe picked = {.hull = pick_hull(probes, number)};
    picked.solid = &probes->all.items[random_below(&probes->seed, probes->all.count)];
    picked.face = obstacle_facet(picked.solid,
                                 random_below(&probes->seed, obstacle_facet_count(picked.solid)));
    picked.touching =
        tn_sub(picked.face.centre, hull_extreme(picked.hull, tn_negate(picked.face.normal)));
    picked.tolerance = TOLERANCE_IN_SKINS * probes->skin +
                       TOLERANCE_IN_BITS * FLT_EPSILON * tn_length(picked.touching);
    return picked;
}

tn_vec3 probe_at(const probe *picked, float height)
{
    return tn_add_scaled(picked->touching, picked->face.normal, height);
}

const obstacle *next_near(const prober *probes, const obstacle *last, const tn_trace_request *move)
{
    const tn_bounds reach = hull_swept_bounds(move->hull, move->start, move->end, probes->inch);
    const obstacle *end = probes->all.items + probes->all.count;
    for (const obstacle *solid = last ? last + 1 : probes->all.items; solid != end; solid++) {
        if ((solid->contents & move->filter.contents) && tn_bounds_overlap(reach, solid->bounds)) {
            return solid;
        }
    }
    return NULL;
}

bool stays_clear(const prober *probes, const obstacle *solid, const tn_trace_request *move)
{
    gap last;
    return first_approach(solid, move->hull, move->start, move->end, CLEAR_SKINS * probes->skin,
                          &last) == 1;
}

/* A triangle at a shallow crease is a surface of its own, with its own skin, even where it only
 * comes up to the face's plane. */
static bool is_crease(const obstacle *other, tn_vec3 normal)
{
    const tn_vec3 own = other->piece ? normal : obstacle_facet(other, 0).normal;
    return tn_dot(own, normal) > SHALLOW_COSINE && tn_length(tn_cross(own, normal)) > LEAST_CREASE;
}

bool only_the_face_is_near(const prober *probes, const probe *picked, const tn_trace_request *move)
{
    const tn_vec3 normal = picked->face.normal;
    const float flush = -picked->tolerance / 4;
    for (const obstacle *other = NULL; (other = next_near(probes, other, move));) {
        if ((gap_along(other, picked->hull, picked->touching, normal) < flush ||
             is_crease(other, normal)) &&
            !stays_clear(probes, other, move)) {
            return false;
        }
    }
    return tn_length(normal) > 0 && move->filter.contents;
}

tn_trace_hit probe_trace(const prober *probes, const tn_trace_request *request)
{
    static const char *const kinds[] = {"box", "sphere", "capsule"};
    const tn_hull hull = request->hull;
    now_trying("a %s (%g %g %g to %g %g %g) from (%.9g %.9g %.9g) to (%.9g %.9g %.9g)",
               is_ray(hull) ? "ray" : kinds[hull.kind], XYZ(hull.bounds.min), XYZ(hull.bounds.max),
               XYZ(request->start), XYZ(request->end));
    tn_trace_hit hit;
    memset(&hit, 0xff, sizeof hit);
    probes->world->trace(probes->world, request, &hit);
    require_between("the fraction", hit.fraction, 0, 1);
    require(!(hit.flags & ~(TN_TRACE_START_SOLID | TN_TRACE_ALL_SOLID)),
            "the flags are not filled");
    require(hit.material && (uintptr_t)hit.material != UINTPTR_MAX, "the material is not filled");
    require_vec_near("the surface's velocity", hit.velocity, tn_vec(0, 0, 0), 0);
    if (hit.fraction == 1) {
        require(hit.object == TN_ID_NONE && hit.contents == 0 && tn_length(hit.normal) == 0,
                "a miss has an object, contents or a normal");
        return hit;
    }
    require(hit.object == TN_ID_WORLD, "a hit's object is not TN_ID_WORLD");
    require(hit.contents & request->filter.contents, "it hits what the filter leaves out");
    if (!(hit.flags & TN_TRACE_ALL_SOLID)) {
        require_unit("the normal", hit.normal);
    }
    return hit;
}

static tn_status accept_level(const tn_sim *sim, tn_error *error)
{
    const tn_world *world = tn_sim_table(sim, TN_WORLD);
    require(world && TN_HAS(tn_world, world, geometry) && world->trace && world->contacts &&
                world->contents && world->geometry,
            "its table is incomplete");
    const tn_geometry *listed = world->geometry(world);
    require(listed && TN_HAS(tn_geometry, listed, hash) && listed->group_count >= 1 &&
                listed->groups,
            "it lists no geometry, not even an empty group 0");
    return listed->groups[0].piece_count || listed->groups[0].mesh_count ||
                   tn_height_field_count(listed)
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT, "its level is empty; give it one with --set");
}

static void open_prober(rig *on)
{
    const tn_world *world = on->table;
    *(prober *)on->state = (prober){.world = world,
                                    .geometry = world->geometry(world),
                                    .inch = on->host->inch,
                                    .skin = TN_SKIN_INCHES * on->host->inch};
}

static void close_prober(rig *on)
{
    free(((prober *)on->state)->all.items);
}

static void begin_workout(rig *on)
{
    (void)prober_for(on, 0);
}

/* It writes only to `seen`, so several threads may share one rig. */
static void work_out(rig *on, uint64_t tick, trail *seen)
{
    prober probes = *(const prober *)on->state;
    const tn_world *world = probes.world;
    probes.seed = tick;
    for (uint32_t i = 0; i < WORKOUT_PROBES; i++) {
        const probe picked = probe_pick(&probes, i);
        const tn_vec3 start = probe_at(&picked, 20 * probes.inch);
        const tn_vec3 end = tn_add(picked.touching, random_offset(&probes, 20));
        const tn_trace_hit hit = tn_world_trace(world, picked.hull, start, end, ALL_CONTENTS);
        const tn_contact_request request = tn_contacts_at(picked.hull, end, ALL_CONTENTS);
        tn_contact deepest = {0};
        const uint32_t found[] = {world->contacts(world, &request, &deepest, 1),
                                  world->contents(world, end, TN_MASK_ALL)};
        trail_mix(seen, &hit, offsetof(tn_trace_hit, material));
        trail_mix(seen, &deepest.depth, sizeof deepest.depth);
        trail_mix(seen, found, sizeof found);
        seen->places[i] = tn_scale(hit.position, 1 / on->host->metre);
    }
}

const role world_role = {
    .interface = TN_WORLD,
    .key = "world",
    .write_recipe = samples_write_recipe,
    .recipe_count = SAMPLE_RECIPES,
    .accept = accept_level,
    .state_size = sizeof(prober),
    .open = open_prober,
    .close = close_prober,
    .begin_workout = begin_workout,
    .work_out = work_out,
    .suites = (const suite *const[]){&geometry_suite, &trace_suite, &overlap_suite,
                                     &reentrancy_suite, NULL},
};
