#include "facets.h"

#include "common/math/frame.h"

#define SIDES 16u
#define CAP_RINGS 4u
/* A polygon of so many sides has a circle's area when it is this much larger, and a cap of so many
 * rings has half a ball's volume when all but its rim is larger again. */
#define SIDE_SCALE 1.0130027f
#define CAP_SCALE 1.0161f

typedef struct facet_walk {
    frame placed;
    facet_visitor visit;
    void *context;
} facet_walk;

/* Of so many sixteenths of a turn. */
static float cosine_of(uint32_t steps)
{
    static const float half[] = {1, 0.9238795f,  0.7071068f,  0.3826834f,
                                 0, -0.3826834f, -0.7071068f, -0.9238795f};
    return steps & SIDES / 2 ? -half[steps % (SIDES / 2)] : half[steps % (SIDES / 2)];
}

static float sine_of(uint32_t steps)
{
    return cosine_of(steps + 3 * SIDES / 4);
}

/* A point of the outline that a round shape is turned from. */
typedef struct ring {
    float radius, height;
} ring;

/* The rings go upward. */
static void revolve(const facet_walk *walk, const ring *rings, uint32_t count)
{
    const matrix *axes = &walk->placed.axes;
    tn_vec3 spokes[SIDES], lower[SIDES], upper[SIDES];
    for (uint32_t i = 0; i < SIDES; i++) {
        spokes[i] = matrix_apply(axes, tn_scale(tn_vec(cosine_of(i), sine_of(i), 0), SIDE_SCALE));
    }
    for (uint32_t k = 0; k < count; k++) {
        const tn_vec3 middle = tn_add_scaled(walk->placed.origin, axes->z, rings[k].height);
        for (uint32_t i = 0; i < SIDES; i++) {
            upper[i] = tn_add_scaled(middle, spokes[i], rings[k].radius);
        }
        for (uint32_t i = 0; i < SIDES && k > 0; i++) {
            const uint32_t next = (i + 1) % SIDES;
            if (rings[k - 1].radius > 0) {
                walk->visit(walk->context, lower[i], lower[next], upper[next]);
            }
            if (rings[k].radius > 0) {
                walk->visit(walk->context, lower[i], upper[next], upper[i]);
            }
        }
        memcpy(lower, upper, sizeof lower);
    }
}

static void walk_capsule(const facet_walk *walk, float radius, float half)
{
    ring rings[2 * (CAP_RINGS + 1)];
    for (uint32_t i = 0; i <= CAP_RINGS; i++) {
        const float size = i > 0 ? CAP_SCALE * radius : radius;
        rings[CAP_RINGS + 1 + i] = (ring){size * cosine_of(i), half + size * sine_of(i)};
        rings[CAP_RINGS - i] = (ring){size * cosine_of(i), -half - size * sine_of(i)};
    }
    revolve(walk, rings, TN_COUNT(rings));
}

static void walk_fan(const facet_walk *walk, const tn_vec3 *vertices, const uint32_t *indices,
                     uint32_t count)
{
    const tn_vec3 first = frame_apply(&walk->placed, vertices[indices[0]]);
    tn_vec3 last = frame_apply(&walk->placed, vertices[indices[1]]);
    for (uint32_t i = 2; i < count; i++) {
        const tn_vec3 next = frame_apply(&walk->placed, vertices[indices[i]]);
        walk->visit(walk->context, first, last, next);
        last = next;
    }
}

static void walk_box(const facet_walk *walk, tn_vec3 half)
{
    static const uint32_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    tn_vec3 corners[8];
    for (uint32_t i = 0; i < TN_COUNT(corners); i++) {
        corners[i] =
            tn_vec(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
    }
    for (uint32_t i = 0; i < TN_COUNT(faces); i++) {
        walk_fan(walk, corners, faces[i], TN_COUNT(faces[i]));
    }
}

void shape_facets(const tn_shape *shape, tn_pose pose, facet_visitor visit, void *context)
{
    const facet_walk walk = {frame_of(pose), visit, context};
    const tn_convex *convex = shape->convex;
    const float radius = shape->radius, half = shape->half.z;
    switch (shape->kind) {
    case TN_SHAPE_BOX:
        walk_box(&walk, shape->half);
        break;
    case TN_SHAPE_CYLINDER:
        revolve(&walk, (ring[]){{0, -half}, {radius, -half}, {radius, half}, {0, half}}, 4);
        break;
    case TN_SHAPE_CONVEX:
        for (uint32_t i = 0; i < convex->face_count; i++) {
            walk_fan(&walk, convex->vertices, convex->indices + convex->faces[i].first,
                     convex->faces[i].count);
        }
        break;
    case TN_SHAPE_MESH:
        for (size_t i = 0; i < convex->face_count; i++) {
            walk_fan(&walk, convex->vertices, convex->indices + 3 * i, 3);
        }
        break;
    default:
        walk_capsule(&walk, radius, half);
    }
}

/* Tetrahedra from a point of the plane add up to the volume, and the cut needs none. */
typedef struct soaking {
    tn_plane surface;
    tn_vec3 apex;
    submersion sum; /* in sixths of volumes, and halves of areas */
} soaking;

static void add_wet_facet(soaking *soak, tn_vec3 a, tn_vec3 b, tn_vec3 c)
{
    const tn_vec3 area = tn_cross(tn_sub(b, a), tn_sub(c, a));
    const float volume = tn_dot(area, tn_sub(a, soak->apex));
    submersion *sum = &soak->sum;
    sum->volume += volume;
    sum->moment = tn_add_scaled(sum->moment, tn_add(tn_add(a, b), tn_add(c, soak->apex)), volume);
    sum->waterline -= tn_dot(area, soak->surface.normal);
    sum->shadow = tn_add(sum->shadow, tn_vec_abs(area));
}

static void soak_facet(void *context, tn_vec3 a, tn_vec3 b, tn_vec3 c)
{
    soaking *soak = context;
    const tn_vec3 corners[] = {a, b, c};
    const float heights[] = {height_above(soak->surface, a), height_above(soak->surface, b),
                             height_above(soak->surface, c)};
    tn_vec3 wet[4];
    uint32_t count = 0;
    for (uint32_t i = 0, next = 1; i < 3; i++, next = (i + 1) % 3) {
        if (heights[i] < 0) {
            wet[count++] = corners[i];
        }
        if ((heights[i] < 0) != (heights[next] < 0)) {
            wet[count++] =
                tn_lerp(corners[i], corners[next], heights[i] / (heights[i] - heights[next]));
        }
    }
    for (uint32_t i = 2; i < count; i++) {
        add_wet_facet(soak, wet[0], wet[i - 1], wet[i]);
    }
}

static submersion ball_submersion(float radius, tn_vec3 centre, tn_plane surface)
{
    const float pi = (float)TN_PI;
    const float depth = tn_clamp(radius - height_above(surface, centre), 0, 2 * radius);
    const float volume = pi * depth * depth * (radius - depth / 3);
    const float rim = depth * (2 * radius - depth); /* the square of the cut's radius */
    const float area = 2 * pi * radius * depth;
    return (submersion){
        volume, tn_add_scaled(tn_scale(centre, volume), surface.normal, -pi * rim * rim / 4),
        pi * rim,
        tn_add_scaled(tn_vec(area / 4, area / 4, area / 4), tn_vec_abs(surface.normal),
                      pi * rim / 2)};
}

submersion shape_submersion(const tn_shape *shape, tn_pose pose, tn_plane surface)
{
    if (shape->kind == TN_SHAPE_SPHERE) {
        return ball_submersion(shape->radius, pose.position, surface);
    }
    const float height = height_above(surface, pose.position);
    soaking soak = {.surface = surface,
                    .apex = tn_add_scaled(pose.position, surface.normal, -height)};
    shape_facets(shape, pose, soak_facet, &soak);
    const submersion sum = soak.sum;
    const float side = sum.volume < 0 ? -1.0f : 1.0f; /* a mesh may be inside out */
    const float waterline = tn_max(side * sum.waterline / 2, 0);
    return (submersion){
        side * sum.volume / 6, tn_scale(sum.moment, side / 24), waterline,
        tn_add_scaled(tn_scale(sum.shadow, 0.25f), tn_vec_abs(surface.normal), waterline / 2)};
}
