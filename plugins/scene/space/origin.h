/* The floating origin, and where it puts each world. */
#ifndef SCENE_ORIGIN_H
#define SCENE_ORIGIN_H

#include "scene.h"

tn_origin origin_table(struct scene *scene);

static inline bool is_map_zero(dvec site)
{
    return site.x == 0 && site.y == 0 && site.z == 0;
}

/* False for a NaN. */
static inline bool is_on_map(dvec site)
{
    return fabs(site.x) <= TN_FARTHEST_SITE && fabs(site.y) <= TN_FARTHEST_SITE &&
           fabs(site.z) <= TN_FARTHEST_SITE;
}

tn_status need_solver_origin(const struct scene *scene, const char *purpose, tn_error *error);

/* Puts one world, or each, where its site and the origin now have it, in the solver too. */
void place_world(struct scene *scene, uint32_t index);
void place_worlds(struct scene *scene);

#endif
