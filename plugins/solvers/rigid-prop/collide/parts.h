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

struct candidate_search;
struct patch_merger;
struct set_encounter;

/* gather.c: lists what a moving part may meet among the ground's parts within some bounds. */
typedef void ground_search(struct candidate_search *search, const tn_bounds *bounds);

/* burial.c: closes the triangles that a plane deals with for a moving part, whose bottom it has. */
typedef void triangle_burial(const struct set_encounter *encounter, struct patch_merger *merger,
                             uint32_t moving, const contact_plane *plane);

/* Those two are compiled for each width. */
typedef struct mesh_kernels {
    ground_search *search;
    triangle_burial *bury;
} mesh_kernels;

/* All in the ground's axes, and measured from the moving body's centre, so that being far from the
 * origin costs no precision. */
typedef struct set_encounter {
    const mesh_kernels *kernels;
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
    uint32_t first_batch, batch_end; /* of the triangles that it may meet */
} moving_part;

/* Which parts a patch comes from, or the first of those that were merged into it. */
typedef struct part_origin {
    uint32_t shapes[2]; /* of each side; of the level, the place of its world */
    uint32_t source;    /* of the second side's part */
} part_origin;

/* Two parts that may meet. */
typedef struct part_candidate {
    convex_solid ground;
    float rank; /* the least comes first */
    uint32_t moving;
    uint32_t patch;     /* in `exact` once they have been collided, and until then UINT32_MAX */
    uint32_t set, part; /* the ground's place among its sets, and within that */
    part_origin origin;
} part_candidate;

#define BATCH_TRIANGLES 8u

typedef struct batch_vectors {
    float x[BATCH_TRIANGLES], y[BATCH_TRIANGLES], z[BATCH_TRIANGLES];
} batch_vectors;

/* Triangles that one moving part may meet, turned toward it if they have two sides. Most are dealt
 * with in lanes, and one becomes a candidate only if its turn comes first. */
typedef struct triangle_batch {
    _Alignas(32) batch_vectors corner;
    batch_vectors sides[2], normal;
    float ranks[BATCH_TRIANGLES];
    uint32_t parts[BATCH_TRIANGLES];
    uint32_t moving, set;
    uint32_t near, open; /* a bit for each that is no candidate, and that is not dealt with */
    uint32_t passed;     /* the part is in front of these, and its lowest point is beside them */
} triangle_batch;

typedef struct merged_point {
    patch_point point;
    uint32_t patch;
} merged_point;

/* Zeroed at first, and kept only for its memory. */
typedef struct part_scratch {
    ARRAY(moving_part) moving;
    ARRAY(uint32_t) nodes, found; /* of the ground's tree, for one moving part */
    ARRAY(part_candidate) candidates;
    ARRAY(triangle_batch) batches;
    uint32_t triangle_count; /* that are near, in those */
    ARRAY(uint64_t) queue;
    ARRAY(contact_patch) exact;
    ARRAY(merged_point) points;
    ARRAY(patch_point) sorted;
} part_scratch;

/* The ground is one set with shapes, or several without. */
static inline part_origin origin_of(const moving_part *moving, const part_sets *ground,
                                    uint32_t set, uint32_t part)
{
    const part_set *own = &ground->items[set];
    return (part_origin){{moving->shape, set + parts_shape(own, part)}, parts_source(own, part)};
}

static inline part_origin triangle_origin(const set_encounter *encounter,
                                          const part_scratch *scratch, const triangle_batch *batch,
                                          uint32_t lane)
{
    return origin_of(&scratch->moving.items[batch->moving], &encounter->ground, batch->set,
                     batch->parts[lane]);
}

void part_scratch_release(const tn_host *host, part_scratch *scratch);

/* candidates.c: whether any part's bounds overlap these. */
bool parts_are_near(part_sets sets, tn_bounds bounds);

/* Lists moving parts, and their candidates and batches. False when memory runs out. */
bool find_candidates(const tn_host *host, const set_encounter *encounter, part_scratch *scratch);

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

#define SAME_NORMAL 0.999f /* the cosine of two and a half degrees */
#define RISE_SLOPS 0.2f /* how deep a slider may run into a slope that was merged with the flat */
#define NO_HOME MOST_PATCHES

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

/* The merged patch that takes points of this one's normal and advance, begun if need be; or
 * NO_HOME. It must then be given some. */
uint32_t merge_home(patch_merger *merger, const contact_patch *patch, const contact_range *range,
                    const part_origin *origin);
void merge_points(patch_merger *merger, uint32_t home, const contact_patch *patch,
                  const patch_point *points, uint32_t count);

/* Those two for a patch's own points. */
void merge_patch(patch_merger *merger, const contact_patch *patch, const part_candidate *candidate);
void finish_merging(patch_merger *merger, const contact_range *range);

/* parts.c: gives the merger one patch for each direction in which the sets meet. */
void collide_sets(const set_encounter *encounter, patch_merger *merger);

#endif
