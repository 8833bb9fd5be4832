/* Where two solids touch or are about to: one normal and up to four points. Pure geometry. */
#ifndef RIGID_PATCH_H
#define RIGID_PATCH_H

#include "common/shape/distance.h"

#define PATCH_POINTS 4u

#define PREFERENCE_SLOPS 0.2f  /* how much better a later axis must be to win */
#define HIT_SLOPS 0.1f         /* a gap that counts as none, where a path is followed */
#define ABOUT_ALL 0.99f        /* of a gap: once so much is closed, rounding may do the rest */
#define ALONG_FACE 0.995f      /* the cosine within which a normal is a face's: six degrees */
#define PARALLEL_FACES 0.9998f /* the cosine of about one degree */
#define EDGE_ON 1e-3f          /* the cosine under which a face has no shadow */
#define LANDING_SLOPS 4.0f     /* of closing in a step */
#define SLAP 3.0f /* how much faster the far side may come down once the near one has landed */

/* Which points are wanted. */
typedef struct contact_range {
    float margin;         /* those nearer than this, */
    tn_vec3 motion;       /* now or when the first solid has moved by this */
    tn_vec3 turn;         /* of the first against the second, which the margin allows for */
    float slop;           /* a length too small to matter */
    bool first_is_ground; /* of two faces that do as well, the ground's gives the normal */
    bool wants_gap;       /* even a wide one, for the slack that it gives */
    bool may_advance;     /* no points are wanted from where `must_advance` holds */
} contact_range;

typedef struct patch_point {
    tn_vec3 at; /* on the first solid */
    float separation;
} patch_point;

typedef struct contact_patch {
    tn_vec3 normal; /* out of the second solid */
    float gap;      /* along the normal; the solids are no nearer than this */
    patch_point points[PATCH_POINTS];
    uint32_t count;
    bool on_face[2]; /* whether the normal is that of a face of each solid */
    tn_vec3 advance; /* how far the first solid was moved ahead before they were collided */
} contact_patch;

/* What is known of two solids from before. Zeroed, it is nothing. */
typedef struct collision_hint {
    simplex_cache features;
    tn_vec3 way_out; /* as in distance_request */
} collision_hint;

/* Whether only rounding tells them apart. */
static inline bool is_same_normal(tn_vec3 a, tn_vec3 b)
{
    return length_squared(tn_sub(a, b)) < 1e-7f;
}

static inline float range_along(const contact_range *range, tn_vec3 normal)
{
    return range->margin + tn_max(0, -tn_dot(normal, range->motion));
}

/* Of the points that a patch wants. */
static inline float furthest_point(const contact_range *range, tn_vec3 normal)
{
    return range->margin + SLAP * tn_max(0, -tn_dot(normal, range->motion));
}

/* Whether the motion would close a gap, but at another place than where it is now. */
static inline bool must_advance(const contact_range *range, tn_vec3 normal, float gap)
{
    const float closing = -tn_dot(normal, range->motion);
    return range->may_advance && gap > HIT_SLOPS * range->slop && closing > ABOUT_ALL * gap &&
           length_squared(tn_add_scaled(range->motion, normal, closing)) >
               HIT_SLOPS * HIT_SLOPS * range->slop * range->slop;
}

/* What is left of it once the first solid has advanced. */
static inline contact_range range_after(const contact_range *range, tn_vec3 advance)
{
    contact_range rest = *range;
    rest.motion = tn_sub(range->motion, advance);
    return rest;
}

/* The range as the second solid sees it. */
static inline contact_range range_reversed(const contact_range *forward)
{
    contact_range reversed = *forward;
    reversed.motion = tn_negate(forward->motion);
    reversed.turn = tn_negate(forward->turn);
    reversed.first_is_ground = !forward->first_is_ground;
    return reversed;
}

/* A patch with no points yet. */
static inline void patch_begin(contact_patch *patch, tn_vec3 normal, float gap)
{
    patch->normal = normal;
    patch->gap = gap;
    patch->count = 0;
    patch->on_face[0] = patch->on_face[1] = false;
}

/* The same, and whether it is to get any. */
static inline bool patch_begin_within(contact_patch *patch, tn_vec3 normal, float gap,
                                      const contact_range *range)
{
    patch_begin(patch, normal, gap);
    return gap <= range_along(range, normal) && !must_advance(range, normal, gap);
}

static inline void patch_add(contact_patch *patch, tn_vec3 point, float separation)
{
    patch->points[patch->count++] = (patch_point){point, separation};
}

/* By how much the turns of two bodies close a point, given from each one's centre. */
static inline float closed_by_turns(const tn_vec3 turns[2], tn_vec3 normal, tn_vec3 first_arm,
                                    tn_vec3 second_arm)
{
    return tn_dot(normal, tn_sub(tn_cross(turns[1], second_arm), tn_cross(turns[0], first_arm)));
}

static inline float patch_nearest(const contact_patch *patch)
{
    float nearest = INFINITY;
    for (uint32_t i = 0; i < patch->count; i++) {
        nearest = tn_min(patch->points[i].separation, nearest);
    }
    return nearest;
}

/* patch.c: makes the first solid the second, though not of the advance. */
void patch_reverse(contact_patch *patch);

/* reduce.c: gives a patch the few among some points that bear best, now or as the first solid
 * moves. */
void patch_take_points(contact_patch *patch, const patch_point *points, uint32_t count,
                       const contact_range *range);

/* What a solid turns toward a plane: a feature now, and the points that its motion will bring. */
typedef struct incident_feature {
    solid_feature now;
    uint32_t later_count;
    tn_vec3 later[3];
} incident_feature;

/* patch.c: that, for a plane of this normal. `vertex` is where the search starts. */
void find_incident(const convex_solid *solid, tn_vec3 normal, uint32_t vertex,
                   const contact_range *range, incident_feature *incident);

/* clip.c: gives a patch the points where a feature, with a radius around it, is over a face as
 * seen along the patch's normal, or will be when it has moved by `ahead`. */
void patch_clip(contact_patch *patch, const incident_feature *incident, float radius,
                const solid_feature *reference, tn_vec3 ahead, const contact_range *range);

/* patch.c: that for the face of `b` that looks most nearly in a direction. The gap is that of the
 * nearest point. `vertices` are where the search for each solid's support point starts. */
void collide_with_face(const convex_solid *a, const convex_solid *b, tn_vec3 direction,
                       const uint32_t vertices[2], tn_vec3 ahead, const contact_range *range,
                       contact_patch *patch);

/* convex.c: any two solids. A triangle as the second is met from its front. */
void collide(const convex_solid *a, const convex_solid *b, const contact_range *range,
             collision_hint *hint, contact_patch *patch);

/* Given their separation, clips the face that stands for it. False if there is none. */
bool touch_by_face(const convex_solid *a, const convex_solid *b, const solid_gap *found,
                   const contact_range *range, contact_patch *patch);

/* advance.c: the same where the first solid's motion brings them together. Returns the gap that
 * they have now. */
float collide_ahead(const convex_solid *a, const convex_solid *b, const contact_range *range,
                    collision_hint *hint, contact_patch *patch);

/* boxes.c and round.c: the cases that have a quicker way. */
void collide_boxes(const convex_solid *a, const convex_solid *b, const contact_range *range,
                   contact_patch *patch);
void collide_rounds(const convex_solid *a, const convex_solid *b, const contact_range *range,
                    contact_patch *patch);
/* False, for another way to take over, if the sphere's centre is inside. */
bool collide_sphere_with_box(const convex_solid *a, const convex_solid *b,
                             const contact_range *range, contact_patch *patch);
bool collide_sphere_with_triangle(const convex_solid *a, const convex_solid *b,
                                  const contact_range *range, contact_patch *patch);

typedef struct segment {
    tn_vec3 from, to;
} segment;

/* Of 0 over 0, either end does. */
static inline float unit_ratio(float above, float below)
{
    /* In lanes, as the compiler would otherwise branch. */
    return quad_min(quad_max(quad_splat(above / below), quad_splat(0)), quad_splat(1))[0];
}

static inline tn_vec3 nearest_on(segment line, tn_vec3 point)
{
    const tn_vec3 along = tn_sub(line.to, line.from);
    const float share = unit_ratio(tn_dot(tn_sub(point, line.from), along), length_squared(along));
    return tn_add_scaled(line.from, along, share);
}

/* The shortest segment from the first to the second. */
static inline __attribute__((always_inline)) segment shortest_between(segment first, segment second)
{
    const tn_vec3 u = tn_sub(first.to, first.from);
    const tn_vec3 v = tn_sub(second.to, second.from);
    const tn_vec3 across = tn_cross(u, v);
    const float share = unit_ratio(tn_dot(tn_cross(tn_sub(second.from, first.from), v), across),
                                   length_squared(across));
    const tn_vec3 on_second = nearest_on(second, tn_add_scaled(first.from, u, share));
    return (segment){nearest_on(first, on_second), on_second};
}

/* Segments that lie side by side touch at both ends of the stretch that they share. Adds those to a
 * patch that has its normal, or returns false. */
bool touch_side_by_side(segment a, float radius, segment b, float radii, float slop,
                        contact_patch *patch);

#endif
