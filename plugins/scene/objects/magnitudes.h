/* How large the numbers that come into the scene may be. The limits are far beyond any game, and
 * keep the products that movers and solvers make of them finite. tenon/body.h lists them. */
#ifndef SCENE_MAGNITUDES_H
#define SCENE_MAGNITUDES_H

#include "scene.h"

#define MOST_METRES_A_SECOND 1e8f /* crosses the range in the shortest tick */
#define MOST_RADIANS_A_SECOND 1e6f
#define MOST_GRAVITY_METRES 1e5f
#define MOST_SURFACE_SPEED 1e6f /* native */
#define LEAST_MASS 1e-12f
#define MOST_MASS 1e15f
#define MOST_LOAD 1e9f /* times the mass or the inertia of its body */

/* False for a NaN. */
static inline bool is_within(tn_vec3 vector, float most)
{
    const tn_vec3 size = tn_vec_abs(vector);
    return size.x <= most && size.y <= most && size.z <= most;
}

static inline tn_vec3 held_within(tn_vec3 vector, float most)
{
    return tn_vec(tn_clamp(vector.x, -most, most), tn_clamp(vector.y, -most, most),
                  tn_clamp(vector.z, -most, most));
}

static inline tn_vec3 held_velocity(const struct scene *scene, tn_vec3 velocity)
{
    return held_within(velocity, MOST_METRES_A_SECOND * scene->host->metre);
}

static inline tn_vec3 held_spin(tn_vec3 spin)
{
    return held_within(spin, MOST_RADIANS_A_SECOND);
}

#endif
