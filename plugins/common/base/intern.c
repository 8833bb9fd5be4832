#include "intern.h"

#include "hash.h"

static interned **bucket_of(const intern_table *table, uint64_t hash)
{
    return &table->buckets.items[hash % table->buckets.count];
}

static void enter(intern_table *table, interned *item)
{
    interned **bucket = bucket_of(table, item->hash);
    item->next = *bucket;
    *bucket = item;
}

/* Empties the buckets, and returns all the things as one chain. */
static interned *take_all(intern_table *table)
{
    interned *all = NULL;
    for (uint32_t i = 0; i < table->buckets.count; i++) {
        for (interned *item = NULL; (item = table->buckets.items[i]);) {
            table->buckets.items[i] = item->next;
            item->next = all;
            all = item;
        }
    }
    return all;
}

static void spread(intern_table *table, bool keys_changed)
{
    interned *next = take_all(table);
    table->buckets.count = table->buckets.capacity;
    for (interned *item = NULL; (item = next);) {
        next = item->next;
        item->hash = keys_changed ? hash_words(HASH_START, item->key, item->size) : item->hash;
        enter(table, item);
    }
}

void intern_rehash(intern_table *table)
{
    spread(table, true);
}

void *intern_take(const tn_host *host, intern_table *table, const void *key, uint64_t size,
                  size_t item_size)
{
    const uint64_t hash = hash_words(HASH_START, key, size);
    for (interned *item = table->count ? *bucket_of(table, hash) : NULL; item; item = item->next) {
        if (item->hash == hash && item->size == size && memcmp(item->key, key, size) == 0) {
            item->users++;
            return item;
        }
    }
    if (!ARRAY_RESERVE(host, &table->buckets, table->count + 1)) {
        return NULL;
    }
    if (table->buckets.count < table->buckets.capacity) {
        spread(table, false);
    }
    const size_t alignment = _Alignof(max_align_t);
    const size_t head = (item_size + alignment - 1) / alignment * alignment;
    interned *item = host->allocate(host, head + size);
    if (item) {
        *item = (interned){NULL, hash, size, memcpy((uint8_t *)item + head, key, size), 1};
        enter(table, item);
        table->count++;
    }
    return item;
}

void intern_give_back(const tn_host *host, intern_table *table, interned *item)
{
    if (--item->users > 0) {
        return;
    }
    interned **link = bucket_of(table, item->hash);
    while (*link != item) {
        link = &(*link)->next;
    }
    *link = item->next;
    table->count--;
    host->release(host, item);
}
