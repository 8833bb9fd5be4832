/* A scene for testing props. Tests speak in metres about the yard's own origin, and so run
 * unchanged in metres, in inches, and in inches far from the world's origin. */
#ifndef SOLVERS_YARD_H
#define SOLVERS_YARD_H

#include "common/level/level.h"
#include "support/stage.h"

typedef enum setting {
    METRIC,   /* 60 Hz, gravity 9.81 */
    IMPERIAL, /* 64 Hz, gravity 800 in */
    DISTANT,  /* the same, 16,000 in out along each axis */
    SETTINGS,
} setting;

typedef enum form {
    BOX,
    SPHERE,
    CAPSULE, /* lying along y */
    HULL,    /* an eight-sided drum, upright */
    FORMS,
} form;

typedef struct yard {
    stage stage;
    const tn_bodies *bodies;
    float metre;
    float gravity; /* in metres a second squared */
    float dt;
    tn_vec3 origin;
    level_builder *builder;
    level *ground;
} yard;

/* `more` is ini text that continues the [simulation] section. */
yard yard_open(setting choice, const char *more);
void yard_close(yard *in);

/* The ground is gathered until yard_build makes it a world. */
void yard_block(yard *in, uint32_t group, tn_vec3 min, tn_vec3 max, uint32_t contents);
void yard_brush(yard *in, const tn_plane *planes, uint32_t count);
/* Two triangles for each of cells by cells squares, about the origin. `height` may be NULL. */
void yard_mesh(yard *in, int cells, float cell, float (*height)(float x, float y));
/* A closed box of twelve triangles. */
void yard_mesh_box(yard *in, tn_bounds box);
void yard_build(yard *in);

/* An open yard whose ground is one slab, with its top at z = 0. */
yard yard_with_floor(setting choice, const char *more);

float hills(float x, float y);

/* A dynamic body with the solver's defaults, but no bounce. */
tn_body prop_at(float x, float y, float z);

/* Adds a body whose shapes and motion are in metres. */
tn_id yard_add_shapes(yard *in, tn_body body, const tn_shape *shapes, uint32_t count);
tn_id yard_add_shape(yard *in, tn_body body, tn_shape shape);

/* Every form is `size` tall and wide as it lies. */
tn_id yard_add(yard *in, tn_body body, form kind, float size);

/* A seeded heap of all forms, in the air over the origin. */
void yard_heap(yard *in, int side, int layers, float size);

void yard_run(yard *in, float seconds);
tn_vec3 yard_native(const yard *in, tn_vec3 position);
tn_vec3 yard_position(const yard *in, tn_id id);
tn_vec3 yard_velocity(const yard *in, tn_id id);
tn_vec3 yard_spin(const yard *in, tn_id id);
bool yard_asleep(const yard *in, tn_id id);

tn_quat random_rotation(uint64_t *seed);
tn_vec3 random_vector(uint64_t *seed, float length); /* no longer than that */

#define IN_EACH(choice) for (setting choice = METRIC; (choice) < SETTINGS; (choice)++)
#define FOR_EACH_FORM(kind) for (form kind = BOX; (kind) < FORMS; (kind)++)

#endif
