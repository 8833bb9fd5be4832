#include "contacts.h"

/* Only what is in use is copied, so the rest need never be touched, and then takes no memory. */
static bool enlarge(const tn_host *host, array_handle array, uint32_t capacity)
{
    if (capacity <= *array.capacity) {
        return true;
    }
    void *larger = host->allocate(host, (uint64_t)capacity * array.item_size);
    void *old = NULL;
    if (!larger) {
        return false;
    }
    memcpy(&old, array.items, sizeof old);
    if (*array.count > 0) {
        memcpy(larger, old, *array.count * array.item_size);
    }
    host->release(host, old);
    memcpy(array.items, &larger, sizeof larger);
    *array.capacity = capacity;
    return true;
}

bool contacts_reserve(const tn_host *host, rigid_store *store, uint32_t count)
{
    count = count > store->contacts.capacity ? count : store->contacts.capacity;
    return enlarge(host, ARRAY_HANDLE(&store->manifolds), count) &&
           enlarge(host, ARRAY_HANDLE(&store->extras), count) &&
           enlarge(host, ARRAY_HANDLE(&store->spare_contacts), count) &&
           enlarge(host, ARRAY_HANDLE(&store->contacts), count);
}

void contacts_settle(rigid_store *store, uint32_t claims)
{
    const uint32_t spare = store->spare_contacts.count;
    store->contacts.count += claims > spare ? claims - spare : 0;
    store->manifolds.count = store->extras.count = store->contacts.count;
    store->spare_contacts.count = claims > spare ? 0 : spare - claims;
}

void contacts_empty(rigid_store *store, body_pair *pair)
{
    FOR_EACH_CONTACT (place, store, pair) {
        contact_empty(&store->contacts.items[place], pair);
    }
    pair->manifold_count = 0;
}

bool pair_is_touching(const rigid_store *store, const body_pair *pair)
{
    FOR_EACH_CONTACT (place, store, pair) {
        if (store->contacts.items[place].flags & CONTACT_TOUCHING) {
            return true;
        }
    }
    return false;
}
