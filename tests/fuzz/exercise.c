#include "exercise.h"

#include <tenon/queries.h>

#include "support/stage.h"

#define MOST_OBJECTS_TICKED 200u

static tn_bounds level_bounds(const tn_queries *queries)
{
    const tn_world *world = queries->world(queries, 0);
    return world ? world->geometry(world)->groups[0].bounds : (tn_bounds){0};
}

static tn_vec3 point_within(tn_bounds bounds, uint64_t *seed)
{
    const float x = random_between(seed, bounds.min.x, bounds.max.x);
    const float y = random_between(seed, bounds.min.y, bounds.max.y);
    return tn_vec(x, y, random_between(seed, bounds.min.z, bounds.max.z));
}

static void query(const test_sim *sim)
{
    const tn_queries *queries = sim_table(sim, TN_QUERIES);
    const tn_world *view = queries->view(queries);
    const float inch = sim->host->inch;
    const tn_hull hulls[] = {tn_hull_ray(), tn_hull_sphere(8 * inch),
                             tn_hull_capsule(16 * inch, 72 * inch),
                             tn_hull_box(tn_vec(-inch, -inch, 0), tn_vec(inch, inch, inch))};
    uint64_t seed = 1;
    for (uint32_t i = 0; i < TN_COUNT(hulls); i++) {
        const tn_vec3 start = point_within(level_bounds(queries), &seed);
        const tn_vec3 end = point_within(level_bounds(queries), &seed);
        const tn_trace_hit hit = tn_world_trace(view, hulls[i], start, end, TN_MASK_ALL);
        assert_between(hit.fraction, 0, 1);
        assert_true(tn_vec_finite(hit.position) && tn_vec_finite(hit.normal) && hit.material);

        tn_contact contacts[4];
        const tn_contact_request request = tn_contacts_at(hulls[i], hit.position, TN_MASK_ALL);
        for (uint32_t left = view->contacts(view, &request, contacts, 4); left-- > 0;) {
            assert_true(tn_vec_finite(contacts[left].normal) && isfinite(contacts[left].depth));
        }
    }
}

void bring_objects_to_level(test_sim *sim)
{
    const tn_bodies *bodies = sim_table(sim, TN_BODIES);
    const tn_queries *queries = sim_table(sim, TN_QUERIES);
    const tn_bounds bounds = level_bounds(queries);
    uint64_t seed = 2;
    for (tn_id id = TN_ID_NONE; (id = tn_body_next_with_tag(bodies, "visitor", id));) {
        const tn_vec3 start = point_within(bounds, &seed);
        const tn_trace_hit below =
            tn_world_trace(queries->level(queries), tn_hull_sphere(8 * sim->host->inch), start,
                           tn_vec(start.x, start.y, bounds.min.z), TN_MASK_SOLID);
        tn_body_set_position(bodies, id, below.position);
    }
}

/* Returns how many there are. */
static uint32_t check_objects(const test_sim *sim)
{
    const tn_bodies *bodies = sim_table(sim, TN_BODIES);
    uint32_t count = 0;
    for (tn_id id = TN_ID_NONE; (id = bodies->next(bodies, id)); count++) {
        const tn_object object = tn_body_read(bodies, id);
        const tn_quat turn = object.pose.rotation;
        if (!tn_vec_finite(object.pose.position) || !isfinite(turn.x + turn.y + turn.z + turn.w) ||
            !tn_vec_finite(object.velocity) || !tn_vec_finite(object.spin)) {
            fail_msg("\"%s\" is not finite at tick %u", object.name,
                     (unsigned)tn_sim_ticks(sim->sim));
        }
    }
    return count;
}

bool is_small(const test_sim *sim)
{
    return check_objects(sim) <= MOST_OBJECTS_TICKED;
}

void exercise(test_sim *sim, uint32_t ticks)
{
    if (!is_small(sim)) {
        return;
    }
    sim->memory.most_bytes = 0;
    query(sim);
    for (uint32_t i = 0; i < ticks; i++) {
        tn_error error = {""};
        const tn_status status = tn_sim_tick(sim->sim, &error);
        check_objects(sim);
        /* A script's line that names a joint or a mover which there is not fails at its tick. */
        if (status != TN_OK) {
            assert_true(status == TN_BAD_INPUT || status == TN_UNSUPPORTED);
            assert_contains(error.message, ".ini:");
            return;
        }
    }
}

void check_snapshot(test_sim *sim)
{
    sim->memory.most_bytes = 0;
    const uint64_t hash = tn_sim_hash(sim->sim);
    const saved snapshot = sim_save(sim, TN_STATE_SNAPSHOT);
    sim_restore(sim, snapshot);
    saved_free(snapshot);
    assert_int_equal(tn_sim_hash(sim->sim), hash);
}
