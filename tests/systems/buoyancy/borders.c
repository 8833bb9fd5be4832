/* Bodies in several liquids at once. */
#include "support/stage.h"

#define OPEN IN_METRES "world = boxes\nsolver = rigid-prop\nsystems = buoyancy\n"
#define BED "[block bed]\nmin = -90 -90 -61\nmax = 90 90 -60\n"

typedef struct pool {
    tn_bounds bounds;
    float density; /* 0 for the level's water */
    float current;
} pool;

typedef struct waters {
    pool pools[3];
    uint32_t count;
} waters;

static const waters layouts[] = {
    /* Side by side: flush, overlapping, and the level's beside a body. */
    {{{{{-9, -9, -9}, {0, 9, 0}}, 1000, 0}, {{{0, -9, -9}, {9, 9, 0}}, 1500, 0}}, 2},
    {{{{{-9, -9, -9}, {0.3f, 9, 0}}, 1500, 0}, {{{-0.3f, -9, -9}, {9, 9, 0}}, 1000, 0}}, 2},
    {{{{{-9, -9, -9}, {0.3f, 9, 0}}, 1000, 0}, {{{-0.3f, -9, -9}, {9, 9, 0}}, 0, 0}}, 2},
    {{{{{-9, -9, -9}, {0, 9, 0}}, 0, 0}, {{{0, -9, -9}, {9, 9, 0}}, 700, 0}}, 2},
    /* A weir, of bodies and of the level's pieces. */
    {{{{{-9, -9, -9}, {0, 9, 0.3f}}, 1000, 0}, {{{0, -9, -9}, {9, 9, 0}}, 1000, 0}}, 2},
    {{{{{-9, -9, -9}, {0, 9, 0.3f}}, 0, 0}, {{{0, -9, -9}, {9, 9, 0}}, 0, 0}}, 2},
    /* Oil on water: flush, and reaching down into it. */
    {{{{{-9, -9, 0}, {9, 9, 0.4f}}, 700, 0}, {{{-9, -9, -9}, {9, 9, 0}}, 1000, 0}}, 2},
    {{{{{-9, -9, -5}, {9, 9, 0.4f}}, 700, 0}, {{{-9, -9, -9}, {9, 9, 0}}, 0, 0}}, 2},
    /* Brine within the level's water, and oil on both. */
    {{{{{-9, -9, -9}, {9, 9, 0}}, 0, 0},
      {{{0, -5, -5}, {5, 5, -0.3f}}, 1500, 0},
      {{{-9, -9, 0}, {9, 9, 0.4f}}, 700, 0}},
     3},
};

static const char *ini_of(const waters *all)
{
    const char *text = "";
    for (uint32_t i = 0; i < all->count; i++) {
        const pool *each = &all->pools[i];
        const tn_vec3 low = each->bounds.min, high = each->bounds.max;
        const tn_vec3 size = tn_sub(high, low), middle = tn_bounds_centre(each->bounds);
        text = each->density > 0
                   ? text_of("%s[body pool%u]\nkind = liquid\nbox = %g %g %g\nposition = %g %g %g\n"
                             "density = %g\nsurface_velocity = %g 0 0\n",
                             text, i, size.x, size.y, size.z, middle.x, middle.y, middle.z,
                             each->density, each->current)
                   : text_of("%s[block pool%u]\nmin = %g %g %g\nmax = %g %g %g\ncontents = water\n"
                             "material = flow%u\n[material flow%u]\nsurface_velocity = %g 0 0\n",
                             text, i, low.x, low.y, low.z, high.x, high.y, high.z, i, i,
                             each->current);
    }
    return text;
}

/* The mean over a square of side 2 in x and z, which every pool spans in y. All faces are on the
 * grid of its samples. */
static float mean_density(const waters *all, float x, float z)
{
    double sum = 0;
    for (int row = 0; row < 20; row++) {
        for (int column = 0; column < 20; column++) {
            const float u = x - 0.95f + 0.1f * (float)column, v = z - 0.95f + 0.1f * (float)row;
            float densest = 0;
            for (const pool *each = all->pools; each != all->pools + all->count; each++) {
                const tn_bounds in = each->bounds;
                if (u > in.min.x && u < in.max.x && v > in.min.z && v < in.max.z) {
                    densest = tn_max(densest, each->density > 0 ? each->density : 1000);
                }
            }
            sum += densest;
        }
    }
    return (float)(sum / 400);
}

/* Its first tick's fall tells the mass that it displaces. */
static void each_part_of_a_cube_displaces_the_densest_liquid_there(void **state)
{
    for (const waters *all = layouts; all != layouts + TN_COUNT(layouts); all++) {
        for (int column = -4; column <= 4; column++) {
            for (int row = -4; row <= 4; row++) {
                const float x = 0.3f * (float)column, z = 0.3f * (float)row;
                stage on = stage_open(OPEN BED "[buoyancy]\nwave_damping = 0\n%s[body it]\n"
                                               "box = 2 2 2\ndensity = 1000\nposition = %g 0 %g\n",
                                      1000, ini_of(all), x, z);
                stage_run(&on, 1);
                assert_near(1 + stage_read(&on, "it").velocity.z / 9.81e-3,
                            mean_density(all, x, z) / 1000, 0.003);
                stage_close(&on);
            }
        }
    }
}

/* Under 0.1 m of oil, 800 * 0.1 + 1000 * depth = density * 0.5. In deep oil, the share of it that
 * is in the water is (density - 800) / 200. */
static void a_crate_floats_between_oil_and_water(void **state)
{
    const struct {
        float oil, density, depth;
    } cases[] = {{0.1f, 600, 0.22f}, {0.1f, 170, 0.005f}, {3, 900, 0.25f}, {3, 840, 0.1f}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        const waters all = {{{{{-9, -9, 0}, {9, 9, cases[i].oil}}, 800, 0},
                             {{{-9, -9, -9}, {9, 9, 0}}, i % 2 ? 1000 : 0, 0}},
                            2};
        stage on =
            stage_open(OPEN BED "%s[body it]\nbox = 2 2 0.5\ndensity = %g\nposition = 0 0 0.4\n",
                       60, ini_of(&all), cases[i].density);
        stage_run(&on, 1200);
        assert_near(0.25 - stage_position(&on, "it").z, cases[i].depth, 0.002);
        assert_true(stage_read(&on, "it").flags & TN_OBJECT_ASLEEP);
        stage_close(&on);
    }
}

/* From a reach of 1 m/s into one of 1.5 m/s. Drag is below the centre of mass, so it tips a little.
 * The greatest pull is that of the whole difference at once: damping 0.5 + form drag 0.5^2 / 2 a
 * metre of its length. Spread over the crossing, it is under half of that. */
static void what_floats_keeps_its_draught_from_one_reach_to_the_next(void **state)
{
    const struct {
        const char *text;
        float height;
    } floats[] = {{"box = 4 2 0.4\ndensity = 250\n", 0.1f}, {"sphere = 2\ndensity = 156.25\n", 1}};
    for (uint32_t i = 0; i < 8; i++) {
        const float density = i & 2 ? 1000 : 0, overlap = i & 4 ? 1 : 0;
        const waters all = {{{{{-30, -9, -9}, {overlap, 9, 0}}, density, 1},
                             {{{0, -9, -9}, {30, 9, 0}}, density, 1.5f}},
                            2};
        stage on = stage_open(OPEN BED "%s[body it]\n%sposition = -4 0 %g\nvelocity = 1 0 0\n", 60,
                              ini_of(&all), floats[i % 2].text, floats[i % 2].height);
        float speed = 1;
        for (int tick = 0; tick < 720; tick++) {
            stage_run(&on, 1);
            const tn_object now = stage_read(&on, "it");
            assert_near(now.pose.position.z, floats[i % 2].height, 0.001);
            assert_between((now.velocity.x - speed) * 60, -0.01, 0.25);
            speed = now.velocity.x;
        }
        assert_near(speed, 1.5, 0.01);
        stage_close(&on);
    }
}

/* Its draught goes from 0.2 m to 0.2 / 1.025. The change takes the 4 s of the crossing. */
static void a_raft_rises_gently_from_a_river_into_the_sea(void **state)
{
    const waters all = {
        {{{{-30, -9, -9}, {0, 9, 0}}, 1000, 1}, {{{0, -9, -9}, {30, 9, 0}}, 1025, 1}}, 2};
    stage on = stage_open(OPEN BED "%s[body it]\nbox = 4 2 0.4\ndensity = 500\nposition = -3 0 0\n"
                                   "velocity = 1 0 0\n",
                          60, ini_of(&all));
    const double rise = 0.2 - 0.2 / 1.025;
    for (int tick = 0; tick < 480; tick++) {
        stage_run(&on, 1);
        assert_below(fabsf(stage_read(&on, "it").velocity.z), 3 * rise / 4);
    }
    assert_near(stage_position(&on, "it").z, rise, 0.0002);
    stage_close(&on);
}

/* As in Source's maps, where every side of the water but its top is hidden. */
static void a_brush_flows_as_its_top_does_down_to_the_bed(void **state)
{
    scratch_text("river.map", "{\n\"classname\" \"worldspawn\"\n{\n"
                              "( -900 0 0 ) ( -900 1 0 ) ( -900 0 1 ) *still 0 0 0 1 1\n"
                              "( 900 0 0 ) ( 900 0 1 ) ( 900 1 0 ) *still 0 0 0 1 1\n"
                              "( 0 -900 0 ) ( 0 -900 1 ) ( 1 -900 0 ) *still 0 0 0 1 1\n"
                              "( 0 900 0 ) ( 1 900 0 ) ( 0 900 1 ) *still 0 0 0 1 1\n"
                              "( 0 0 -64 ) ( 1 0 -64 ) ( 0 1 -64 ) *still 0 0 0 1 1\n"
                              "( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) *river 0 0 0 1 1\n}\n}\n");
    stage on =
        stage_open(IN_INCHES "world = brush\nsolver = rigid-prop\nsystems = buoyancy\n"
                             "[brush]\nfile = river.map\n"
                             "[material *river]\nsurface_velocity = 20 0 0\n"
                             "[body barge]\nbox = 200 200 80\ndensity = 625\nposition = 0 0 -10\n"
                             "[body log]\nbox = 8 8 8\ndensity = 1000\nposition = 0 400 -50\n",
                   60);
    stage_run(&on, 480);
    assert_near(stage_read(&on, "barge").velocity.x, 20, 0.2);
    assert_near(stage_read(&on, "log").velocity.x, 20, 0.2);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_of_a_cube_displaces_the_densest_liquid_there),
        cmocka_unit_test(a_crate_floats_between_oil_and_water),
        cmocka_unit_test(what_floats_keeps_its_draught_from_one_reach_to_the_next),
        cmocka_unit_test(a_raft_rises_gently_from_a_river_into_the_sea),
        cmocka_unit_test(a_brush_flows_as_its_top_does_down_to_the_bed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
