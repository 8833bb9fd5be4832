#include "mass.h"

#include <tenon/pose.h>

#include "common/shape/locks.h"

#define WATER_DENSITY 1000.0f /* where the solver has no default */

/* About the solid's own centre: a body that is given another centre keeps this inertia. */
static void set_inertia(tn_body *body, const moments *solid)
{
    double spread[3][3];
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            spread[i][j] =
                (solid->second[i][j] - solid->first[i] * solid->first[j] / solid->volume) *
                (body->mass / solid->volume);
        }
    }
    body->inertia =
        tn_vec((float)(spread[1][1] + spread[2][2]), (float)(spread[0][0] + spread[2][2]),
               (float)(spread[0][0] + spread[1][1]));
    body->inertia_products =
        tn_vec((float)(0 - spread[0][1]), (float)(0 - spread[0][2]), (float)(0 - spread[1][2]));
}

/* The shapes as one solid, in which a shape of the body's own density counts by its volume. */
static moments weigh(const mass_distribution *shapes, float density)
{
    moments solid = shapes->plain;
    if (shapes->weighted.volume > 0) {
        moments_add(&solid, &shapes->weighted, 1.0 / density);
    }
    return solid;
}

void mass_complete(tn_body *body, const mass_distribution *shapes, const tn_body_defaults *defaults,
                   float metre)
{
    const float usual = defaults->density > 0 ? defaults->density : WATER_DENSITY;
    if (!tn_is_set(body->mass) && !tn_is_set(body->density)) {
        body->mass = shapes->weighted.volume > 0 ? tn_unset() : defaults->mass;
        body->density = usual;
    }
    const moments solid = weigh(shapes, tn_is_set(body->mass) ? usual : body->density);
    const double cubic_metre = (double)metre * metre * metre;
    if (tn_is_set(body->mass)) {
        body->density = (float)(body->mass / (shapes->volume / cubic_metre));
    } else {
        body->mass = (float)(body->density * (solid.volume / cubic_metre));
    }
    if (!tn_is_set(body->centre.x)) {
        body->centre =
            tn_vec((float)(solid.first[0] / solid.volume), (float)(solid.first[1] / solid.volume),
                   (float)(solid.first[2] / solid.volume));
    }
    if (!tn_is_set(body->inertia.x)) {
        set_inertia(body, &solid);
    }
}

/* The inertia's adjugate, in the same order as the inertia, and its determinant. */
static double adjugate(const tn_body *body, double entries[6])
{
    const double xx = body->inertia.x, yy = body->inertia.y, zz = body->inertia.z;
    const double xy = body->inertia_products.x, xz = body->inertia_products.y;
    const double yz = body->inertia_products.z;
    entries[0] = yy * zz - yz * yz;
    entries[1] = xx * zz - xz * xz;
    entries[2] = xx * yy - xy * xy;
    entries[3] = xz * yz - xy * zz;
    entries[4] = xy * yz - xz * yy;
    entries[5] = xy * xz - xx * yz;
    return xx * entries[0] + xy * entries[3] + xz * entries[4];
}

tn_vec3 mass_spin_from(const tn_body *body, tn_vec3 angular_impulse)
{
    double a[6];
    const double determinant = adjugate(body, a);
    const double x = angular_impulse.x, y = angular_impulse.y, z = angular_impulse.z;
    return tn_vec((float)((a[0] * x + a[3] * y + a[4] * z) / determinant),
                  (float)((a[3] * x + a[1] * y + a[5] * z) / determinant),
                  (float)((a[4] * x + a[5] * y + a[2] * z) / determinant));
}

static tn_vec3 free_spin_from(const tn_body *body, tn_quat rotation, tn_vec3 angular_impulse)
{
    return tn_rotate(rotation, mass_spin_from(body, tn_unrotate(rotation, angular_impulse)));
}

/* Each lock answers with the impulse that undoes the spin about its axis, and disturbs no earlier
 * lock. */
tn_vec3 mass_spin_in_world(const tn_body *body, tn_quat rotation, tn_vec3 angular_impulse)
{
    tn_vec3 spin = free_spin_from(body, rotation, angular_impulse);
    tn_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (uint32_t i = 0; i < 3; i++) {
        if (body->flags & TN_BODY_LOCK_RX << i) {
            const tn_vec3 answer = free_spin_from(body, rotation, axes[i]);
            const float ease = tn_dot(axes[i], answer);
            spin = tn_add_scaled(spin, answer, -tn_dot(axes[i], spin) / ease);
            for (uint32_t k = i + 1; k < 3; k++) {
                axes[k] = tn_add_scaled(axes[k], axes[i], -tn_dot(axes[k], answer) / ease);
            }
        }
    }
    return unlocked_angular(body->flags, spin);
}

/* Sylvester's criterion. */
int mass_inertia_is_positive(const tn_body *body)
{
    double entries[6];
    const double determinant = adjugate(body, entries);
    return body->inertia.x > 0 && entries[2] > 0 && determinant > 0 && isfinite(determinant);
}
