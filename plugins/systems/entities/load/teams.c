/* Doors that work as one: by their "team" key, in Quake by touching, and in Source by name. */
#include <tenon/nearest.h>

#include "common/spatial/tree.h"
#include "load.h"

#define FIELD_INCHES 60.0f
#define QUAKE_FIELD_HEIGHT_INCHES 8.0f
#define QUAKE3_FIELD_INCHES 120.0f
#define TOUCHING_INCHES 0.125f

/* Doors are counted from the level's first thing. */
typedef struct teaming {
    thing *things;
    uint32_t *leaders; /* of each: an earlier member of its team, or itself for the first */
    uint32_t door;     /* whose neighbours are being visited */
} teaming;

static uint32_t leader_of(const teaming *work, uint32_t door)
{
    while (work->leaders[door] != door) {
        door = work->leaders[door] = work->leaders[work->leaders[door]];
    }
    return door;
}

/* Swapping the successors of members of two rings makes one ring. */
static void join(const teaming *work, uint32_t a, uint32_t b)
{
    const uint32_t first = leader_of(work, a);
    const uint32_t second = leader_of(work, b);
    if (first != second) {
        work->leaders[first] = work->leaders[second] = first < second ? first : second;
        const uint32_t after_a = work->things[a].teammate;
        work->things[a].teammate = work->things[b].teammate;
        work->things[b].teammate = after_a;
    }
}

static bool links(const thing *item)
{
    return item->kind == KIND_DOOR && (item->traits & LINKS);
}

static bool join_neighbour(void *context, uint32_t other)
{
    const teaming *work = context;
    if (links(&work->things[other])) {
        join(work, work->door, other);
    }
    return true;
}

static bool join_by_touch(const loader *load, teaming *work, uint32_t count)
{
    uint32_t first = 0;
    while (first < count && !links(&work->things[first])) {
        first++;
    }
    if (first == count) {
        return true;
    }
    const tn_host *host = load->all->host;
    tn_bounds *bounds = host->allocate(host, count * sizeof *bounds);
    for (uint32_t i = 0; bounds && i < count; i++) {
        bounds[i] = work->things[i].bounds;
    }
    tree *places = bounds ? tree_build(host, bounds, count) : NULL;
    for (work->door = first; places && work->door < count; work->door++) {
        if (links(&work->things[work->door])) {
            tree_overlap(places, tn_bounds_grow(bounds[work->door], TOUCHING_INCHES * load->unit),
                         join_neighbour, work);
        }
    }
    host->release(host, places);
    host->release(host, bounds);
    return places != NULL;
}

static bool join_by_name(const loader *load, const teaming *work, uint32_t count)
{
    name_list teams = {0};
    bool fits = true;
    for (uint32_t i = 0; i < count && fits; i++) {
        const thing *door = &work->things[i];
        const char *team = door->kind == KIND_DOOR && !links(door) ? key_text(door, "team") : NULL;
        fits = !team || ARRAY_PUSH(load->all->host, &teams, (named_thing){team, i});
    }
    sort_names(&teams);
    for (uint32_t i = 1; i < teams.count; i++) {
        if (tn_same_name(teams.items[i - 1].name, teams.items[i].name)) {
            join(work, teams.items[i - 1].number, teams.items[i].number);
        }
    }
    ARRAY_RELEASE(load->all->host, &teams);
    return fits;
}

static void join_partners(const loader *load, const teaming *work, uint32_t count)
{
    for (uint32_t i = 0; in_source(load) && i < count; i++) {
        const thing *door = &work->things[i];
        if (door->kind != KIND_DOOR) {
            continue;
        }
        const uint32_t partners[] = {key_thing(load, door, "chainstodoor"),
                                     key_thing(load, door, "slavename"),
                                     is_class(door, "prop_door*") ? door->namesake : NO_THING};
        for (uint32_t j = 0; j < TN_COUNT(partners); j++) {
            if (partners[j] != NO_THING && load->all->things.items[partners[j]].kind == KIND_DOOR) {
                join(work, i, partners[j] - load->first);
            }
        }
    }
}

static tn_bounds field_around(const loader *load, tn_bounds doors)
{
    const tn_vec3 half = tn_bounds_half(doors);
    tn_vec3 reach = tn_vec(FIELD_INCHES, FIELD_INCHES,
                           load->game == TN_GAME_QUAKE ? QUAKE_FIELD_HEIGHT_INCHES : 0);
    if (load->game == TN_GAME_QUAKE3) {
        const tn_vec3 thinnest = half.x <= half.y && half.x <= half.z ? tn_vec(1, 0, 0)
                                 : half.y <= half.z                   ? tn_vec(0, 1, 0)
                                                                      : tn_vec(0, 0, 1);
        reach = tn_scale(thinnest, QUAKE3_FIELD_INCHES);
    }
    return tn_bounds_grow(
        tn_bounds_around(tn_bounds_centre(doors), tn_add_scaled(half, reach, load->unit)),
        load->rules->padding * load->unit);
}

/* The first member gets the one field, unless any member is opened in some other way. */
static void settle_team(const loader *load, thing *things, uint32_t first)
{
    tn_bounds bounds = things[first].bounds;
    float shortest = things[first].duration;
    uint32_t shared = things[first].traits;
    for (uint32_t i = things[first].teammate; i != first; i = things[i].teammate) {
        bounds = tn_bounds_merge(bounds, things[i].bounds);
        shortest = tn_min(shortest, things[i].duration);
        shared &= things[i].traits;
    }
    uint32_t i = first;
    do {
        things[i].traits &= ~(uint32_t)ON_NEARBY;
        things[i].duration = load->game == TN_GAME_QUAKE2 ? shortest : things[i].duration;
        i = things[i].teammate;
    } while (i != first);
    things[first].traits |= shared & ON_NEARBY;
    things[first].field = field_around(load, bounds);
}

void form_teams(loader *load)
{
    const tn_host *host = load->all->host;
    thing *things = load->all->things.items;
    const uint32_t count = load->end - load->first;
    teaming work = {things + load->first, host->allocate(host, count * sizeof(uint32_t)), 0};
    if (!have_memory(load->all, work.leaders != NULL)) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        work.leaders[i] = i;
    }
    have_memory(load->all, join_by_touch(load, &work, count) && join_by_name(load, &work, count));
    join_partners(load, &work, count);
    for (uint32_t i = 0; i < count; i++) {
        if (work.things[i].kind == KIND_DOOR && work.leaders[i] == i) {
            settle_team(load, things, load->first + i);
        }
    }
    host->release(host, work.leaders);
}
