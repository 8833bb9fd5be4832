/* Random calls that only ask. */
#include <tenon/casts.h>
#include <tenon/joints.h>
#include <tenon/materials.h>
#include <tenon/netcode.h>

#include "caller.h"

static void ignore_line(void *context, tn_vec3 from, tn_vec3 to, uint32_t kind)
{
}

static void ask_queries(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_queries *queries = game->on.queries;
    const tn_netcode *net = sim_table(game->on.sim, TN_NETCODE);
    tn_id found[4];
    const tn_ray_hit hit = tn_raycast(queries, place, push, number(game, 0, 900), id);
    assert_true(tn_vec_finite(hit.point) && tn_vec_finite(hit.normal));
    queries->in_radius(queries, place, push.x, found, TN_COUNT(found));
    queries->in_bounds(queries, (tn_bounds){push, place}, found, TN_COUNT(found));
    queries->at_point(queries, place, found, TN_COUNT(found));
    queries->sensors_of(queries, id, found, TN_COUNT(found));
    queries->overlaps(queries, id, any_id(game));
    queries->debug_lines(queries, 1u << pick(game, 10), ignore_line, NULL);
    const uint32_t kind = pick(game, 3);
    const tn_hull hull = {kind, {tn_vec(-9, -9, -9), vector(game, 9, 9)}};
    tn_world_trace(queries->view_of(queries, id), hull, place, push, TN_MASK_ALL);

    const tn_trace_request request = tn_trace_between(hull, place, push, TN_MASK_ALL);
    const uint32_t frame = net->latest(net, NULL) + 1 - pick(game, 4);
    tn_trace_hit past;
    const bool is_kept = net->trace_past(net, frame, number(game, 0, 1), &request, &past);
    assert_true(is_kept || past.object == TN_ID_NONE);
}

static void ask_casts(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_casts *casts = sim_table(game->on.sim, TN_CASTS);
    const tn_cast_filter filter = {TN_MASK_ALL, 1, &id, UINT64_MAX};
    const tn_ray ray = {place, push, number(game, 0, 900)};
    tn_cast_hit hit;
    casts->rays(casts, &ray, 1, &filter, &hit);
    assert_true(hit.body == TN_ID_NONE || (tn_vec_finite(hit.point) && hit.body != id));
    tn_passage passages[3];
    assert_below(casts->pierce(casts, &ray, &filter, passages, TN_COUNT(passages)), 3);
    tn_shape shape = tn_shape_box(1, 1, 1);
    shape.kind = pick(game, 7);
    shape.half = vector(game, 2, 20);
    shape.radius = number(game, 2, 20);
    shape.offset = pose(game);
    ATTEMPT(game, casts->sweep(casts, &shape, push, &filter, &hit, &error))
    assert_true(hit.body == TN_ID_NONE || tn_vec_finite(hit.normal));
    tn_id found[2];
    uint32_t count;
    ATTEMPT(game, casts->overlap(casts, &shape, &filter, found, TN_COUNT(found), &count, &error))
}

static void ask_about_objects(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_bodies *bodies = game->on.bodies;
    const tn_events *events = game->on.events;
    const tn_joints *joints = sim_table(game->on.sim, TN_JOINTS);
    tn_id ids[3] = {id, id, id};
    tn_pose poses[TN_COUNT(ids)];
    bodies->list(bodies, ids, pick(game, TN_COUNT(ids)));
    bodies->poses(bodies, ids, TN_COUNT(ids), number(game, 0, 1), poses);
    assert_int_equal(tn_body_read(bodies, bodies->next_awake(bodies, id)).flags, 0);
    tn_body_contact contacts[2];
    bodies->contacts(bodies, id, contacts, TN_COUNT(contacts));

    tn_actor actor = {.size = sizeof actor};
    assert_int_equal(game->on.actors->definition(game->on.actors, id, &actor),
                     tn_body_read(bodies, id).kind == TN_BODY_ACTOR);
    const tn_surface surface =
        tn_surface_of(sim_table(game->on.sim, TN_MATERIALS), id, any_material(game));
    assert_true(isfinite(surface.friction) && tn_vec_finite(surface.velocity));

    for (tn_id joint = TN_ID_NONE; (joint = joints->next_of(joints, id, joint));) {
        const tn_joint_state state = tn_joint_read(joints, joint);
        assert_true(state.bodies[0] == id || state.bodies[1] == id);
        assert_true(!*state.name || joints->find(joints, state.name) == joint);
        assert_true(tn_vec_finite(state.load.force) && tn_vec_finite(state.load.torque));
    }
    uint32_t count = 0;
    for (const tn_id *broken = joints->broken(joints, &count); count > 0;) {
        assert_int_equal(tn_joint_read(joints, broken[--count]).id, TN_ID_NONE);
    }
    for (const tn_event *event = events->list(events, &count); count > 0;) {
        tn_impact impact;
        events->impact(events, &event[--count], &impact);
        assert_true(strlen(impact.materials[0]) + strlen(impact.materials[1]) < 64);
    }
}

const random_call query_calls[] = {ask_queries, ask_casts, ask_about_objects, NULL};
