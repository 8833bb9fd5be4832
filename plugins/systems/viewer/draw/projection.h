/* How the eye and the sun see space. Both take positions relative to the eye, which keeps far-off
 * places steady. */
#ifndef VIEWER_PROJECTION_H
#define VIEWER_PROJECTION_H

#include <tenon/pose.h>

#define SHADOW_MAP_SIZE 2048
#define SUN_DEPTH_RANGES 4.0f

/* Where the picture is taken from. */
typedef struct viewpoint {
    tn_vec3 eye;
    float yaw, pitch;
    float field_of_view; /* from top to bottom */
    float range;         /* how far ahead things matter: it sizes the shadows and the haze */
    float near;          /* nothing nearer is drawn */
} viewpoint;

typedef struct matrix {
    struct {
        tn_vec3 axis;
        float offset;
    } rows[4];
} matrix;

/* Perspective, with no far limit. */
matrix eye_projection(const viewpoint *from, float aspect);

/* The unit direction of what is seen so far right of the picture's middle and so far above it, in
 * halves of its height. */
tn_vec3 line_of_sight(const viewpoint *from, float right, float up);

/* A box around what lies ahead. From its middle it reaches one range to each side, and
 * SUN_DEPTH_RANGES along the light. */
matrix sun_projection(const viewpoint *from);

/* Towards it. */
tn_vec3 sun_direction(void);

#endif
