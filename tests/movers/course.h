/* A small level and a mover, without a scene. A test describes its level once, in inches or in
 * metres, and gets it in every kind of world, in both units, at several tick rates and far from
 * the origin:
 *
 *     FOR_EACH_SETUP (setup, ANY_RATE) {
 *         course *level = course_open(setup, INCH_COURSE, "source", "");
 *         course_floor(level, 0);
 *         runner player = runner_at(level, tn_vec(0, 0, 0));
 *         ...
 *         course_close(level);
 *     } */
#ifndef MOVERS_COURSE_H
#define MOVERS_COURSE_H

#include <tenon/mover.h>

#include "support/sim.h"

enum {
    BOXES, /* brushes, when the level has anything but upright boxes */
    BRUSHES,
    TRIANGLES /* with brushes for water and ladders */
};

typedef struct course_setup {
    int world;
    bool metric;
    int rate;
    bool far; /* moved to (16000, 16000, -16000) in */
} course_setup;

/* Worlds and units always vary. */
#define AT_64_HZ 0
#define ANY_RATE 1
#define ANYWHERE 2

bool nth_setup(int index, int variety, course_setup *setup);

#define FOR_EACH_SETUP(name, variety)                                                              \
    for (course_setup name, *once = &(name); once; once = NULL)                                    \
        for (int nth = 0; nth_setup(nth, (variety), &(name)); nth++)

/* The unit of every length that a test gives or reads. Gravity is 800 in/s2 or 9.81 m/s2. */
typedef enum course_unit {
    INCH_COURSE,
    METRE_COURSE
} course_unit;

typedef struct course course;

/* `settings` are the lines of the mover's section. */
course *course_open(course_setup setup, course_unit unit, const char *mover, const char *settings);
void course_close(course *level);

/* Build the level before the first runner. */
void course_volume(course *level, tn_vec3 min, tn_vec3 max, uint32_t contents);
void course_box(course *level, tn_vec3 min, tn_vec3 max);
void course_floor(course *level, float height);
/* The solid that three edges span from a corner. */
void course_slab(course *level, tn_vec3 corner, tn_vec3 a, tn_vec3 b, tn_vec3 c);
/* Rises along +x from `foot`, and reaches `width` to either side. */
void course_ramp(course *level, tn_vec3 foot, float degrees, float length, float width);

/* A character. A test sets the command and the slip, and reads the rest. */
typedef struct runner {
    course *level;
    tn_command command;
    float slip; /* as in a request */
    tn_vec3 position, velocity;
    const char *mode;
    tn_mover_state state; /* in the simulation's own units, like `result` */
    tn_move_result result;
    float dt;
    float scale; /* the simulation's length for one of the test's */

    /* Since it was placed. */
    float peak;
    float landing_speed; /* of the last landing */
    float step_rise;
    int landings, jumps, footsteps, wall_hits, air_ticks;
} runner;

runner runner_at(course *level, tn_vec3 position);
void runner_throw(runner *player, tn_vec3 velocity);

/* Any tick that ends inside a solid or with a NaN fails the test. */
void run_ticks(runner *player, int count);
void run_for(runner *player, float seconds);

int ticks_in(const runner *player, float seconds);
bool runner_fits(const runner *player);
bool is_grounded(const runner *player);
float ground_speed(const runner *player);
float hull_height(const runner *player);

#define assert_mode(player, name) assert_string_equal((player).mode, name)

/* Declares a test whose body runs with each `setup` and each `mover` that is listed. */
#define COURSE_TEST(name, variety, ...)                                                            \
    static void check_##name(course_setup setup, const char *mover);                               \
    static void name(void **state)                                                                 \
    {                                                                                              \
        check_all(check_##name, variety, (const char *const[]){__VA_ARGS__, NULL});                \
    }                                                                                              \
    static void check_##name(course_setup setup, const char *mover)

void check_all(void (*check)(course_setup setup, const char *mover), int variety,
               const char *const *movers);

/* Says which setup was open when a test failed. */
int course_teardown(void **state);
#define course_test(name) cmocka_unit_test_teardown(name, course_teardown)

#endif
