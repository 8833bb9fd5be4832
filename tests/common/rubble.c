/* Traces through a heap of overlapping brushes and triangles, full of sharp creases. */
#include "site.h"

#include "common/math/convex_hull.h"

#define PIECES 120

/* Group 1 has all the pieces, and group 2 + i has piece i alone. */
static level *build_rubble(const tn_host *host)
{
    level_builder *builder = level_begin(host);
    uint64_t seed = 11;
    uint32_t all = 0, own = 0;
    assert_ok(level_add_group(builder, &all, &error));
    for (int i = 0; i < PIECES; i++) {
        const tn_vec3 centre = random_vector(&seed, 300);
        tn_vec3 points[7];
        for (int k = 0; k < 7; k++) {
            points[k] = tn_add(centre, random_vector(&seed, 100));
        }
        assert_ok(level_add_group(builder, &own, &error));
        tn_convex *convex = NULL;
        assert_ok(polytope_from_points(host, points, 7, &convex, &error));
        static const uint32_t two_sheets[] = {0, 1, 2, 0, 2, 1, 0, 1, 3, 0, 3, 1};
        const tn_mesh mesh = {points, two_sheets, 4, 4, TN_CONTENTS_SOLID, 0};
        for (int copy = 0; copy < 2; copy++) {
            if (i % 3) {
                add_convex(builder, copy ? own : all, convex, TN_CONTENTS_SOLID);
            } else {
                assert_ok(level_add_mesh(builder, copy ? own : all, &mesh, &error));
            }
        }
        host->release(host, convex);
    }
    return finish_level(builder);
}

static tn_trace_hit trace(const level *rubble, const tn_trace_request *request)
{
    tn_trace_hit hit;
    level_world(rubble)->trace(level_world(rubble), request, &hit);
    return hit;
}

static tn_trace_request random_request(int trial, tn_vec3 origin, uint64_t *seed)
{
    const tn_vec3 start = tn_add(origin, random_vector(seed, 400));
    const tn_vec3 end = tn_add(origin, random_vector(seed, 200));
    tn_trace_request request = tn_trace_between(site_hull(&(site){.inch = 1}, trial % HULL_KINDS),
                                                start, end, TN_MASK_SOLID);
    request.filter.group = 1;
    request.filter.pose = (tn_pose){origin, trial % 3 ? tn_quat_identity() : random_rotation(seed)};
    return request;
}

static void the_tree_finds_what_the_pieces_do_one_by_one(void **state)
{
    const tn_host *host = fake_host_open(INCHES);
    level *rubble = build_rubble(host);
    uint64_t seed = 12;
    for (int trial = 0; trial < 1000; trial++) {
        tn_trace_request request = random_request(trial, tn_vec(0, 0, 0), &seed);
        const tn_trace_hit hit = trace(rubble, &request);
        uint32_t flags = 0;
        float first = 1;
        bool among_them = false;
        for (request.filter.group = 2; request.filter.group < 2 + PIECES; request.filter.group++) {
            const tn_trace_hit alone = trace(rubble, &request);
            flags |= alone.flags;
            first = tn_min(first, alone.fraction);
            among_them |= alone.fraction == hit.fraction && tn_vec_equal(alone.normal, hit.normal);
        }
        assert_int_equal(hit.flags, flags);
        assert_true(among_them);
        assert_near(hit.fraction, first, SKIN / tn_length(tn_sub(request.end, request.start)));
    }
    level_destroy(rubble);
    fake_host_close(host);
}

/* Keeps pushing into whatever it hits, which ends in creases and corners. */
static void both_widths_give_the_same_bits_and_every_stop_is_a_legal_start(void **state)
{
    const tn_host *hosts[] = {fake_host_open(INCHES), fake_host_open(INCHES)};
    fake_of(hosts[1])->host.cpu = 0;
    level *rubble[] = {build_rubble(hosts[0]), build_rubble(hosts[1])};
    assert_int_equal(level_world(rubble[0])->trace != level_world(rubble[1])->trace,
                     (hosts[0]->cpu & TN_CPU_AVX2) != 0);
    const uint64_t allocations = fake_of(hosts[0])->memory.allocations;
    static const float origins[] = {0, 16000, -65000, 0, 65000};
    uint64_t seed = 13;
    int hits = 0;
    for (int trial = 0; trial < 1500; trial++) {
        const float far = origins[trial % 5];
        tn_trace_request request = random_request(trial, tn_vec(far, far, -far), &seed);
        const tn_vec3 push = tn_scale(tn_sub(request.end, request.start), 0.1f);
        for (int step = 0; step < 60; step++) {
            const tn_trace_hit hit = trace(rubble[0], &request);
            const tn_trace_hit narrow = trace(rubble[1], &request);
            assert_memory_equal(&hit, &narrow, offsetof(tn_trace_hit, material));
            if (hit.flags) {
                assert_int_equal(step, 0);
                break;
            }
            hits += hit.fraction < 1;
            request.start = hit.position;
            request.end =
                tn_add(hit.position, tn_add_scaled(push, hit.normal, -tn_dot(push, hit.normal)));
        }
    }
    assert_above(hits, 10000);
    assert_int_equal(fake_of(hosts[0])->memory.allocations, allocations);
    for (int i = 0; i < 2; i++) {
        level_destroy(rubble[i]);
        fake_host_close(hosts[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_finds_what_the_pieces_do_one_by_one),
        cmocka_unit_test(both_widths_give_the_same_bits_and_every_stop_is_a_legal_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
