/* Pedals, engine, brakes, steering, fuel and gears. */
#include "car.h"

/* Below this, either pedal can set the car going. */
static const float CREEPING_METRES_A_SECOND = 0.3f;
static const float STANDING_METRES_A_SECOND = 0.05f;
/* Of the engine's force, at top speed, while it is not driving. */
static const float AIR_DRAG_SHARE = 0.3f;
static const float COASTING_FUEL_SHARE = 0.3f;
/* Of the top speed of this gear, and of the gear below. The gap keeps it from hunting. */
static const float SHIFT_UP_SHARE = 0.95f;
static const float SHIFT_DOWN_SHARE = 0.7f;
static const float REVVING_SHARE = 0.3f; /* of the rpm range, at full throttle from rest */

typedef struct effort {
    float drive; /* negative for backwards */
    float braking;
} effort;

/* The pedal that opposes the motion brakes. It goes on doing so at a standstill, so holding the
 * brake stops the car, and only a second press reverses it. */
static effort read_pedals(struct car *car, float metre)
{
    const float throttle = car->controls.throttle;
    const float brake = car->controls.brake;
    if (fabsf(car->speed) > CREEPING_METRES_A_SECOND * metre) {
        car->stopping = car->speed > 0 ? BRAKE : THROTTLE;
    }
    if ((car->stopping == BRAKE ? brake : throttle) == 0) {
        car->stopping = NO_PEDAL;
    }
    effort wish = car->stopping == BRAKE      ? (effort){throttle, brake}
                  : car->stopping == THROTTLE ? (effort){-brake, throttle}
                                              : (effort){throttle - brake, 0};
    wish.drive = car->engine_on && !car->controls.handbrake ? wish.drive : 0;
    return wish;
}

float weight_of(const struct car *car)
{
    return car->model.mass + car->load;
}

/* How near it is to its limit in the direction that it goes, squared as air resistance is. */
static float air_resistance(const struct car *car)
{
    const float share =
        car->speed / (car->speed < 0 ? car->model.reverse_speed : car->model.top_speed);
    return share * share;
}

static float engine_acceleration(const struct car *car, float drive)
{
    const float pull = drive * car->speed > 0 ? tn_max(1 - air_resistance(car), 0) : 1;
    const float grip = car->model.grip;
    return tn_clamp(car->model.engine_force * drive * pull / weight_of(car), -grip, grip);
}

static float deceleration(const struct car *car, effort wish)
{
    const tn_car_model *model = &car->model;
    float slowing = car->controls.handbrake
                        ? model->grip
                        : tn_min(model->grip, model->brake_force * wish.braking / weight_of(car));
    slowing += model->rolling_resistance;
    if (wish.drive == 0) {
        slowing += car->engine_on && wish.braking == 0 ? model->engine_braking : 0;
        slowing += AIR_DRAG_SHARE * model->engine_force / weight_of(car) * air_resistance(car);
    }
    return slowing;
}

void limit_speed(struct car *car, float speed)
{
    car->speed = tn_clamp(speed, -car->model.reverse_speed, car->model.top_speed);
}

float run_pedals(struct car *car, float dt, float metre)
{
    const effort wish = read_pedals(car, metre);
    const float driven = car->speed + engine_acceleration(car, wish.drive) * dt;
    const float loss = deceleration(car, wish) * dt;
    limit_speed(car, driven - tn_clamp(driven, -loss, loss));
    return wish.drive;
}

float steering_rate(const struct car *car)
{
    const float most = car->model.turn_rate;
    return tn_clamp(car->speed / car->model.turn_radius, -most, most) * car->controls.steer /
           TN_RADIANS_PER_DEGREE;
}

void burn_fuel(struct car *car, float metres)
{
    if (!car->engine_on) {
        return;
    }
    const float pedal = tn_max(car->controls.throttle, car->controls.brake);
    const float litres_a_metre = car->model.consumption / 100000 *
                                 (COASTING_FUEL_SHARE + (1 - COASTING_FUEL_SHARE) * pedal) *
                                 weight_of(car) / car->model.mass;
    car->fuel -= (double)litres_a_metre * metres;
    if (!(car->fuel > 0)) {
        car->fuel = 0;
        car->engine_on = false;
    }
}

bool is_reversing(const struct car *car, float metre)
{
    return car->speed < -STANDING_METRES_A_SECOND * metre;
}

static float top_speed_in(const struct car *car, int32_t gear)
{
    return gear < 0 ? car->model.reverse_speed
                    : car->model.top_speed * (float)gear / (float)car->model.gears;
}

static int32_t forward_gear(const struct car *car)
{
    const int32_t top = car->model.gears;
    int32_t gear = car->gear < 1 ? 1 : car->gear > top ? top : car->gear;
    while (gear < top && car->speed > SHIFT_UP_SHARE * top_speed_in(car, gear)) {
        gear++;
    }
    while (gear > 1 && car->speed < SHIFT_DOWN_SHARE * top_speed_in(car, gear - 1)) {
        gear--;
    }
    return gear;
}

/* Gears are for the ear: they change the engine's sound and not its force. */
void shift_gears(struct car *car, float drive, float metre)
{
    if (!car->engine_on) {
        car->gear = TN_GEAR_NEUTRAL;
        car->rpm_fraction = 0;
        return;
    }
    const bool backing = drive < 0 && car->speed <= STANDING_METRES_A_SECOND * metre;
    car->gear = backing || is_reversing(car, metre) ? TN_GEAR_REVERSE : forward_gear(car);
    car->rpm_fraction = tn_max(tn_min(fabsf(car->speed) / top_speed_in(car, car->gear), 1),
                               REVVING_SHARE * fabsf(drive));
}
