/* The order of the scene's worlds breaks ties and is part of its state, so a rollback has to put
 * each chunk back where it was among the others. */
#include "shelf.h"

#include <float.h>

/* Walks the worlds that are no chunks. */
typedef struct other_world {
    const tn_world *world;
    uint32_t next;          /* among all the scene's */
    uint32_t chunks_before; /* so far */
} other_world;

static bool next_other(const shelf *chunks, other_world *at)
{
    while ((at->world = chunks->queries->world(chunks->queries, at->next++)) &&
           at->chunks_before < chunks->added.count &&
           chunks->added.items[at->chunks_before]->shown.world == at->world) {
        at->chunks_before++;
    }
    return at->world != NULL;
}

uint32_t place_among_others(const shelf *chunks, uint32_t index)
{
    uint32_t place = 0;
    for (other_world at = {0}; next_other(chunks, &at) && at.chunks_before <= index;) {
        place++;
    }
    return place;
}

/* A world's site, as the scene tells it: in floats, from an origin that may have shifted since. */
typedef struct told_site {
    tn_site origin;
    double offset[3];
} told_site;

static told_site site_of(const shelf *chunks, const tn_world *world)
{
    const tn_vec3 offset = chunks->origin->world_position(chunks->origin, world);
    return (told_site){chunks->origin->site(chunks->origin), {offset.x, offset.y, offset.z}};
}

static bool is_same_site(const told_site *a, const told_site *b)
{
    const double shift[] = {b->origin.x - a->origin.x, b->origin.y - a->origin.y,
                            b->origin.z - a->origin.z};
    bool is_same = true;
    for (uint32_t i = 0; i < TN_COUNT(shift); i++) {
        const double rounding = FLT_EPSILON * (fabs(a->offset[i]) + fabs(b->offset[i])) + FLT_MIN;
        is_same &= fabs(a->offset[i] - b->offset[i] - shift[i]) <= rounding;
    }
    return is_same;
}

bool transfer_others(transfer *way, const shelf *chunks)
{
    const uint32_t present = place_among_others(chunks, chunks->added.count);
    const uint32_t count = transfer_count(way, present, sizeof(uint64_t) + sizeof(told_site));
    bool is_same = count == present;
    other_world at = {0};
    for (uint32_t i = 0; i < count; i++) {
        const tn_world *world = i < present && next_other(chunks, &at) ? at.world : NULL;
        const uint64_t own_hash = world ? world->geometry(world)->hash : 0;
        const told_site own_site = site_of(chunks, world);
        uint64_t hash = own_hash;
        told_site site = own_site;
        TRANSFER_INTEGERS(way, hash);
        transfer_bytes(way, &site, sizeof site);
        is_same &= hash == own_hash && is_same_site(&site, &own_site);
    }
    return is_same;
}

/* The scene tells a world's site only as a float, which would not do to add it again. */
bool can_move_others(const shelf *chunks, uint32_t place)
{
    const tn_origin *origin = chunks->origin;
    uint32_t passed = 0;
    for (other_world at = {0}; next_other(chunks, &at);) {
        if (passed++ >= place && !tn_vec_equal(origin->world_position(origin, at.world),
                                               origin->world_position(origin, NULL))) {
            return false;
        }
    }
    return true;
}

/* The bodies that use its groups go with it, and the checkpoint brings them back. */
tn_status send_to_back(const shelf *chunks, uint32_t index, tn_error *error)
{
    const tn_world *world = chunks->queries->world(chunks->queries, index);
    chunks->bodies->remove_world(chunks->bodies, world);
    return chunks->bodies->add_world(chunks->bodies, world, error);
}
