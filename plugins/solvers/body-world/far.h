/* At 100 km floats are 8 mm apart, which is ten skins and more than a slow body goes in a step. So
 * far out, a dynamic body keeps what rounding takes from its centre as a remainder (Kahan's
 * compensated sum), and meets its obstacles in its own frame. */
#ifndef BODY_WORLD_FAR_H
#define BODY_WORLD_FAR_H

#include <float.h>

#include "body_world.h"

#define FAR_METRES 1024.0f

static inline float farthest_coordinate(tn_vec3 point)
{
    const tn_vec3 size = tn_vec_abs(point);
    return tn_max(size.x, tn_max(size.y, size.z));
}

static inline bool lies_far(const body_world *world, tn_vec3 point)
{
    return farthest_coordinate(point) > FAR_METRES * world->host->metre;
}

static inline bool is_far(const body_world *world, const body *item)
{
    return __builtin_expect(world->has_far, 0) && lies_far(world, item->centre);
}

/* Far out, more than the bounds of this body and of one beside it can be off by. */
static inline float blur_of(const body_world *world, const body *item)
{
    return is_far(world, item) ? 4 * FLT_EPSILON * farthest_coordinate(item->centre) : 0;
}

static inline void move_centre(const body_world *world, body *item, tn_vec3 move)
{
    if (!is_far(world, item)) {
        item->centre = tn_add(item->centre, move);
        return;
    }
    tn_vec3 *remainder = &outline_of(world, item)->remainder;
    const tn_vec3 owed = tn_add(*remainder, move);
    const tn_vec3 before = item->centre;
    item->centre = tn_add(before, owed);
    *remainder = is_far(world, item) ? tn_sub(owed, tn_sub(item->centre, before)) : tn_vec(0, 0, 0);
}

/* From the centre of another body to the mover's, when that is shifted. */
static inline tn_vec3 way_from(const body_world *world, const body *other, const body *mover,
                               tn_vec3 shift)
{
    if (!is_far(world, mover)) {
        return tn_sub(tn_add(mover->centre, shift), other->centre);
    }
    const tn_vec3 rest =
        tn_sub(outline_of(world, mover)->remainder, outline_of(world, other)->remainder);
    return tn_add(tn_sub(mover->centre, other->centre), tn_add(rest, shift));
}

#endif
