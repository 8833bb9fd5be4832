/* A scene that a test describes once, in metres, and gets in both units, at several tick rates and
 * with its level made in each way that there is. */
#ifndef BODY_WORLD_FIELD_H
#define BODY_WORLD_FIELD_H

#include <tenon/car.h>
#include <tenon/walk.h>

#include "common/level/level.h"
#include "support/stage.h"

enum {
    FIXED_BODIES,
    BRUSHES,
    TRIANGLES,
};

typedef struct field_setup {
    int ground;
    bool metric;
    int rate;
    const char *solver;
} field_setup;

typedef struct field {
    field_setup setup;
    stage on;
    const tn_walking *walking;
    const tn_cars *cars;
    float metre;
    level_builder *builder;
    level *built;
} field;

/* What varies besides the unit. Otherwise it is fixed bodies at 60 Hz under body-world. */
#define UNITS 0
#define GROUNDS 1
#define RATES 2
#define SOLVERS 4

/* Each run gets a field with the Earth's gravity, which is closed after it. */
#define FIELD_TEST(name, variety)                                                                  \
    static void check_##name(field *in);                                                           \
    static void name(void **state)                                                                 \
    {                                                                                              \
        for_each_field(check_##name, variety);                                                     \
    }                                                                                              \
    static void check_##name(field *in)

void for_each_field(void (*check)(field *in), int variety);

/* Says which setup was open when a test failed, and what had happened in it. */
int field_teardown(void **state);
#define field_test(name) cmocka_unit_test_teardown(name, field_teardown)

/* The level: give every slab, then build it. The floor is one slab with its top at 0. */
void field_slab(field *in, tn_vec3 centre, tn_vec3 size, tn_vec3 degrees);
void field_block(field *in, tn_vec3 min, tn_vec3 max);
void field_floor(field *in);
void field_build(field *in);

tn_id field_box(field *in, uint32_t kind, tn_vec3 position, tn_vec3 size);
tn_id field_cube(field *in, float x, float y, float z); /* dynamic, 1 m */
tn_id field_sphere(field *in, uint32_t kind, tn_vec3 position, float radius);

/* Changes a field of a body's definition, in the simulation's own units. */
#define field_set(in, id, name, value)                                                             \
    do {                                                                                           \
        tn_body changed = tn_body_definition((in)->on.bodies, (id));                               \
        changed.name = (value);                                                                    \
        assert_ok((in)->on.bodies->redefine((in)->on.bodies, (id), &changed, &error));             \
    } while (0)

tn_vec3 native(const field *in, float x, float y, float z);
tn_vec3 metric(const field *in, tn_vec3 v);
tn_vec3 position_of(const field *in, tn_id id);
tn_vec3 velocity_of(const field *in, tn_id id);
void set_velocity(field *in, tn_id id, float x, float y, float z);
void set_gravity(field *in, float down);

void run_for(field *in, float seconds);
void run_ticks(field *in, int count);
int ticks_in(const field *in, float seconds);

void forget_events(field *in);
uint32_t count_of(const field *in, const char *event);
float speed_of(const field *in, const char *event, uint32_t index);

#define assert_silence(in) assert_int_equal((in)->on.log_count, 0)

#endif
