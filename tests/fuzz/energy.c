/* Bodies thrown about a closed room never have more energy than they began with. */
#include "rollback/solvers.h"
#include "support/stage.h"

#include <float.h>

#define GRAVITY 9.81
#define RATE 60
#define BODIES 12

static const char *const room =
    "world = boxes\n[block floor]\nmin = -4 -4 -1\nmax = 4 4 0\n"
    "[block east]\nmin = 3 -4 0\nmax = 4 4 30\n[block west]\nmin = -4 -4 0\nmax = -3 4 30\n"
    "[block north]\nmin = -4 3 0\nmax = 4 4 30\n[block south]\nmin = -4 -4 0\nmax = 4 -3 30\n";

static tn_vec3 random_vector(uint64_t *seed, float low, float high)
{
    const float x = random_between(seed, low, high);
    const float y = random_between(seed, low, high);
    return tn_vec(x, y, random_between(seed, low, high));
}

/* Apart from each other, so that no overlap stores energy. */
static void throw_in(const stage *on, uint64_t *seed, uint32_t number, bool turns)
{
    const tn_vec3 size = random_vector(seed, 0.3f, 1);
    const tn_shape shapes[] = {tn_shape_box(size.x, size.y, size.z), tn_shape_sphere(size.x / 2),
                               tn_shape_capsule(size.x / 3, size.y)};
    const uint32_t row = number / 2 % 2, layer = number / 4;
    tn_body body = tn_body_default();
    body.shapes = &shapes[number % (turns ? 3 : 2)];
    body.shape_count = 1;
    body.pose.position = tn_vec(number % 2 ? 1 : -1, row ? 1 : -1, 1 + 2 * (float)layer);
    body.velocity = random_vector(seed, -6, 6);
    body.mass = random_between(seed, 1, 10);
    body.friction = random_between(seed, 0, 1);
    body.bounciness = random_between(seed, 0, 0.9f);
    if (turns) {
        body.pose.rotation = tn_quat_from_angles(random_vector(seed, 0, 360));
        body.spin = random_vector(seed, -4, 4);
    }
    assert_ok(on->bodies->add(on->bodies, &body, NULL, &error));
}

static double energy_of(const stage *on)
{
    double sum = 0;
    for (tn_id id = TN_ID_NONE; (id = on->bodies->next(on->bodies, id));) {
        const tn_body body = tn_body_definition(on->bodies, id);
        const tn_vec3 spin = tn_unrotate(body.pose.rotation, body.spin);
        sum +=
            body.mass * (GRAVITY * body.pose.position.z + tn_dot(body.velocity, body.velocity) / 2);
        sum += tn_dot(spin, tn_vec(body.inertia.x * spin.x, body.inertia.y * spin.y,
                                   body.inertia.z * spin.z)) /
               2;
    }
    return sum;
}

/* From one tick to the next it may rise, as a contact's spring gives back what it held. Over a
 * second it may not. */
static void energy_never_grows(void **state)
{
    for (uint32_t story = 0; story < 40; story++) {
        const uint32_t solver = story % TN_COUNT(solvers);
        stage on = stage_open(IN_METRES "solver = %s\n%s", RATE, solvers[solver].name, room);
        uint64_t seed = (story + 1) * 0x9e3779b97f4a7c15;
        for (uint32_t i = 0; i < BODIES; i++) {
            throw_in(&on, &seed, i, solver == 0);
        }
        const double first = energy_of(&on);
        double last = first;
        for (uint32_t tick = 1; tick <= 8 * RATE; tick++) {
            sim_tick(on.sim, 1);
            const double now = energy_of(&on);
            /* A fall keeps its energy exactly, but for the rounding of floats. */
            assert_below(now, first * (1 + 8 * FLT_EPSILON));
            if (tick % RATE == 0) {
                /* What a millimetre of height is worth: bodies rest within that. */
                assert_below(now, last + BODIES * 10 * GRAVITY * 0.001);
                last = now;
            }
        }
        assert_below(last, first / 2);
        stage_close(&on);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(energy_never_grows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
