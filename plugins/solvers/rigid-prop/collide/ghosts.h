/* Ghost contacts at the seams between parts.
 *
 * A body that slides on one face meets the rim of the next, and that rim alone gives a normal which
 * would stop it or throw it up. One rule removes these, among brushes, triangles and a compound's
 * parts alike, and needs to know nothing of how they join: a contact's plane cannot be crossed, so
 * what lies behind it cannot be hit from the side.
 *
 * - A part that is wholly behind the plane is buried. It bears along the plane's normal where it is
 *   under the other, which takes no search, so most of a fine mesh is only clipped.
 * - So does a triangle that rises gently beside the part, or would meet it along the same normal.
 * - A contact with a part that rises beyond the plane is hidden if it is behind the plane, or is
 *   only reached by crossing it. The face that carries the surface on takes its place, and is a
 *   plane for the parts after it.
 * - Should a side have been met before the plane that buries it, all begins again with that plane.
 */
#ifndef RIGID_GHOSTS_H
#define RIGID_GHOSTS_H

#include "parts.h"

#define MOST_PLANES 64u
#define MOST_SUSPECTS 16u
#define ANY_PART UINT32_MAX
#define SWELL_SLOPS 4.0f /* how far gentle ground may rise beside a solid, and count as buried */
#define CARRIES_ON 0.5f  /* the cosine of the sharpest bend that counts as one surface */

/* A plane, and the parts that made it. The first holds for all parts. */
typedef struct known_plane {
    contact_plane plane;
    uint32_t moving;
    const part_candidate *ground;
    uint32_t other; /* the last moving part to ask for its bottom, and the answer */
    float other_bottom;
} known_plane;

/* A contact that a later plane may show to be a ghost. */
typedef struct suspect {
    tn_vec3 normal;
    const part_candidate *candidate;
} suspect;

typedef struct set_collision {
    const set_encounter *encounter;
    patch_merger *merger;
    part_scratch *scratch;
    uint32_t plane_count;
    known_plane planes[MOST_PLANES];
    uint32_t suspect_count;
    suspect suspects[MOST_SUSPECTS];
    bool may_restart, must_restart;
    /* What a moving part turns toward a plane, kept while the two stay the same. */
    const known_plane *outline_plane;
    uint32_t outline_part;
    incident_feature outline;
} set_collision;

/* Two parts in hand. */
typedef struct part_pair {
    const part_candidate *candidate;
    const moving_part *moving;
    const convex_solid *ground;
} part_pair;

static inline part_pair pair_of(const set_collision *collision, const part_candidate *candidate)
{
    return (part_pair){candidate, &collision->scratch->moving.items[candidate->moving],
                       &candidate->ground};
}

static inline convex_solid solid_after(const convex_solid *solid, tn_vec3 advance)
{
    convex_solid moved = *solid;
    moved.frame.origin = tn_add(solid->frame.origin, advance);
    return moved;
}

/* Collides them on their own. Where that leaves the normal open, it is a face's of the ground. */
void collide_parts(const set_collision *collision, const part_pair *pair, contact_patch *patch);

/* Returns whether a plane has dealt with the pair. */
bool settle_if_buried(set_collision *collision, const part_pair *pair);

/* Deals with all the triangles in batches that a plane can. */
void bury_triangles(set_collision *collision, known_plane *known);

/* Gives the merger their patch, or what takes its place, and learns its plane. */
void accept_patch(set_collision *collision, const part_pair *pair, contact_patch *patch);

#endif
