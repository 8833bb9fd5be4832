#include "ray.h"

#include "common/math/quad.h"

/* In the solid's own frame. */
typedef struct line {
    tn_vec3 origin, direction;
} line;

static const ray_span ENDLESS = {-INFINITY, INFINITY, {0, 0, 0}, {0, 0, 0}};
static const ray_span EMPTY = {INFINITY, -INFINITY, {0, 0, 0}, {0, 0, 0}};

static inline void narrow(ray_span *span, float distance, bool enters, tn_vec3 normal)
{
    if (enters && distance > span->enter) {
        span->enter = distance;
        span->enter_normal = normal;
    } else if (!enters && distance < span->leave) {
        span->leave = distance;
        span->leave_normal = normal;
    }
}

static inline void clip_to_slab(ray_span *span, float start, float pace, float half, tn_vec3 axis)
{
    if (pace != 0) {
        const float far = copysignf(half, pace);
        narrow(span, (-far - start) / pace, true, tn_scale(axis, -copysignf(1, pace)));
        narrow(span, (far - start) / pace, false, tn_scale(axis, copysignf(1, pace)));
    } else if (fabsf(start) > half) {
        *span = EMPTY;
    }
}

/* The axis of the first lane that is set, with that lane's sign. */
static tn_vec3 first_axis(quad_mask lanes, quad signs)
{
    static const tn_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    const int axis = __builtin_ctz(quad_bits(lanes) | 8);
    return tn_scale(axes[axis], signs[axis]);
}

/* All three slabs at once, since no branch on them could be predicted. */
static ray_span span_of_box(line path, tn_vec3 half)
{
    const quad start = quad_from(path.origin), pace = quad_from(path.direction);
    const quad reach = quad_from(half), endless = quad_splat(INFINITY);
    const quad signs = quad_select(pace < 0, quad_splat(-1), quad_splat(1));
    const quad divisor = quad_select(pace == 0, signs, pace);
    const quad along = quad_select(quad_abs(start) > reach, -endless, endless);
    const quad enters = quad_select(pace == 0, -along, (-reach * signs - start) / divisor);
    const quad leaves = quad_select(pace == 0, along, (reach * signs - start) / divisor);
    const quad enter = quad_greatest(enters), leave = -quad_greatest(-leaves);
    return (ray_span){enter[0], leave[0], first_axis(enters == enter, -signs),
                      first_axis(leaves == leave, signs)};
}

static ray_span span_of_hull(line path, const tn_convex *convex)
{
    ray_span span = ENDLESS;
    for (uint32_t i = 0; i < convex->face_count && span.enter <= span.leave; i++) {
        const tn_plane plane = convex->planes[i];
        const float height = height_above(plane, path.origin);
        const float pace = tn_dot(plane.normal, path.direction);
        if (pace != 0) {
            narrow(&span, -height / pace, pace < 0, plane.normal);
        } else if (height > 0) {
            span = EMPTY;
        }
    }
    return span;
}

/* Measured from the line's nearest point, so that a long way costs no precision. The direction may
 * be shorter than a unit. */
static inline __attribute__((always_inline)) ray_span span_of_ball(line path, float radius)
{
    const float pace = length_squared(path.direction);
    if (pace < 1e-20f) {
        return length_squared(path.origin) <= radius * radius ? ENDLESS : EMPTY;
    }
    const float middle = -tn_dot(path.origin, path.direction) / pace;
    const tn_vec3 nearest = tn_add_scaled(path.origin, path.direction, middle);
    const float room = radius * radius - length_squared(nearest);
    if (room < 0) {
        return EMPTY;
    }
    const float half = sqrtf(room / pace), inverse = 1 / radius;
    return (ray_span){middle - half, middle + half,
                      tn_scale(tn_add_scaled(nearest, path.direction, -half), inverse),
                      tn_scale(tn_add_scaled(nearest, path.direction, half), inverse)};
}

static ray_span span_of_tube(line path, float radius)
{
    path.origin.z = path.direction.z = 0;
    return span_of_ball(path, radius);
}

static ray_span span_of_capsule(line path, float radius, float half)
{
    ray_span span = span_of_tube(path, radius);
    if (span.enter > span.leave) {
        return EMPTY;
    }
    const float heights[] = {path.origin.z + span.enter * path.direction.z,
                             path.origin.z + span.leave * path.direction.z};
    if (fabsf(heights[0]) < half && fabsf(heights[1]) < half) {
        return span;
    }
    clip_to_slab(&span, path.origin.z, path.direction.z, half, tn_vec(0, 0, 1));
    span = span.enter <= span.leave ? span : EMPTY;
    for (int end = -1; end <= 1; end += 2) {
        const tn_vec3 centre = {0, 0, (float)end * half};
        const ray_span cap =
            span_of_ball((line){tn_sub(path.origin, centre), path.direction}, radius);
        if (cap.enter <= span.enter) {
            span.enter = cap.enter;
            span.enter_normal = cap.enter_normal;
        }
        if (cap.leave >= span.leave) {
            span.leave = cap.leave;
            span.leave_normal = cap.leave_normal;
        }
    }
    return span;
}

bool solid_span(const convex_solid *solid, tn_vec3 origin, tn_vec3 direction, ray_span *span)
{
    const matrix *axes = &solid->frame.axes;
    if (solid->kind == SOLID_ROUND && solid->half.z == 0) {
        *span = span_of_ball((line){tn_sub(origin, solid->frame.origin), direction}, solid->radius);
        return span->enter <= span->leave;
    }
    const line path = {frame_unapply(&solid->frame, origin), matrix_unapply(axes, direction)};
    if (solid->kind == SOLID_BOX) {
        *span = span_of_box(path, solid->half);
    } else if (solid->kind == SOLID_HULL) {
        *span = span_of_hull(path, &solid->hull->convex);
    } else if (solid->kind == SOLID_ROUND) {
        *span = span_of_capsule(path, solid->radius, solid->half.z);
    } else {
        *span = span_of_tube(path, solid->half.x);
        clip_to_slab(span, path.origin.z, path.direction.z, solid->half.z, tn_vec(0, 0, 1));
    }
    if (span->enter > span->leave) {
        return false;
    }
    span->enter_normal = matrix_apply(axes, span->enter_normal);
    span->leave_normal = matrix_apply(axes, span->leave_normal);
    return true;
}
