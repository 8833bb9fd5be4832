/* The plugin's data, which its files share. */
#ifndef CAR_CAR_H
#define CAR_CAR_H

#include <tenon/car.h>
#include <tenon/state.h>
#include <tenon/system.h>

#include "common/base/array.h"
#include "common/base/meetings.h"
#include "common/collision/body_move.h"

enum pedal {
    NO_PEDAL,
    THROTTLE,
    BRAKE,
};

struct car {
    tn_id id;
    tn_car_model model;
    uint32_t has_ini_model; /* the game has not given it another */
    tn_controls controls;
    float speed;
    float load;
    float ini_load; /* while it still has that, a patch to the ini applies */
    /* Doubles, since a step changes them by too little for a float. */
    double tank, fuel; /* litres; both infinite without a tank */
    double odometer;
    uint32_t engine_on;
    uint32_t stopping; /* the pedal that has been braking, and will not drive until released */
    int32_t gear;      /* as last announced */
    float rpm_fraction;
    float freedom;     /* 1, or what is left of its pace while it scrapes along something */
    tn_vec3 velocity;  /* its speed along its facing, and its skid */
    tn_vec3 skid;      /* from a blow that its wheels could not take up by rolling */
    tn_vec3 remainder; /* of its moves, still to be made */
    meeting meetings[MOST_MEETINGS];

    /* Within a tick. */
    float last_speed, drive;
    uint32_t has_moved;
};

typedef ARRAY(struct car) car_list;

struct fleet {
    scene_tables scene;
    car_list cars; /* by slot; those whose bodies are gone stay until the next tick */
    car_list staged;
    tn_cars table;
    tn_vehicles vehicles;
    tn_system system;
    tn_state state;
};

/* models.c */
tn_car_model preset_model(const tn_host *host, uint32_t preset);
tn_status refuse_bad_model(const tn_car_model *model, tn_error *error);

/* drivetrain.c: what happens inside a car. It knows nothing of the scene. */
float run_pedals(struct car *car, float dt, float metre); /* returns the drive, in -1..1 */
float weight_of(const struct car *car);
float steering_rate(const struct car *car); /* degrees a second, clockwise */
void burn_fuel(struct car *car, float metres);
void shift_gears(struct car *car, float drive, float metre);
void limit_speed(struct car *car, float speed);
bool is_reversing(const struct car *car, float metre);

/* road.c */
tn_system system_table(struct fleet *fleet);

/* impacts.c: a normal points at the car. What stands fast is a wall, and all else a body. */
bool stands_fast(const struct fleet *fleet, tn_id id);
tn_status hit_wall(const struct fleet *fleet, struct car *car, const tn_walk_result *move,
                   tn_error *error);
tn_status hit_body(const struct fleet *fleet, struct car *car, tn_id id, tn_vec3 normal,
                   tn_error *error);
/* Those that it reaches, or that reach it, within the time. */
tn_status meet_loose_bodies(const struct fleet *fleet, struct car *car, float time,
                            tn_error *error);

/* fleet.c */
struct car *find_car(const struct fleet *fleet, tn_id id); /* or NULL */
tn_vec3 forward_of(const struct fleet *fleet, const struct car *car);
/* Gives its body the car's mass and load, unless it has them. */
tn_status weigh_body(const struct fleet *fleet, const struct car *car, tn_error *error);
void fill_tables(struct fleet *fleet);

/* section.c */
extern const tn_section_kind car_section;
tn_status add_car_section(const struct fleet *fleet, const tn_section *section, tn_error *error);

/* state.c */
tn_state state_table(struct fleet *fleet);

/* The model's numbers, from `radius` on, are floats side by side. */
enum {
    MODEL_NUMBERS = (sizeof(tn_car_model) - offsetof(tn_car_model, radius)) / sizeof(float)
};

typedef struct model_numbers {
    float values[MODEL_NUMBERS];
} model_numbers;

static inline model_numbers numbers_of(const tn_car_model *model)
{
    model_numbers numbers;
    memcpy(&numbers, (const char *)model + offsetof(tn_car_model, radius), sizeof numbers);
    return numbers;
}

static inline void set_numbers(tn_car_model *model, const model_numbers *numbers)
{
    memcpy((char *)model + offsetof(tn_car_model, radius), numbers, sizeof *numbers);
}

#endif
