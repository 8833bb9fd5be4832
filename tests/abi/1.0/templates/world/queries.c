/* Traces, contacts and contents, all from one measure: the gap between a hull and a block. */
#include "courtyard.h"

#define MOST_ADVANCES 32

/* Rounding may take this share of the skin without its counting as a hit or an overlap. */
#define TOLERANCE_IN_SKINS 0.125f

/* Negative where the two overlap. The normal points out of the block. */
typedef struct gap {
    float width;
    tn_vec3 normal;
} gap;

static gap wider(gap best, float width, tn_vec3 normal)
{
    return width > best.width ? (gap){width, normal} : best;
}

/* Every hull is a box with a rounding: a sphere's box is a point, and a capsule's a segment. */
static gap gap_between(tn_bounds block, tn_hull hull, tn_vec3 position)
{
    const float radius = hull.kind == TN_HULL_BOX ? 0 : tn_bounds_half(hull.bounds).x;
    const tn_bounds core = tn_bounds_shift(tn_bounds_grow(hull.bounds, -radius), position);
    const tn_vec3 above = tn_sub(core.min, block.max);
    const tn_vec3 below = tn_sub(block.min, core.max);
    gap best = {above.z, {0, 0, 1}};
    best = wider(best, below.z, tn_vec(0, 0, -1));
    best = wider(best, above.x, tn_vec(1, 0, 0));
    best = wider(best, below.x, tn_vec(-1, 0, 0));
    best = wider(best, above.y, tn_vec(0, 1, 0));
    best = wider(best, below.y, tn_vec(0, -1, 0));
    if (radius > 0 && best.width > 0) {
        const tn_vec3 none = tn_vec(0, 0, 0);
        const tn_vec3 apart = tn_sub(tn_vec_max(above, none), tn_vec_max(below, none));
        best = wider(best, tn_length(apart), tn_normalize(apart));
    }
    best.width -= radius;
    return best;
}

/* Whether the whole move stays outside one face without closing on it. That is no hit, which is
 * what hides the seams between flush blocks. */
static int runs_along(const tn_piece *block, const tn_trace_request *request, float tolerance)
{
    const tn_bounds hull = tn_bounds_shift(request->hull.bounds, request->start);
    for (uint32_t i = 0; i < block->convex.face_count; i++) {
        const tn_plane face = block->convex.planes[i];
        const float before =
            tn_min(tn_dot(face.normal, hull.min), tn_dot(face.normal, hull.max)) - face.offset;
        if (before >= -tolerance &&
            tn_dot(face.normal, tn_sub(request->end, request->start)) >= 0) {
            return 1;
        }
    }
    return 0;
}

/* Conservative advancement, after Mirtich: the hull can safely go as far as the plane of the gap,
 * and look again from there. Returns the fraction at which it is a skin away, or 1. */
static float sweep(const tn_piece *block, const tn_trace_request *request, float skin,
                   tn_vec3 *normal)
{
    const float tolerance = TOLERANCE_IN_SKINS * skin;
    const tn_vec3 move = tn_sub(request->end, request->start);
    float fraction = 0;
    for (uint32_t i = 0; i < MOST_ADVANCES; i++) {
        const gap now = gap_between(block->bounds, request->hull,
                                    tn_add_scaled(request->start, move, fraction));
        const float closing = -tn_dot(move, now.normal);
        const float at_end = now.width - closing * (1 - fraction);
        if (closing <= 0 || at_end >= skin - tolerance) {
            return 1;
        }
        *normal = now.normal;
        if (now.width <= skin + tolerance / 2) {
            break;
        }
        fraction += (now.width - skin) / closing;
    }
    return fraction;
}

static uint32_t count_seen(const courtyard *level, const tn_filter *filter)
{
    return filter->group == 0 && (filter->contents & TN_CONTENTS_SOLID) ? level->group.piece_count
                                                                        : 0;
}

void courtyard_trace(const tn_world *world, const tn_trace_request *request, tn_trace_hit *hit)
{
    const courtyard *level = world->self;
    const float tolerance = TOLERANCE_IN_SKINS * level->skin;
    *hit = tn_trace_miss(request->end);
    const uint32_t count = count_seen(level, &request->filter);
    for (uint32_t i = 0; i < count && !(hit->flags & TN_TRACE_ALL_SOLID); i++) {
        const tn_piece *block = &level->pieces[i];
        if (runs_along(block, request, tolerance)) {
            continue;
        }
        tn_vec3 normal = tn_vec(0, 0, 0);
        float fraction = 1;
        if (gap_between(block->bounds, request->hull, request->start).width >= -tolerance) {
            fraction = sweep(block, request, level->skin, &normal);
        } else if (gap_between(block->bounds, request->hull, request->end).width >= -tolerance) {
            hit->flags |= TN_TRACE_START_SOLID;
        } else {
            hit->flags |= TN_TRACE_START_SOLID | TN_TRACE_ALL_SOLID;
            fraction = 0;
        }
        /* Strictly nearer, so that a tie goes to the first block. */
        if (fraction < hit->fraction || (hit->flags & TN_TRACE_ALL_SOLID)) {
            hit->fraction = fraction;
            hit->position = tn_lerp(request->start, request->end, fraction);
            hit->normal = normal;
            hit->contents = block->contents;
            hit->object = TN_ID_WORLD;
            hit->material = level->geometry.materials[0];
        }
    }
}

static int holds(const tn_piece *block, tn_vec3 point)
{
    return tn_bounds_overlap(block->bounds, (tn_bounds){point, point});
}

static tn_contact contact_with(const courtyard *level, const tn_piece *block,
                               const tn_contact_request *request)
{
    const gap found = gap_between(block->bounds, request->hull, request->position);
    /* From the hull's middle, out along the normal and back onto the block. */
    const tn_vec3 middle = tn_add(request->position, tn_bounds_centre(request->hull.bounds));
    const tn_vec3 outside = tn_add_scaled(middle, found.normal, tn_max(-found.width, 0));
    return (tn_contact){.point =
                            tn_vec_min(tn_vec_max(outside, block->bounds.min), block->bounds.max),
                        .normal = found.normal,
                        .depth = -found.width,
                        .contents = block->contents,
                        .object = TN_ID_WORLD,
                        .material = level->geometry.materials[0]};
}

/* A contact that lies on a block which the hull is deeper in is only the seam between the two. */
static int is_seam(const courtyard *level, const tn_contact *contact,
                   const tn_contact_request *request)
{
    for (uint32_t i = 0; i < level->group.piece_count; i++) {
        const tn_piece *other = &level->pieces[i];
        if (holds(other, contact->point) &&
            contact_with(level, other, request).depth > contact->depth) {
            return 1;
        }
    }
    return 0;
}

uint32_t courtyard_contacts(const tn_world *world, const tn_contact_request *request,
                            tn_contact *contacts, uint32_t capacity)
{
    const courtyard *level = world->self;
    tn_contact sorted[MOST_BLOCKS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < count_seen(level, &request->filter); i++) {
        const tn_contact contact = contact_with(level, &level->pieces[i], request);
        if (contact.depth > -request->margin && !is_seam(level, &contact, request)) {
            uint32_t at = count++;
            for (; at > 0 && sorted[at - 1].depth < contact.depth; at--) {
                sorted[at] = sorted[at - 1];
            }
            sorted[at] = contact;
        }
    }
    count = count < capacity ? count : capacity;
    for (uint32_t i = 0; i < count; i++) {
        contacts[i] = sorted[i];
    }
    return count;
}

uint32_t courtyard_contents(const tn_world *world, tn_vec3 point, uint32_t wanted)
{
    const courtyard *level = world->self;
    uint32_t contents = 0;
    for (uint32_t i = 0; i < level->group.piece_count; i++) {
        contents |= holds(&level->pieces[i], point) ? level->pieces[i].contents : 0;
    }
    return contents & wanted;
}
