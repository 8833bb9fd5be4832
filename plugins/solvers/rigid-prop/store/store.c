#include "shapes.h"

bool store_reserve_bodies(const tn_host *host, rigid_store *store, uint32_t count)
{
    if (!ARRAY_RESERVE(host, &store->bodies, count) || !bits_reserve(host, &store->awake, count) ||
        !bits_reserve(host, &store->driven, count) ||
        !bits_reserve(host, &store->ballasted, count) ||
        !bits_reserve(host, &store->searching, count)) {
        return false;
    }
    while (store->bodies.count < count) {
        store->bodies.items[store->bodies.count++] = (rigid_body){.id = TN_ID_NONE};
    }
    return true;
}

bool store_begin(const tn_host *host, rigid_store *store)
{
    *store = (rigid_store){0};
    if (!store_reserve_bodies(host, store, LEVEL + 1)) {
        return false;
    }
    store->bodies.items[LEVEL] = (rigid_body){.id = TN_ID_WORLD,
                                              .kind = TN_BODY_FIXED,
                                              .rotation = tn_quat_identity(),
                                              .outline = {.reach = INFINITY, .thickness = INFINITY},
                                              .first_end = NONE};
    return true;
}

void store_release(shape_library *library, rigid_store *store)
{
    colliders_release(library, &store->colliders);
    for (const array_handle *array = STORE_ARRAYS(store); array->items; array++) {
        void *items = NULL;
        memcpy(&items, array->items, sizeof items);
        library->host->release(library->host, items);
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): it takes the list to be empty. */
    memset(store, 0, sizeof *store);
}
