#include "footing.h"

#define RINGS 24 /* of columns around the middle */
#define MOST_FLOORS 32u
#define LEVEL_NORMAL 0.9f
#define WALKABLE_NORMAL 0.71f

typedef struct footing_search {
    const tn_world *world;
    tn_hull person;
    float metre, top, bottom;
} footing_search;

static tn_trace_hit move(const footing_search *search, tn_vec3 from, tn_vec3 by)
{
    return tn_world_trace(search->world, search->person, from, tn_add(from, by), TN_MASK_PLAYER);
}

static bool has_ceiling(const footing_search *search, tn_vec3 feet)
{
    return move(search, feet, tn_vec(0, 0, search->top - feet.z)).fraction < 1;
}

/* Whether there is ground two metres to every side with nothing in the way, and if asked a ceiling
 * over it. */
static bool is_open(const footing_search *search, tn_vec3 feet, bool indoors)
{
    static const tn_vec3 ways[] = {{2, 0, 0}, {-2, 0, 0}, {0, 2, 0}, {0, -2, 0}};
    const tn_vec3 raised = tn_add(feet, tn_vec(0, 0, 0.45f * search->metre));
    bool open = true;
    for (uint32_t i = 0; i < TN_COUNT(ways) && open; i++) {
        const tn_trace_hit aside = move(search, raised, tn_scale(ways[i], search->metre));
        open = aside.fraction == 1 && !aside.flags &&
               move(search, aside.position, tn_vec(0, 0, -search->metre)).normal.z > LEVEL_NORMAL &&
               (!indoors || has_ceiling(search, aside.position));
    }
    return open;
}

/* Of props, which the player would otherwise weigh on, or have fall on them. */
static bool is_out_of_the_way(const footing_search *search, const tn_trace_hit *floor)
{
    const tn_vec3 above = {floor->position.x, floor->position.y, search->top};
    const tn_trace_hit prop =
        tn_world_trace(search->world, search->person, floor->position, above, TN_CONTENTS_PROP);
    return !(floor->contents & TN_CONTENTS_PROP) && prop.fraction == 1 && !prop.flags;
}

/* The highest floor that has a ceiling, so as not to start on a roof, or else the top. A lower
 * floor without a ceiling lies buried under one-sided ground. */
static bool search_column(const footing_search *search, float x, float y, bool must_be_open,
                          tn_vec3 *feet)
{
    bool found = false;
    tn_vec3 from = {x, y, search->top};
    for (uint32_t i = 0; i < MOST_FLOORS && from.z > search->bottom; i++) {
        const tn_trace_hit hit = move(search, from, tn_vec(0, 0, search->bottom - from.z));
        if (hit.normal.z > WALKABLE_NORMAL && is_out_of_the_way(search, &hit) &&
            (i == 0 || has_ceiling(search, hit.position)) &&
            !search->world->contents(search->world, hit.position, TN_MASK_LIQUID) &&
            tn_world_fits(search->world, search->person, hit.position, TN_MASK_PLAYER) &&
            (!must_be_open || is_open(search, hit.position, i > 0))) {
            *feet = hit.position;
            found = true;
            if (has_ceiling(search, hit.position)) {
                break;
            }
        }
        from.z = hit.position.z - search->person.bounds.max.z;
    }
    return found;
}

tn_vec3 find_footing(const tn_world *world, tn_bounds bounds, float metre)
{
    const footing_search search = {
        world,
        tn_hull_box(tn_vec(-metre / 2, -metre / 2, 0), tn_vec(metre / 2, metre / 2, 1.9f * metre)),
        metre, bounds.max.z + metre, bounds.min.z - metre};
    const tn_vec3 middle = tn_bounds_centre(bounds);
    const tn_vec3 step = tn_scale(tn_bounds_half(bounds), 1.0f / (RINGS + 1));
    tn_vec3 feet = {bounds.min.x - metre, middle.y, search.top}; /* with no floor, beside it all */
    for (int pass = 0; pass < 2 * (RINGS + 1); pass++) {
        const int ring = pass % (RINGS + 1);
        for (int i = -ring; i <= ring; i++) {
            for (int k = -ring; k <= ring; k += i == -ring || i == ring ? 1 : 2 * ring) {
                if (search_column(&search, middle.x + (float)i * step.x,
                                  middle.y + (float)k * step.y, pass <= RINGS, &feet)) {
                    return feet;
                }
            }
        }
    }
    return feet;
}

bool lies_on_its_side(const tn_group *level)
{
    double whole = 0, floors = 0, sideways = 0;
    for (uint32_t i = 0; i < level->mesh_count; i++) {
        const tn_mesh *mesh = &level->meshes[i];
        for (size_t k = 0; k < 3 * (size_t)mesh->triangle_count; k += 3) {
            const tn_vec3 corner = mesh->vertices[mesh->indices[k]];
            const tn_vec3 facing = tn_cross(tn_sub(mesh->vertices[mesh->indices[k + 1]], corner),
                                            tn_sub(mesh->vertices[mesh->indices[k + 2]], corner));
            const float area = tn_length(facing);
            whole += area;
            floors += facing.z > LEVEL_NORMAL * area ? area : 0;
            sideways -= facing.y; /* The file's z has become -y. */
        }
    }
    return sideways > whole / 2 && floors < sideways / 10;
}
