/* A speculative contact acts as an endless plane. One made from afar would stop a body that only
 * passes by, so the first solid is moved up to its time of impact, by Brian Mirtich's conservative
 * advancement, and the patch is made there. If it misses, the patch is made where its plane lets
 * the whole path pass. */
#include "patch.h"

#define MOST_ADVANCES 24u

float collide_ahead(const convex_solid *a, const convex_solid *b, const contact_range *range,
                    collision_hint *hint, contact_patch *patch)
{
    contact_range rest = *range;
    rest.may_advance = true;
    collide(a, b, &rest, hint, patch);
    patch->advance = tn_vec(0, 0, 0);
    const float first_gap = patch->gap;
    convex_solid moved = *a;
    /* Shares of the motion: the gap still shrinks at the first, and may grow at the last. */
    float before = 0, share = 0, past = INFINITY;
    for (uint32_t i = 1; i <= MOST_ADVANCES; i++) {
        const float closing = -tn_dot(patch->normal, range->motion);
        if (patch->count == 0 && must_advance(&rest, patch->normal, patch->gap)) {
            before = share;
            share += (patch->gap - HIT_SLOPS / 2 * range->slop) / closing;
            share = share < past ? share : (before + past) / 2;
        } else if (patch->count > 0 && i < MOST_ADVANCES && patch->gap > 0 &&
                   patch->gap + closing * share < 0) {
            past = share;
            share = (before + past) / 2;
        } else {
            break;
        }
        patch->advance = tn_scale(range->motion, share);
        moved.frame.origin = tn_add(a->frame.origin, patch->advance);
        rest.motion = tn_sub(range->motion, patch->advance);
        rest.may_advance = i + 1 < MOST_ADVANCES;
        collide(&moved, b, &rest, hint, patch);
    }
    /* The last of the way, which would leave the points a little to one side. */
    const float closing = -tn_dot(patch->normal, range->motion);
    if (share > 0 && patch->gap > 0 && patch->gap <= tn_min(closing, HIT_SLOPS * range->slop) &&
        patch->on_face[0] && patch->on_face[1]) {
        patch->advance = tn_scale(range->motion, share + patch->gap / closing);
        moved.frame.origin = tn_add(a->frame.origin, patch->advance);
        rest.motion = tn_sub(range->motion, patch->advance);
        collide(&moved, b, &rest, hint, patch);
    }
    /* A plane that the solid is behind at the start would push it for no reason. */
    if (share > 0 && patch->gap - tn_dot(patch->normal, patch->advance) < -range->slop) {
        patch->count = 0;
    }
    return first_gap;
}
