/* What the tests of parkour share. Lengths are in metres. */
#ifndef MOVERS_PARKOUR_H
#define MOVERS_PARKOUR_H

#include <tenon/angle.h>

#include "course.h"

#define GRAVITY 9.81
#define PARKOUR_TEST(name, variety) COURSE_TEST(name, variety, "parkour")

static inline course *open_floor(course_setup setup, const char *settings)
{
    course *level = course_open(setup, METRE_COURSE, "parkour", settings);
    course_floor(level, 0);
    return level;
}

static inline runner running_at(course *level, tn_vec3 position)
{
    runner player = runner_at(level, position);
    runner_throw(&player, tn_vec(7.5f, 0, 0));
    player.command.forward = 1;
    return player;
}

static inline void press(runner *player, uint32_t buttons)
{
    player->command.buttons = buttons;
    run_ticks(player, 1);
}

static inline bool is_in(const runner *player, const char *mode)
{
    return strcmp(player->mode, mode) == 0;
}

/* Returns how long the mode lasted. */
static inline float run_out(runner *player, const char *mode)
{
    int ticks = 0;
    assert_mode(*player, mode);
    for (; is_in(player, mode); ticks++) {
        assert_below((float)ticks * player->dt, 20);
        run_ticks(player, 1);
    }
    return (float)ticks * player->dt;
}

static inline void run_until(runner *player, const char *mode, float most_seconds)
{
    for (int tick = 0; tick < ticks_in(player, most_seconds) && !is_in(player, mode); tick++) {
        run_ticks(player, 1);
    }
    assert_mode(*player, mode);
}

static inline bool ever_is_in(runner *player, const char *mode, float seconds)
{
    bool seen = false;
    for (int tick = 0; tick < ticks_in(player, seconds); tick++) {
        run_ticks(player, 1);
        seen |= is_in(player, mode);
    }
    return seen;
}

#endif
