#include "pairing.h"

/* A new item in a hash table's chain, and the head of the chain with its number. */
typedef struct chain_link {
    uint64_t key;
    uint32_t next, head;
} chain_link;

static void pair_in_round(pairing *pairs, chain_link *links, uint32_t round, pairing_key key,
                          const void *context)
{
    const uint32_t count = pairs->partners[1].count;
    for (uint32_t i = 0; i < count; i++) {
        links[i].head = UNPAIRED;
    }
    for (uint32_t i = count; i-- > 0;) {
        links[i].key = pairs->partners[1].items[i] == UNPAIRED ? key(context, round, 1, i) : 0;
        if (links[i].key) {
            links[i].next = links[links[i].key % count].head;
            links[links[i].key % count].head = i;
        }
    }
    for (uint32_t i = 0; i < pairs->partners[0].count; i++) {
        const uint64_t wanted =
            pairs->partners[0].items[i] == UNPAIRED ? key(context, round, 0, i) : 0;
        uint32_t *link = wanted ? &links[wanted % count].head : NULL;
        while (link && *link != UNPAIRED && links[*link].key != wanted) {
            link = &links[*link].next;
        }
        if (link && *link != UNPAIRED) {
            pairs->partners[0].items[i] = *link;
            pairs->partners[1].items[*link] = i;
            *link = links[*link].next;
        }
    }
}

bool pair_up(const tn_host *host, pairing *pairs, const uint32_t counts[2], uint32_t rounds,
             pairing_key key, const void *context)
{
    for (uint32_t side = 0; side < 2; side++) {
        if (!ARRAY_RESERVE(host, &pairs->partners[side], counts[side])) {
            return false;
        }
        pairs->partners[side].count = counts[side];
        for (uint32_t i = 0; i < counts[side]; i++) {
            pairs->partners[side].items[i] = UNPAIRED;
        }
    }
    if (counts[1] == 0) {
        return true;
    }
    chain_link *links = host->allocate(host, counts[1] * sizeof *links);
    for (uint32_t round = 0; links && round < rounds; round++) {
        pair_in_round(pairs, links, round, key, context);
    }
    const bool fitted = links;
    host->release(host, links);
    return fitted;
}

void pairing_release(const tn_host *host, pairing *pairs)
{
    ARRAY_RELEASE(host, &pairs->partners[0]);
    ARRAY_RELEASE(host, &pairs->partners[1]);
}
