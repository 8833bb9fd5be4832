/* A level's trace skips pieces by its tree's margins, and settles upright boxes without their
 * planes. Neither may change a bit of the answer that every plane of every piece gives. */
#include "site.h"

#include "common/level/queries.h"
#include "common/math/convex_hull.h"

#define TILES 5
#define TILE 48.0f

static void add_ramp(level_builder *builder, const tn_host *host, tn_bounds box, bool along_x)
{
    const tn_vec3 a = box.min, b = box.max;
    const tn_vec3 ridge_end = along_x ? tn_vec(b.x, a.y, b.z) : tn_vec(a.x, b.y, b.z);
    const tn_vec3 points[] = {a, {b.x, a.y, a.z}, {a.x, b.y, a.z}, {b.x, b.y, a.z}, b, ridge_end};
    tn_convex *convex = NULL;
    assert_ok(polytope_from_points(host, points, TN_COUNT(points), &convex, &error));
    add_convex(builder, 0, convex, TN_CONTENTS_SOLID);
    host->release(host, convex);
}

static void add_sheet(level_builder *builder, tn_bounds box, bool sloping)
{
    const tn_vec3 a = box.min, b = box.max;
    const float low = sloping ? a.z : b.z;
    const tn_vec3 points[] = {{a.x, a.y, low}, {b.x, a.y, b.z}, b, {a.x, b.y, low}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const tn_mesh mesh = {points, indices, 4, 2, TN_CONTENTS_SOLID, 0};
    assert_ok(level_add_mesh(builder, 0, &mesh, &error));
}

/* Blocks, ramps and sheets of two heights, so that many are flush. */
static level *build_yard(const tn_host *host, tn_vec3 origin, uint64_t *seed)
{
    level_builder *builder = level_begin(host);
    for (int y = 0; y < TILES; y++) {
        for (int x = 0; x < TILES; x++) {
            const tn_vec3 dice = random_vector(seed, 1);
            const tn_vec3 corner = tn_add(origin, tn_vec(TILE * (float)x, TILE * (float)y, -16));
            const tn_bounds box = {corner,
                                   tn_add(corner, tn_vec(TILE, TILE, dice.z > 0.5f ? 32 : 16))};
            if (dice.x > 0) {
                add_block(builder, 0, box, TN_CONTENTS_SOLID);
            } else if (dice.x > -0.6f) {
                add_ramp(builder, host, box, dice.y > 0);
            } else {
                add_sheet(builder, box, dice.y > 0);
            }
        }
    }
    return finish_level(builder);
}

static tn_trace_hit trace_the_long_way(const level *yard, const tn_trace_request *request)
{
    const posed_group posed = {.group = &yard->groups.items[0]};
    sweep trace;
    sweep_begin(&trace, request, posed.origin, yard->skin);
    for (uint32_t item = 0; item < posed.group->contents.count; item++) {
        item_storage storage;
        obstacle solid = *group_obstacle(&posed, item, &storage);
        solid.is_upright = false;
        WIDE(sweep_obstacle)(&trace, &solid, item);
    }
    tn_trace_hit hit;
    sweep_finish(&trace, request, level_gaps, yard, &hit);
    return hit;
}

/* About a skin from where the hull would touch a tile's top or side, or anywhere between. */
static tn_vec3 random_start(tn_hull hull, uint64_t *seed)
{
    const tn_vec3 place = tn_vec_abs(random_vector(seed, TILES));
    const tn_vec3 gaps = tn_vec_abs(random_vector(seed, 1.5f * SKIN));
    const tn_vec3 dice = random_vector(seed, 1);
    const float beside_x = TILE * floorf(place.x) - hull.bounds.max.x - gaps.x;
    const float beside_y = TILE * floorf(place.y) - hull.bounds.min.y + gaps.y;
    return tn_vec(dice.x > 0.3f ? beside_x : TILE * place.x,
                  dice.y > 0.3f ? beside_y : TILE * place.y,
                  (dice.z > 0 ? 16.0f : 0.0f) + (place.z > 1 ? gaps.z : 30 * place.z));
}

/* Long or short, and along one, two or three axes. */
static tn_vec3 random_move(uint64_t *seed, int trial)
{
    static const float reaches[] = {2 * SKIN, 8, 24, 150, 20};
    const tn_vec3 move = random_vector(seed, reaches[trial % 5]);
    const tn_vec3 dice = random_vector(seed, 1);
    return tn_vec(dice.x > -0.4f ? move.x : 0, dice.y > -0.4f ? move.y : 0,
                  dice.z > 0 ? move.z : 0);
}

static void shortcuts_change_no_answer(void **state)
{
    const tn_host *host = fake_host_open(INCHES);
    static const float origins[] = {0, 3000, -16000, 64000};
    uint64_t seed = 21;
    int hits = 0, misses = 0;
    for (int round = 0; round < 12; round++) {
        const float far = origins[round % TN_COUNT(origins)];
        const tn_vec3 origin = tn_vec(far, -far, far);
        level *yard = build_yard(host, origin, &seed);
        for (int trial = 0; trial < 4000; trial++) {
            const tn_hull hull =
                site_hull(&(site){.inch = 1}, trial % 2 ? 1 : trial / 2 % HULL_KINDS);
            const tn_vec3 start = tn_add(origin, random_start(hull, &seed));
            const tn_trace_request request = tn_trace_between(
                hull, start, tn_add(start, random_move(&seed, trial)), TN_MASK_SOLID);
            const tn_trace_hit expected = trace_the_long_way(yard, &request);
            tn_trace_hit hit;
            level_world(yard)->trace(level_world(yard), &request, &hit);
            assert_memory_equal(&hit, &expected, offsetof(tn_trace_hit, contents));
            hits += !hit.flags && hit.fraction < 1;
            misses += !hit.flags && hit.fraction == 1;
        }
        level_destroy(yard);
    }
    assert_above(hits, 3000);
    assert_above(misses, 3000);
    fake_host_close(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(shortcuts_change_no_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
