#include "shelf.h"

#include "common/base/hash.h"

static void destroy_chunk(const tn_host *host, kept_chunk *chunk)
{
    level_destroy(chunk->built);
    host->release(host, chunk->bytes);
    host->release(host, chunk);
}

/* Takes over the bytes. Any thread. */
static tn_status make_chunk(shelf *chunks, uint8_t *bytes, uint32_t size, kept_chunk **made,
                            tn_error *error)
{
    const tn_host *host = chunks->host;
    kept_chunk *chunk = host->allocate(host, sizeof *chunk);
    if (!chunk) {
        host->release(host, bytes);
        return tn_fail_memory(error);
    }
    chunk->bytes = bytes;
    const tn_status status = parts_unpack(host, bytes, size, &chunk->built, &chunk->site, error);
    if (status != TN_OK) {
        destroy_chunk(host, chunk);
        return status;
    }
    chunk->shown = (tn_world_chunk){hash_words(HASH_START, bytes, size), level_world(chunk->built),
                                    bytes, size, 0};
    chunk->next = atomic_load(&chunks->arrivals);
    while (!atomic_compare_exchange_weak(&chunks->arrivals, &chunk->next, chunk)) {
    }
    *made = chunk;
    return TN_OK;
}

/* The whole list, with those that other threads have brought. */
static kept_chunk **all_kept(shelf *chunks)
{
    for (kept_chunk *chunk = atomic_exchange(&chunks->arrivals, NULL), *next; chunk; chunk = next) {
        next = chunk->next;
        chunk->next = chunks->kept;
        chunks->kept = chunk;
    }
    return &chunks->kept;
}

kept_chunk *shelf_find(shelf *chunks, uint64_t key)
{
    kept_chunk *chunk = *all_kept(chunks);
    while (chunk && chunk->shown.key != key) {
        chunk = chunk->next;
    }
    return chunk;
}

/* Its place among those in the level, or their count. */
static uint32_t place_of(const shelf *chunks, uint64_t key)
{
    uint32_t index = 0;
    while (index < chunks->added.count && chunks->added.items[index]->shown.key != key) {
        index++;
    }
    return index;
}

tn_status shelf_add(shelf *chunks, kept_chunk *chunk, tn_error *error)
{
    if (place_of(chunks, chunk->shown.key) < chunks->added.count) {
        return tn_fail(error, TN_BAD_INPUT, "a chunk of the same parts is in the level already");
    }
    if (!ARRAY_PUSH(chunks->host, &chunks->added, chunk)) {
        return tn_fail_memory(error);
    }
    const tn_status status =
        chunks->origin->add_world(chunks->origin, chunk->shown.world, &chunk->site, error);
    chunks->added.count -= status != TN_OK;
    return status;
}

void shelf_remove(shelf *chunks, uint32_t index)
{
    kept_chunk **items = chunks->added.items;
    chunks->bodies->remove_world(chunks->bodies, items[index]->shown.world);
    for (chunks->added.count--; index < chunks->added.count; index++) {
        items[index] = items[index + 1];
    }
}

static void free_released(shelf *chunks)
{
    for (kept_chunk **link = all_kept(chunks), *chunk; (chunk = *link);) {
        const uint32_t index = chunk->is_released ? place_of(chunks, chunk->shown.key) : 0;
        if (chunk->is_released &&
            (index == chunks->added.count || chunks->added.items[index] != chunk)) {
            *link = chunk->next;
            destroy_chunk(chunks->host, chunk);
        } else {
            link = &chunk->next;
        }
    }
}

static tn_status prepare(const tn_chunks *table, const tn_world_chunk_parts *given,
                         const tn_world_chunk **prepared, tn_error *error)
{
    shelf *chunks = table->self;
    *prepared = NULL;
    if (given->size == 0) {
        return tn_fail(error, TN_BAD_INPUT, "set tn_world_chunk_parts.size to the struct's sizeof");
    }
    tn_world_chunk_parts parts;
    tn_widen(&parts, sizeof parts, given);
    uint8_t *bytes = NULL;
    uint32_t size = 0;
    kept_chunk *chunk = NULL;
    tn_status status = parts_pack(chunks->host, &parts, &bytes, &size, error);
    status = status == TN_OK ? make_chunk(chunks, bytes, size, &chunk, error) : status;
    *prepared = status == TN_OK ? &chunk->shown : NULL;
    return status;
}

static tn_status add(const tn_chunks *table, const uint8_t *bytes, uint32_t size, tn_error *error)
{
    shelf *chunks = table->self;
    if (!bytes || size == 0) {
        return tn_fail(error, TN_BAD_INPUT, "the chunk has no bytes");
    }
    kept_chunk *chunk = *all_kept(chunks);
    while (chunk && chunk->bytes != bytes) {
        chunk = chunk->next;
    }
    chunk = chunk ? chunk : shelf_find(chunks, hash_words(HASH_START, bytes, size));
    tn_status status = TN_OK;
    if (!chunk) {
        uint8_t *copy = chunks->host->allocate(chunks->host, size);
        status = copy ? make_chunk(chunks, memcpy(copy, bytes, size), size, &chunk, error)
                      : tn_fail_memory(error);
    }
    return status == TN_OK ? shelf_add(chunks, chunk, error) : status;
}

static void remove_by_key(const tn_chunks *table, uint64_t key)
{
    shelf *chunks = table->self;
    const uint32_t index = place_of(chunks, key);
    if (index < chunks->added.count) {
        shelf_remove(chunks, index);
        free_released(chunks);
    }
}

static void release(const tn_chunks *table, const tn_world_chunk *shown)
{
    shelf *chunks = table->self;
    for (kept_chunk *chunk = *all_kept(chunks); chunk; chunk = chunk->next) {
        chunk->is_released |= &chunk->shown == shown;
    }
    free_released(chunks);
}

tn_chunks chunks_table(shelf *chunks)
{
    return (tn_chunks){sizeof(tn_chunks), 0, chunks, prepare, add, remove_by_key, release};
}

void shelf_release(shelf *chunks)
{
    while (chunks->added.count > 0) {
        shelf_remove(chunks, chunks->added.count - 1);
    }
    for (kept_chunk *chunk = *all_kept(chunks), *next; chunk; chunk = next) {
        next = chunk->next;
        destroy_chunk(chunks->host, chunk);
    }
    ARRAY_RELEASE(chunks->host, &chunks->added);
}
