#include "site.h"

#include "common/spatial/tree_nodes.h"

#define MOST_ITEMS 5000 /* enough for a packed tree */

typedef struct visits {
    uint8_t of_item[MOST_ITEMS];
    uint32_t count, limit;
} visits;

static bool count_visit(void *context, uint32_t item)
{
    visits *seen = context;
    seen->of_item[item]++;
    return ++seen->count < seen->limit;
}

static void assert_finds_only_the_labels(tree *items, uint32_t count)
{
    static uint32_t labels[MOST_ITEMS];
    for (uint32_t i = 0; i < count; i++) {
        labels[i] = i % 50 ? i % 4 : 4;
    }
    tree_label(items, labels);
    for (uint32_t wanted = 0; wanted < 8; wanted++) {
        visits seen = {.limit = UINT32_MAX};
        tree_search(items, (quad){0} - INFINITY, (quad){0} + INFINITY, wanted, NULL, count_visit,
                    &seen);
        for (uint32_t i = 0; i < count; i++) {
            assert_int_equal(seen.of_item[i], (labels[i] & wanted) != 0);
        }
    }
}

static void assert_finds_exactly_the_overlaps(const tn_bounds *bounds, uint32_t count)
{
    const tn_host *host = fake_host_open(METRES);
    tree *items = tree_build(host, bounds, count);
    uint64_t seed = 5;
    for (int trial = 0; trial < 50; trial++) {
        tn_bounds query =
            tn_bounds_around(random_vector(&seed, 100), tn_vec_abs(random_vector(&seed, 40)));
        if (trial == 0) {
            query = tn_bounds_grow(query, INFINITY);
        } else if (trial % 2 && count) {
            query.min = query.max = bounds[trial % count].max; /* touches */
        }
        visits seen = {.limit = UINT32_MAX};
        tree_overlap(items, query, count_visit, &seen);
        for (uint32_t i = 0; i < MOST_ITEMS; i++) {
            assert_int_equal(seen.of_item[i], i < count && tn_bounds_overlap(bounds[i], query));
        }
        visits first = {.limit = 1};
        tree_overlap(items, query, count_visit, &first);
        assert_int_equal(first.count, seen.count > 0);
    }
    assert_finds_only_the_labels(items, count);
    host->release(host, items);
    fake_host_close(host);
}

static void scattered_items_are_found_once_each(void **state)
{
    static tn_bounds bounds[MOST_ITEMS];
    uint64_t seed = 4;
    for (uint32_t i = 0; i < MOST_ITEMS; i++) {
        bounds[i] =
            tn_bounds_around(random_vector(&seed, 100), tn_vec_abs(random_vector(&seed, 9)));
    }
    static const uint32_t counts[] = {0, 1, 2, 8, 9, 65, MOST_ITEMS};
    for (uint32_t i = 0; i < TN_COUNT(counts); i++) {
        assert_finds_exactly_the_overlaps(bounds, counts[i]);
    }
}

static void equal_and_ever_larger_items_are_found_too(void **state)
{
    static tn_bounds bounds[MOST_ITEMS];
    assert_finds_exactly_the_overlaps(bounds, MOST_ITEMS);
    float size = 1e-30f;
    for (uint32_t i = 0; i < MOST_ITEMS; i++) {
        bounds[i] = (tn_bounds){{0, 0, 0}, {size, size, size}};
        size *= 1.05f;
    }
    assert_finds_exactly_the_overlaps(bounds, MOST_ITEMS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scattered_items_are_found_once_each),
        cmocka_unit_test(equal_and_ever_larger_items_are_found_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
