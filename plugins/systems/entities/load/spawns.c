/* Actors that begin inside the bodies of entities. */
#include "../run/run.h"
#include "load.h"

#define SPREAD_INCHES 1024.0f /* farther than a crowd is ever moved aside */

/* The scene spread its actors round the spawn points before doors and walls had bodies. One that
 * is now deep in such a body goes back toward the nearest spawn point, until it is out. */
void dig_out(const entities *all, tn_id actor)
{
    const uint32_t walls = TN_CONTENTS_SOLID | TN_CONTENTS_PLAYER_CLIP;
    const tn_mover_state body = tn_actor_read(all->actors, actor).mover;
    const tn_world *view = all->queries->view_of(all->queries, actor);
    const tn_vec3 middle = tn_add(body.position, tn_bounds_centre(body.hull.bounds));
    if (!thing_behind(all, tn_world_trace(view, tn_hull_ray(), middle, middle, walls).object)) {
        return;
    }
    float nearest = SPREAD_INCHES * all->host->inch;
    tn_vec3 freed = body.position;
    for (uint32_t i = 0; i < all->spawns.count; i++) {
        const tn_vec3 spawn = all->spawns.items[i].position;
        const float distance = tn_length(tn_sub(spawn, body.position));
        if (distance < nearest && tn_world_fits(view, body.hull, spawn, walls)) {
            nearest = distance;
            freed = tn_world_trace(view, body.hull, spawn, body.position, walls).position;
        }
    }
    tn_body_set_position(all->bodies, actor, freed);
}
