#include "segment_triangle.h"

typedef struct vector_lanes {
    quad x, y, z;
} vector_lanes;

static vector_lanes lanes_of(tn_vec3 a, tn_vec3 b, tn_vec3 c)
{
    return (vector_lanes){{a.x, b.x, c.x, a.x}, {a.y, b.y, c.y, a.y}, {a.z, b.z, c.z, a.z}};
}

static quad dot_lanes(vector_lanes a, vector_lanes b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static quad unit_ratio(quad above, quad below)
{
    return quad_where(below > 0, quad_max(quad_min(above / below, quad_splat(1)), quad_splat(0)));
}

/* One edge in each lane. Returns the shortest way from an edge to the segment, and where it ends.
 */
static tn_vec3 from_edges(tn_vec3 start, tn_vec3 along, const matrix *axes, float *share)
{
    const vector_lanes u = lanes_of(along, along, along);
    const vector_lanes v = lanes_of(axes->x, axes->y, tn_sub(axes->y, axes->x));
    const vector_lanes w = lanes_of(start, start, tn_sub(start, axes->x));
    const quad uu = dot_lanes(u, u), vv = dot_lanes(v, v), uv = dot_lanes(u, v);
    const quad uw = dot_lanes(u, w), vw = dot_lanes(v, w);
    const quad guess = unit_ratio(uv * vw - vv * uw, uu * vv - uv * uv);
    const quad on_edge = unit_ratio(vw + uv * guess, vv);
    const quad on_segment = unit_ratio(uv * on_edge - uw, uu);
    const vector_lanes way = {w.x + u.x * on_segment - v.x * on_edge,
                              w.y + u.y * on_segment - v.y * on_edge,
                              w.z + u.z * on_segment - v.z * on_edge};
    const quad nearness = -dot_lanes(way, way);
    const int best = __builtin_ctz(quad_bits(nearness == quad_greatest(nearness)) | 8);
    *share = on_segment[best];
    return tn_vec(way.x[best], way.y[best], way.z[best]);
}

bool segment_triangle_gap(const convex_solid *round, const convex_solid *triangle, float tolerance,
                          solid_gap *found)
{
    const tn_vec3 along = tn_scale(round->frame.axes.z, 2 * round->half.z);
    const tn_vec3 first = tn_add_scaled(round->frame.origin, along, -0.5f);
    const tn_vec3 start = tn_sub(first, triangle->frame.origin), up = triangle->frame.axes.z;
    const float heights[] = {tn_dot(up, start), tn_dot(up, tn_add(start, along))};
    const bool crosses = heights[0] * heights[1] <= 0;
    const uint32_t lower = fabsf(heights[1]) < fabsf(heights[0]);
    float share =
        crosses && heights[0] != heights[1] ? heights[0] / (heights[0] - heights[1]) : (float)lower;
    const bool is_over = solid_contains(triangle, tn_add_scaled(first, along, share), 0);
    const tn_vec3 way = is_over ? tn_scale(up, crosses ? 0 : heights[lower])
                                : from_edges(start, along, &triangle->frame.axes, &share);
    const float distance = tn_length(way);
    if (!(distance > tolerance)) {
        return false;
    }
    *found = (solid_gap){
        tn_scale(way, 1 / distance), distance, tn_add_scaled(first, along, share), {0, 0}};
    return true;
}
