/* A second tree over the objects, for when many rays are cast between two changes. It is wide and
 * tight, and is refitted in one pass, where the scene's own tree is made to be cheap to keep. No
 * answer depends on which is used. */
#ifndef SCENE_RAY_INDEX_H
#define SCENE_RAY_INDEX_H

#include "common/base/array.h"
#include "common/shape/parts.h"

struct ray_cast;
struct scene;

/* One cache line, which has all that a ray needs of a plain object. */
typedef struct ray_target {
    tn_pose pose;
    uint32_t contents;
    /* NULL unless it is one solid, without materials, that stops all rays. */
    const convex_part *part;
    tn_id id;
    uint64_t category;
    uint64_t edition;
} ray_target;

typedef struct node_summary {
    tn_bounds bounds;
    uint32_t labels;
    float built_area;
} node_summary;

/* Zeroed, it is empty. */
typedef struct ray_index {
    tree *tree;
    void (*cast)(struct ray_cast *cast); /* walks it, at the processor's width */
    uint32_t slot_count;                 /* in the tree; any later ones are tried in turn */
    bool is_fitted;                      /* as the objects were after so many changes: */
    uint64_t changes;
    uint64_t demand, last_demand; /* rays since that count was reached, and before */
    ARRAY(ray_target) targets;    /* by slot, like the next */
    ARRAY(tn_bounds) bounds;
    ARRAY(node_summary) summaries; /* by node */
} ray_index;

/* Brings up to date whichever tree is the better for so many more rays. */
void expect_rays(struct scene *scene, uint32_t count);

/* Whether that was this one. */
bool ray_index_is_current(const struct scene *scene);

void ray_index_release(const tn_host *host, ray_index *index);

#endif
