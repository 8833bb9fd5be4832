#include "models.h"

enum {
    SEGMENTS = 24
};

/* A point of the outline that is turned about z, with the pitch of its normal. */
typedef struct ring {
    float radius, height, pitch;
} ring;

static const colour white = {255, 255, 255, 255};

/* Two triangles of a quadrilateral, as steps along its two sides. */
static const int steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};

static uint32_t build_box(vertex *vertices)
{
    static const tn_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    uint32_t count = 0;
    for (int face = 0; face < 6; face++) {
        const tn_vec3 normal = tn_scale(axes[face % 3], face < 3 ? 1 : -1);
        const tn_vec3 across = axes[(face + 1) % 3], up = tn_cross(normal, across);
        for (int i = 0; i < 6; i++) {
            const tn_vec3 edge = tn_add_scaled(normal, across, steps[i][0] ? 1 : -1);
            vertices[count++] =
                (vertex){tn_add_scaled(edge, up, steps[i][1] ? 1 : -1), normal, white};
        }
    }
    return count;
}

/* The rings run from the bottom to the top. */
static uint32_t build_turned(const ring *rings, uint32_t ring_count, vertex *vertices)
{
    uint32_t count = 0;
    for (const ring *lower = rings; lower + 1 < rings + ring_count; lower++) {
        for (int segment = 0; segment < SEGMENTS; segment++) {
            for (int i = 0; i < 6; i++) {
                const ring *at = lower + steps[i][1];
                const float yaw = 360 * (float)(segment + steps[i][0]) / SEGMENTS;
                tn_vec3 position = tn_scale(tn_view_forward(yaw, 0), at->radius);
                position.z = at->height;
                vertices[count++] = (vertex){position, tn_view_forward(yaw, at->pitch), white};
            }
        }
    }
    return count;
}

static uint32_t build_ball(vertex *vertices)
{
    /* The equator comes twice, a hair either side of z = 0, for an instance to stretch. */
    static const float pitches[] = {-90, -72, -54, -36, -18, -0.01f, 0.01f, 18, 36, 54, 72, 90};
    ring rings[TN_COUNT(pitches)];
    for (uint32_t i = 0; i < TN_COUNT(pitches); i++) {
        const tn_sincos turn = tn_sin_cos(pitches[i]);
        rings[i] = (ring){turn.cos, turn.sin, pitches[i]};
    }
    return build_turned(rings, TN_COUNT(rings), vertices);
}

uint32_t model_build(model shape, vertex *vertices)
{
    static const ring wheel[] = {{0, -1, -90}, {0.85f, -1, -90}, {1, -0.7f, 0},
                                 {1, 0.7f, 0}, {0.85f, 1, 90},   {0, 1, 90}};
    static const ring cylinder[] = {{0, -1, -90}, {1, -1, -90}, {1, -1, 0},
                                    {1, 1, 0},    {1, 1, 90},   {0, 1, 90}};
    return shape == MODEL_BOX     ? build_box(vertices)
           : shape == MODEL_BALL  ? build_ball(vertices)
           : shape == MODEL_WHEEL ? build_turned(wheel, TN_COUNT(wheel), vertices)
                                  : build_turned(cylinder, TN_COUNT(cylinder), vertices);
}
