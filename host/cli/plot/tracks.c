#include "tracks.h"

#include <stdlib.h>
#include <tenon/vehicles.h>

#define MOST_INTERVALS 2000u  /* some for every pixel of a chart */
#define MOST_BODY_TRACKS 200u /* the rest are kept for actors and vehicles that come later */

static bool make_room_for_slot(tracks *all, uint32_t slot)
{
    if (slot < all->seen_count) {
        return true;
    }
    const uint32_t count = 2 * slot + 1;
    tn_id *larger = realloc(all->seen, count * sizeof(tn_id));
    if (!larger) {
        return false;
    }
    memset(larger + all->seen_count, 0, (count - all->seen_count) * sizeof(tn_id));
    all->seen = larger;
    all->seen_count = count;
    return true;
}

/* Starts a track if the object is new and moves. False when memory runs out. */
static bool meet(tracks *all, const session *state, tn_id id)
{
    const uint32_t slot = tn_id_slot(id);
    if (!make_room_for_slot(all, slot)) {
        return false;
    }
    if (all->seen[slot] == id) {
        return true;
    }
    all->seen[slot] = id;
    const tn_object object = tn_body_read(state->bodies, id);
    if (object.kind == TN_BODY_FIXED || object.kind == TN_BODY_SENSOR) {
        return true;
    }
    tn_vehicle vehicle;
    const bool is_driven =
        object.kind == TN_BODY_ACTOR || tn_vehicle_find(state->host, id, &vehicle);
    const bool is_thinned = !is_driven && all->bodies_met++ % all->thinning != 0;
    if (is_thinned || all->count >= (is_driven ? MOST_TRACKS : MOST_BODY_TRACKS)) {
        all->left_out++;
        return true;
    }
    track *added = &all->items[all->count++];
    *added = (track){
        .id = id, .is_driven = is_driven, .samples = calloc(MOST_INTERVALS + 2, sizeof(sample))};
    if (*object.name) {
        (void)snprintf(added->name, sizeof added->name, "%s", object.name);
    } else {
        (void)snprintf(added->name, sizeof added->name, "#%u", slot);
    }
    return added->samples != NULL;
}

tn_status tracks_begin(tracks *all, const session *state, uint64_t ticks, tn_error *error)
{
    all->first_tick = tn_sim_ticks(state->sim);
    all->last_tick = all->first_tick + ticks;
    all->stride = ticks / MOST_INTERVALS + 1;
    uint32_t movers = 0;
    for (tn_id id = TN_ID_NONE; (id = state->bodies->next(state->bodies, id));) {
        const uint32_t kind = tn_body_read(state->bodies, id).kind;
        movers += kind != TN_BODY_FIXED && kind != TN_BODY_SENSOR;
    }
    all->thinning = movers > MOST_BODY_TRACKS ? (movers - 1) / MOST_BODY_TRACKS + 1 : 1;
    return tracks_sample(all, state, error);
}

tn_status tracks_sample(tracks *all, const session *state, tn_error *error)
{
    const uint64_t tick = tn_sim_ticks(state->sim);
    if ((tick - all->first_tick) % all->stride != 0 && tick != all->last_tick) {
        return TN_OK;
    }
    for (tn_id id = TN_ID_NONE; (id = state->bodies->next(state->bodies, id));) {
        if (!meet(all, state, id)) {
            return tn_fail_memory(error);
        }
    }
    const tn_vec3 origin = session_origin(state);
    for (track *path = all->items; path < all->items + all->count; path++) {
        const tn_object object = tn_body_read(state->bodies, path->id);
        if (object.id == TN_ID_NONE) {
            continue;
        }
        const tn_vec3 position = tn_add(object.pose.position, origin);
        if (path->count > 0) {
            const tn_vec3 before = path->samples[path->count - 1].position;
            path->distance += tn_length(tn_sub(position, before));
        }
        path->samples[path->count++] =
            (sample){(float)tick * state->host->dt, position, tn_length(object.velocity)};
    }
    return TN_OK;
}

static int by_rank(const void *first, const void *second)
{
    const track *a = first, *b = second;
    if (a->is_driven != b->is_driven) {
        return a->is_driven ? -1 : 1;
    }
    if (!a->is_driven && a->distance != b->distance) {
        return a->distance > b->distance ? -1 : 1;
    }
    return (a->id > b->id) - (a->id < b->id);
}

void tracks_rank(tracks *all)
{
    qsort(all->items, all->count, sizeof(track), by_rank);
}

void tracks_release(tracks *all)
{
    for (uint32_t i = 0; i < all->count; i++) {
        free(all->items[i].samples);
    }
    free(all->seen);
}
