/* Moves a body of the scene at once: it slides along what it meets and shoves what is loose. Only
 * the scene is asked, so this works alike under every solver, and under none. */
#ifndef COMMON_COLLISION_BODY_MOVE_H
#define COMMON_COLLISION_BODY_MOVE_H

#include <stdbool.h>
#include <tenon/host.h>
#include <tenon/queries.h>
#include <tenon/walk.h>

typedef struct scene_tables {
    const tn_host *host;
    const tn_bodies *bodies;
    const tn_queries *queries;
    const tn_events *events;
} scene_tables;

scene_tables scene_tables_of(const tn_host *host);

/* As tn_walking.move_by. A car keeps its height, so a slope is a wall to it, and it passes through
 * loose bodies, having dealt with them by their masses. */
tn_walk_result body_move(const scene_tables *scene, tn_id id, tn_vec3 delta, bool is_car);

/* What the body would meet on the way, to within a skin. Nothing moves. */
tn_trace_hit body_feel(const scene_tables *scene, tn_id id, tn_vec3 delta);

#endif
