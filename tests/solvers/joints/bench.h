/* A test bench for joints: empty space, under the solver and in the units that the command line
 * names. All that goes in and out here is in metres. */
#ifndef TESTS_BENCH_H
#define TESTS_BENCH_H

#include <tenon/joints.h>
#include <tenon/solver_joints.h>

#include "support/stage.h"

#define RATE 60
#define DT (1.0f / RATE)
#define GRAVITY 10.0f
#define DEGREES TN_RADIANS_PER_DEGREE
#define TURN (2 * (float)TN_PI)

/* Every body is a cube of 1 m and 12 kg, whose inertia is m a^2 / 6 about any axis. */
#define MASS 12.0f
#define INERTIA 2.0f
#define WEIGHT (MASS * GRAVITY)

/* How far a lock or a limit may give, in metres and in radians. */
#define GIVE 0.005f
#define ANGULAR_GIVE (1 * DEGREES)

#define NOTHING tn_vec(0, 0, 0)
#define ALONG_X tn_vec(1, 0, 0)
#define ALONG_Y tn_vec(0, 1, 0)
#define ALONG_Z tn_vec(0, 0, 1)
#define ASKEW tn_vec(2.0f / 7, -3.0f / 7, 6.0f / 7) /* of length 1 */

/* Each test's state. */
typedef struct bench {
    const char *solver, *units;
    const tn_plugin *plugin;
    stage on;
    const tn_joints *joints;
    float metre;
} bench;

/* A tolerance is what every engine meets. Times this it is that share of itself under our own
 * solver, which is to keep doing better. */
static inline float our_share(const bench *at, float share)
{
    return strcmp(at->solver, "rigid-prop") == 0 ? share : 1;
}

/* One for each file of tests. */
int test_locks(bench *at);
int test_drives(bench *at);
int test_loads(bench *at);
int test_changes(bench *at);
int test_ragdoll(bench *at);

int close_bench(void **state);
#define TEST(name) cmocka_unit_test_prestate_setup_teardown(name, NULL, close_bench, at)

/* Both close what was open before. The second has gravity along -z. */
bench *in_space(void **state);
bench *under_gravity(void **state);

bool can(void **state, const char *capability);
/* Skips the test without it. */
void need(void **state, const char *capability);

/* It is turned askew, so that no test depends on a body's axes. */
tn_id add_body(const bench *at, uint32_t kind, tn_vec3 position);
tn_id add_cube(const bench *at, tn_vec3 position);
tn_vec3 position_of(const bench *at, tn_id body);
tn_vec3 velocity_of(const bench *at, tn_id body);
tn_vec3 spin_of(const bench *at, tn_id body);
bool is_asleep(const bench *at, tn_id body);
void launch(const bench *at, tn_id body, tn_vec3 velocity, tn_vec3 spin);

void run(bench *at, int ticks);
void push_for(bench *at, int ticks, tn_id body, tn_vec3 force, tn_vec3 torque);

/* The joint's frames are at the anchor. A distance joint's second is at the second body instead. */
tn_status try_join(const bench *at, tn_joint joint, tn_id a, tn_id b, tn_vec3 anchor, tn_vec3 axis,
                   tn_id *id, tn_error *error);
tn_id join(const bench *at, tn_joint joint, tn_id a, tn_id b, tn_vec3 anchor, tn_vec3 axis);

/* Gives it all of `joint` but the bodies and the frames. */
void rejoin(const bench *at, tn_id id, tn_joint joint);

float measure(const bench *at, tn_id joint, uint32_t which);
tn_joint_load load_of(const bench *at, tn_id joint);

/* Runs until the measure has crossed 0 three times. The seconds from the first to the last. */
float period_of(bench *at, tn_id joint, uint32_t which);

tn_joint limited(tn_joint joint, uint32_t which, float least, float most);
tn_joint driven(tn_joint joint, uint32_t which, tn_joint_drive drive);
tn_joint driven_ball(tn_joint_drive drive); /* on all three twists */

#endif
