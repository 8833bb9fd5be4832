/* Ear clipping (Meisters, 1975): a simple polygon always has a corner that can be cut off. */
#include "triangulate.h"

#include <stdbool.h>
#include <tenon/vector.h>

typedef struct polygon {
    const tn_vec3 *vertices;
    const uint32_t *corners;
    uint32_t count;
    tn_vec3 normal;
} polygon;

static tn_vec3 corner_at(const polygon *shape, uint32_t index)
{
    return shape->vertices[shape->corners[index % shape->count]];
}

/* Positive where the way from a over b to c turns as the polygon does. */
static float turn(const polygon *shape, tn_vec3 a, tn_vec3 b, tn_vec3 c)
{
    return tn_dot(shape->normal, tn_cross(tn_sub(b, a), tn_sub(c, b)));
}

static tn_vec3 area_normal(const polygon *shape)
{
    const tn_vec3 first = corner_at(shape, 0);
    tn_vec3 sum = {0};
    for (uint32_t i = 1; i + 1 < shape->count; i++) {
        sum = tn_add(sum, tn_cross(tn_sub(corner_at(shape, i), first),
                                   tn_sub(corner_at(shape, i + 1), first)));
    }
    return sum;
}

/* Whether the triangle of three corners from `first` lies inside the polygon. */
static bool is_ear(const polygon *shape, uint32_t first)
{
    const tn_vec3 a = corner_at(shape, first);
    const tn_vec3 b = corner_at(shape, first + 1);
    const tn_vec3 c = corner_at(shape, first + 2);
    if (!(turn(shape, a, b, c) > 0)) {
        return false;
    }
    for (uint32_t i = 3; i < shape->count; i++) {
        /* A polygon that reaches a hole through a slit visits some points twice. */
        const tn_vec3 point = corner_at(shape, first + i);
        const bool shared =
            tn_vec_equal(point, a) || tn_vec_equal(point, b) || tn_vec_equal(point, c);
        if (!shared && turn(shape, a, b, point) >= 0 && turn(shape, b, c, point) >= 0 &&
            turn(shape, c, a, point) >= 0) {
            return false;
        }
    }
    return true;
}

void triangulate(const tn_vec3 *vertices, uint32_t *corners, uint32_t count, uint32_t *triangles)
{
    polygon shape = {.vertices = vertices, .corners = corners, .count = count};
    shape.normal = area_normal(&shape);
    uint32_t first = 0;
    bool has_ears = true;
    while (shape.count >= 3) {
        for (uint32_t tries = 0; has_ears && shape.count > 3 && !is_ear(&shape, first); tries++) {
            has_ears = tries < shape.count;
            first = (first + 1) % shape.count;
        }
        for (uint32_t i = 0; i < 3; i++) {
            *triangles++ = corners[(first + i) % shape.count];
        }
        const uint32_t tip = (first + 1) % shape.count;
        shape.count--;
        memmove(corners + tip, corners + tip + 1, (shape.count - tip) * sizeof *corners);
        first %= shape.count;
    }
}
