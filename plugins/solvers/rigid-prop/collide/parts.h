/* A set of parts against others: a compound, a mesh or the level. Pure geometry. */
#ifndef RIGID_PARTS_H
#define RIGID_PARTS_H

#include "common/shape/parts.h"
#include "patch.h"

#define MOST_PATCHES 32u

typedef struct part_sets {
    const part_set *items;
    uint32_t count;
} part_sets;

/* The plane of a contact, which its two sides cannot cross. */
typedef struct contact_plane {
    tn_vec3 normal; /* out of the second side */
    float top;      /* of that side, along the normal */
    float bottom;   /* of the first, before it moves */
    float share;    /* of its motion, at which the contact was made */
} contact_plane;

/* All in the ground's axes, and measured from the moving body's centre, so that being far from the
 * origin costs no precision. */
typedef struct set_encounter {
    const part_set *moving;
    part_sets ground;
    frame placed;        /* of the moving set */
    tn_vec3 origin;      /* that centre, in the ground's own frame */
    tn_vec3 shift, turn; /* of the moving set against the ground */
    tn_vec3 way_out;     /* as in distance_request */
    const tn_vec3 *held; /* the normals of the pair's other manifolds */
    uint32_t held_count;
    float margin, slop;
    bool two_sided;             /* the ground's triangles are */
    const contact_plane *plane; /* of a contact with something else, or NULL */
} set_encounter;

typedef struct moving_part {
    convex_solid solid;
    contact_range range;
    tn_vec3 core;
    uint32_t shape;
} moving_part;

/* Two parts that may meet. */
typedef struct part_candidate {
    float rank; /* the least comes first */
    uint32_t moving;
    convex_part ground; /* a copy, since a level's triangles are made as they are needed */
    uint32_t patch;     /* in `exact` once they have been collided, and until then UINT32_MAX */
    uint32_t set, part; /* the ground's place among its sets, and within that */
} part_candidate;

/* Which parts a patch comes from, or the first of those that were merged into it. */
typedef struct part_origin {
    uint32_t shapes[2]; /* of each side; of the level, the place of its world */
    uint32_t source;    /* of the second side's part */
} part_origin;

typedef struct merged_point {
    patch_point point;
    uint32_t patch;
} merged_point;

/* Zeroed at first, and kept only for its memory. */
typedef struct part_scratch {
    ARRAY(moving_part) moving;
    ARRAY(part_candidate) candidates;
    ARRAY(uint64_t) queue;
    ARRAY(contact_patch) exact;
    ARRAY(merged_point) points;
    ARRAY(patch_point) sorted;
} part_scratch;

/* The ground is one set with shapes, or several without. */
static inline part_origin origin_of(const part_scratch *scratch, const part_candidate *candidate)
{
    return (part_origin){
        {scratch->moving.items[candidate->moving].shape, candidate->set + candidate->ground.shape},
        candidate->ground.source};
}

void part_scratch_release(const tn_host *host, part_scratch *scratch);

/* candidates.c: whether any part's bounds overlap these. */
bool parts_are_near(part_sets sets, tn_bounds bounds);

/* Fills in the scratch's first two lists. False when memory runs out. */
bool find_candidates(const tn_host *host, const set_encounter *encounter, part_scratch *scratch);

/* A part of the ground. A two-sided triangle is turned toward the point. */
convex_solid ground_solid(const set_encounter *encounter, const convex_part *part, tn_vec3 facing);

/* How soon a gap closes, as a length. */
static inline float contact_rank(const contact_range *range, tn_vec3 normal, float gap)
{
    if (gap <= range->slop) {
        return gap;
    }
    const float closing = -tn_dot(normal, range->motion);
    return closing > gap ? tn_length(range->motion) * gap / closing
                         : gap + tn_length(range->motion);
}

/* An edge of the ground may be a seam, so its rank is put behind the faces that could hide it. */
static inline float edge_delay(const contact_range *range)
{
    return tn_length(range->motion) + range->slop;
}

/* merge.c: patches of about the same normal, and the same surfaces, as one. */
typedef struct patch_merger {
    const tn_host *host;
    part_scratch *scratch;
    contact_patch *patches; /* room for MOST_PATCHES */
    part_origin *origins;   /* of each */
    /* Whether two origins have the same surfaces where they face along a normal; NULL if all do. */
    bool (*are_alike)(const void *context, part_origin a, part_origin b, tn_vec3 normal);
    const void *context;
    uint32_t count;
    bool failed;
} patch_merger;

void merge_patch(patch_merger *merger, const contact_patch *patch, const part_candidate *candidate);
void finish_merging(patch_merger *merger, const contact_range *range);

/* parts.c: gives the merger one patch for each direction in which the sets meet. */
void collide_sets(const set_encounter *encounter, patch_merger *merger);

#endif
