/* Gilbert, Johnson and Keerthi's method (GJK) finds the distance. For a depth, the first solid is
 * lifted just clear along a normal, and the distance from there gives a better normal. Each support
 * point costs a few lanes or a short climb, so nothing grows with the product of two hulls' edges.
 */
#include "distance.h"

#include "common/math/precise.h"
#include "segment_triangle.h"

#define MOST_STEPS 32u
#define MOST_LIFTS 6u
#define MOST_ADVANCES 24u
#define MOST_FIRST_AXES 64u
#define LIFT_TOLERANCES 8.0f      /* how far clear a solid is lifted */
#define TRUSTED_TOLERANCES 400.0f /* by which an overlap may exceed the way out that was given */
#define SHALLOW_TOLERANCES 100.0f
#define SQUARE 1e-4f    /* the cosine under which a normal leaves a cylinder's side */
#define NEAR_AXIS 0.99f /* the cosine within which a normal may be that of its end */

/* A point of the Minkowski difference, and where it came from. */
typedef struct simplex_vertex {
    dvec at;
    tn_vec3 on_a;
    uint32_t numbers[2];
} simplex_vertex;

/* Vertices stay in their slots, and only the pointers to them move. */
typedef struct simplex {
    simplex_vertex *vertices[4];
    uint32_t count;
    simplex_vertex slots[4];
} simplex;

/* The point of a simplex that is nearest to the origin. */
typedef struct nearest_point {
    dvec at;
    double squared;
    double weights[3];
    simplex_vertex *kept[3]; /* the vertices that it lies between */
    uint32_t count;
} nearest_point;

static inline void nearest_on_edge(simplex_vertex *from, simplex_vertex *to, nearest_point *nearest)
{
    const dvec along = dvec_sub(to->at, from->at);
    const double ahead = -dvec_dot(from->at, along);
    const double length = dvec_dot(along, along);
    if (ahead <= 0 || ahead >= length) {
        nearest->kept[0] = ahead <= 0 ? from : to;
        nearest->at = nearest->kept[0]->at;
        nearest->weights[0] = 1;
        nearest->count = 1;
    } else {
        const double share = ahead / length;
        nearest->kept[0] = from;
        nearest->kept[1] = to;
        nearest->at = dvec_add_scaled(from->at, along, share);
        nearest->weights[0] = 1 - share;
        nearest->weights[1] = share;
        nearest->count = 2;
    }
    nearest->squared = dvec_dot(nearest->at, nearest->at);
}

static void nearest_on_triangle(simplex_vertex *a, simplex_vertex *b, simplex_vertex *c,
                                nearest_point *nearest)
{
    const dvec ab = dvec_sub(b->at, a->at), ac = dvec_sub(c->at, a->at);
    const dvec normal = dvec_cross(ab, ac);
    const dvec around = dvec_cross(normal, a->at);
    const double area = dvec_dot(normal, normal);
    const double of_b = -dvec_dot(around, ac), of_c = dvec_dot(around, ab);
    const double of_a = area - of_b - of_c;
    if (of_a > 0 && of_b > 0 && of_c > 0) {
        const double share = 1 / area;
        nearest->at = dvec_scale(normal, dvec_dot(normal, a->at) * share);
        nearest->squared = dvec_dot(nearest->at, nearest->at);
        nearest->weights[0] = of_a * share;
        nearest->weights[1] = of_b * share;
        nearest->weights[2] = of_c * share;
        nearest->kept[0] = a;
        nearest->kept[1] = b;
        nearest->kept[2] = c;
        nearest->count = 3;
        return;
    }
    nearest_on_edge(of_a <= 0 ? b : of_b <= 0 ? c : a, of_a <= 0 ? c : of_b <= 0 ? a : b, nearest);
    if (nearest->count == 1 && (of_a <= 0) + (of_b <= 0) + (of_c <= 0) > 1) {
        nearest_point other;
        nearest_on_edge(of_c <= 0 ? a : c, of_c <= 0 ? b : a, &other);
        if (other.squared < nearest->squared) {
            *nearest = other;
        }
    }
}

/* Only a face with the newest vertex can be nearest. NULL if it holds the origin. */
static const nearest_point *nearest_on_tetrahedron(const simplex *s, nearest_point faces[3])
{
    const dvec top = s->vertices[3]->at;
    const dvec sides[] = {dvec_sub(s->vertices[0]->at, top), dvec_sub(s->vertices[1]->at, top),
                          dvec_sub(s->vertices[2]->at, top)};
    const dvec normals[] = {dvec_cross(sides[1], sides[2]), dvec_cross(sides[2], sides[0]),
                            dvec_cross(sides[0], sides[1])};
    const double volume = dvec_dot(normals[0], sides[0]);
    const nearest_point *best = NULL;
    for (uint32_t i = 0; i < 3; i++) {
        if (dvec_dot(normals[i], top) * volume >= 0) {
            nearest_on_triangle(s->vertices[(i + 1) % 3], s->vertices[(i + 2) % 3], s->vertices[3],
                                &faces[i]);
            best = !best || faces[i].squared < best->squared ? &faces[i] : best;
        }
    }
    return best;
}

static const nearest_point *nearest_on(const simplex *s, nearest_point room[3])
{
    if (s->count == 4) {
        return nearest_on_tetrahedron(s, room);
    }
    if (s->count == 3) {
        nearest_on_triangle(s->vertices[0], s->vertices[1], s->vertices[2], room);
    } else {
        nearest_on_edge(s->vertices[0], s->vertices[s->count - 1], room);
    }
    return room;
}

/* Also finds a slot for the next. Returns the nearest point on the first solid. */
static tn_vec3 keep_vertices(simplex *s, const nearest_point *nearest)
{
    tn_vec3 point = {0, 0, 0};
    uint32_t taken = 0;
    for (s->count = 0; s->count < nearest->count; s->count++) {
        simplex_vertex *kept = s->vertices[s->count] = nearest->kept[s->count];
        point = tn_add_scaled(point, kept->on_a, (float)nearest->weights[s->count]);
        taken |= 1u << (kept - s->slots);
    }
    s->vertices[s->count] = &s->slots[__builtin_ctz(~taken)];
    return point;
}

/* Two solids, the first of them lifted. */
typedef struct solid_pair {
    const convex_solid *a, *b;
    dvec lift;
} solid_pair;

static inline void place_vertex(const solid_pair *pair, simplex_vertex *vertex, tn_vec3 on_b)
{
    vertex->at = dvec_add(dvec_sub(dvec_from(vertex->on_a), dvec_from(on_b)), pair->lift);
}

static inline __attribute__((always_inline)) void
find_vertex(const solid_pair *pair, tn_vec3 normal, simplex_vertex *vertex)
{
    vertex->on_a = solid_support(pair->a, tn_negate(normal), &vertex->numbers[0]);
    place_vertex(pair, vertex, solid_support(pair->b, normal, &vertex->numbers[1]));
}

static void begin_simplex(const solid_pair *pair, const simplex_cache *cache, simplex *s)
{
    const bool has_vertices = pair->a->kind != SOLID_CYLINDER && pair->b->kind != SOLID_CYLINDER;
    s->count = has_vertices && cache->count <= 3 ? cache->count : 0;
    for (uint32_t i = 0; i < s->count; i++) {
        simplex_vertex *vertex = s->vertices[i] = &s->slots[i];
        vertex->numbers[0] = cache->vertices[i][0];
        vertex->numbers[1] = cache->vertices[i][1];
        vertex->on_a = solid_vertex(pair->a, vertex->numbers[0]);
        place_vertex(pair, vertex, solid_vertex(pair->b, vertex->numbers[1]));
    }
    if (s->count == 0) {
        const bool lifted = dvec_dot(pair->lift, pair->lift) > 0;
        s->vertices[s->count++] = s->slots;
        s->slots->numbers[0] = s->slots->numbers[1] = 0;
        find_vertex(pair,
                    lifted ? dvec_round(pair->lift)
                           : tn_sub(solid_core(pair->a), solid_core(pair->b)),
                    s->slots);
    }
}

static void keep_simplex(const simplex *s, simplex_cache *cache)
{
    *cache = (simplex_cache){.count = (uint16_t)s->count};
    for (uint32_t i = 0; i < s->count; i++) {
        cache->vertices[i][0] = (uint16_t)s->vertices[i]->numbers[0];
        cache->vertices[i][1] = (uint16_t)s->vertices[i]->numbers[1];
    }
}

/* The separation of the cores, at the features that are nearest once the first is lifted. False if
 * they then overlap. */
static bool search(const solid_pair *pair, float tolerance, float limit, simplex_cache *cache,
                   solid_gap *found)
{
    simplex s;
    begin_simplex(pair, cache, &s);
    double before = INFINITY;
    for (uint32_t step = 0;; step++) {
        nearest_point room[3];
        const nearest_point *nearest = nearest_on(&s, room);
        if (!nearest || !(nearest->squared > (double)tolerance * tolerance)) {
            return false;
        }
        const tn_vec3 point = keep_vertices(&s, nearest);
        const double distance = sqrt(nearest->squared);
        const dvec normal = dvec_scale(nearest->at, 1 / distance);
        simplex_vertex *next = s.vertices[s.count];
        next->numbers[0] = s.vertices[0]->numbers[0];
        next->numbers[1] = s.vertices[0]->numbers[1];
        find_vertex(pair, dvec_round(normal), next);
        const double least = dvec_dot(next->at, normal);
        const double gap = least - dvec_dot(pair->lift, normal);
        if (distance - least <= tolerance || gap > limit || distance >= before ||
            step == MOST_STEPS) {
            keep_simplex(&s, cache);
            *found = (solid_gap){
                dvec_round(normal), (float)gap, point, {next->numbers[0], next->numbers[1]}};
            return true;
        }
        before = distance;
        s.count++;
    }
}

static float core_gap(const solid_pair *pair, tn_vec3 normal)
{
    return solids_gap_along(pair->a, pair->b, normal) + pair->a->radius + pair->b->radius;
}

static void try_axis(const solid_pair *pair, tn_vec3 normal, solid_gap *best)
{
    const float gap = length_squared(normal) > 0 ? core_gap(pair, normal) : -INFINITY;
    if (gap > best->gap) {
        best->gap = gap;
        best->normal = normal;
    }
}

static void try_faces(const solid_pair *pair, const convex_solid *owner, solid_gap *best)
{
    const matrix *axes = &owner->frame.axes;
    const float outward = owner == pair->b ? 1 : -1;
    if (owner->kind == SOLID_HULL) {
        const tn_convex *convex = &owner->hull->convex;
        for (uint32_t i = 0; i < convex->face_count;
             i += convex->face_count / MOST_FIRST_AXES + 1) {
            try_axis(pair, tn_scale(matrix_apply(axes, convex->planes[i].normal), outward), best);
        }
        return;
    }
    const tn_vec3 normals[] = {axes->z, axes->x, axes->y};
    for (uint32_t i = 0; i < (owner->kind == SOLID_TRIANGLE ? 1 : 3); i++) {
        try_axis(pair, normals[i], best);
        try_axis(pair, tn_negate(normals[i]), best);
    }
}

static solid_gap find_depth(solid_pair *pair, const distance_request *request, simplex_cache *cache)
{
    solid_gap best = {.normal = {0, 0, 1}, .gap = -INFINITY, .point = solid_core(pair->a)};
    try_axis(pair, tn_normalize(request->way_out), &best);
    /* The riser of a low step is touched from the front, however near its top is. */
    if (pair->b->kind == SOLID_TRIANGLE) {
        try_axis(pair, pair->b->frame.axes.z, &best);
    }
    if (best.gap < -tn_length(request->way_out) - TRUSTED_TOLERANCES * request->tolerance) {
        try_faces(pair, pair->b, &best);
        try_faces(pair, pair->a, &best);
        try_axis(pair, tn_normalize(tn_sub(solid_core(pair->a), solid_core(pair->b))), &best);
    }
    for (uint32_t i = 0; i < MOST_LIFTS; i++) {
        const float before = best.gap;
        const float height = tn_max(-best.gap, 0) + LIFT_TOLERANCES * request->tolerance;
        pair->lift = dvec_scale(dvec_from(best.normal), height);
        solid_gap found;
        if (!search(pair, request->tolerance, INFINITY, cache, &found)) {
            break;
        }
        /* So near, rounding can leave the normal of a curved solid far off. */
        if (found.gap < before - request->tolerance) {
            best.point = found.point;
            solid_support(pair->a, tn_negate(best.normal), &best.vertices[0]);
            solid_support(pair->b, best.normal, &best.vertices[1]);
            break;
        }
        best = found;
        if (best.gap <= before + request->tolerance) {
            break;
        }
    }
    return best;
}

static solid_gap separate(const convex_solid *a, const convex_solid *b,
                          const distance_request *request, simplex_cache *cache)
{
    const float radii = a->radius + b->radius;
    solid_pair pair = {a, b, radii > 0 ? (dvec){0, 0, 0} : dvec_from(request->way_out)};
    solid_gap found;
    /* Its floats need a longer way than the search does, to give as good a normal. */
    const bool is_solved =
        a->kind == SOLID_ROUND && b->kind == SOLID_TRIANGLE &&
        segment_triangle_gap(a, b, SHALLOW_TOLERANCES * request->tolerance, &found);
    if (!is_solved && !search(&pair, request->tolerance, request->limit + radii, cache, &found)) {
        found = find_depth(&pair, request, cache);
    }
    found.gap -= radii;
    found.point = tn_add_scaled(found.point, found.normal, -a->radius);
    return found;
}

static convex_solid as_capsule(const convex_solid *solid)
{
    convex_solid capsule = *solid;
    if (solid->kind == SOLID_CYLINDER) {
        capsule.kind = SOLID_ROUND;
        capsule.radius = solid->half.x;
        capsule.half.x = capsule.half.y = 0;
    }
    return capsule;
}

static bool leaves_side(const convex_solid *solid, tn_vec3 normal)
{
    return solid->kind != SOLID_CYLINDER || fabsf(tn_dot(normal, solid->frame.axes.z)) < SQUARE;
}

static void snap_to_end(const convex_solid *a, const convex_solid *b, const convex_solid *owner,
                        float tolerance, solid_gap *found)
{
    const float along = tn_dot(found->normal, owner->frame.axes.z);
    if (owner->kind == SOLID_CYLINDER && fabsf(along) > NEAR_AXIS) {
        const tn_vec3 normal = tn_scale(owner->frame.axes.z, copysignf(1, along));
        const float gap = solids_gap_along(a, b, normal);
        const float aside = tn_length(tn_sub(normal, found->normal)) * found->gap;
        if (gap >= found->gap - tolerance && aside <= tolerance) {
            found->normal = normal;
            found->gap = gap;
        }
    }
}

/* A curved surface is only ever approached, which leaves the normal a little off. But a cylinder's
 * side is a capsule's, and its ends are flat, so only its rims need that. */
static solid_gap separate_cylinders(const convex_solid *a, const convex_solid *b,
                                    const distance_request *request, simplex_cache *cache)
{
    const convex_solid first = as_capsule(a), second = as_capsule(b);
    const solid_gap side = separate(&first, &second, request, cache);
    const bool is_side = side.gap + first.radius + second.radius > 0 &&
                         leaves_side(a, side.normal) && leaves_side(b, side.normal);
    /* An overlap that is deep from the side may be shallow from an end. */
    const float thinnest = tn_min(a->kind == SOLID_CYLINDER ? a->half.z : INFINITY,
                                  b->kind == SOLID_CYLINDER ? b->half.z : INFINITY);
    const float shallow = tn_min(SHALLOW_TOLERANCES * request->tolerance, thinnest / 8);
    if (side.gap > request->limit || (is_side && side.gap > -shallow)) {
        return side;
    }
    simplex_cache none = {0};
    solid_gap found = separate(a, b, request, &none);
    snap_to_end(a, b, a, request->tolerance, &found);
    snap_to_end(a, b, b, request->tolerance, &found);
    return is_side && side.gap >= found.gap - request->tolerance ? side : found;
}

solid_gap solids_separation(const convex_solid *a, const convex_solid *b,
                            const distance_request *request, simplex_cache *cache)
{
    return a->kind == SOLID_CYLINDER || b->kind == SOLID_CYLINDER
               ? separate_cylinders(a, b, request, cache)
               : separate(a, b, request, cache);
}

/* The gap is a convex function of the share, so a step to where its tangent says never goes too far
 * (Brian Mirtich's conservative advancement). */
float solids_cast(const convex_solid *a, const convex_solid *b, tn_vec3 move, float clearance,
                  float tolerance)
{
    convex_solid moved = *a;
    simplex_cache cache = {0};
    const distance_request request = {tolerance / 4, tn_length(move) + fabsf(clearance), {0, 0, 0}};
    float share = 0;
    for (uint32_t i = 0; i < MOST_ADVANCES; i++) {
        const solid_gap found = solids_separation(&moved, b, &request, &cache);
        const float room = found.gap - clearance;
        const float closing = -tn_dot(found.normal, move);
        if (room <= tolerance) {
            break;
        }
        if (room > closing * (1 - share)) {
            return INFINITY;
        }
        share += room / closing;
        moved.frame.origin = tn_add_scaled(a->frame.origin, move, share);
    }
    return share;
}
