/* A list of things to draw in space, which knows nothing of OpenGL. */
#ifndef VIEWER_SKETCH_H
#define VIEWER_SKETCH_H

#include <tenon/pose.h>

#include "common/base/array.h"

typedef struct colour {
    uint8_t red, green, blue, alpha;
} colour;

/* One without a normal is not lit. */
typedef struct vertex {
    tn_vec3 position, normal;
    colour tint;
} vertex;
typedef ARRAY(vertex) vertex_list;

/* Each fills the cube from -1 to 1, and is round about z. */
typedef enum model {
    MODEL_BOX,
    MODEL_BALL,
    MODEL_WHEEL,
    MODEL_CYLINDER,
    MODEL_COUNT
} model;

/* Bits of a surface's pattern. The shaders have the same numbers. */
enum {
    PATTERN_GRID = 1,    /* fixed in the world */
    PATTERN_EDGES = 2,   /* of a box */
    PATTERN_QUARTERS = 4 /* so that spin shows */
};

typedef struct instance {
    tn_pose pose;
    tn_vec3 scale;
    float stretch; /* parts the halves above and below z = 0, which makes a capsule of a ball */
    float pattern;
    colour tint;
} instance;

/* What is not opaque goes in the second layer, which is drawn after the first. */
enum {
    LAYER_SOLID,
    LAYER_GLASS,
    LAYER_COUNT
};

/* Starts from zero but for the host. It remembers running out of memory, so callers need not. */
typedef struct sketch {
    const tn_host *host;
    bool out_of_memory;
    vertex_list triangles[LAYER_COUNT];
    ARRAY(instance) instances[LAYER_COUNT][MODEL_COUNT];
    vertex_list edges;
    vertex_list marks; /* lines that also show faintly through what hides them */
    vertex_list pins;  /* lines that nothing hides */
} sketch;

void sketch_triangle(sketch *page, const tn_vec3 corners[3], tn_vec3 normal, colour tint);
void sketch_edge(sketch *page, tn_vec3 from, tn_vec3 to, colour tint);
void sketch_mark(sketch *page, tn_vec3 from, tn_vec3 to, colour tint);
void sketch_pin(sketch *page, tn_vec3 from, tn_vec3 to, colour tint);
void sketch_model(sketch *page, model shape, instance placed);

/* Empties it and keeps its memory. */
void sketch_clear(sketch *page);
void sketch_release(sketch *page);

static inline colour colour_with_alpha(colour tint, uint8_t alpha)
{
    tint.alpha = alpha;
    return tint;
}

#endif
