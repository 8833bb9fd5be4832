/* tenon run --plot, and the progress bar. */
#include <stdlib.h>

#include "expect.h"

/* A closed room 20 m square with a ball that flies level at 2 m/s, from x = -5 to 5 at y = 3. */
static const char room[] =
    "[simulation]\nticks = 300\n[modules]\nworld = boxes\nsolver = rigid-prop\n"
    "[block floor]\nmin = -10 -10 -1\nmax = 10 10 0\n"
    "[block roof]\nmin = -10 -10 4\nmax = 10 10 5\n"
    "[block north]\nmin = -10 10 -1\nmax = 10 11 5\n"
    "[block south]\nmin = -10 -11 -1\nmax = 10 -10 5\n"
    "[block east]\nmin = 10 -10 -1\nmax = 11 10 5\n"
    "[block west]\nmin = -11 -10 -1\nmax = -10 10 5\n"
    "[body ball]\nsphere = 0.2\nposition = -5 3 1\nvelocity = 2 0 0\n";

static const char *plot_of(const char *ini, const char *options)
{
    scratch_text("plot.ini", "%s", ini);
    return succeeds(run_shell("tenon run plot.ini --plot - %s", options));
}

static const char *after(const char *text, const char *part)
{
    assert_contains(text, part);
    return strstr(text, part) + strlen(part);
}

/* Reads a pixel off a panel as a person would, between two of its printed numbers. */
static double value_at(const char *panel, bool across, double pixel)
{
    double pixels[2], values[2];
    const char *at = panel;
    for (int found = 0; found < 2;) {
        char *end = NULL;
        const double x = strtod(after(at, "class='grid' d='M"), &end), y = strtod(end, &end);
        at = end;
        if (*end == (across ? 'V' : 'H')) {
            pixels[found] = across ? x : y;
            values[found++] = strtod(after(after(at, "text-anchor"), ">"), NULL);
        }
    }
    return values[0] + (values[1] - values[0]) * (pixel - pixels[0]) / (pixels[1] - pixels[0]);
}

/* The first or the last point of a panel's first path, in the values of its axes. */
static tn_vec3 path_end(const char *svg, const char *id, bool last)
{
    const char *panel = after(svg, text_of("<g id='%s'", id));
    const char *at = after(after(panel, "<polyline"), "points='");
    double x = 0, y = 0;
    do {
        char *end = NULL;
        x = strtod(at, &end);
        y = strtod(end + 1, &end);
        at = end;
    } while (last && *at == ' ');
    return tn_vec((float)value_at(panel, true, x), (float)value_at(panel, false, y), 0);
}

static void paths_read_true_against_their_axes(void **state)
{
    const char *svg = plot_of(room, "");
    assert_vec_near(path_end(svg, "map", false), tn_vec(-5, 3, 0), 0.03);
    assert_vec_near(path_end(svg, "map", true), tn_vec(5, 3, 0), 0.03);
    assert_vec_near(path_end(svg, "speed", true), tn_vec(5, 2, 0), 0.03);
    assert_vec_near(path_end(svg, "height", false), tn_vec(0, 1, 0), 0.03);
    assert_contains(after(svg, "id='legend'"), ">ball<");
    assert_contains(svg, "speed (m/s)");
    assert_contains(svg, "time (s)");
    assert_contains(plot_of(room, "--set simulation.units=inch"), "speed (in/s)");
}

static void a_closed_room_is_drawn_without_its_roof(void **state)
{
    assert_int_equal(count_of(plot_of(room, ""), "<polygon class='floor'"), 1);
}

static void a_shift_of_the_origin_moves_nothing_in_the_plot(void **state)
{
    const char *svg = plot_of(text_of("%s[script scene]\n100 = shift 300 -40 7\n", room),
                              "--set modules.systems=script");
    assert_vec_near(path_end(svg, "map", true), tn_vec(5, 3, 0), 0.03);
    assert_vec_near(path_end(svg, "height", true), tn_vec(5, 1, 0), 0.03);
    assert_int_equal(count_of(svg, "<polygon class='floor'"), 1);
}

static void a_long_run_is_thinned_and_keeps_its_last_tick(void **state)
{
    const char *svg = plot_of(room, "--ticks 30001 --set 'body ball.velocity=0.02 0 0' "
                                    "--set scene.sleep=off");
    assert_vec_near(path_end(svg, "map", true), tn_vec(5, 3, 0), 0.05);
    assert_below((double)strlen(svg), 100000);
}

static void a_crowd_is_counted_in_the_legend(void **state)
{
    /* Every second of 300 is followed, and ten of those are named. */
    const char *svg = plot_of(room, "--ticks 1 --set 'body ball.count=20 15 1'");
    assert_contains(svg, ">140 more<");
    assert_contains(svg, ">150 not followed<");
}

static void an_empty_scene_and_no_ticks_still_give_numbers(void **state)
{
    const char *svg = plot_of("[simulation]\nticks = 0\n", "");
    assert_contains(svg, "</svg>");
    assert_null(strstr(svg, "nan"));
    assert_null(strstr(svg, "inf"));
}

static void names_cannot_break_the_markup(void **state)
{
    scratch_text("bad\xff.ini", "[modules]\nsolver = rigid-prop\n[body <b>&\xc3\xa9]\n");
    const char *svg = succeeds(run_shell("tenon run bad*.ini --plot -"));
    assert_contains(svg, "&#60;b&#62;&#38;\xc3\xa9<");
    assert_contains(svg, "bad?.ini");
}

static void a_plot_that_cannot_be_written_is_refused(void **state)
{
    scratch_text("plot.ini", "%s", room);
    is_refused(run_shell("tenon run plot.ini --plot nowhere/out.svg"), "nowhere/out.svg");
    is_refused(run_shell("tenon run plot.ini --plot plot.ini"), "would overwrite");
}

/* `script` gives the run a terminal. It is ended as soon as it has shown a bar. */
static void a_long_run_shows_a_bar_in_a_terminal_only(void **state)
{
    if (run_shell("command -v script").status != 0) {
        skip();
    }
    scratch_text("plot.ini", "%s", room);
    scratch_text("long.sh",
                 "echo $$ >pid\nexec \"$TENON_COMMAND\" run plot.ini --ticks 4000000000\n");
    const outcome shown =
        run_shell("TERM=xterm script -qc 'sh long.sh' /dev/null >screen &\n"
                  "for _ in $(seq 600); do grep -qs left screen && break; sleep 0.05; done\n"
                  "kill $(cat pid); wait; cat screen");
    assert_contains(shown.output, "----] ");
    assert_contains(shown.output, " of 4000000000 ticks");
    assert_string_equal(run_shell("timeout 1 sh long.sh").messages, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_read_true_against_their_axes),
        cmocka_unit_test(a_closed_room_is_drawn_without_its_roof),
        cmocka_unit_test(a_shift_of_the_origin_moves_nothing_in_the_plot),
        cmocka_unit_test(a_long_run_is_thinned_and_keeps_its_last_tick),
        cmocka_unit_test(a_crowd_is_counted_in_the_legend),
        cmocka_unit_test(an_empty_scene_and_no_ticks_still_give_numbers),
        cmocka_unit_test(names_cannot_break_the_markup),
        cmocka_unit_test(a_plot_that_cannot_be_written_is_refused),
        cmocka_unit_test(a_long_run_shows_a_bar_in_a_terminal_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
