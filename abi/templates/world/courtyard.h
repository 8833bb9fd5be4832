/* A level of a few upright blocks. It tests every block for every query, which is fine for dozens;
 * a big level would keep them in a tree. */
#ifndef COURTYARD_H
#define COURTYARD_H

#include <tenon/host.h>
#include <tenon/system.h>
#include <tenon/world.h>

#define MOST_STAIRS 32u
#define MOST_BLOCKS (5 + MOST_STAIRS)

typedef struct settings {
    float size, wall_height, stair_height;
    int32_t stairs;
    float bell_period;
} settings;

typedef struct courtyard {
    tn_world world;
    tn_system bell;
    uint32_t bell_ticks;
    const tn_host *host;
    float skin;
    tn_geometry geometry;
    tn_group group;
    tn_spawn spawn;
    tn_piece pieces[MOST_BLOCKS]; /* each fills its bounds */
    tn_vec3 vertices[MOST_BLOCKS][8];
    tn_plane planes[MOST_BLOCKS][6];
} courtyard;

/* Fills the geometry, which solvers and viewers read. */
void courtyard_build(courtyard *level, const settings *plan);

/* The calls of tn_world. */
void courtyard_trace(const tn_world *world, const tn_trace_request *request, tn_trace_hit *hit);
uint32_t courtyard_contacts(const tn_world *world, const tn_contact_request *request,
                            tn_contact *contacts, uint32_t capacity);
uint32_t courtyard_contents(const tn_world *world, tn_vec3 point, uint32_t wanted);

#endif
