/* The order of the scene's worlds breaks ties and is part of its state, so a rollback has to put
 * each chunk back where it was among the others. */
#include "shelf.h"

#include "common/base/hash.h"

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

uint64_t digest_of_others(const shelf *chunks)
{
    uint64_t digest = HASH_START;
    for (other_world at = {0}; next_other(chunks, &at);) {
        digest = hash_mix(digest, at.world->geometry(at.world)->hash);
    }
    return digest;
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
