#include "view.h"

#include "placement.h"
#include "search.h"

static const float PASSING_SKINS = 0.625f;
static const float ROUNDING = 5e-7f; /* of a few float sums, as a share of the coordinates */

static const tn_geometry *no_geometry(const tn_world *world)
{
    (void)world;
    return NULL;
}

void view_begin(view *seen, const struct scene *scene, const object *viewer)
{
    seen->world = (tn_world){sizeof(tn_world), 0,          seen, view_trace, view_contacts,
                             view_contents,    no_geometry};
    seen->scene = scene;
    seen->viewer = viewer;
    seen->level_only = seen->knows_nearby = seen->buried = false;
    seen->nearby_count = seen->displaced_count = 0;
}

/* The bounds of an actor that is a box are its faces, and a query that does not approach a face
 * passes it at half a skin. In a crowd that rules out most neighbours. */
static float passing_margin(const view *seen, const object *item)
{
    const float whole = search_margin(seen);
    if (!item->actor || item->actor->state.mover.hull.kind != TN_HULL_BOX) {
        return whole;
    }
    const tn_vec3 far = tn_vec_abs(item->pose.position);
    return tn_min(PASSING_SKINS * seen->scene->skin + ROUNDING * (far.x + far.y + far.z), whole);
}

static void list_nearby(void *context, uint32_t slot)
{
    view *seen = context;
    const object *item = &seen->scene->now.objects.items[slot];
    if (!viewer_meets(seen, item)) {
        return;
    }
    if (seen->nearby_count < MOST_NEARBY) {
        const tn_bounds bounds = object_bounds(item, item->pose);
        seen->nearby[seen->nearby_count++] =
            (neighbour){quad_box_grow(quad_box_load(&bounds), passing_margin(seen, item)), slot};
    } else {
        seen->knows_nearby = false;
    }
}

void view_learn_neighbourhood(view *seen, tn_bounds bounds)
{
    seen->neighbourhood = quad_box_grow(quad_box_load(&bounds), -search_margin(seen));
    seen->knows_nearby = true;
    seen->nearby_count = 0;
    moving_tree_sweep(&seen->scene->now.tree, bounds, tn_vec(0, 0, 0), list_nearby, seen);
}

/* Counts the objects that do not fit the list. */
static void displace_object(search *query, const object *item)
{
    view *seen = query->answer;
    const tn_vec3 by = query->count == 0 ? way_clear(seen, item, query->request) : tn_vec(0, 0, 0);
    const uint32_t index = displaced_index(seen, item->id);
    if (tn_dot(by, by) == 0) {
        return;
    }
    if (index == MOST_DISPLACED) {
        query->count++;
        return;
    }
    seen->displaced_count += index == seen->displaced_count;
    seen->displaced[index] = (displaced){item->id, by};
}

void view_make_room(view *seen, tn_hull hull, tn_vec3 position, uint32_t contents, tn_id kept)
{
    const tn_contact_request burial = tn_contacts_at(hull, position, contents);
    tn_contact_request request = burial;
    request.filter.ignore = &kept;
    request.filter.ignore_count = 1;
    search query = {seen, &request.filter, displace_object, &request, seen, seen->buried, 0};
    search_objects(&query, tn_bounds_shift(hull.bounds, position), tn_vec(0, 0, 0));
    if (query.count > 0) {
        seen->buried = true;
        seen->burial = burial;
        seen->unburied = kept;
        seen->displaced_count = 0;
    }
}
