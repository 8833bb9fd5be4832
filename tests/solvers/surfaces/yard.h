/* A floor at z = 0 of the material "floor", under the solver and in the units that the command line
 * names. Inis give their units, and all that comes out here is in metres. */
#ifndef TESTS_SURFACES_YARD_H
#define TESTS_SURFACES_YARD_H

#include <tenon/materials.h>
#include <tenon/solver_contacts.h>

#include "support/stage.h"

#define RATE 60
#define GRAVITY 10.0f

#define assert_within_percent(value, expected, percent)                                            \
    assert_near(value, expected, (percent) / 100.0 * fabs((double)(expected)))
#define assert_within_3_percent(value, expected) assert_within_percent(value, expected, 3)

/* Each test's state. */
typedef struct yard {
    const char *solver, *units;
    stage on;
    float metre;
} yard;

/* A tolerance is what every engine meets. Times this it is that share of itself under our own
 * solver, which is to keep doing better. */
static inline float our_share(const yard *at, float share)
{
    return strcmp(at->solver, "rigid-prop") == 0 ? share : 1;
}

/* One for each file of tests. */
int test_ground(yard *at);
int test_impacts(yard *at);
int test_limits(yard *at);
int test_loads(yard *at);

int close_yard(void **state);
#define TEST(name) cmocka_unit_test_prestate_setup_teardown(name, NULL, close_yard, at)

/* Closes what was open before. The text goes on from [modules]. */
TN_PRINTF(2, 3) yard *open_yard(void **state, const char *format, ...);

/* Whether the solver claims that capability, or offers that interface. The second skips the test if
 * not. Both close the yard that was open. */
bool solver_has(void **state, const char *what);
void need(void **state, const char *what);

/* For a test that keeps within a limit which that engine's page states. */
bool solver_is(void **state, const char *name);

tn_vec3 position_of(const yard *at, const char *name);
tn_vec3 velocity_of(const yard *at, const char *name);
bool is_asleep(const yard *at, const char *name);

/* Runs up to the next event of that name, and gives its details with the impulse in N s. */
tn_impact await_impact(yard *at, const char *name, int most_ticks);

#endif
