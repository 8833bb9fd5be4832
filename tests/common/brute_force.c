/* Traces and contacts against an independent reference: the signed distance between two sets of
 * points, as the best of every direction that can separate them. */
#include "site.h"

#include "common/collision/shape_query.h"
#include "common/math/convex_hull.h"

#define TRIALS 2500
/* In inches: rounding, for coordinates of a few hundred. */
#define ROUNDING 0.0015

typedef struct cloud {
    dvec points[16];
    dvec edges[28]; /* the directions of all its edges, and perhaps more */
    int point_count, edge_count;
    double radius;
} cloud;

typedef enum subject_kind {
    BRUSH,
    TRIANGLE,
    CONVEX,
    BOX,
    SPHERE,
    CAPSULE,
    SUBJECTS
} subject_kind;

typedef struct subject {
    const tn_host *host;
    subject_kind kind;
    cloud solid; /* in the world */
    tn_pose pose;
    tn_shape shape;
    tn_convex *convex;
    level *built;
} subject;

static double separation(const cloud *hull, const cloud *solid, dvec direction)
{
    const dvec unit = dvec_normalize(direction);
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < hull->point_count; i++) {
        least = lesser(least, dvec_dot(hull->points[i], unit));
    }
    for (int i = 0; i < solid->point_count; i++) {
        most = greater(most, dvec_dot(solid->points[i], unit));
    }
    return dvec_dot(unit, unit) > 0 ? least - most - hull->radius - solid->radius : -INFINITY;
}

static double distance(const cloud *hull, const cloud *solid)
{
    dvec edges[56];
    const int count = hull->edge_count + solid->edge_count;
    memcpy(edges, hull->edges, hull->edge_count * sizeof(dvec));
    memcpy(edges + hull->edge_count, solid->edges, solid->edge_count * sizeof(dvec));
    double best = -INFINITY;
    for (int i = 0; i < count * count; i++) {
        best =
            greater(best, separation(hull, solid, dvec_cross(edges[i / count], edges[i % count])));
    }
    for (int i = 0; i < hull->point_count * solid->point_count; i++) {
        const dvec step =
            dvec_sub(hull->points[i / solid->point_count], solid->points[i % solid->point_count]);
        best = greater(best, separation(hull, solid, step));
        for (int k = 0; k < count; k++) {
            const dvec square = dvec_cross(dvec_cross(edges[k], step), edges[k]);
            best = greater(best, separation(hull, solid, square));
        }
    }
    return best;
}

/* All that the hull covers between two positions. */
static cloud swept(tn_hull hull, tn_vec3 start, tn_vec3 end)
{
    const dvec move = dvec_sub(dvec_from(end), dvec_from(start));
    cloud result = {.edges = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, move}, .edge_count = 4};
    const bool box = hull.kind == TN_HULL_BOX;
    result.radius = box ? 0 : hull.bounds.max.x;
    const tn_bounds core = tn_bounds_grow(hull.bounds, (float)-result.radius);
    for (int i = 0; i < (tn_vec_equal(start, end) ? 8 : 16); i += box ? 1 : 4) {
        const dvec corner = {i & 1 ? core.max.x : core.min.x, i & 2 ? core.max.y : core.min.y,
                             i & 4 ? core.max.z : core.min.z};
        result.points[result.point_count++] = dvec_add(corner, dvec_from(i & 8 ? end : start));
    }
    return result;
}

static void set_cloud(subject *it, const tn_vec3 *points, int count)
{
    cloud *solid = &it->solid;
    solid->point_count = count;
    for (int i = 0; i < count; i++) {
        solid->points[i] = dvec_from(tn_pose_apply(it->pose, points[i]));
        for (int k = 0; k < i; k++) {
            if (it->kind != BOX || (k == 0 && (i & (i - 1)) == 0)) {
                solid->edges[solid->edge_count++] = dvec_sub(solid->points[i], solid->points[k]);
            }
        }
    }
}

static void build_subject(subject *it, const tn_vec3 *points)
{
    level_builder *builder = level_begin(it->host);
    uint32_t group = 0;
    assert_ok(level_add_group(builder, &group, &error));
    if (it->kind == BRUSH) {
        add_convex(builder, group, it->convex, TN_CONTENTS_SOLID);
    } else {
        static const uint32_t both_sides[] = {0, 1, 2, 0, 2, 1};
        const tn_mesh mesh = {points, both_sides, 3, 2, TN_CONTENTS_SOLID, 0};
        assert_ok(level_add_mesh(builder, group, &mesh, &error));
    }
    it->built = finish_level(builder);
}

static subject open_subject(const tn_host *host, subject_kind kind, bool turned, uint64_t *seed)
{
    subject it = {
        .host = host, .kind = kind, .pose = tn_pose_at(random_vector(seed, 10 * host->inch))};
    it.pose.rotation = turned ? random_rotation(seed) : tn_quat_identity();
    tn_vec3 points[8];
    for (int i = 0; i < 8; i++) {
        points[i] = random_vector(seed, 40 * host->inch);
    }
    const tn_vec3 half = tn_add_scaled(tn_vec_abs(points[0]), tn_vec(1, 1, 1), host->inch);
    int count = kind == TRIANGLE ? 3 : 6;
    if (kind == BOX) {
        it.shape = tn_shape_box(2 * half.x, 2 * half.y, 2 * half.z);
        for (count = 0; count < 8; count++) {
            points[count] = tn_vec(count & 1 ? half.x : -half.x, count & 2 ? half.y : -half.y,
                                   count & 4 ? half.z : -half.z);
        }
    } else if (kind == SPHERE || kind == CAPSULE) {
        it.shape = kind == SPHERE ? tn_shape_sphere(half.x) : tn_shape_capsule(half.x, half.z);
        it.solid.radius = half.x;
        points[0] = it.shape.half;
        points[1] = tn_negate(it.shape.half);
        count = 2;
    } else if (kind != TRIANGLE) {
        assert_ok(polytope_from_points(host, points, 6, &it.convex, &error));
        it.shape = tn_shape_convex(it.convex);
    }
    set_cloud(&it, points, count);
    if (kind == BRUSH || kind == TRIANGLE) {
        build_subject(&it, points);
    }
    return it;
}

static tn_trace_hit trace(const subject *it, tn_hull hull, tn_vec3 start, tn_vec3 end)
{
    const tn_trace_request request = {sizeof request,
                                      hull,
                                      start,
                                      end,
                                      {.contents = TN_MASK_SOLID, .group = 1, .pose = it->pose}};
    if (!it->built) {
        return shape_trace(&it->shape, it->pose, &request, SKIN * it->host->inch);
    }
    tn_trace_hit hit;
    level_world(it->built)->trace(level_world(it->built), &request, &hit);
    return hit;
}

static double inches_clear(const subject *it, tn_hull hull, tn_vec3 start, tn_vec3 end)
{
    const cloud covered = swept(hull, start, end);
    return distance(&covered, &it->solid) / it->host->inch;
}

/* Returns whether the trial got as far as the main assertions. */
typedef bool (*trial)(const subject *it, tn_hull hull, uint64_t *seed);

static void run_trials(trial check, int least_tried)
{
    uint64_t seed = 3;
    int tried = 0;
    for (int i = 0; i < TRIALS; i++) {
        const site scale = {.inch = i % 5 ? 1 : 0.0254f};
        const tn_host *host = fake_host_open(i % 5 ? INCHES : METRES);
        subject it = open_subject(host, i % SUBJECTS, i % 7 > 2, &seed);
        tried += check(&it, site_hull(&scale, i / SUBJECTS % HULL_KINDS), &seed);
        level_destroy(it.built);
        host->release(host, it.convex);
        fake_host_close(host);
    }
    assert_above(tried, least_tried);
}

static tn_vec3 random_position(const subject *it, tn_hull hull, float reach, uint64_t *seed)
{
    return tn_sub(random_vector(seed, reach * it->host->inch), tn_bounds_centre(hull.bounds));
}

static bool check_trace(const subject *it, tn_hull hull, uint64_t *seed)
{
    const tn_vec3 start = random_position(it, hull, 90, seed);
    const tn_vec3 end = random_position(it, hull, 30, seed);
    const tn_trace_hit hit = trace(it, hull, start, end);
    const double at_start = inches_clear(it, hull, start, start);
    if (hit.flags & TN_TRACE_START_SOLID) {
        const double at_end = inches_clear(it, hull, end, end);
        assert_below(at_start, 0);
        assert_below(hit.flags & TN_TRACE_ALL_SOLID ? at_end : -at_end, ROUNDING);
        return false;
    }
    assert_above(inches_clear(it, hull, start, hit.position), -ROUNDING);
    if (hit.fraction == 1 || hit.fraction == 0) {
        assert_true(hit.fraction == 1 || at_start < 2 * SKIN);
        return false;
    }
    /* A box's skin has square corners, so off a corner it is up to 1.73 skins thick. */
    assert_between(inches_clear(it, hull, hit.position, hit.position), SKIN / 2 - ROUNDING,
                   hull.kind == TN_HULL_BOX ? 1.74 * SKIN : SKIN + ROUNDING);
    const cloud stopped = swept(hull, hit.position, hit.position);
    assert_between(separation(&stopped, &it->solid, dvec_from(hit.normal)) / it->host->inch,
                   -ROUNDING, SKIN + ROUNDING);
    assert_near(tn_length(hit.normal), 1, 1e-6);

    const tn_vec3 rest = tn_sub(end, hit.position);
    const tn_vec3 along = tn_add_scaled(rest, hit.normal, -tn_dot(rest, hit.normal));
    const tn_trace_hit slide = trace(it, hull, hit.position, tn_add(hit.position, along));
    assert_true(slide.fraction == 1 && slide.flags == 0);
    return true;
}

static void a_trace_passes_through_nothing_and_stops_a_skin_short(void **state)
{
    run_trials(check_trace, TRIALS / 2);
}

static bool check_contact(const subject *it, tn_hull hull, uint64_t *seed)
{
    const float inch = it->host->inch;
    const tn_contact_request request = {sizeof request,
                                        hull,
                                        random_position(it, hull, 45, seed),
                                        4 * inch,
                                        {.contents = TN_MASK_SOLID, .group = 1, .pose = it->pose}};
    tn_contact contact = {0};
    const tn_world *world = it->built ? level_world(it->built) : NULL;
    const bool found = world ? world->contacts(world, &request, &contact, 1)
                             : shape_contact(&it->shape, it->pose, &request, SKIN * inch, &contact);
    const double clear = inches_clear(it, hull, request.position, request.position);
    if (!found) {
        assert_above(clear, 4 - ROUNDING);
        return false;
    }
    const cloud here = swept(hull, request.position, request.position);
    assert_near(separation(&here, &it->solid, dvec_from(contact.normal)), -contact.depth,
                ROUNDING * inch);
    /* A gap between a box and a polyhedron is measured to a plane, and a triangle prefers its face.
     */
    if (here.radius + it->solid.radius == 0 && clear > 0) {
        assert_between(-contact.depth / inch, clear / 1.74 - ROUNDING, clear + ROUNDING);
    } else if (it->kind != TRIANGLE || clear > 0) {
        assert_near(-contact.depth / inch, clear, ROUNDING);
    }
    assert_near(inches_clear(it, tn_hull_ray(), contact.point, contact.point), 0, SKIN);
    return true;
}

static void a_contact_is_the_shortest_way_out(void **state)
{
    run_trials(check_contact, TRIALS / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_passes_through_nothing_and_stops_a_skin_short),
        cmocka_unit_test(a_contact_is_the_shortest_way_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
