/* One step. All that can fail comes before anything moves, so a step that fails can be made again.
 */
#include "broad/broad.h"
#include "collide/narrow.h"
#include "solve/drags.h"
#include "solve/solve.h"

static void list_anew(const bits *set, index_list *list)
{
    list->count = 0;
    bits_list(set, list);
}

static void activate_driven_pairs(rigid_solver *rigid)
{
    for (uint32_t i = 0; i < rigid->driven.count; i++) {
        FOR_EACH_END (end, &rigid->store, rigid->driven.items[i]) {
            bits_add(&rigid->store.active, end / 2);
        }
    }
}

static bool reserve_pair_lists(rigid_solver *rigid)
{
    const tn_host *host = rigid->host;
    const uint32_t count = rigid->store.counts.pairs;
    return ARRAY_RESERVE(host, &rigid->active, count) &&
           ARRAY_RESERVE(host, &rigid->fresh, count) && ARRAY_RESERVE(host, &rigid->close, count) &&
           ARRAY_RESERVE(host, &rigid->seams, count);
}

static bool find_contacts(rigid_solver *rigid)
{
    rigid_store *store = &rigid->store;
    list_anew(&store->awake, &rigid->awake);
    list_anew(&store->driven, &rigid->driven);
    predict_travels(rigid);
    if (!find_pairs(rigid) || !reserve_pair_lists(rigid)) {
        return false;
    }
    activate_driven_pairs(rigid);
    list_anew(&store->active, &rigid->active);
    if (!update_contacts(rigid) || !smooth_seams(rigid)) {
        return false;
    }
    if (wake_those_met(rigid)) {
        list_anew(&store->awake, &rigid->awake);
        list_anew(&store->active, &rigid->active);
        rigid->close.count = rigid->active.count;
        memcpy(rigid->close.items, rigid->active.items, rigid->active.count * sizeof(uint32_t));
    }
    return true;
}

/* A touch that was held over from the last step can begin and end in this one. */
static bool reserve_report(rigid_solver *rigid)
{
    return ARRAY_RESERVE(rigid->host, &rigid->motions, rigid->awake.count) &&
           ARRAY_RESERVE(rigid->host, &rigid->touches, 2ull * rigid->store.contacts.count) &&
           ARRAY_RESERVE(rigid->host, &rigid->impacts, rigid->store.contacts.count) &&
           ARRAY_RESERVE(rigid->host, &rigid->blows, rigid->store.contacts.count);
}

static void reach_targets(rigid_solver *rigid)
{
    for (uint32_t i = 0; i < rigid->driven.count; i++) {
        rigid_body *body = &rigid->store.bodies.items[rigid->driven.items[i]];
        body->centre = body->target.position;
        body->rotation = body->target.rotation;
        body->target = (tn_pose){0};
        bits_remove(&rigid->store.driven, rigid->driven.items[i]);
    }
}

static void forget_strides(rigid_solver *rigid)
{
    const joint_plan *plan = &rigid->joint_plan;
    for (uint32_t index = 0; index < plan->links.count; index++) {
        const joint_link *link = &plan->links.items[index];
        if (link->nodes[0] == NONE || link->nodes[1] == NONE) {
            forget_stride(&rigid->store,
                          rigid->store.joints.items[link->joint].bodies[link->nodes[1] == NONE]);
        }
    }
}

static void forget_travels(rigid_solver *rigid)
{
    for (uint32_t i = 0; i < rigid->awake.count; i++) {
        rigid->travels.items[rigid->awake.items[i]] = (body_travel){0};
    }
    for (uint32_t i = 0; i < rigid->driven.count; i++) {
        rigid_body *body = &rigid->store.bodies.items[rigid->driven.items[i]];
        body->velocity = body->spin = tn_vec(0, 0, 0);
        rigid->travels.items[rigid->driven.items[i]] = (body_travel){0};
    }
}

static tn_status refuse_crowd(const rigid_solver *rigid, tn_error *error)
{
    const tn_vec3 at = rigid->store.bodies.items[rigid->crowded_body].centre;
    return refuse_heap("bodies", at, pair_limit(rigid->store.bodies.count), error);
}

tn_status rigid_step(const tn_solver *solver, const tn_step_request *given, tn_step_report *report,
                     tn_error *error)
{
    rigid_solver *rigid = solver->self;
    tn_widen(&rigid->request, sizeof rigid->request, given);
    const tn_step_request *request = &rigid->request;
    const float fall = tn_length(request->gravity) * request->dt * request->dt;
    rigid->margin = tn_max(rigid->tuning.margin, 2 * fall);

    rigid->step_count++;
    rigid->crowded_body = LEVEL;
    if (request->surfaces_changed) {
        feel_surfaces_anew(rigid);
    }
    if (!put_on_loads(rigid)) {
        return tn_fail_memory(error);
    }
    if (!find_contacts(rigid) || !plan_make(rigid) || !find_drags(rigid) || !solve_reserve(rigid) ||
        !reserve_report(rigid)) {
        take_off_ballast(rigid, false);
        take_off_loads(rigid, false);
        forget_travels(rigid);
        return rigid->crowded_body == LEVEL ? tn_fail_memory(error) : refuse_crowd(rigid, error);
    }
    if (rigid->awake.count > 0) {
        let_loads_rest(rigid);
        solve(rigid);
        keep_drags(rigid);
        stop_struck_props(rigid);
        stop_riders(rigid);
    }
    take_off_ballast(rigid, true);
    take_off_loads(rigid, true);
    reach_targets(rigid);
    forget_strides(rigid);
    if (request->sleep) {
        let_islands_sleep(rigid);
    }
    report_touches(rigid);
    forget_travels(rigid);

    *report = (tn_step_report){.motions = rigid->motions.items,
                               .touches = rigid->touches.items,
                               .motion_count = rigid->awake.count,
                               .touch_count = rigid->touches.count};
    return TN_OK;
}
