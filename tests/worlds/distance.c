/* Everything at once on rolling terrain, at the origin and 5 km out along every axis. */
#include "support/stage.h"

#define SAMPLES 65

static void write_hills(void)
{
    static uint16_t samples[SAMPLES * SAMPLES];
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        const int column = i % SAMPLES, row = i / SAMPLES;
        samples[i] =
            (uint16_t)(32768 + (column > 36) * 20000 * sin((column - 36) / 3.0) * cos(row / 4.0));
    }
    scratch_bytes("hills.r16", samples, sizeof samples);
}

static stage open_at(tn_vec3 middle, const char *mover)
{
    static const struct {
        const char *section;
        tn_vec3 position;
    } objects[] = {{"[body stack]\nbox = 0.4 0.4 0.4\ncount = 1 1 6", {-20, 0, 0.2f}},
                   {"[body barrel]\ncylinder = 0.3 0.9", {-20, 5, 0.6f}},
                   {"[body ball]\nsphere = 0.3\nvelocity = 8 0 0", {0, -10, 0.3f}},
                   {"[body bob]\nsphere = 0.2", {-30, 1, 4}},
                   {"[actor walker]", {0, 10, 0.1f}},
                   {"[kart kart]\nthrottle = 0.5", {0, 30, 0.5f}}};
    const char *text =
        text_of(IN_METRES
                "world = terrain\nmover = %s\nsolver = rigid-prop\nsystems = wheel, script\n"
                "[terrain]\nfile = hills.r16\nsize = 128 128\nheight = -1 1\nposition = %g %g %g\n"
                "[script walker]\n0 = forward 1\n"
                "[joint string]\nkind = ball\na = world\nb = bob\nanchor = %g %g %g\n",
                60, mover, middle.x, middle.y, middle.z, middle.x - 30, middle.y, middle.z + 5);
    for (uint32_t i = 0; i < TN_COUNT(objects); i++) {
        const tn_vec3 at = tn_add(middle, objects[i].position);
        text = text_of("%s%s\nposition = %.9g %.9g %.9g\n", text, objects[i].section, at.x, at.y,
                       at.z);
    }
    return stage_open("%s", text);
}

static void five_kilometres_out_is_as_at_home(void **state)
{
    static const char *const movers[] = {"source", "kinematic", "parkour"};
    static const tn_vec3 middles[] = {{5000, 5000, 0}, {-5000, 5000, 5000}, {-5000, 5000, -5000}};
    static const struct {
        const char *name;
        double tolerance; /* a hundredth of its way, for what travels */
    } compared[] = {{"stack.5", 0.005}, {"barrel", 0.005}, {"ball", 0.25},
                    {"bob", 0.06},      {"walker", 0.2},   {"kart", 0.25}};
    write_hills();
    for (uint32_t i = 0; i < TN_COUNT(movers); i++) {
        const tn_vec3 middle = middles[i];
        stage home = open_at(tn_vec(0, 0, 0), movers[i]), away = open_at(middle, movers[i]);
        stage_run(&home, 240);
        stage_run(&away, 240);
        for (uint32_t k = 0; k < TN_COUNT(compared); k++) {
            print_message("%s, %s\n", movers[i], compared[k].name);
            assert_vec_near(tn_sub(stage_position(&away, compared[k].name), middle),
                            stage_position(&home, compared[k].name), compared[k].tolerance);
        }
        assert_above(stage_position(&home, "walker").x, 12);
        assert_true(stage_read(&away, "stack.5").flags & TN_OBJECT_ASLEEP);
        assert_int_equal(stage_count(&away, TN_EVENT_STUCK), 0);
        stage_close(&home);
        stage_close(&away);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(five_kilometres_out_is_as_at_home)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
