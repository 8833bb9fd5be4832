/* A world answers questions about space. It never changes once loaded, so every call works from
 * any thread, and none allocates.
 *
 * The trace contract, which every world obeys:
 * - A trace stops one skin short of a surface, measured along the normal, and its end is always a
 *   legal start. Touching is not penetrating, and sliding along or leaving a surface is no hit,
 *   within a tolerance that covers rounding.
 * - Triangles are one-sided and have no inside: a start is solid where the hull cuts one, and
 *   `contents` reports nothing for them.
 * - Seams between flush pieces are never felt.
 * - Ties go to the piece or object that comes first, so no answer depends on a tree's shape. */
#ifndef TENON_WORLD_H
#define TENON_WORLD_H

#include "geometry.h"
#include "pose.h"

#define TN_WORLD "tenon.world/1"

#define TN_SKIN_INCHES 0.03125f /* times tn_host.inch */

#define TN_HULL_BOX 0u /* a ray when the bounds are empty */
#define TN_HULL_SPHERE 1u
#define TN_HULL_CAPSULE 2u

/* An upright shape that fills its bounds, which are relative to the position being tested. The
 * radius of a sphere or a capsule is half the bounds' width in x. */
typedef struct tn_hull {
    uint32_t kind;
    tn_bounds bounds;
} tn_hull;

/* What a query sees. The last three fields matter only where there are bodies: in the scene. */
typedef struct tn_filter {
    uint32_t contents; /* pieces that have any of these bits */
    uint32_t group;    /* 0 for the static level, or one movable group */
    tn_pose pose;      /* of that movable group; unused for group 0 */
    uint32_t ignore_count;
    const tn_id *ignore;
    uint64_t skip_categories; /* bodies whose categories are all among these */
} tn_filter;

typedef struct tn_trace_request {
    uint32_t size;
    tn_hull hull;
    tn_vec3 start;
    tn_vec3 end;
    tn_filter filter;
} tn_trace_request;

/* The start is inside a piece. The fraction is that of the next piece hit. */
#define TN_TRACE_START_SOLID 1u
/* Start and end are inside one piece. The fraction is 0, the normal is zero, and the object and
 * contents are that piece's. */
#define TN_TRACE_ALL_SOLID 2u

/* After a miss the fraction is 1, the position is the request's end and the rest is empty. Hit or
 * miss, a hull that would be left with less than half its skin may be lifted back out. */
typedef struct tn_trace_hit {
    float fraction;
    uint32_t flags;
    tn_vec3 position; /* where the hull stops: continue from here, not from the fraction */
    tn_vec3 normal;   /* unit, out of the obstacle */
    tn_vec3 velocity; /* of the surface */
    uint32_t contents;
    tn_id object;         /* TN_ID_WORLD from a world itself */
    const char *material; /* lives as long as the world; "" for none, never NULL */
} tn_trace_hit;

typedef struct tn_contact_request {
    uint32_t size;
    tn_hull hull;
    tn_vec3 position;
    float margin; /* also report what is nearer than this, with a negative depth */
    tn_filter filter;
} tn_contact_request;

/* Moving the hull by normal * depth leaves it just touching. */
typedef struct tn_contact {
    tn_vec3 point;    /* on the obstacle */
    tn_vec3 normal;   /* unit, out of the obstacle */
    tn_vec3 velocity; /* of the surface */
    float depth;
    uint32_t contents;
    uint32_t reserved;
    tn_id object;
    const char *material;
} tn_contact;

typedef struct tn_world tn_world;
struct tn_world {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Sweeps the hull from start to end and reports the first piece that the filter sees. */
    void (*trace)(const tn_world *world, const tn_trace_request *request, tn_trace_hit *hit);

    /* Writes the hull's overlaps, deepest first, and returns how many it wrote. Where there are
     * more than `capacity`, the shallowest are left out. */
    uint32_t (*contacts)(const tn_world *world, const tn_contact_request *request,
                         tn_contact *contacts, uint32_t capacity);

    /* Which of the wanted contents the static pieces have at a point, their surfaces included.
     * Asking for less is quicker. */
    uint32_t (*contents)(const tn_world *world, tn_vec3 point, uint32_t wanted);

    /* NULL from the scene's merged views, which have no geometry of their own. */
    const tn_geometry *(*geometry)(const tn_world *world);
};

static inline tn_hull tn_hull_box(tn_vec3 mins, tn_vec3 maxs)
{
    const tn_hull hull = {TN_HULL_BOX, {mins, maxs}};
    return hull;
}

static inline tn_hull tn_hull_ray(void)
{
    return tn_hull_box(tn_vec(0, 0, 0), tn_vec(0, 0, 0));
}

/* Centred on the position. */
static inline tn_hull tn_hull_sphere(float radius)
{
    const tn_hull hull = {TN_HULL_SPHERE, {{-radius, -radius, -radius}, {radius, radius, radius}}};
    return hull;
}

/* Standing on the position; the height includes both caps. */
static inline tn_hull tn_hull_capsule(float radius, float height)
{
    const tn_hull hull = {TN_HULL_CAPSULE, {{-radius, -radius, 0}, {radius, radius, height}}};
    return hull;
}

static inline tn_trace_request tn_trace_between(tn_hull hull, tn_vec3 start, tn_vec3 end,
                                                uint32_t contents)
{
    const tn_trace_request request = {
        sizeof request, hull, start, end, {contents, 0, {{0, 0, 0}, {0, 0, 0, 1}}, 0, NULL, 0}};
    return request;
}

static inline tn_contact_request tn_contacts_at(tn_hull hull, tn_vec3 position, uint32_t contents)
{
    const tn_contact_request request = {
        sizeof request, hull, position, 0, {contents, 0, {{0, 0, 0}, {0, 0, 0, 1}}, 0, NULL, 0}};
    return request;
}

static inline tn_trace_hit tn_trace_miss(tn_vec3 end)
{
    const tn_trace_hit hit = {1, 0, end, {0, 0, 0}, {0, 0, 0}, 0, TN_ID_NONE, ""};
    return hit;
}

static inline tn_trace_hit tn_world_trace(const tn_world *world, tn_hull hull, tn_vec3 start,
                                          tn_vec3 end, uint32_t contents)
{
    const tn_trace_request request = tn_trace_between(hull, start, end, contents);
    tn_trace_hit hit;
    world->trace(world, &request, &hit);
    return hit;
}

/* Whether the position is a legal start for the hull. */
static inline int tn_world_fits(const tn_world *world, tn_hull hull, tn_vec3 position,
                                uint32_t contents)
{
    return !(tn_world_trace(world, hull, position, position, contents).flags &
             TN_TRACE_START_SOLID);
}

#endif
