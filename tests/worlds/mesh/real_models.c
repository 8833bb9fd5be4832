/* Models by other people, against independent counts and a search of every triangle. */
#include <tenon/world.h>

#include "common/io/obj.h"
#include "common/math/precise.h"
#include "writers.h"

#define SKIN (0.0254 / 32)

static const struct sample {
    const char *name;
    uint32_t vertices, triangles;
    float scale; /* to a level about 100 m across */
} samples[] = {{"levels/dungeon.obj", 5101, 10133, 1},
               {"levels/nav_test.obj", 884, 1612, 1},
               {"levels/cornell_box.obj", 76, 36, 0.125f}};

typedef struct subject {
    test_sim *sim;
    const tn_world *world;
    obj_model model;
    uint64_t seed;
} subject;

static subject open_sample(const struct sample *sample)
{
    const char *path = data_path(sample->name);
    subject open = {.sim = sim_open_bare("[modules]\nworld = mesh\n[mesh]\nfile = %s\nscale = %g\n",
                                         path, (double)sample->scale),
                    .seed = 6};
    open.world = sim_table(open.sim, TN_WORLD);
    assert_ok(obj_read(open.sim->host, path, &open.model, &error));
    for (uint32_t i = 0; i < open.model.vertex_count; i++) {
        const tn_vec3 v = tn_scale(open.model.vertices[i], sample->scale);
        open.model.vertices[i] = tn_vec(v.x, -v.z, v.y);
    }
    return open;
}

static void close_sample(subject *open)
{
    obj_release(open->sim->host, &open->model);
    sim_close(open->sim);
}

static dvec corner_of(const subject *open, uint32_t triangle, uint32_t corner)
{
    return dvec_from(open->model.vertices[open->model.indices[3 * triangle + corner % 3]]);
}

static tn_vec3 scatter(subject *open, tn_vec3 point, float reach)
{
    const float x = random_between(&open->seed, -reach, reach);
    const float y = random_between(&open->seed, -reach, reach);
    return tn_add(point, tn_vec(x, y, random_between(&open->seed, -reach, reach)));
}

static tn_vec3 near_a_triangle(subject *open, float reach)
{
    const uint32_t triangle =
        (uint32_t)random_between(&open->seed, 0, (float)open->model.triangle_count - 0.5f);
    const dvec sum = dvec_add(dvec_add(corner_of(open, triangle, 0), corner_of(open, triangle, 1)),
                              corner_of(open, triangle, 2));
    return scatter(open, dvec_round(dvec_scale(sum, 1.0 / 3)), reach);
}

static dvec normal_of(const subject *open, uint32_t i)
{
    return dvec_normalize(
        dvec_area(corner_of(open, i, 0), corner_of(open, i, 1), corner_of(open, i, 2)));
}

/* From a point to the triangle's border; positive if it is over the triangle. */
static double distance_inside(const subject *open, uint32_t i, dvec normal, dvec point)
{
    double least = INFINITY;
    bool over = dvec_length(normal) > 0;
    for (uint32_t k = 0; k < 3; k++) {
        const dvec edge = dvec_sub(corner_of(open, i, k + 1), corner_of(open, i, k));
        const dvec to_point = dvec_sub(point, corner_of(open, i, k));
        const double share = clamped(dvec_dot(to_point, edge) / dvec_dot(edge, edge), 0, 1);
        least = fmin(least, dvec_length(dvec_add_scaled(to_point, edge, -share)));
        over = over && dvec_dot(dvec_cross(edge, to_point), normal) > 0;
    }
    return over ? least : -least;
}

/* The fraction at which a ray is a skin short of the first front that it crosses. NaN where it
 * passes so near a border, or ends so near a face, that either answer is right. */
static double search_along(const subject *open, dvec start, dvec move)
{
    double first = 1;
    double doubtful = INFINITY;
    for (uint32_t i = 0; i < open->model.triangle_count; i++) {
        const dvec normal = normal_of(open, i);
        const double height = dvec_dot(normal, dvec_sub(start, corner_of(open, i, 0)));
        const double closing = -dvec_dot(normal, move);
        if (closing <= 0 || height < -SKIN || height > closing + SKIN) {
            continue;
        }
        const double inside =
            distance_inside(open, i, normal, dvec_add_scaled(start, move, height / closing));
        const double doubt = 4 * SKIN * dvec_length(move) / closing;
        const double fraction = (height - SKIN) / closing;
        if (inside > doubt && height > SKIN && height < closing) {
            first = fmin(first, fraction);
        } else if (inside > -doubt) {
            doubtful = fmin(doubtful, fraction);
        }
    }
    return doubtful <= first ? (double)NAN : first;
}

/* To the nearest triangle; negative if the point is behind that one. */
static double search_around(const subject *open, dvec point)
{
    double nearest = INFINITY;
    for (uint32_t i = 0; i < open->model.triangle_count; i++) {
        const dvec normal = normal_of(open, i);
        const double height = dvec_dot(normal, dvec_sub(point, corner_of(open, i, 0)));
        if (fabs(height) < fabs(nearest)) {
            const double inside = distance_inside(open, i, normal, point);
            const double distance = inside > 0 ? fabs(height) : -inside;
            nearest = distance < fabs(nearest) ? copysign(distance, height) : nearest;
        }
    }
    return nearest;
}

/* Whether the first triangle that a sphere meets on its way has its back to it, and so lets it in.
 */
static bool comes_from_behind(const subject *open, tn_vec3 start, tn_vec3 end, float radius)
{
    for (int step = 0; step <= 64; step++) {
        const double distance =
            search_around(open, dvec_from(tn_lerp(start, end, (float)step / 64)));
        if (fabs(distance) < (double)radius) {
            return distance < 0;
        }
    }
    return false;
}

static void they_load_with_their_counts(void **state)
{
    for (uint32_t i = 0; i < TN_COUNT(samples); i++) {
        subject open = open_sample(&samples[i]);
        const tn_geometry *geometry = open.world->geometry(open.world);
        assert_contains(geometry->summary, text_of("%u vertices, %u triangles", samples[i].vertices,
                                                   samples[i].triangles));
        uint32_t unlisted = samples[i].triangles;
        for (uint32_t k = 0; k < geometry->groups[0].mesh_count; k++) {
            unlisted -= geometry->groups[0].meshes[k].triangle_count;
        }
        uint32_t without_area = 0;
        for (uint32_t k = 0; k < open.model.triangle_count; k++) {
            without_area += dvec_length(normal_of(&open, k)) == 0;
        }
        assert_int_equal(unlisted, without_area);
        close_sample(&open);
    }
}

static void rays_stop_where_a_search_of_every_triangle_says(void **state)
{
    for (uint32_t i = 0; i < TN_COUNT(samples); i++) {
        subject open = open_sample(&samples[i]);
        int hits = 0;
        for (int ray = 0; ray < 600; ray++) {
            const tn_vec3 start = near_a_triangle(&open, 2);
            const tn_vec3 end = scatter(&open, start, 15);
            const dvec move = dvec_sub(dvec_from(end), dvec_from(start));
            const double expected = search_along(&open, dvec_from(start), move);
            if (!isnan(expected)) {
                const tn_trace_hit hit =
                    tn_world_trace(open.world, tn_hull_ray(), start, end, TN_CONTENTS_SOLID);
                assert_near(hit.fraction, expected, SKIN / 4 / dvec_length(move));
                hits += expected < 1;
            }
        }
        assert_above(hits, 60);
        close_sample(&open);
    }
}

static void spheres_stop_a_skin_short_and_overlap_by_their_depth(void **state)
{
    const float radius = 0.4f;
    for (uint32_t i = 0; i < TN_COUNT(samples); i++) {
        subject open = open_sample(&samples[i]);
        int overlaps = 0;
        int stops = 0;
        for (int sphere = 0; sphere < 400; sphere++) {
            const tn_vec3 start = near_a_triangle(&open, 1);
            const double distance = search_around(&open, dvec_from(start));
            if (distance > 0 && distance < (double)radius) {
                const tn_contact_request request =
                    tn_contacts_at(tn_hull_sphere(radius), start, TN_CONTENTS_SOLID);
                tn_contact deepest;
                assert_int_equal(open.world->contacts(open.world, &request, &deepest, 1), 1);
                assert_near(deepest.depth, (double)radius - distance, SKIN / 2);
                assert_near(search_around(&open, dvec_from(deepest.point)), 0, 1e-4);
                overlaps++;
            } else if (distance > (double)radius + SKIN) {
                const tn_trace_hit hit =
                    tn_world_trace(open.world, tn_hull_sphere(radius), start,
                                   scatter(&open, start, 2), TN_CONTENTS_SOLID);
                const double left = search_around(&open, dvec_from(hit.position));
                if (left > (double)radius ||
                    !comes_from_behind(&open, start, hit.position, radius)) {
                    assert_between(fabs(left) - (double)radius, 0,
                                   hit.fraction < 1 ? 1.1 * SKIN : (double)INFINITY);
                    stops += hit.fraction < 1;
                }
            }
        }
        assert_above(overlaps, 20);
        assert_above(stops, 10);
        close_sample(&open);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_load_with_their_counts),
        cmocka_unit_test(rays_stop_where_a_search_of_every_triangle_says),
        cmocka_unit_test(spheres_stop_a_skin_short_and_overlap_by_their_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
