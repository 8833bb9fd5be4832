#include "transform.h"

/* A quarter turn that was stored in floats is off by less. Putting it right keeps upright boxes
 * upright, and flush pieces flush. */
#define ROTATION_ROUNDING 5e-7

static double snapped(double part)
{
    return fabs(part) < ROTATION_ROUNDING ? 0 : part;
}

static dvec snapped_axis(dvec axis)
{
    return dvec_normalize((dvec){snapped(axis.x), snapped(axis.y), snapped(axis.z)});
}

transform transform_from(dvec translation, const double rotation[4], dvec scale)
{
    const dvec pivot = {rotation[0], rotation[1], rotation[2]};
    const double square = dvec_dot(pivot, pivot) + rotation[3] * rotation[3];
    transform made = {.origin = translation};
    for (uint32_t i = 0; i < 3; i++) {
        const dvec twice = dvec_scale(dvec_cross(pivot, dvec_axis(i)), square > 0 ? 2 / square : 0);
        const dvec turned =
            dvec_add(dvec_add_scaled(dvec_axis(i), twice, rotation[3]), dvec_cross(pivot, twice));
        made.axes[i] = dvec_scale(snapped_axis(turned), dvec_part(scale, i));
    }
    return made;
}

transform transform_multiply(const transform *outer, const transform *inner)
{
    transform product = {.origin = transform_point(outer, inner->origin)};
    for (uint32_t i = 0; i < 3; i++) {
        product.axes[i] = transform_direction(outer, inner->axes[i]);
    }
    return product;
}

transform transform_rigid(const transform *by)
{
    const dvec y = dvec_normalize(by->axes[1]);
    const dvec x = dvec_normalize(dvec_cross(y, by->axes[2]));
    transform rigid =
        dvec_dot(x, x) > 0 ? (transform){.axes = {x, y, dvec_cross(x, y)}} : TRANSFORM_Y_UP;
    rigid.origin = by->origin;
    return rigid;
}

/* What is only rounding becomes zero, so that like bodies get equal shapes, and share them. */
static dvec seen_from(const transform *frame, dvec v)
{
    double parts[3];
    for (uint32_t i = 0; i < 3; i++) {
        const double part = dvec_dot(frame->axes[i], v);
        parts[i] = fabs(part) < 1e-12 * dvec_length(v) ? 0 : part;
    }
    return (dvec){parts[0], parts[1], parts[2]};
}

transform transform_within(const transform *frame, const transform *inner)
{
    transform seen = {.origin = seen_from(frame, dvec_sub(inner->origin, frame->origin))};
    for (uint32_t i = 0; i < 3; i++) {
        seen.axes[i] = seen_from(frame, inner->axes[i]);
    }
    return seen;
}

transform transform_z_up(const transform *frame)
{
    return (transform){{frame->axes[0], dvec_negate(frame->axes[2]), frame->axes[1]},
                       frame->origin};
}

/* Each row is the quaternion times one of its own parts, and the largest part is the most exact
 * (Shepperd, 1978). */
tn_pose transform_pose(const transform *frame)
{
    const dvec x = frame->axes[0], y = frame->axes[1], z = frame->axes[2];
    const double rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    uint32_t largest = 3;
    for (uint32_t i = 0; i < 3; i++) {
        largest = rows[i][i] > rows[largest][largest] ? i : largest;
    }
    const double *q = rows[largest], length = 2 * sqrt(q[largest]);
    return (tn_pose){dvec_round(frame->origin),
                     {(float)(q[0] / length), (float)(q[1] / length), (float)(q[2] / length),
                      (float)(q[3] / length)}};
}
