#include "yard.h"

#include <tenon/inspect.h>

int close_yard(void **state)
{
    yard *at = *state;
    if (at->on.sim) {
        stage_close(&at->on);
        at->on.sim = NULL;
    }
    return 0;
}

yard *open_yard(void **state, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_of_list(format, arguments);
    va_end(arguments);
    yard *at = *state;
    close_yard(state);
    at->on = stage_open("[simulation]\nunits = %s\nrate = %d\n[scene]\ngravity = 0 0 %g m/s2\n"
                        "[block floor]\nmin = -60 -60 -1 m\nmax = 60 60 0 m\nmaterial = floor\n"
                        "[modules]\nworld = boxes\nmover = source\nsolver = %s\n%s",
                        at->units, RATE, (double)-GRAVITY, at->solver, text);
    at->metre = at->on.sim->host->metre;
    return at;
}

static bool is_among(const char *const *names, const char *name)
{
    while (names && *names && strcmp(*names, name) != 0) {
        names++;
    }
    return names && *names;
}

bool solver_has(void **state, const char *what)
{
    const yard *at = open_yard(state, "\n");
    const tn_plugin *plugin = tn_sim_plugin(at->on.sim->sim, 0);
    for (uint32_t i = 1; strcmp(plugin->name, at->solver) != 0; i++) {
        plugin = tn_sim_plugin(at->on.sim->sim, i);
    }
    return is_among(plugin->capabilities, what) || is_among(plugin->offers, what);
}

void need(void **state, const char *what)
{
    if (!solver_has(state, what)) {
        skip();
    }
}

bool solver_is(void **state, const char *name)
{
    return strcmp(((const yard *)*state)->solver, name) == 0;
}

tn_vec3 position_of(const yard *at, const char *name)
{
    return tn_scale(stage_position(&at->on, name), 1 / at->metre);
}

tn_vec3 velocity_of(const yard *at, const char *name)
{
    return tn_scale(stage_read(&at->on, name).velocity, 1 / at->metre);
}

bool is_asleep(const yard *at, const char *name)
{
    return stage_read(&at->on, name).flags & TN_OBJECT_ASLEEP;
}

tn_impact await_impact(yard *at, const char *name, int most_ticks)
{
    const tn_event *event = NULL;
    for (int tick = 0; tick < most_ticks && !event; tick++) {
        stage_run(&at->on, 1);
        event = tn_event_next(at->on.events, name, NULL);
    }
    assert_non_null(event);
    tn_impact impact;
    assert_true(at->on.events->impact(at->on.events, event, &impact));
    impact.impulse /= at->metre;
    return impact;
}

int main(int count, char **arguments)
{
    yard at = {.solver = count > 1 ? arguments[1] : "rigid-prop",
               .units = count > 2 ? arguments[2] : "metre"};
    return (test_ground(&at) + test_impacts(&at) + test_limits(&at) + test_loads(&at)) != 0;
}
