/* Questions about the scene's space. Call this table on one thread at a time. */
#ifndef TENON_QUERIES_H
#define TENON_QUERIES_H

#include "world.h"

#define TN_QUERIES "tenon.queries/1"

/* What a debug line shows. */
#define TN_LINE_LEVEL 0x01u
#define TN_LINE_AWAKE 0x02u
#define TN_LINE_ASLEEP 0x04u
#define TN_LINE_FIXED 0x08u
#define TN_LINE_KINEMATIC 0x10u
#define TN_LINE_SENSOR 0x20u
#define TN_LINE_ACTOR 0x40u
#define TN_LINE_CONTACT 0x80u
#define TN_LINE_PLUGIN 0x100u /* since ABI 1.1; see drawing.h */
#define TN_LINE_JOINT 0x200u  /* likewise */

typedef void (*tn_line_drawer)(void *context, tn_vec3 from, tn_vec3 to, uint32_t kind);

/* All zero after a miss. A ray that starts inside something has distance 0 and no normal, except
 * that from inside a sphere it finds the way out. */
typedef struct tn_ray_hit {
    tn_id body; /* or TN_ID_WORLD */
    tn_vec3 point;
    tn_vec3 normal; /* the way that the surface faces */
    float distance;
    uint32_t reserved;
} tn_ray_hit;

typedef struct tn_queries tn_queries;
struct tn_queries {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* The worlds, bodies and actors as one world. A sensor has TN_CONTENTS_TRIGGER. Asking is what
     * brings the view up to date: it may then be used from any thread until the scene next changes,
     * and after that must be asked for again. */
    const tn_world *(*view)(const tn_queries *queries);

    /* The static worlds alone, as one. */
    const tn_world *(*level)(const tn_queries *queries);

    /* The index-th world in the order added; NULL past the last. */
    const tn_world *(*world)(const tn_queries *queries, uint32_t index);

    /* Counts the objects whose bounds overlap these, and writes the first `capacity` by slot. */
    uint32_t (*in_bounds)(const tn_queries *queries, tn_bounds bounds, tn_id *ids,
                          uint32_t capacity);

    /* Draws a wireframe of the kinds asked for. `draw` must not change the scene. */
    void (*debug_lines)(const tn_queries *queries, uint32_t kinds, tn_line_drawer draw,
                        void *context);

    /* As `view`, without the object itself and what it passes through. Valid until the scene
     * changes or this is called again. */
    const tn_world *(*view_of)(const tn_queries *queries, tn_id id);

    /* Finds the first solid surface within `reach`, inclusive, which may be infinite. The direction
     * may have any length. Unlike a trace it ends on the surface itself. */
    void (*raycast)(const tn_queries *queries, tn_vec3 origin, tn_vec3 direction, float reach,
                    tn_id ignore, tn_ray_hit *hit);

    /* These three count what they find and write the first `capacity`. The objects whose position
     * is within the radius, nearest first; those whose shape holds the point, surface included; and
     * the sensors that have reported the object as entered and not as left. */
    uint32_t (*in_radius)(const tn_queries *queries, tn_vec3 centre, float radius, tn_id *ids,
                          uint32_t capacity);
    uint32_t (*at_point)(const tn_queries *queries, tn_vec3 point, tn_id *ids, uint32_t capacity);
    uint32_t (*sensors_of)(const tn_queries *queries, tn_id id, tn_id *ids, uint32_t capacity);

    /* Whether two objects of any kind share space. Touching is not enough. */
    uint32_t (*overlaps)(const tn_queries *queries, tn_id a, tn_id b);
};

static inline tn_ray_hit tn_raycast(const tn_queries *queries, tn_vec3 origin, tn_vec3 direction,
                                    float reach, tn_id ignore)
{
    tn_ray_hit hit;
    queries->raycast(queries, origin, direction, reach, ignore, &hit);
    return hit;
}

#endif
