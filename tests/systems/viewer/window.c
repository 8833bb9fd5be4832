/* tenon play, in a real window with real keys. */
#include <png.h>
#include <stdlib.h>
#include <tenon/pose.h>

#include "cli/expect.h"
#include "desktop.h"

#define SMALL_WINDOW                                                                               \
    "[viewer]\nwidth = 320\nheight = 200\nsamples = 1\nshadows = off\nkeys = off\n"                \
    "field_of_view = 90\n"

/* Green grass as far as the eye can see, and a wall of red brick whose face is at x = 512. */
static const char field[] = SMALL_WINDOW
    "[simulation]\nunits = inch\n"
    "[modules]\nworld = boxes\nmover = source\nsolver = rigid-prop\nsystems = carry, script\n"
    "[scene]\ngravity = 0 0 -800\n"
    "[block lawn]\nmin = -30000 -30000 -16\nmax = 30000 30000 0\nmaterial = grass\n"
    "[block wall]\nmin = 512 -256 0\nmax = 544 256 192\nmaterial = brick\n"
    "[actor player]\nposition = 0 0 0\n";

static void write_ini(const char *more)
{
    scratch_text("play.ini", "%s%s", field, more);
}

static bool is_red(tn_vec3 pixel)
{
    return pixel.x > pixel.y + 10 && pixel.x > pixel.z + 10;
}

static bool is_green(tn_vec3 pixel)
{
    return pixel.y > pixel.x + 10 && pixel.y > pixel.z + 10;
}

static bool is_blue(tn_vec3 pixel)
{
    return pixel.z > pixel.x + 10 && pixel.z > pixel.y;
}

static float yaw_of(const char *name)
{
    const tn_vec3 ahead = tn_rotate(latest(name).rotation, tn_vec(1, 0, 0));
    return tn_atan2(ahead.y, ahead.x);
}

static void keys_walk_the_player_up_to_a_wall_that_fills_the_window(void **state)
{
    write_ini("");
    play_start("");
    wait_until(is_red(screen_pixel(180, 92)));
    assert_true(is_green(screen_pixel(300, 150)));
    assert_true(is_blue(screen_pixel(300, 85)));

    user_does("keydown w");
    wait_until(latest("player").position.x > 495);
    user_does("keyup w");
    assert_vec_near(latest("player").position, tn_vec(512 - 16, 0, 0), 1);
    wait_until(is_red(screen_pixel(300, 150)) && is_red(screen_pixel(300, 85)));

    user_does("keydown d");
    wait_until(latest("player").position.y < -20);
    user_does("keyup d");
    assert_int_equal(play_quit(), 0);
    assert_string_equal(messages(), "");
}

static void the_mouse_takes_an_actor_from_its_script(void **state)
{
    write_ini("[script player]\n1 = wander 1\n");
    play_start("--paused");
    user_does("key period");
    wait_until(latest("player").tick == 1);
    user_does("mousemove_relative 100 0 key p");
    wait_until(latest("player").tick > 30);
    assert_vec_near(latest("player").position, tn_vec(0, 0, 0), 0.1);
    assert_near(yaw_of("player"), -100 * 0.1, 0.5);
    assert_int_equal(play_quit(), 0);
}

static void a_tapped_key_grabs_and_a_click_throws(void **state)
{
    write_ini("[body crate]\nbox = 24 24 24\nposition = 60 0 64\nmass = 5\ngravity_scale = 0\n");
    play_start("");
    user_does("key e");
    wait_until(latest("crate").position.x > 70);
    user_does("click 1");
    wait_until(latest("crate").position.x > 200);
    assert_int_equal(play_quit(), 0);
}

static void steps_go_one_tick_each_way_and_a_rewind_returns_to_the_start(void **state)
{
    write_ini("[script player]\n0 = forward 1\n");
    play_start("--paused");
    user_does("key period");
    wait_until(latest("player").tick == 1);
    const row first = latest("player");
    assert_above(first.position.x, 0.01);
    user_does("key period");
    wait_until(latest("player").tick == 2);
    user_does("key comma");
    wait_until(latest("player").tick == 1);
    assert_vec_near(latest("player").position, first.position, 0);

    user_does("key p");
    wait_until(latest("player").tick > 20);
    user_does("keydown r");
    wait_until(latest("player").tick == 0);
    assert_vec_near(latest("player").position, tn_vec(0, 0, 0), 0);
    user_does("keyup r");
    assert_int_equal(play_quit(), 0);
}

static void a_bad_edit_shows_its_error_and_keeps_the_scene_and_a_good_one_loads(void **state)
{
    write_ini("");
    play_start("");
    wait_until(is_blue(screen_pixel(20, 90)));
    write_ini("yow = 3\n");
    user_does("key F5");
    wait_until(strstr(messages(), "play.ini:27: [actor player] has no setting \"yow\""));
    wait_until(is_red(screen_pixel(20, 90)));
    const long tick = latest("player").tick;
    wait_until(latest("player").tick > tick);

    write_ini("yaw = 180\n");
    user_does("key F5");
    wait_until(fabsf(yaw_of("player")) > 179);
    wait_until(is_blue(screen_pixel(20, 90)) && is_blue(screen_pixel(180, 92)));
    assert_int_equal(play_quit(), 0);
}

static void what_the_keys_did_is_recorded(void **state)
{
    write_ini("");
    play_start("--record played");
    user_does("keydown w");
    wait_until(latest("player").position.x > 50);
    user_does("keyup w");
    assert_int_equal(play_quit(), 0);
    assert_string_equal(messages(), "");
    assert_string_equal(run_shell("tenon replay played").messages, "played: every hash matches\n");
}

static void keys_drive_and_steer_a_vehicle(void **state)
{
    scratch_text("play.ini", "%s",
                 SMALL_WINDOW "[modules]\nsolver = body-world\nsystems = car\n"
                              "[body road]\nkind = fixed\nbox = 500 500 1\nposition = 0 0 -0.5\n"
                              "[car taxi]\nposition = 0 0 1\n");
    play_start("");
    user_does("keydown w keydown d");
    wait_until(latest("taxi").position.y > 0.5 && latest("taxi").position.x > 0.01);
    user_does("keyup w keyup d");
    assert_int_equal(play_quit(), 0);
}

/* With 90 degrees from top to bottom, what is as far aside as it is ahead is 100 pixels out. */
static void take_screenshot(const char *options, uint8_t pixels[SCREEN_HEIGHT][SCREEN_WIDTH][3])
{
    succeeds(run_shell("%s tenon play play.ini --screenshot shot.png %s", on_display(), options));
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, scratch_path("shot.png")));
    assert_int_equal(image.width, SCREEN_WIDTH);
    assert_int_equal(image.height, SCREEN_HEIGHT);
    image.format = PNG_FORMAT_RGB;
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
}

static void a_screenshot_shows_its_tick_in_perspective(void **state)
{
    static uint8_t pixels[SCREEN_HEIGHT][SCREEN_WIDTH][3];
    write_ini("[script player]\n5 = position 256 -128 0\n");
    take_screenshot("--ticks 10", pixels);
    const int right_end = SCREEN_WIDTH / 2 + 100 * (256 - 128) / (512 - 256);
    const uint8_t *wall = pixels[85][right_end - 2], *sky = pixels[85][right_end + 2];
    assert_true(is_red(tn_vec(wall[0], wall[1], wall[2])));
    assert_true(is_blue(tn_vec(sky[0], sky[1], sky[2])));
}

static void the_wireframe_shows_a_contact_through_the_crate_that_covers_it(void **state)
{
    static uint8_t pixels[SCREEN_HEIGHT][SCREEN_WIDTH][3];
    scratch_text("play.ini", "%s",
                 text_of("[modules]\nsolver = body-world\n[scene]\ngravity = 0 0 -9.81\n"
                         "[body floor]\nkind = fixed\nbox = 9 9 1\nposition = 0 0 -0.5\n"
                         "[body crate]\nposition = 0 0 0.5\n"
                         "[viewer]\nwidth = %d\nheight = %d\nsamples = 1\nkeys = off\n"
                         "position = -1.5 0 1.5\nyaw = 0\npitch = -45\n",
                         SCREEN_WIDTH, SCREEN_HEIGHT));
    for (int wireframe = 0; wireframe < 2; wireframe++) {
        take_screenshot(text_of("--ticks 5 --set viewer.wireframe=%d", wireframe), pixels);
        bool marked = false;
        for (int i = 0; i < 9; i++) {
            const uint8_t *pixel =
                pixels[SCREEN_HEIGHT / 2 - 1 + i / 3][SCREEN_WIDTH / 2 - 1 + i % 3];
            marked |= pixel[0] > 230 && pixel[1] < 25;
        }
        assert_int_equal(marked, wireframe);
    }
}

static void a_plugins_own_inputs_get_keys_and_its_lines_are_shown(void **state)
{
    static uint8_t pixels[SCREEN_HEIGHT][SCREEN_WIDTH][3];
    const char *options = "--plugin-path \"$TENON_FIXTURES\" --set modules.mover=grapple";
    write_ini("[script player]\n0 = pitch 10\n");
    play_start(options);
    user_does("keydown x");
    user_does("keydown z");
    wait_until(latest("player").position.x > 100);
    user_does("keyup z keyup x");
    assert_int_equal(play_quit(), 0);

    write_ini("[script player]\n0 = pitch 10\n5 = hook 1\n");
    for (int ticks = 5; ticks <= 6; ticks++) {
        take_screenshot(text_of("%s --ticks %d", options, ticks), pixels);
        bool has_rope = false;
        for (int x = 0; x < SCREEN_WIDTH; x++) {
            const uint8_t *pixel = pixels[SCREEN_HEIGHT - 5][x];
            has_rope |= pixel[0] > pixel[1] + 80 && pixel[2] > pixel[1] + 80;
        }
        assert_int_equal(has_rope, ticks == 6);
    }
}

/* The free camera looks along +x from 4 m before the origin, where a metre is 25 pixels. */
static void write_yard(const char *solver, const char *more)
{
    scratch_text("play.ini",
                 SMALL_WINDOW "position = -4 0 0.5\nyaw = 0\npitch = 0\n"
                              "[modules]\nsolver = %s\n[scene]\ngravity = 0 0 -9.81\n"
                              "[body floor]\nkind = fixed\nbox = 99 99 1\nposition = 0 0 -0.5\n%s",
                 solver, more);
}

static void point_at(int x, int y)
{
    user_does(text_of("search --onlyvisible --name '^Tenon' mousemove --window %%1 %d %d", x, y));
}

static bool rests_near(const char *name, tn_vec3 point, float tolerance)
{
    const row now = latest(name);
    return tn_length(tn_sub(now.position, point)) < tolerance && tn_length(now.velocity) < 0.05f;
}

/* A frame runs at most 8 ticks, so by then the window has seen what the user last did. Until it
 * has let go of the mouse, the pointer's moves turn the view. */
static void let_frames_pass(void)
{
    const long start = latest("crate").tick;
    wait_until(latest("crate").tick > start + 24);
}

static void the_pointer_drags_a_prop_of_any_mass_under_a_solver_with_joints_or_without(void **state)
{
    static const char *const solvers[] = {"rigid-prop", "body-world"};
    for (uint32_t i = 0; i < 4; i++) {
        write_yard(solvers[i % 2], text_of("[body crate]\nposition = 0.5 0 0.5\nmass = %s\n",
                                           i < 2 ? "0.1" : "5000"));
        play_start("");
        let_frames_pass();
        user_does("key Escape");
        let_frames_pass();
        point_at(160, 100);
        user_does("mousedown 1");
        point_at(210, 50);
        /* 4 m along (2, -1, 1), with the centre behind that point or, if it turns, below it. */
        const tn_vec3 held = tn_add_scaled(tn_vec(-4, 0, 0.5f), tn_vec(2, -1, 1), 4 / sqrtf(6));
        const tn_vec3 centre = i % 2 ? tn_vec(0.5f, 0, 0) : tn_vec(0, 0, -0.5f);
        wait_until(rests_near("crate", tn_add(held, centre), 0.1f));
        user_does("mouseup 1");
        wait_until(latest("crate").position.z < 0.51);
        assert_int_equal(play_quit(), 0);
    }
}

static void a_ragdoll_is_lifted_by_its_head_and_a_rewind_leaves_no_joint(void **state)
{
    write_yard("rigid-prop\nsystems = ragdoll",
               "[ragdoll bob]\nposition = 0 0 -1.17\n[body stand]\nkind = fixed\n"
               "box = 9 9 1\nposition = 0 0 -1.67\n");
    play_start("--paused --set 'body floor.position=0 0 -9'");
    user_does("mousedown 2 key period");
    wait_until(latest("bob.head").tick == 1);
    user_does("keydown Up key p");
    wait_until(latest("bob.left_foot").position.z > 1);
    user_does("keyup Up");
    const long lifted = latest("bob.head").tick;
    wait_until(latest("bob.head").tick > lifted + 60);
    user_does("key p mouseup 2 key comma key p");
    wait_until(latest("bob.head").position.z < 0);
    assert_int_equal(play_quit(), 0);
}

static void a_joint_is_drawn(void **state)
{
    static uint8_t pixels[SCREEN_HEIGHT][SCREEN_WIDTH][3];
    for (int joined = 0; joined < 2; joined++) {
        write_yard(
            "rigid-prop",
            text_of("[body lamp]\nsphere = 0.1\nposition = 0 0 0.2\n%s",
                    joined ? "[joint rope]\nkind = distance\nb = lamp\nanchor = 0 0 4\n" : ""));
        take_screenshot("", pixels);
        bool has_rope = false;
        for (int x = SCREEN_WIDTH / 2 - 2; x <= SCREEN_WIDTH / 2 + 1; x++) {
            has_rope |= pixels[85][x][0] < 60 && pixels[85][x][1] > 220;
        }
        assert_int_equal(has_rope, joined);
    }
}

static void playerclips_are_shown_when_asked_for(void **state)
{
    static uint8_t pixels[SCREEN_HEIGHT][SCREEN_WIDTH][3];
    write_ini("[block clip]\nmin = 100 -64 0\nmax = 132 64 128\ncontents = playerclip\n");
    for (int clips = 0; clips < 2; clips++) {
        take_screenshot(text_of("--set viewer.clips=%d", clips), pixels);
        const uint8_t *pixel = pixels[130][SCREEN_WIDTH / 2 + 7];
        assert_int_equal(is_green(tn_vec(pixel[0], pixel[1], pixel[2])), !clips);
    }
}

/* Its face is 2 cm from the eye and 16 mm wide, so it reaches 40 pixels out from the middle. */
static void a_die_just_before_the_eye_is_drawn(void **state)
{
    static uint8_t pixels[SCREEN_HEIGHT][SCREEN_WIDTH][3];
    write_yard("rigid-prop", "[body die]\nkind = fixed\ntag = brick\nbox = 0.016 0.016 "
                             "0.016\nposition = -3.972 0 0.5\n");
    take_screenshot("", pixels);
    const uint8_t *die = pixels[85][SCREEN_WIDTH / 2 + 30],
                  *sky = pixels[85][SCREEN_WIDTH / 2 + 50];
    assert_true(is_red(tn_vec(die[0], die[1], die[2])));
    assert_true(is_blue(tn_vec(sky[0], sky[1], sky[2])));
}

static void without_a_display_it_says_so_and_points_to_the_plot(void **state)
{
    write_ini("");
    const char *bare = "unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER;";
    is_refused(run_shell("%s tenon play play.ini", bare), "no display");
    is_refused(run_shell("%s tenon play play.ini --screenshot none.png", bare), "play.ini --plot");
    assert_string_equal(run_shell("ls none.png*").output, "");
    is_refused(run_shell("%s tenon play play.ini --set viewer.follow=playr", bare),
               "did you mean \"player\"");
    is_refused(run_shell("%s tenon play play.ini --screenshot play.ini", bare), "would overwrite");
}

static void the_host_links_no_graphics_library(void **state)
{
    const char *needed = succeeds(run_shell("ldd \"$TENON_COMMAND\""));
    assert_contains(needed, "libtenon");
    assert_false(strstr(needed, "libSDL") || strstr(needed, "libGL") || strstr(needed, "libpng"));
}

#define window_test(name) cmocka_unit_test_teardown(name, play_abandon)

int main(void)
{
    const struct CMUnitTest tests[] = {
        window_test(keys_walk_the_player_up_to_a_wall_that_fills_the_window),
        window_test(the_mouse_takes_an_actor_from_its_script),
        window_test(a_tapped_key_grabs_and_a_click_throws),
        window_test(a_plugins_own_inputs_get_keys_and_its_lines_are_shown),
        window_test(steps_go_one_tick_each_way_and_a_rewind_returns_to_the_start),
        window_test(a_bad_edit_shows_its_error_and_keeps_the_scene_and_a_good_one_loads),
        window_test(what_the_keys_did_is_recorded),
        window_test(keys_drive_and_steer_a_vehicle),
        window_test(the_pointer_drags_a_prop_of_any_mass_under_a_solver_with_joints_or_without),
        window_test(a_ragdoll_is_lifted_by_its_head_and_a_rewind_leaves_no_joint),
        cmocka_unit_test(a_joint_is_drawn),
        cmocka_unit_test(a_screenshot_shows_its_tick_in_perspective),
        cmocka_unit_test(the_wireframe_shows_a_contact_through_the_crate_that_covers_it),
        cmocka_unit_test(playerclips_are_shown_when_asked_for),
        cmocka_unit_test(a_die_just_before_the_eye_is_drawn),
        cmocka_unit_test(without_a_display_it_says_so_and_points_to_the_plot),
        cmocka_unit_test(the_host_links_no_graphics_library),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
