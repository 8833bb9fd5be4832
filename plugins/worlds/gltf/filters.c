#include "filters.h"

#define MOST_FILTERS 63u
#define MOST_SYSTEMS 256u

typedef struct filter {
    list systems, wanted, unwanted;
} filter;

static bool is_same_list(list a, list b)
{
    return a.json == b.json || json_equal(a.json, b.json);
}

static bool is_same(const filter *a, const filter *b)
{
    return is_same_list(a->systems, b->systems) && is_same_list(a->wanted, b->wanted) &&
           is_same_list(a->unwanted, b->unwanted);
}

static bool share_a_name(list a, list b)
{
    for (uint32_t i = 0; i < a.count; i++) {
        for (uint32_t k = 0; k < b.count; k++) {
            if (json_equal(json_array_get(a.json, i), json_array_get(b.json, k))) {
                return true;
            }
        }
    }
    return false;
}

/* What is in no system meets everything, as what has no filter does. */
static bool accepts(const filter *own, const filter *other)
{
    return other->systems.count == 0 ||
           ((!own->wanted.json || share_a_name(own->wanted, other->systems)) &&
            !share_a_name(own->unwanted, other->systems));
}

/* Its index among the distinct ones, to which it is added if it is new. */
static uint32_t classify(document *file, entry listed, filter *distinct, uint32_t *count)
{
    const filter read = {entry_list(file, listed, "collisionSystems"),
                         entry_list(file, listed, "collideWithSystems"),
                         entry_list(file, listed, "notCollideWithSystems")};
    for (uint32_t i = 0; i < *count; i++) {
        if (is_same(&distinct[i], &read)) {
            return i;
        }
    }
    if (*count == MOST_FILTERS ||
        (uint64_t)read.systems.count + read.wanted.count + read.unwanted.count > MOST_SYSTEMS) {
        document_refuse(file, listed, "a file may have %u different filters, of %u names each",
                        MOST_FILTERS, MOST_SYSTEMS);
        return 0;
    }
    distinct[*count] = read;
    return (*count)++;
}

const filter_bits *filters_read(document *file, const dialect dialects[DIALECT_COUNT])
{
    const uint32_t total = dialects[0].filters.count + dialects[1].filters.count;
    filter_bits *bits = document_allocate(file, total * sizeof *bits);
    filter distinct[MOST_FILTERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < total && document_ok(file); i++) {
        const dialect *family = &dialects[i >= dialects[1].first_filter];
        const entry listed = list_entry(file, family->filters, i - family->first_filter);
        bits[i].category = UINT64_C(2) << classify(file, listed, distinct, &count);
    }
    uint64_t masks[MOST_FILTERS] = {0};
    for (uint32_t a = 0; a < count; a++) {
        masks[a] = UINT64_MAX;
        for (uint32_t b = 0; b < count; b++) {
            if (!accepts(&distinct[a], &distinct[b]) || !accepts(&distinct[b], &distinct[a])) {
                masks[a] &= ~(UINT64_C(2) << b);
            }
        }
    }
    for (uint32_t i = 0; i < total && document_ok(file); i++) {
        bits[i].mask = masks[__builtin_ctzll(bits[i].category) - 1];
        bits[i] = bits[i].mask == UINT64_MAX ? NO_FILTER : bits[i];
    }
    return bits;
}
