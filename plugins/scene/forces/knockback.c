#include "knockback.h"

#include <tenon/solver_contacts.h>

#include "materials/surfaces.h"
#include "objects/mass.h"
#include "objects/slots.h"

/* Of the steepest push into its ground or a wall that an actor gives way to. */
static const float BRACED_COSINE = 0.7f;

/* The mass that a blow at a point feels. */
static float mass_at(const struct scene *scene, const object *prop, tn_vec3 point, tn_vec3 normal)
{
    const tn_body *body = &prop->definition->body;
    const tn_vec3 twist = tn_cross(tn_sub(point, tn_pose_apply(prop->pose, body->centre)), normal);
    const float turning = tn_provider_can(scene->solver_provider, TN_CAN_ROTATION)
                              ? tn_dot(twist, mass_spin_in_world(body, prop->pose.rotation, twist))
                              : 0;
    return 1 / (1 / body->mass + turning);
}

/* How fast a prop closes on an actor, from how fast the solver saw it close on one at rest. */
static float closing_on(const object *victim, tn_vec3 normal, float speed)
{
    return tn_max(speed + tn_dot(victim->velocity, normal), 0);
}

/* Whether its ground, or a wall that it has just met, takes a blow along that normal. */
static bool is_braced(const struct scene *scene, const actor *character, tn_vec3 normal)
{
    const tn_mover_state *body = &character->state.mover;
    const tn_move_result *move = &character->result.move;
    bool braced = body->ground != TN_ID_NONE && tn_dot(normal, body->ground_normal) > BRACED_COSINE;
    for (uint32_t i = 0; i < move->bump_count && i < TN_MOST_BUMPS; i++) {
        const object *wall = find_object(&scene->now, move->bumps[i].object);
        braced |= (!wall || wall->kind == TN_BODY_FIXED) &&
                  tn_dot(normal, move->bumps[i].normal) > BRACED_COSINE;
    }
    return braced;
}

/* NULL unless it is an actor that gives way to a blow along that normal. */
static const object *find_victim(const struct scene *scene, tn_id id, tn_vec3 normal)
{
    const object *victim = find_object(&scene->now, id);
    return victim && victim->actor && victim->actor->flags & TN_ACTOR_KNOCKBACK &&
                   !is_braced(scene, victim->actor, normal)
               ? victim
               : NULL;
}

/* Takes the impulse that the solver gave, and returns the true one. */
static float knock_back(struct scene *scene, const object *victim, const tn_event *event,
                        float impulse)
{
    const object *prop = find_object(&scene->now, event->a);
    const float bounciness = tn_surface_between(whole_surface(scene, &prop->definition->body),
                                                whole_surface(scene, &victim->definition->body))
                                 .bounciness;
    const float parting = (1 + bounciness) * event->speed;
    if (!(parting > 0)) {
        return impulse;
    }
    const float lost =
        tn_set_or(impulse, mass_at(scene, prop, event->point, event->normal) * parting);
    const float mass = lost / parting, own = victim->definition->body.mass;
    const float closing = closing_on(victim, event->normal, event->speed);
    const float shared = (1 + bounciness) * closing * mass * own / (mass + own);
    const tn_bodies *bodies = &scene->bodies;
    bodies->add_impulse(bodies, prop->id, tn_scale(event->normal, shared - lost), event->point);
    tn_body_kick(bodies, victim->id, tn_scale(event->normal, -shared / own));
    return shared;
}

bool push_actor_along(struct scene *scene, const touch *contact, const hit_details *hit)
{
    const object *victim = find_victim(scene, contact->ids[1], contact->normal);
    if (!victim || closing_on(victim, contact->normal, hit->speed) >=
                       TN_LEAST_IMPACT_SPEED * scene->host->metre) {
        return false;
    }
    const tn_event push = {.a = contact->ids[0],
                           .point = contact->point,
                           .normal = contact->normal,
                           .speed = hit->speed};
    (void)knock_back(scene, victim, &push, hit->impulse);
    return true;
}

void knock_actors_back(struct scene *scene, uint32_t first)
{
    for (uint32_t i = first; i < scene->impacts.count && scene->now.actors.count > 0; i++) {
        impact_record *impact = &scene->impacts.items[i];
        tn_event *event = &scene->event_list.items[impact->event];
        const object *victim = find_victim(scene, event->b, event->normal);
        if (victim) {
            const float closing = closing_on(victim, event->normal, event->speed);
            impact->impulse = knock_back(scene, victim, event, impact->impulse);
            event->speed = closing;
        }
    }
}
