/* The same blocks, built in each of the ways that a hull can meet them, behind one tn_world. Tests
 * give and get lengths in inches, whatever the host's unit. */
#ifndef TESTS_COMMON_SITE_H
#define TESTS_COMMON_SITE_H

#include "common/level/level.h"
#include "common/math/precise.h"
#include "support/sim.h"

#include <tenon/body.h>

#define SKIN 0.03125f
#define MOST_BLOCKS 160

typedef enum site_kind {
    AS_BRUSHES,
    AS_TRIANGLES,
    AS_POSED_BRUSHES, /* a movable group, put in place by the query */
    AS_POSED_TRIANGLES,
    AS_SHAPES,        /* one body's box each, merged as a scene would */
    AS_BOXES,         /* the plugin; only unturned */
    AS_HEIGHT_FIELDS, /* one for each side of a block; only unturned */
    AS_CHUNK,         /* hulls from memory, at a site of their own; only unturned */
    AS_GLTF, /* the plugin, which has solids and nothing else; only for the conformance room */
} site_kind;

typedef struct site_block {
    tn_vec3 min, max;
    const char *material;
    uint32_t contents; /* 0 for solid */
} site_block;

typedef struct site {
    site_kind kind;
    const tn_host *host;
    float inch;
    tn_pose pose; /* native */
    site_block blocks[MOST_BLOCKS];
    tn_shape shapes[MOST_BLOCKS];
    tn_bounds reaches[MOST_BLOCKS]; /* of the shapes */
    uint32_t block_count;
    level *built;
    test_sim *sim;
    const tn_world *world;
} site;

/* The pose, in inches, places the blocks in the world. */
site *site_open(site_kind kind, float metre, tn_pose pose, const site_block *blocks,
                uint32_t count);
void site_close(site *place);

/* These two are native throughout, so that a position survives from one call to the next. */
tn_trace_hit site_trace(const site *place, tn_hull hull, tn_vec3 start, tn_vec3 end);
uint32_t site_contacts(const site *place, tn_hull hull, tn_vec3 position, float margin,
                       tn_contact contacts[8]);

/* 0 is a ray, 1 a player's box, 2 a sphere and 3 a capsule. All but the ray are 32 in wide, and all
 * stand on their position. */
#define HULL_KINDS 4
tn_hull site_hull(const site *place, int kind);

/* The native position at which a hull is `gap` inches clear of the plane z = 0 of the blocks, with
 * its lowest part at their (x, y). */
tn_vec3 site_above(const site *place, tn_hull hull, float x, float y, float gap);

/* In inches: how far the hull is clear of that plane. */
double site_gap(const site *place, tn_hull hull, tn_vec3 position);

/* A direction of the blocks, in the world. */
dvec site_direction(const site *place, dvec local);

/* Adds a brush with these planes, and fails the test if it is refused. */
void add_convex(level_builder *builder, uint32_t group, const tn_convex *convex, uint32_t contents);
void add_block(level_builder *builder, uint32_t group, tn_bounds bounds, uint32_t contents);
level *finish_level(level_builder *builder);

/* Returns the volume. */
double assert_closed_and_convex(const tn_convex *convex, double tolerance);

tn_vec3 random_vector(uint64_t *seed, float reach);
tn_quat random_rotation(uint64_t *seed);

#endif
