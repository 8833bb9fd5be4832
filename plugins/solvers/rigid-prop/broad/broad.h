/* The broad phase. Each body has fat bounds, and looks for new pairs only when it outgrows them. */
#ifndef RIGID_BROAD_H
#define RIGID_BROAD_H

#include "../rigid.h"
#include "common/base/pair_limit.h"

/* A margin and room that suit a crate would pair a marble with every other in its jar. */
#define MARGIN_SHARE 0.1f    /* of a body's reach: the most margin that it needs */
#define ROOM_SHARE 0.1f      /* of the same, left free all round */
#define MOST_ROOM_SHARE 0.5f /* of the same, where the tuning's room would be more */
#define TICKS_AHEAD 4.0f     /* of travel that fat bounds allow for, up to the body's reach */

enum fit {
    FITS,
    TOO_SMALL,
    TOO_LARGE
};

/* Two slops, or two ticks' fall, which no travel allows for. */
static inline float least_margin(const rigid_solver *rigid)
{
    const tn_step_request *request = &rigid->request;
    return 2 * tn_max(tn_length(request->gravity) * request->dt * request->dt, rigid->tuning.slop);
}

/* Within this, a dynamic body has contacts with others like it. */
static inline float margin_of(const rigid_solver *rigid, const rigid_body *body)
{
    const float own = MARGIN_SHARE * body->outline.reach;
    return own >= rigid->margin ? rigid->margin : tn_max(own, least_margin(rigid));
}

static inline tn_bounds swept_bounds(tn_bounds bounds, tn_vec3 shift)
{
    return tn_bounds_merge(bounds, tn_bounds_shift(bounds, shift));
}

static inline tn_bounds swept_fat_bounds(const rigid_body *body)
{
    return swept_bounds(body->fat_bounds, body->fat_shift);
}

/* fat_bounds.c: the bounds around a body where it is now. */
tn_bounds body_bounds(const rigid_body *body);

/* Gives a body fat bounds, and has it search. The tree of obstacles must have room. */
void enter_tree(rigid_solver *rigid, uint32_t index);
void leave_tree(rigid_solver *rigid, uint32_t index);

void note_teleport(rigid_solver *rigid, uint32_t index);

/* Sets the travel of all that move in this step, and renews the fat bounds that do not hold them
 * all along it. */
void predict_travels(rigid_solver *rigid);

/* Whether two bodies' fat bounds meet. Not for the level. */
static inline bool bodies_are_near(const rigid_body *a, const rigid_body *b)
{
    const quad_box first = quad_box_load(&a->fat_bounds), second = quad_box_load(&b->fat_bounds);
    const quad own = quad_load(&a->fat_shift), other = quad_load(&b->fat_shift);
    return quad_all(((first.min <= second.max) | (first.min + own <= second.max + other)) &
                    ((second.min <= first.max) | (second.min + other <= first.max + own)));
}

/* Adds the pairs of the bodies that are searching. False when memory runs out, or when they would
 * be too many, and then it sets `crowded_body`. */
bool find_pairs(rigid_solver *rigid);

#endif
