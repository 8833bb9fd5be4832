/* Source's func_clip_vphysics: a wall that stops props, and lets actors and their shots through. */
#include "run.h"

enum {
    MOST_CLIPS_IN_LINE = 32
};

/* With a filter, it stops only the props that pass it. */
void sift_props(entities *all, const thing *clip)
{
    const tn_bodies *bodies = all->bodies;
    for (tn_id id = TN_ID_NONE; clip->now.body && (id = bodies->next_awake(bodies, id));) {
        const bool stops = passes_filter(all, clip->filter, id);
        if (stops != (bodies->collide(bodies, clip->now.body, id) != 0)) {
            note_status(all, bodies->ignore(bodies, clip->now.body, id, !stops, &all->error));
        }
    }
}

tn_id first_in_sight(const entities *all, tn_vec3 from, tn_vec3 to, uint32_t contents,
                     tn_id ignored)
{
    const tn_world *view = all->queries->view(all->queries);
    tn_id passed[MOST_CLIPS_IN_LINE + 1] = {ignored};
    tn_trace_request request = tn_trace_between(tn_hull_ray(), from, to, contents);
    request.filter.ignore = passed;
    for (uint32_t count = 1;; count++) {
        tn_trace_hit hit;
        request.filter.ignore_count = count;
        view->trace(view, &request, &hit);
        const thing *item = thing_behind(all, hit.object);
        if (!item || !(item->manners & STOPS_ONLY_PROPS) || count == TN_COUNT(passed)) {
            return hit.fraction < 1 ? hit.object : TN_ID_NONE;
        }
        passed[count] = hit.object;
    }
}
