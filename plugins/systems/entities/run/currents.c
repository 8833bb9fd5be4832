/* What carries an actor along: the currents of triggers and of water. */
#include <tenon/slide.h>

#include "run.h"

/* Source pushes a prop as hard as would speed up this many kilograms by the current each second. */
#define CURRENT_KILOGRAMS 100.0f
#define WADING_FACTOR (4 / 3.0f) /* in Quake II, 200 in/s against a swimmer's 150 */

void catch_in_current(entities *all, const thing *item, tn_id visitor)
{
    const tn_vec3 flow = tn_scale(push_of(all, item), item->now.pace);
    player *who = player_of(all, visitor);
    if (who) {
        who->next_drift = tn_add(who->next_drift, flow);
        return;
    }
    const float share = CURRENT_KILOGRAMS / tn_body_definition(all->bodies, visitor).mass;
    tn_body_kick(all->bodies, visitor, tn_scale(flow, share * all->host->dt));
}

static tn_vec3 carried_to(const entities *all, const player *who, const tn_mover_state *body,
                          tn_vec3 velocity)
{
    const tn_walker walker = {.world = all->queries->view_of(all->queries, who->id),
                              .hull = body->hull,
                              .contents = TN_MASK_PLAYER,
                              .inch = all->host->inch};
    tn_travel travel = tn_travel_from(body->position, velocity);
    tn_slide(&walker, &travel, all->host->dt);
    return travel.position;
}

/* A liquid whose material has a velocity takes along whoever is in it. */
void carry_by_water(const entities *all, const player *who)
{
    tn_actor_state state = tn_actor_read(all->actors, who->id);
    const tn_mover_state *body = &state.mover;
    if (body->water_level == 0 || !all->materials) {
        return;
    }
    const tn_world *view = all->queries->view_of(all->queries, who->id);
    const tn_contact_request request = tn_contacts_at(
        tn_hull_ray(), tn_add(body->position, tn_vec(0, 0, all->host->inch)), TN_MASK_LIQUID);
    tn_contact water;
    if (view->contacts(view, &request, &water, 1) == 0) {
        return;
    }
    const bool wades = body->water_level == 1 && body->ground != TN_ID_NONE;
    tn_vec3 flow = tn_surface_of(all->materials, water.object, water.material).velocity;
    flow = wades ? tn_scale(tn_vec(flow.x, flow.y, 0), WADING_FACTOR) : flow;
    if (tn_dot(flow, flow) > 0) {
        state.mover.position = carried_to(all, who, body, flow);
        all->actors->set_state(all->actors, who->id, &state);
    }
}

/* As in Source: sideways a current is a conveyor, which friction does not feel, and upward it is
 * an acceleration. One that beats gravity also lifts the feet off the ground. */
void carry_by_currents(const entities *all, const player *who)
{
    if (tn_dot(who->drift, who->drift) == 0) {
        return;
    }
    const float dt = all->host->dt;
    tn_actor_state state = tn_actor_read(all->actors, who->id);
    tn_mover_state *body = &state.mover;
    const float gravity =
        downward_gravity(all) * (state.gravity_scale != 0 ? state.gravity_scale : 1);
    const bool lifts = body->ground != TN_ID_NONE && who->drift.z > gravity;
    body->position =
        carried_to(all, who, body, tn_vec(who->drift.x, who->drift.y, lifts ? who->drift.z : 0));
    body->velocity.z += body->ground == TN_ID_NONE || lifts ? who->drift.z * dt : 0;
    all->actors->set_state(all->actors, who->id, &state);
}

/* Whoever leaves the last current keeps its speed. */
void settle_pushes(const entities *all, player *who)
{
    if (tn_dot(who->next_drift, who->next_drift) == 0 && tn_dot(who->drift, who->drift) > 0 &&
        !(tn_actor_read(all->actors, who->id).flags & TN_ACTOR_PLACED)) {
        tn_body_kick(all->bodies, who->id, tn_vec(who->drift.x, who->drift.y, 0));
    }
    if (who->is_boosted) {
        /* Source adds half a tick's worth to a base velocity as it turns it into momentum. */
        tn_body_kick(all->bodies, who->id, tn_scale(who->boost, 1 + all->host->dt / 2));
        who->is_boosted = false;
    }
    who->drift = who->next_drift;
    who->next_drift = tn_vec(0, 0, 0);
}
