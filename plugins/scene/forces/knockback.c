#include "knockback.h"

#include "materials/surfaces.h"
#include "objects/mass.h"
#include "objects/slots.h"

/* Of the steepest push into its ground that an actor gives way to. */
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

static void knock_back(struct scene *scene, const object *prop, const object *victim,
                       const tn_event *event, impact_record *impact)
{
    const tn_mover_state *body = &victim->actor->state.mover;
    if (body->ground != TN_ID_NONE && tn_dot(event->normal, body->ground_normal) > BRACED_COSINE) {
        return;
    }
    const float bounciness = tn_max(whole_surface(scene, &prop->definition->body).bounciness,
                                    whole_surface(scene, &victim->definition->body).bounciness);
    const float parting = (1 + bounciness) * event->speed;
    if (!(parting > 0)) {
        return;
    }
    const float lost =
        tn_set_or(impact->impulse, mass_at(scene, prop, event->point, event->normal) * parting);
    const float mass = lost / parting, own = victim->definition->body.mass;
    const float closing = event->speed + tn_dot(victim->velocity, event->normal);
    const float shared = (1 + bounciness) * tn_max(closing, 0) * mass * own / (mass + own);
    const tn_bodies *bodies = &scene->bodies;
    impact->impulse = shared;
    bodies->add_impulse(bodies, prop->id, tn_scale(event->normal, shared - lost), event->point);
    tn_body_kick(bodies, victim->id, tn_scale(event->normal, -shared / own));
}

void knock_actors_back(struct scene *scene, uint32_t first)
{
    for (uint32_t i = first; i < scene->impacts.count && scene->now.actors.count > 0; i++) {
        impact_record *impact = &scene->impacts.items[i];
        const tn_event *event = &scene->event_list.items[impact->event];
        const object *victim = find_object(&scene->now, event->b);
        if (victim && victim->actor && victim->actor->flags & TN_ACTOR_KNOCKBACK) {
            knock_back(scene, find_object(&scene->now, event->a), victim, event, impact);
        }
    }
}
