/* What becomes of stored bodies when their ini is edited around them. */
#include <tenon/car.h>
#include <tenon/joints.h>

#include "patching.h"

#define DOOR                                                                                       \
    "[body leaf]\nbox = 1 0.1 2\nposition = %g 0 1.1\nvelocity = 0 %d 0\n[joint door]\nkind = "    \
    "hinge\n"                                                                                      \
    "a = world\nb = leaf\nanchor = %g 0 1\naxis = 0 0 1\nlimits = 0 %d\n"
#define POOL "world = boxes\n" BLOCK "[block pool]\nmin = -5 -5 0\nmax = 5 5 3\ncontents = water\n"

static const char *door_at(double x, int speed, int most)
{
    return text_of(RIGID FLOOR DOOR, x + 0.5, speed, x, most);
}

static void a_new_material_applies_and_wakes_what_lies_on_it(void **state)
{
    const char *text = RIGID FLOOR "material = belt\n[body crate]\nposition = 0 0 0.5\n%s";
    stage on = played(text_of(text, ""), 90);
    assert_true(stage_read(&on, "crate").flags & TN_OBJECT_ASLEEP);
    on = carry_over(&on, text_of(text, "[material belt]\nsurface_velocity = 1 0 0\n"));
    stage_run(&on, 60);
    assert_near(stage_read(&on, "crate").velocity.x, 1, 0.01);
    stage_close(&on);
}

/* With 0.3 of its height under water. */
static void sleepers_wake_when_a_force_comes_or_goes(void **state)
{
    const char *text =
        RIGID "systems = %s\n" POOL "[body log]\ndensity = 300\nposition = 0 0 0.5\n";
    stage on = played(text_of(text, "script"), 90);
    on = carry_over(&on, text_of(text, "buoyancy"));
    stage_run(&on, 1200);
    assert_near(stage_position(&on, "log").z, 3.2, 0.1);
    assert_true(stage_read(&on, "log").flags & TN_OBJECT_ASLEEP);
    on = carry_over(&on, text_of(text, ""));
    stage_run(&on, 120);
    assert_near(stage_position(&on, "log").z, 0.5, 0.01);
    stage_close(&on);
}

static void a_change_by_the_game_keeps_only_its_own_key(void **state)
{
    const char *text = RIGID "systems = car\n" FLOOR PLAYER "source.max_speed = %d\n"
                             "source.friction = %d\n[body keg]\nposition = 9 0 1\nmass = %d\n"
                             "bounciness = 0.%d\n[car van]\nposition = 0 20 1\nload = %d\n"
                             "[car cab]\nposition = 9 20 1\nload = %d\n";
    stage on = open_game(text_of(text, 2, 2, 2, 2, 2, 2));
    assert_ok(on.actors->tune(on.actors, stage_id(&on, "player"), "friction", "1", &error));
    tn_body keg = tn_body_definition(on.bodies, stage_id(&on, "keg"));
    keg.mass = 11;
    assert_ok(on.bodies->redefine(on.bodies, stage_id(&on, "keg"), &keg, &error));
    const tn_cars *cars = sim_table(on.sim, TN_CARS);
    cars->set_load(cars, stage_id(&on, "cab"), 11);

    on = carry_over(&on, text_of(text, 6, 6, 6, 6, 6, 6));
    keg = tn_body_definition(on.bodies, stage_id(&on, "keg"));
    assert_near(keg.mass, 11, 0);
    assert_near(keg.bounciness, 0.6, 1e-6);
    tn_actor player = {.size = sizeof player};
    assert_true(on.actors->definition(on.actors, stage_id(&on, "player"), &player));
    assert_string_equal(player.settings, "max_speed = 6\nfriction = 1\n");
    cars = sim_table(on.sim, TN_CARS);
    tn_car van, cab;
    assert_true(cars->read(cars, stage_id(&on, "van"), &van, NULL));
    assert_true(cars->read(cars, stage_id(&on, "cab"), &cab, NULL));
    assert_true(van.load == 6 && cab.load == 11);
    stage_close(&on);
}

static void a_motor_that_the_game_set_obeys_new_limits(void **state)
{
    stage on = open_game(door_at(0, 0, 90));
    const tn_joints *joints = sim_table(on.sim, TN_JOINTS);
    tn_joint hinge = {.size = sizeof hinge};
    assert_true(joints->definition(joints, joints->find(joints, "door"), &hinge));
    hinge.drives[TN_JOINT_TWIST_X] =
        (tn_joint_drive){.kind = TN_DRIVE_SPEED, .speed = 1, .most_force = 1e4f};
    assert_ok(joints->redefine(joints, joints->find(joints, "door"), &hinge, &error));
    stage_run(&on, 6);
    on = carry_over(&on, door_at(0, 0, 30));
    stage_run(&on, 120);
    assert_near(stage_position(&on, "leaf").y, 0.5 * 0.5, 0.01);
    stage_close(&on);
}

static void what_has_only_settled_moves_with_the_ini(void **state)
{
    const char *text =
        RIGID FLOOR "[body keg]\nposition = %d 9 0.7\n[actor idler]\nposition = %d 5 0\n"
                    "[body crate]\nposition = %d 0 0.5\nvelocity = 5 0 0\n";
    stage on = played(text_of(text, 0, 0, 0), 90);
    const tn_vec3 slid = stage_position(&on, "crate");
    on = carry_over(&on, text_of(text, 7, 7, 7));
    stage_run(&on, 60);
    assert_vec_near(stage_position(&on, "keg"), tn_vec(7, 9, 0.5f), 0.01);
    assert_vec_near(stage_position(&on, "idler"), tn_vec(7, 5, 0), 0.01);
    assert_vec_near(stage_position(&on, "crate"), slid, 0.01);
    stage_close(&on);
}

static void an_open_door_goes_with_its_hinge(void **state)
{
    stage on = played(door_at(0, 2, 90), 40);
    const tn_vec3 open = stage_position(&on, "leaf");
    assert_above(open.y, 0.4);
    on = carry_over(&on, door_at(10, 2, 90));
    assert_vec_near(stage_position(&on, "leaf"), tn_add(open, tn_vec(10, 0, 0)), 1e-4);
    assert_int_equal(on.sim->log.warning_count, 0);
    stage_close(&on);
}

static void a_new_joint_drags_nothing_back_and_a_new_link_finds_the_old(void **state)
{
    stage on = played(RIGID FLOOR CRATE, 90);
    const tn_vec3 slid = stage_position(&on, "crate");
    on = carry_over(&on, RIGID FLOOR CRATE "[joint nail]\nkind = fixed\na = world\nb = crate\n"
                                           "[body flag]\nsphere = 0.1\nposition = 0 0 1.2\n"
                                           "[joint pole]\nkind = fixed\na = crate\nb = flag\n");
    assert_contains(on.sim->log.warnings, "\"nail\": a new joint that is left out");
    assert_vec_near(stage_position(&on, "flag"), tn_add(slid, tn_vec(0, 0, 0.7f)), 0.01);
    stage_run(&on, 30);
    assert_vec_near(stage_position(&on, "crate"), slid, 0.01);
    stage_close(&on);
}

static void a_ragdoll_that_the_ini_has_lost_stays_whole(void **state)
{
    stage on = played(RIGID "systems = ragdoll\n" FLOOR "[ragdoll bob]\nposition = 0 0 1\n", 5);
    on = carry_over(&on, RIGID FLOOR);
    assert_contains(on.sim->log.warnings, "\"bob.right_foot\": kept from the snapshot");
    const tn_joints *joints = sim_table(on.sim, TN_JOINTS);
    int count = 0;
    for (tn_id id = TN_ID_NONE; (id = joints->next(joints, id));) {
        count++;
    }
    assert_int_equal(count, 13);
    stage_close(&on);
}

static void a_jump_needs_a_floor_only_if_it_had_one(void **state)
{
    const char *jumper = "[actor jumper]\nposition = 0 0 9\n";
    assert_refused(text_of(RIGID FLOOR "%s", jumper), text_of(RIGID "%s", jumper),
                   "would have nothing under it");
    assert_refused(
        text_of(RIGID "world = boxes\n" BLOCK "%s", jumper),
        text_of(RIGID "world = boxes\n[block hill]\nmin = -9 -9 19\nmax = 9 9 20\n%s", jumper),
        "and the level above it");
    stage on = played(text_of(RIGID "%s", jumper), 30);
    on = carry_over(&on, text_of(RIGID "[body lamp]\nkind = fixed\nposition = 9 9 9\n%s", jumper));
    assert_int_equal(on.sim->log.warning_count, 0);
    stage_close(&on);
}

static void a_coin_is_lifted_out_of_a_raised_floor(void **state)
{
    const char *text = RIGID "world = boxes\n[block floor]\nmin = -9 -9 -1\nmax = 9 9 %g\n"
                             "[body coin]\nbox = 0.03 0.03 0.004\nposition = 0 0 0.1\n";
    stage on = played(text_of(text, 0.0), 60);
    on = carry_over(&on, text_of(text, 0.02));
    assert_contains(on.sim->log.warnings, "\"coin\": lifted");
    stage_run(&on, 30);
    assert_near(stage_position(&on, "coin").z, 0.022, 0.001);
    stage_close(&on);
}

static void a_lift_around_a_player_and_a_wall_around_a_door_refuse(void **state)
{
    assert_refused(RIGID FLOOR PLAYER,
                   RIGID FLOOR PLAYER
                   "[body lift]\nkind = kinematic\nbox = 4 4 4\nposition = 0 5 1\n",
                   "would be inside a solid");
    const char *wall = "[body wall]\nkind = fixed\nbox = 9 9 9\n";
    assert_refused(door_at(0, 0, 90), text_of("%s%s", door_at(0, 0, 90), wall),
                   "would be inside a solid");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_material_applies_and_wakes_what_lies_on_it),
        cmocka_unit_test(sleepers_wake_when_a_force_comes_or_goes),
        cmocka_unit_test(a_change_by_the_game_keeps_only_its_own_key),
        cmocka_unit_test(a_motor_that_the_game_set_obeys_new_limits),
        cmocka_unit_test(what_has_only_settled_moves_with_the_ini),
        cmocka_unit_test(an_open_door_goes_with_its_hinge),
        cmocka_unit_test(a_new_joint_drags_nothing_back_and_a_new_link_finds_the_old),
        cmocka_unit_test(a_ragdoll_that_the_ini_has_lost_stays_whole),
        cmocka_unit_test(a_jump_needs_a_floor_only_if_it_had_one),
        cmocka_unit_test(a_coin_is_lifted_out_of_a_raised_floor),
        cmocka_unit_test(a_lift_around_a_player_and_a_wall_around_a_door_refuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
