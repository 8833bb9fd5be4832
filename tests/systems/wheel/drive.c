#include "drive.h"

const char *const presets[PRESET_COUNT] = {"kart", "bike", "arcade", "arcade-bike"};

const char *const solvers[] = {
    "rigid-prop",
#ifdef HAS_BULLET
    "bullet",
#endif
};
const int solver_count = TN_COUNT(solvers);

drive drive_on(stage on)
{
    return (drive){on, stage_id(&on, "kart"), sim_table(on.sim, TN_VEHICLES),
                   sim_table(on.sim, TN_WHEELS)};
}

drive drive_open(const char *preset, int rate, const char *more)
{
    return drive_on(stage_open(IN_METRES ON_BLOCKS FLOOR "[kart kart]\npreset = %s\n%s\n", rate,
                               solvers[0], preset, more));
}

const char *heading_off(double x, double y, double yaw, double speed)
{
    const double angle = yaw * TN_PI / 180;
    return text_of("position = %f %f 0.4\nyaw = %f\nvelocity = %f %f 0\n", x, y, yaw,
                   speed * cos(angle), speed * sin(angle));
}

double ride_height(int preset)
{
    return preset % 2 ? 0.58 : 0.4;
}

void drive_close(drive *test)
{
    stage_close(&test->on);
}

void drive_for(drive *test, tn_controls controls, double seconds)
{
    test->vehicles->set_controls(test->vehicles, test->id, &controls);
    stage_run(&test->on, (int)lround(seconds / (double)test->on.sim->host->dt));
}

void drive_tick(drive *test, tn_controls controls)
{
    drive_for(test, controls, test->on.sim->host->dt);
}

tn_object chassis_of(const drive *test)
{
    return tn_body_read(test->on.bodies, test->id);
}

tn_kart kart_of(const drive *test)
{
    tn_kart kart;
    assert_true(test->wheels->kart(test->wheels, test->id, &kart));
    return kart;
}

tn_wheel wheel_of(const drive *test, uint32_t index)
{
    tn_wheel wheel;
    assert_true(test->wheels->wheel(test->wheels, test->id, index, &wheel));
    return wheel;
}

double speed_of(const drive *test)
{
    tn_vehicle vehicle;
    assert_true(test->vehicles->read(test->vehicles, test->id, &vehicle));
    return vehicle.speed;
}

double yaw_of(const drive *test)
{
    const tn_vec3 ahead = tn_rotate(chassis_of(test).pose.rotation, tn_vec(1, 0, 0));
    return tn_atan2(ahead.y, ahead.x);
}

double upright_of(const drive *test)
{
    return tn_rotate(chassis_of(test).pose.rotation, tn_vec(0, 0, 1)).z;
}
