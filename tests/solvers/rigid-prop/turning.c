/* Props on and in large bodies that turn, at default settings. */
#include "rigs.h"

#define DEGREES (180 / TN_PI)

static stage open_air(const char *text)
{
    return stage_open(IN_METRES "solver = rigid-prop\n%s", 60, text);
}

/* Either of the two may be the first of their pair. */
static stage open_roundabout(const char *shape, double spin, bool has_motor, bool is_first)
{
    const double radius = 2 / spin / spin, degrees = spin * DEGREES;
    const char *deck = text_of("[body deck]\n%s\nmass = 200\nposition = 0 0 -0.1\nspin = 0 0 %g\n",
                               shape, degrees);
    const char *crate = text_of("[body crate]\nbox = 0.5 0.5 0.5\nmass = 80\nposition = %g 0 0.25\n"
                                "velocity = 0 %g 0\nspin = 0 0 %g\n",
                                radius, radius * spin, degrees);
    return open_air(text_of("%s%s[joint axle]\nkind = hinge\na = world\nb = deck\n"
                            "anchor = 0 0 -0.1\naxis = 0 0 1\n%s",
                            is_first ? deck : crate, is_first ? crate : deck,
                            has_motor ? text_of("motor_speed = %g\n", degrees) : ""));
}

static void a_crate_keeps_its_seat_on_a_roundabout(void **state)
{
    for (int i = 0; i < 16; i++) {
        const double spin = i & 1 ? 1 : 2.2;
        stage on =
            open_roundabout(i & 2 ? "cylinder = 3 0.2" : "box = 6 6 0.2", spin, i & 4, i & 8);
        const tn_vec3 seat =
            tn_pose_unapply(stage_read(&on, "deck").pose, stage_position(&on, "crate"));
        stage_run(&on, 1200);
        const tn_object deck = stage_read(&on, "deck");
        assert_vec_near(tn_pose_unapply(deck.pose, stage_position(&on, "crate")), seat, 0.01);
        assert_between(deck.spin.z / spin, 0.98, 1.0001);
        stage_close(&on);
    }
}

/* The walls move by twenty times a sheet's thickness in a tick, and the cubes batter it. */
static void batter_sheets(const char *drive, double thickness)
{
    const char *room = scratch_text(
        "room.obj", "%s",
        "v -2 -2 -2\nv 2 -2 -2\nv 2 2 -2\nv -2 2 -2\nv -2 -2 2\nv 2 -2 2\nv 2 2 2\nv -2 2 2\n"
        "f 1 2 3 4\nf 8 7 6 5\nf 5 6 2 1\nf 6 7 3 2\nf 7 8 4 3\nf 8 5 1 4\n");
    stage on =
        open_air(text_of("[body drum]\nmesh = %s\nup = z\nposition = 0 0 10\nspin = 170 0 0\n%s"
                         "[body sheet]\nbox = 0.35 0.25 %g\ncount = 5 5 2\nspacing = 0.6 0.6 0.6\n"
                         "position = -1.2 -1.2 9\nrotation = 30 20 0\n"
                         "[body cube]\nbox = 0.25 0.25 0.25\ncount = 5 5 2\nspacing = 0.6 0.6 0.6\n"
                         "position = -1.2 -1.2 10.4\n",
                         room, drive, thickness));
    stage_run(&on, 240);
    for (tn_id id = TN_ID_NONE; (id = on.bodies->next(on.bodies, id));) {
        assert_below(tn_length(tn_sub(tn_body_position(on.bodies, id), tn_vec(0, 0, 10))),
                     sqrt(12));
    }
    stage_close(&on);
}

static void sheets_stay_in_a_kinematic_drum(void **state)
{
    batter_sheets("kind = kinematic\n", 0.004);
}

static void sheets_stay_in_a_drum_on_a_motor(void **state)
{
    batter_sheets("mass = 20000\n[joint axle]\nkind = hinge\na = world\nb = drum\n"
                  "anchor = 0 0 10\naxis = 1 0 0\nmotor_speed = 170\n",
                  0.002);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crate_keeps_its_seat_on_a_roundabout),
        cmocka_unit_test(sheets_stay_in_a_kinematic_drum),
        cmocka_unit_test(sheets_stay_in_a_drum_on_a_motor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
