#include "obstacle.h"

#include "verdict.h"

#define MOST_ADVANCES 32
#define SAME_DIRECTION 0.999999f

/* Advancing ends when a step is this small a part of the move. */
#define LEAST_ADVANCE 1e-7f

static obstacle with_bounds(obstacle triangle)
{
    for (uint32_t i = 0; i < 3; i++) {
        const tn_bounds point = {triangle.corners[i], triangle.corners[i]};
        triangle.bounds = i ? tn_bounds_merge(triangle.bounds, point) : point;
    }
    return triangle;
}

static obstacle triangle_of(const tn_mesh *mesh, uint32_t index)
{
    obstacle solid = {.contents = mesh->contents, .material = mesh->material};
    for (uint32_t i = 0; i < 3; i++) {
        solid.corners[i] = mesh->vertices[mesh->indices[3 * index + i]];
    }
    return with_bounds(solid);
}

static void add_field(obstacle_list *list, const tn_height_field *field)
{
    for (uint32_t i = 0; i < tn_height_field_triangle_count(field); i++) {
        obstacle solid = {0};
        const tn_cell_kind kind = tn_height_field_triangle(field, i, solid.corners);
        solid.contents = kind.contents;
        solid.material = kind.material;
        if (kind.contents) {
            list->items[list->count++] = with_bounds(solid);
        }
    }
}

static obstacle_list list_obstacles(const tn_group *group, const tn_height_field *fields,
                                    uint32_t field_count)
{
    size_t total = group->piece_count;
    for (uint32_t i = 0; i < group->mesh_count; i++) {
        total += group->meshes[i].triangle_count;
    }
    for (uint32_t i = 0; i < field_count; i++) {
        total += tn_height_field_triangle_count(&fields[i]);
    }
    obstacle_list list = {require_memory(total, sizeof(obstacle)), 0};
    for (uint32_t i = 0; i < group->piece_count; i++) {
        const tn_piece *piece = &group->pieces[i];
        list.items[list.count++] =
            (obstacle){.piece = piece, .bounds = piece->bounds, .contents = piece->contents};
    }
    for (uint32_t i = 0; i < group->mesh_count; i++) {
        for (uint32_t t = 0; t < group->meshes[i].triangle_count; t++) {
            list.items[list.count++] = triangle_of(&group->meshes[i], t);
        }
    }
    for (uint32_t i = 0; i < field_count; i++) {
        add_field(&list, &fields[i]);
    }
    return list;
}

obstacle_list obstacles_of(const tn_group *group)
{
    return list_obstacles(group, NULL, 0);
}

obstacle_list obstacles_in(const tn_geometry *level, uint32_t group)
{
    const uint32_t fields = group ? 0 : tn_height_field_count(level);
    return list_obstacles(&level->groups[group], fields ? level->height_fields : NULL, fields);
}

/* A triangle is a convex of one face, without planes. */
static tn_convex outline_of(const obstacle *solid)
{
    static const tn_face face = {0, 3};
    static const uint32_t indices[] = {0, 1, 2};
    return solid->piece ? solid->piece->convex
                        : (tn_convex){solid->corners, NULL, &face, indices, 3, 1};
}

static tn_vec3 face_normal(const obstacle *solid, uint32_t index)
{
    const tn_vec3 *c = solid->corners;
    return solid->piece ? solid->piece->convex.planes[index].normal
                        : tn_normalize(tn_cross(tn_sub(c[1], c[0]), tn_sub(c[2], c[0])));
}

uint32_t obstacle_facet_count(const obstacle *solid)
{
    return outline_of(solid).face_count;
}

facet obstacle_facet(const obstacle *solid, uint32_t index)
{
    const tn_convex outline = outline_of(solid);
    const tn_face face = outline.faces[index];
    const tn_vec3 first = outline.vertices[outline.indices[face.first]];
    tn_vec3 sum = tn_vec(0, 0, 0);
    for (uint32_t i = 0; i < face.count; i++) {
        sum = tn_add(sum, tn_sub(outline.vertices[outline.indices[face.first + i]], first));
    }
    return (facet){face_normal(solid, index), tn_add_scaled(first, sum, 1 / (float)face.count),
                   solid->piece ? solid->piece->materials[index] : solid->material};
}

/* Every hull is a box with a rounding: a sphere's box is a point, and a capsule's a segment. */
static float rounding_of(tn_hull hull)
{
    return hull.kind == TN_HULL_BOX ? 0 : tn_bounds_half(hull.bounds).x;
}

static float side_toward(float direction, float low, float high)
{
    return direction > 0 ? high : direction < 0 ? low : (low + high) / 2;
}

tn_vec3 hull_extreme(tn_hull hull, tn_vec3 direction)
{
    const tn_bounds core = tn_bounds_grow(hull.bounds, -rounding_of(hull));
    const tn_vec3 corner = {side_toward(direction.x, core.min.x, core.max.x),
                            side_toward(direction.y, core.min.y, core.max.y),
                            side_toward(direction.z, core.min.z, core.max.z)};
    return tn_add_scaled(corner, direction, rounding_of(hull));
}

tn_bounds hull_swept_bounds(tn_hull hull, tn_vec3 start, tn_vec3 end, float margin)
{
    return tn_bounds_grow(
        tn_bounds_merge(tn_bounds_shift(hull.bounds, start), tn_bounds_shift(hull.bounds, end)),
        margin);
}

float gap_along(const obstacle *solid, tn_hull hull, tn_vec3 position, tn_vec3 normal)
{
    const tn_convex outline = outline_of(solid);
    float nearest = INFINITY;
    for (uint32_t i = 0; i < outline.vertex_count; i++) {
        nearest = tn_min(nearest, tn_dot(tn_sub(position, outline.vertices[i]), normal));
    }
    return nearest + tn_dot(hull_extreme(hull, tn_negate(normal)), normal);
}

typedef struct gap_search {
    const obstacle *solid;
    tn_hull hull;
    tn_vec3 position;
    gap widest;
} gap_search;

/* No direction can overstate the gap, so trying a useless one does no harm. */
static void try_both_ways(gap_search *search, tn_vec3 direction)
{
    tn_vec3 normal = tn_normalize(direction);
    for (uint32_t way = 0; way < 2 && tn_dot(normal, normal) > 0; way++) {
        const float width = gap_along(search->solid, search->hull, search->position, normal);
        if (width > search->widest.width) {
            search->widest = (gap){width, normal};
        }
        normal = tn_negate(normal);
    }
}

/* The directions in which a vertex or an edge can be nearest to a round hull's axis. */
static void try_round_features(gap_search *search, tn_vec3 vertex, tn_vec3 edge)
{
    const tn_bounds core = tn_bounds_grow(search->hull.bounds, -rounding_of(search->hull));
    const tn_vec3 ends[] = {core.min, core.max};
    for (uint32_t i = 0; i < TN_COUNT(ends); i++) {
        const tn_vec3 away = tn_add(tn_sub(search->position, vertex), ends[i]);
        try_both_ways(search, away);
        try_both_ways(search, tn_vec(away.x, away.y, 0));
        try_both_ways(search, tn_cross(edge, tn_cross(away, edge)));
    }
}

/* Whether the hull's nearest point lies over a face, so that no edge need be tried. */
static bool is_over_a_face(const gap_search *search)
{
    const tn_vec3 normal = search->widest.normal;
    const tn_vec3 nearest = tn_add(search->position, hull_extreme(search->hull, tn_negate(normal)));
    const tn_vec3 foot = tn_add_scaled(nearest, normal, -search->widest.width);
    const tn_piece *piece = search->solid->piece;
    for (uint32_t f = 0; piece && f < piece->convex.face_count; f++) {
        const tn_plane plane = piece->convex.planes[f];
        if (tn_dot(plane.normal, normal) < SAME_DIRECTION &&
            tn_dot(plane.normal, foot) > plane.offset) {
            return false;
        }
    }
    return piece && search->widest.width >= 0;
}

gap gap_between(const obstacle *solid, tn_hull hull, tn_vec3 position)
{
    static const tn_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const tn_convex outline = outline_of(solid);
    gap_search search = {solid, hull, position, {-INFINITY, {0, 0, 1}}};
    for (uint32_t f = 0; f < outline.face_count; f++) {
        try_both_ways(&search, face_normal(solid, f));
    }
    if (is_over_a_face(&search)) {
        return search.widest;
    }
    for (uint32_t a = 0; a < TN_COUNT(axes); a++) {
        try_both_ways(&search, axes[a]);
    }
    for (uint32_t f = 0; f < outline.face_count; f++) {
        const uint32_t *corners = &outline.indices[outline.faces[f].first];
        for (uint32_t i = 0, count = outline.faces[f].count; i < count; i++) {
            const tn_vec3 vertex = outline.vertices[corners[i]];
            const tn_vec3 edge =
                tn_normalize(tn_sub(outline.vertices[corners[(i + 1) % count]], vertex));
            for (uint32_t a = 0; a < TN_COUNT(axes); a++) {
                try_both_ways(&search, tn_cross(edge, axes[a]));
            }
            if (hull.kind != TN_HULL_BOX) {
                try_round_features(&search, vertex, edge);
            }
        }
    }
    return search.widest;
}

/* Conservative advancement, after Mirtich: the hull can safely go as far as the plane of the widest
 * gap, and look again from there. */
float first_approach(const obstacle *solid, tn_hull hull, tn_vec3 start, tn_vec3 end,
                     float clearance, gap *last)
{
    const tn_vec3 move = tn_sub(end, start);
    float fraction = 0;
    for (uint32_t i = 0; i < MOST_ADVANCES && fraction < 1; i++) {
        *last = gap_between(solid, hull, tn_add_scaled(start, move, fraction));
        const float closing = -tn_dot(move, last->normal);
        if (last->width <= clearance) {
            break;
        }
        const float advance = closing > 0 ? (last->width - clearance) / closing : 1;
        if (advance < LEAST_ADVANCE) {
            break;
        }
        fraction += advance;
    }
    return tn_min(fraction, 1);
}

bool moves_along(const obstacle *solid, tn_hull hull, tn_vec3 start, tn_vec3 end, float tolerance)
{
    for (uint32_t f = 0; f < obstacle_facet_count(solid); f++) {
        const tn_vec3 normal = face_normal(solid, f);
        const float before = gap_along(solid, hull, start, normal);
        const float after = gap_along(solid, hull, end, normal);
        if (tn_min(before, after) >= -tolerance && after >= before - tolerance) {
            return true;
        }
    }
    return false;
}

bool faces_away(const obstacle *solid, tn_hull hull, tn_vec3 start, tn_vec3 end)
{
    if (solid->piece) {
        return false;
    }
    const tn_vec3 normal = face_normal(solid, 0);
    const tn_vec3 middle = tn_add(tn_sub(start, solid->corners[0]), tn_bounds_centre(hull.bounds));
    return tn_dot(middle, normal) < 0 || tn_dot(tn_sub(end, start), normal) >= 0;
}
