/* Each preset is driven at random through a walled yard of litter and kerbs. Give a number to run
 * that many seeds. */
#include <stdlib.h>

#include "drive.h"

#define HIGHEST_KERB 0.35
#define LARGEST_PROP 0.4

static int seed_count = 3;

static const struct {
    double gravity, spring;
} figures[PRESET_COUNT] = {{GRAVITY, 35}, {GRAVITY, 60}, {1.6 * GRAVITY, 56}, {1.6 * GRAVITY, 96}};

static double drawn(uint64_t *seed, double low, double high)
{
    return (double)random_between(seed, (float)low, (float)high);
}

/* Kerbs are in the west of the yard and litter in the east, so that neither is on the other. */
static const char *yard(uint64_t *seed)
{
    const char *text = "[block west]\nmin = -41 -31 0\nmax = -40 31 9\n"
                       "[block east]\nmin = 40 -31 0\nmax = 41 31 9\n"
                       "[block south]\nmin = -40 -31 0\nmax = 40 -30 9\n"
                       "[block north]\nmin = -40 30 0\nmax = 40 31 9\n";
    for (int i = 0; i < 12; i++) {
        const int x = -36 + 11 * (i % 3);
        const int y = -26 + 14 * (i / 3);
        const double length = drawn(seed, 0.3, 6);
        const double width = drawn(seed, 0.3, 9);
        text = text_of("%s[block kerb%d]\nmin = %d %d 0\nmax = %f %f %f\n", text, i, x, y,
                       x + length, y + width, drawn(seed, 0.03, HIGHEST_KERB));
    }
    for (int i = 0; i < 12; i++) {
        const double size = drawn(seed, 0.05, LARGEST_PROP);
        const char *shape = i % 3 == 0   ? text_of("sphere = %f", size / 2)
                            : i % 3 == 1 ? text_of("box = %f %f %f", size, size, size)
                                         : text_of("cylinder = %f %f", size / 3, size);
        const double density = exp(drawn(seed, log(30), log(2000)));
        text = text_of("%s[body litter%d]\n%s\ndensity = %f\nposition = %d %f %f\n"
                       "count = 1 12 1\nspacing = 0 4.7 0\n",
                       text, i, shape, density, 4 + 3 * i, drawn(seed, -29, -24), size / 2);
    }
    return text;
}

static double body_energy(const drive *test, tn_id id, double gravity)
{
    const tn_body body = tn_body_definition(test->on.bodies, id);
    const tn_vec3 spin = tn_unrotate(body.pose.rotation, body.spin);
    const tn_vec3 squared = tn_vec(spin.x * spin.x, spin.y * spin.y, spin.z * spin.z);
    return (double)(body.mass * tn_dot(body.velocity, body.velocity) +
                    tn_dot(body.inertia, squared)) /
               2 +
           gravity * (double)(body.mass * tn_pose_apply(body.pose, body.centre).z);
}

/* Of everything in the yard, its springs included, over the vehicle's mass. */
static double energy_of(const drive *test, int preset)
{
    const tn_bodies *bodies = test->on.bodies;
    double energy = 0;
    for (tn_id id = TN_ID_NONE; (id = bodies->next(bodies, id));) {
        energy += body_energy(test, id, id == test->id ? figures[preset].gravity : GRAVITY);
    }
    energy /= (double)tn_body_definition(bodies, test->id).mass;
    for (uint32_t i = 0; i < kart_of(test).wheel_count; i++) {
        energy += figures[preset].spring * pow(wheel_of(test, i).compression, 2) / 2;
    }
    return energy;
}

/* It is thrown across the yard and coasts, so that whatever energy it gains is a fault; then it
 * drives. A spring that a kerb presses home stores a little that no speed has paid for. */
static void run_leg(drive *test, int preset, uint64_t *seed, bool coasts)
{
    const tn_quat facing = tn_quat_about(tn_vec(0, 0, 1), random_between(seed, 0, 360));
    const tn_vec3 start = tn_vec(0, random_between(seed, -25, 25), (float)ride_height(preset));
    test->on.bodies->place(test->on.bodies, test->id, (tn_pose){start, facing});
    test->on.bodies->set_velocity(test->on.bodies, test->id,
                                  tn_rotate(facing, tn_vec(random_between(seed, 8, 30), 0, 0)),
                                  tn_vec(0, 0, 0));
    const double stored =
        kart_of(test).wheel_count * figures[preset].spring * pow(wheel_of(test, 0).travel, 2) / 2;
    const int rate = (int)lroundf(1 / test->on.sim->host->dt);
    const double first = energy_of(test, preset);
    double least = first;
    tn_controls controls = {.throttle = coasts ? 0 : 1};
    for (int tick = 0; tick < 4 * rate; tick++) {
        controls.steer = tick % rate ? controls.steer : random_between(seed, -0.6f, 0.6f);
        drive_tick(test, controls);
        assert_below(chassis_of(test).pose.position.z, ride_height(preset) + LARGEST_PROP + 0.5);
        assert_above(upright_of(test), 0.5);
        if (coasts && tick % 4 == 0) {
            const double energy = energy_of(test, preset);
            assert_below(energy, least + stored);
            least = fmin(least, energy);
        }
    }
    assert_true(!coasts || energy_of(test, preset) < first);
}

static void soak(int run)
{
    static const int rates[] = {60, 30, 120};
    uint64_t seed = (uint64_t)run + 1;
    drive test = drive_open(presets[run % 4], rates[run / 4 % 3], yard(&seed));
    for (int leg = 0; leg < 10; leg++) {
        run_leg(&test, run % 4, &seed, leg % 2 == 0);
    }
    assert_above(stage_count(&test.on, TN_EVENT_COLLISION_STARTED), 150);
    assert_int_equal(stage_count(&test.on, TN_EVENT_RESPAWNED), 0);
    drive_close(&test);
}

static void no_vehicle_is_launched_or_gains_energy(void **state)
{
    for (int run = 0; run < seed_count * PRESET_COUNT; run++) {
        soak(run);
    }
    soak(131); /* a bike that swings along a wall comes to stand on a spinning ball */
}

int main(int count, char **arguments)
{
    seed_count = count > 1 ? (int)strtol(arguments[1], NULL, 10) : seed_count;
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_vehicle_is_launched_or_gains_energy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
