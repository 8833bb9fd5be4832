#include "polytope.h"

/* Up to this many vertices, trying them all in lanes beats climbing from one to the next. */
#define MOST_LANE_VERTICES 32u
#define ON_FACE_SHARE 1e-5f /* of its reach: a vertex that is nearer to a face is its corner */
#define MAP_SIDE 8u         /* cells, of each face of the cube map */
#define MAP_CELLS (6 * MAP_SIDE * MAP_SIDE)

static uint64_t corner_count(const tn_convex *convex)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < convex->face_count; i++) {
        count += convex->faces[i].count;
    }
    return count;
}

static uint32_t lane_rows(const tn_convex *convex)
{
    return convex->vertex_count <= MOST_LANE_VERTICES ? (convex->vertex_count + 3) / 4 : 0;
}

static uint64_t padded(uint64_t size)
{
    return (size + sizeof(quad) - 1) / sizeof(quad) * sizeof(quad);
}

/* Its lanes, or else what climbing needs. */
static uint64_t support_bytes(const tn_convex *convex)
{
    return lane_rows(convex) > 0
               ? lane_rows(convex) * sizeof(vertex_lanes)
               : convex->vertex_count * sizeof(neighbour_lanes) + sizeof(uint16_t[MAP_CELLS]);
}

uint64_t polytope_bytes(const tn_convex *convex)
{
    return padded(sizeof(polytope)) + support_bytes(convex) +
           padded(corner_count(convex) * sizeof(half_edge) +
                  (convex->vertex_count + 2ull) * sizeof(uint32_t));
}

/* A counting sort of the faces' sides by the vertex that they leave. */
static void list_edges(const tn_convex *convex, uint32_t *first, half_edge *edges)
{
    for (uint32_t face = 0; face < convex->face_count; face++) {
        for (uint32_t i = 0; i < convex->faces[face].count; i++) {
            first[convex->indices[convex->faces[face].first + i] + 2]++;
        }
    }
    for (uint32_t i = 2; i < convex->vertex_count + 2; i++) {
        first[i] += first[i - 1];
    }
    for (uint32_t face = 0; face < convex->face_count; face++) {
        const uint32_t *corners = convex->indices + convex->faces[face].first;
        const uint32_t count = convex->faces[face].count;
        for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
            edges[first[corners[before] + 1]++] = (half_edge){corners[i], face};
        }
    }
}

static void measure(polytope *shape)
{
    const tn_convex *convex = &shape->convex;
    const tn_vec3 first = convex->vertices[0];
    tn_vec3 sum = {0, 0, 0};
    shape->bounds = (tn_bounds){first, first};
    for (uint32_t i = 0; i < convex->vertex_count; i++) {
        const tn_vec3 vertex = convex->vertices[i];
        sum = tn_add(sum, tn_sub(vertex, first));
        shape->bounds = tn_bounds_merge(shape->bounds, (tn_bounds){vertex, vertex});
    }
    shape->core = tn_add_scaled(first, sum, 1 / (float)convex->vertex_count);
    for (uint32_t i = 0; i < convex->vertex_count; i++) {
        shape->reach = tn_max(tn_length(tn_sub(convex->vertices[i], shape->core)), shape->reach);
    }
    shape->thickness = INFINITY;
    for (uint32_t i = 0; i < convex->face_count; i++) {
        shape->thickness = tn_min(shape->thickness, -height_above(convex->planes[i], shape->core));
    }
}

/* A vertex v leads along the normals n that its faces span, and then advances by v x n. None of
 * those exceeds its faces' by more than the vertex is further out than their planes. */
static void measure_swings(polytope *shape)
{
    const tn_convex *convex = &shape->convex;
    for (uint32_t i = 0; i < convex->vertex_count; i++) {
        const tn_vec3 arm = tn_sub(convex->vertices[i], shape->core);
        for (uint32_t j = shape->first_edge[i]; j < shape->first_edge[i + 1]; j++) {
            const tn_vec3 normal = convex->planes[shape->edges[j].face].normal;
            const float stretch =
                tn_length(arm) / tn_max(tn_dot(arm, normal), 1e-6f * shape->reach);
            shape->swings =
                tn_vec_max(tn_scale(tn_vec_abs(tn_cross(arm, normal)), stretch), shape->swings);
        }
    }
}

static inline quad distances_along(const vertex_lanes *row, tn_vec3 direction)
{
    return row->x * direction.x + row->y * direction.y + row->z * direction.z;
}

static inline uint32_t climb(const polytope *shape, tn_vec3 direction, uint32_t vertex)
{
    const tn_vec3 *vertices = shape->convex.vertices;
    float furthest = tn_dot(direction, vertices[vertex]);
    for (uint32_t from = UINT32_MAX; from != vertex;) {
        const neighbour_lanes *around = &shape->neighbours[from = vertex];
        const quad first = distances_along(&around->rows[0], direction);
        const quad second = distances_along(&around->rows[1], direction);
        const quad most = quad_greatest(quad_max(first, second));
        if (most[0] > furthest) {
            vertex = around->vertices[__builtin_ctz(quad_bits(first == most) |
                                                    quad_bits(second == most) << 4 | 0x80)];
            furthest = most[0];
        }
        for (uint32_t i = around->more_first; i < around->more_end; i++) {
            const float distance = tn_dot(direction, vertices[shape->edges[i].to]);
            vertex = distance > furthest ? shape->edges[i].to : vertex;
            furthest = tn_max(distance, furthest);
        }
    }
    return vertex;
}

/* Each face of the cube is numbered by its axis and its sign, and lies over the next two axes. */
static inline uint32_t cell_toward(tn_vec3 direction)
{
    const float parts[] = {direction.x, direction.y, direction.z, direction.x, direction.y};
    const uint32_t axis = greatest_axis(tn_vec_abs(direction));
    const float scale = MAP_SIDE / 2.0f / fabsf(parts[axis]);
    uint32_t cell = 2 * axis + (parts[axis] < 0);
    for (uint32_t i = 1; i <= 2; i++) {
        const float place = parts[axis + i] * scale + MAP_SIDE / 2.0f;
        cell = cell * MAP_SIDE + (uint32_t)tn_clamp(place, 0, MAP_SIDE - 1);
    }
    return cell;
}

static tn_vec3 direction_of(uint32_t cell)
{
    const uint32_t face = cell / (MAP_SIDE * MAP_SIDE), row = cell / MAP_SIDE % MAP_SIDE;
    float parts[3];
    parts[face / 2] = (face % 2 ? -0.5f : 0.5f) * MAP_SIDE;
    parts[(face / 2 + 1) % 3] = (float)row - (MAP_SIDE - 1) / 2.0f;
    parts[(face / 2 + 2) % 3] = (float)(cell % MAP_SIDE) - (MAP_SIDE - 1) / 2.0f;
    return tn_vec(parts[0], parts[1], parts[2]);
}

static void put_in_lane(vertex_lanes *rows, uint32_t place, tn_vec3 vertex)
{
    rows[place / 4].x[place % 4] = vertex.x;
    rows[place / 4].y[place % 4] = vertex.y;
    rows[place / 4].z[place % 4] = vertex.z;
}

static void prepare_climbing(polytope *shape, neighbour_lanes *neighbours)
{
    const tn_convex *convex = &shape->convex;
    for (uint32_t vertex = 0; vertex < convex->vertex_count; vertex++) {
        neighbour_lanes *around = &neighbours[vertex];
        const uint32_t first = shape->first_edge[vertex], end = shape->first_edge[vertex + 1];
        for (uint32_t i = 0; i < LANE_NEIGHBOURS; i++) {
            around->vertices[i] = (uint16_t)(first + i < end ? shape->edges[first + i].to : vertex);
            put_in_lane(around->rows, i, convex->vertices[around->vertices[i]]);
        }
        around->more_first = first + LANE_NEIGHBOURS;
        around->more_end = end;
    }
    uint16_t *starts = (uint16_t *)(neighbours + convex->vertex_count);
    shape->neighbours = neighbours;
    shape->starts = starts;
    for (uint32_t cell = 0, vertex = 0; cell < MAP_CELLS; cell++) {
        vertex = climb(shape, direction_of(cell), vertex);
        starts[cell] = (uint16_t)vertex;
    }
}

const polytope *polytope_prepare(const tn_convex *convex, void *memory)
{
    polytope *shape = memory;
    const uint32_t rows = lane_rows(convex);
    void *support = (uint8_t *)memory + padded(sizeof *shape);
    uint32_t *first = (uint32_t *)((uint8_t *)support + support_bytes(convex));
    half_edge *edges = (half_edge *)(first + convex->vertex_count + 2);
    *shape = (polytope){
        .convex = *convex, .lanes = rows ? support : NULL, .first_edge = first, .edges = edges};
    for (uint32_t i = 0; i < 4 * rows; i++) {
        /* Spare lanes repeat the first vertex, which wins the tie. */
        put_in_lane(support, i, convex->vertices[i < convex->vertex_count ? i : 0]);
    }
    list_edges(convex, first, edges);
    measure(shape);
    measure_swings(shape);
    if (!rows) {
        prepare_climbing(shape, support);
    }
    return shape;
}

uint32_t polytope_support(const polytope *shape, tn_vec3 direction, uint32_t start)
{
    if (!shape->lanes) {
        return climb(shape, direction,
                     start > 0 && start < shape->convex.vertex_count
                         ? start
                         : shape->starts[cell_toward(direction)]);
    }
    const uint32_t rows = (shape->convex.vertex_count + 3) / 4;
    quad distances[MOST_LANE_VERTICES / 4];
    quad most = quad_splat(-INFINITY);
    for (uint32_t i = 0; i < rows; i++) {
        distances[i] = distances_along(&shape->lanes[i], direction);
        most = quad_max(distances[i], most);
    }
    most = quad_greatest(most);
    uint32_t winners = 0;
    for (uint32_t i = 0; i < rows; i++) {
        winners |= quad_bits(distances[i] == most) << 4 * i;
    }
    return winners ? (uint32_t)__builtin_ctz(winners) : 0;
}

tn_bounds polytope_turned_bounds(const polytope *shape, const matrix *axes)
{
    quad below[3], above[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        below[axis] = above[axis] = quad_splat(-INFINITY);
    }
    for (uint32_t i = 0; i < lane_rows(&shape->convex); i++) {
        const vertex_lanes *row = &shape->lanes[i];
        const quad turned[] = {row->x * axes->x.x + row->y * axes->y.x + row->z * axes->z.x,
                               row->x * axes->x.y + row->y * axes->y.y + row->z * axes->z.y,
                               row->x * axes->x.z + row->y * axes->y.z + row->z * axes->z.z};
        for (uint32_t axis = 0; axis < 3; axis++) {
            below[axis] = quad_max(-turned[axis], below[axis]);
            above[axis] = quad_max(turned[axis], above[axis]);
        }
    }
    return (tn_bounds){
        {-quad_greatest(below[0])[0], -quad_greatest(below[1])[0], -quad_greatest(below[2])[0]},
        {quad_greatest(above[0])[0], quad_greatest(above[1])[0], quad_greatest(above[2])[0]}};
}

uint32_t polytope_leading_face(const polytope *shape, uint32_t vertex, tn_vec3 direction)
{
    uint32_t best = 0;
    float most = -INFINITY;
    for (uint32_t i = shape->first_edge[vertex]; i < shape->first_edge[vertex + 1]; i++) {
        const uint32_t face = shape->edges[i].face;
        const float agreement = tn_dot(direction, shape->convex.planes[face].normal);
        best = agreement > most ? face : best;
        most = tn_max(agreement, most);
    }
    return best;
}

uint32_t polytope_beside_face(const polytope *shape, uint32_t face, tn_vec3 direction, float least,
                              uint32_t found[2])
{
    const tn_convex *convex = &shape->convex;
    const uint32_t *corners = convex->indices + convex->faces[face].first;
    float distances[] = {least, least};
    found[0] = found[1] = UINT32_MAX;
    for (uint32_t i = 0; i < convex->faces[face].count; i++) {
        for (uint32_t j = shape->first_edge[corners[i]]; j < shape->first_edge[corners[i] + 1];
             j++) {
            const uint32_t vertex = shape->edges[j].to;
            const float distance = tn_dot(direction, convex->vertices[vertex]);
            if (distance <= distances[1] || vertex == found[0] ||
                height_above(convex->planes[face], convex->vertices[vertex]) >
                    -ON_FACE_SHARE * shape->reach) {
                continue;
            }
            const uint32_t place = distance <= distances[0];
            distances[1] = distances[0];
            found[1] = found[0];
            distances[place] = distance;
            found[place] = vertex;
        }
    }
    return (uint32_t)(found[0] != UINT32_MAX) + (found[1] != UINT32_MAX);
}
