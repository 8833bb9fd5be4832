/* A shape at a liquid's side or underside, or in several liquids. It is split along their faces, as
 * a BSP tree splits space, until each cell is dry or all in one liquid. Rays within a cell find
 * those faces. */
#include "buoyancy.h"

enum {
    MOST_CUTS = 7,    /* around one cell, with the lid */
    MOST_SPLITS = 12, /* of one shape */
    DIRECTIONS = 14,  /* to the corners and the faces of its bounds */
    OWN_FACET = MOST_CUTS,
};

static const float ACROSS_ALL_METRES = 24000;

/* The part of a shape that is behind every cut. The first is a lid over it all, for an open mesh.
 */
typedef struct cell {
    tn_plane cuts[MOST_CUTS];
    uint32_t count;
    uint32_t borders; /* a bit for each cut that has another liquid beyond it */
} cell;

typedef struct cell_measure {
    const cell *of;
    tn_vec3 apexes[MOST_CUTS]; /* a point of each cut, from which a fan of triangles caps it */
    float volume;              /* in sixths */
    tn_vec3 moment, shadow;
    tn_vec3 caps[MOST_CUTS];      /* twice their areas, along their normals */
    tn_vec3 extremes[DIRECTIONS]; /* of its part of the shape's own surface */
    float reaches[DIRECTIONS];
    tn_vec3 directions[DIRECTIONS];
} cell_measure;

static float height_over(tn_plane plane, tn_vec3 point)
{
    return tn_dot(plane.normal, point) - plane.offset;
}

static void note_extreme(cell_measure *sum, tn_vec3 point)
{
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        const float reach = tn_dot(point, sum->directions[i]);
        if (reach > sum->reaches[i]) {
            sum->reaches[i] = reach;
            sum->extremes[i] = point;
        }
    }
}

static void add_triangle(cell_measure *sum, uint32_t source, const tn_vec3 corners[3])
{
    const tn_vec3 a = corners[0], b = corners[1], c = corners[2], apex = sum->apexes[0];
    const tn_vec3 area = tn_cross(tn_sub(b, a), tn_sub(c, a));
    const float volume = tn_dot(area, tn_sub(a, apex));
    sum->volume += volume;
    sum->moment = tn_add_scaled(sum->moment, tn_add(tn_add(a, b), tn_add(c, apex)), volume);
    if (source != OWN_FACET) {
        sum->caps[source] = tn_add(sum->caps[source], area);
        return;
    }
    sum->shadow = tn_add(sum->shadow, tn_vec_abs(area));
    for (uint32_t i = 0; i < 3; i++) {
        note_extreme(sum, corners[i]);
    }
}

/* Passes what is behind one cut on to the next, with the triangle of the cap that closes it. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_CUTS. */
static void clip_triangle(cell_measure *sum, uint32_t cut, uint32_t source,
                          const tn_vec3 corners[3])
{
    if (cut == sum->of->count) {
        add_triangle(sum, source, corners);
        return;
    }
    tn_vec3 kept[4], cap[3] = {sum->apexes[cut]};
    uint32_t count = 0;
    bool is_cut = false;
    for (uint32_t i = 0, next = 1; i < 3; i++, next = (i + 1) % 3) {
        const float from = height_over(sum->of->cuts[cut], corners[i]);
        const float to = height_over(sum->of->cuts[cut], corners[next]);
        if (from < 0) {
            kept[count++] = corners[i];
        }
        if ((from < 0) != (to < 0)) {
            kept[count++] = cap[from < 0 ? 2 : 1] =
                tn_lerp(corners[i], corners[next], from / (from - to));
            is_cut = true;
        }
    }
    for (uint32_t i = 2; i < count; i++) {
        clip_triangle(sum, cut + 1, source, (const tn_vec3[]){kept[0], kept[i - 1], kept[i]});
    }
    if (is_cut) {
        clip_triangle(sum, cut + 1, cut, cap);
    }
}

static void clip_facet(void *context, tn_vec3 a, tn_vec3 b, tn_vec3 c)
{
    clip_triangle(context, 0, OWN_FACET, (const tn_vec3[]){a, b, c});
}

/* As if the shape's bounds were a cube. */
static tn_vec3 direction_of(const dipping *dip, uint32_t index)
{
    static const tn_vec3 ways[DIRECTIONS / 2] = {{0, 0, 1},  {1, 0, 0},  {0, 1, 0},  {1, 1, 1},
                                                 {-1, 1, 1}, {1, -1, 1}, {-1, -1, 1}};
    const tn_vec3 way = tn_scale(ways[index / 2], index % 2 ? 1.0f : -1.0f);
    const tn_vec3 half =
        tn_bounds_half(tn_bounds_grow(dip->bounds, TN_SKIN_INCHES * dip->water->host->inch));
    return tn_unrotate(dip->frame.rotation, tn_vec(way.x / half.x, way.y / half.y, way.z / half.z));
}

static submersion measure_cell(const dipping *dip, const cell *part, tn_vec3 extremes[DIRECTIONS])
{
    cell_measure sum = {.of = part};
    for (uint32_t i = 0; i < part->count; i++) {
        sum.apexes[i] = tn_add_scaled(dip->pose.position, part->cuts[i].normal,
                                      -height_over(part->cuts[i], dip->pose.position));
    }
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        sum.reaches[i] = -INFINITY;
        sum.directions[i] = direction_of(dip, i);
    }
    shape_facets(dip->shape, dip->pose, clip_facet, &sum);
    memcpy(extremes, sum.extremes, sizeof sum.extremes);

    const float side = sum.volume < 0 ? -1.0f : 1.0f; /* a mesh may be inside out */
    float waterline = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        const float upward = side * tn_dot(sum.caps[i], part->cuts[0].normal) / 2;
        if (part->borders & 1u << i) {
            waterline += upward; /* the two sides leave the difference of their densities */
        } else {
            waterline += i > 0 ? tn_max(upward, 0) : 0;
            sum.shadow = tn_add(sum.shadow, tn_vec_abs(sum.caps[i]));
        }
    }
    return (submersion){side * sum.volume / 6, tn_scale(sum.moment, side / 24), waterline,
                        tn_scale(sum.shadow, 0.25f)};
}

static bool divides(tn_plane plane, tn_vec3 centre, const tn_vec3 extremes[DIRECTIONS],
                    float margin)
{
    float least = height_over(plane, centre), most = least;
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        least = tn_min(least, height_over(plane, extremes[i]));
        most = tn_max(most, height_over(plane, extremes[i]));
    }
    return least < -margin && most > margin;
}

/* A face of the liquid between the cell's centre and its extremes. An extreme that has been pressed
 * into a wall says nothing of the liquid. */
static bool find_face(const dipping *dip, tn_vec3 centre, bool is_wet,
                      const tn_vec3 extremes[DIRECTIONS], tn_plane *face)
{
    const float skin = TN_SKIN_INCHES * dip->water->host->inch;
    const tn_world *view = dip->view;
    const tn_vec3 middle = tn_pose_apply(dip->frame, centre);
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        const tn_vec3 outer = tn_pose_apply(dip->frame, tn_lerp(extremes[i], centre, INSET_SHARE));
        if (is_wet && view->contents(view, outer, TN_MASK_LIQUID)) {
            continue;
        }
        const tn_trace_hit hit = tn_world_trace(view, tn_hull_ray(), is_wet ? outer : middle,
                                                is_wet ? middle : outer, TN_MASK_LIQUID);
        *face = plane_within(dip->frame,
                             (tn_plane){hit.normal, tn_dot(hit.normal, hit.position) - skin});
        if (hit.fraction < 1 && !hit.flags && divides(*face, centre, extremes, skin) &&
            !(is_wet && view->contents(view, outer, TN_CONTENTS_SOLID))) {
            return true;
        }
    }
    return false;
}

/* The face of the first piece that a ray enters between two points of the frame. The ray goes on
 * far beyond, since one that stays within a piece reports no other. */
static bool find_entry(const dipping *dip, tn_vec3 from, tn_vec3 to, tn_plane *face)
{
    const float skin = TN_SKIN_INCHES * dip->water->host->inch;
    const tn_vec3 start = tn_pose_apply(dip->frame, from);
    const tn_vec3 way = tn_rotate(dip->frame.rotation, tn_normalize(tn_sub(to, from)));
    const tn_trace_hit hit = tn_world_trace(
        dip->view, tn_hull_ray(), start,
        tn_add_scaled(start, way, ACROSS_ALL_METRES * dip->water->host->metre), TN_MASK_LIQUID);
    *face =
        plane_within(dip->frame, (tn_plane){hit.normal, tn_dot(hit.normal, hit.position) - skin});
    /* One that starts within a skin of a face does not tell where that is. */
    return hit.fraction > 0 && hit.fraction < 1 && height_over(*face, to) < skin;
}

/* A face between the liquid at the cell's centre and another at one of its extremes. Those are
 * not drawn in at first, so that a border is felt as soon as it is crossed. */
static bool find_border(const dipping *dip, tn_vec3 centre, liquid around,
                        const tn_vec3 extremes[DIRECTIONS], tn_plane *face)
{
    const float skin = TN_SKIN_INCHES * dip->water->host->inch;
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        for (uint32_t inset = 0; inset < 2; inset++) {
            const tn_vec3 outer = tn_lerp(extremes[i], centre, inset ? INSET_SHARE : 0);
            const liquid other =
                liquid_at(dip->water, dip->view, tn_pose_apply(dip->frame, outer), dip->up);
            if (are_alike(other, around)) {
                break;
            }
            if (other.density > 0 &&
                ((find_entry(dip, centre, outer, face) && divides(*face, centre, extremes, skin)) ||
                 (find_entry(dip, outer, centre, face) &&
                  divides(*face, centre, extremes, skin)))) {
                return true;
            }
        }
    }
    return false;
}

typedef struct wet_cell {
    submersion part;
    liquid around;
} wet_cell;

/* For cells that make up all that is below the surface. Beside a wall or across a border, a ball
 * must float just as it does in the open, and not by its facets. */
static void add_whole(const dipping *dip, tn_plane surface, const wet_cell *cells, uint32_t count)
{
    submersion rest = shape_submersion(dip->shape, dip->pose, surface);
    if (count == 1) {
        add_wet_part(dip, rest, cells->around);
        return;
    }
    float volume = 0, mass = 0;
    tn_vec3 momentum = {0, 0, 0};
    for (const wet_cell *each = cells; each != cells + count; each++) {
        const float own = each->part.volume * each->around.density;
        const submersion part = {
            each->part.volume, each->part.moment, each->part.waterline, {0, 0, 0}};
        add_wet_part(dip, part, each->around);
        volume += each->part.volume;
        mass += own;
        momentum = tn_add_scaled(momentum, each->around.current, own);
        rest.moment = tn_sub(rest.moment, each->part.moment);
    }
    add_wet_part(dip, (submersion){rest.volume - volume, rest.moment, 0, rest.shadow},
                 (liquid){mass / volume, tn_scale(momentum, 1 / mass)});
}

void add_wet_cells(const dipping *dip, const tn_plane *surface)
{
    const float top = tn_dot(tn_bounds_centre(dip->bounds), dip->up) +
                      (1 + INSET_SHARE) * tn_dot(tn_bounds_half(dip->bounds), tn_vec_abs(dip->up));
    cell waiting[MOST_CUTS] = {{{plane_within(dip->frame, (tn_plane){dip->up, top})}, 1, 0}};
    if (surface) {
        waiting->cuts[waiting->count++] = *surface;
    }
    wet_cell wet[MOST_SPLITS + 1];
    uint32_t wet_count = 0;
    bool any_dry = false;
    for (uint32_t count = 1, splits = 0; count > 0;) {
        cell part = waiting[--count];
        tn_vec3 extremes[DIRECTIONS];
        const submersion whole = measure_cell(dip, &part, extremes);
        if (!(whole.volume > 0)) {
            continue;
        }
        const tn_vec3 centre = tn_scale(whole.moment, 1 / whole.volume);
        const tn_vec3 middle = tn_pose_apply(dip->frame, centre);
        const bool is_wet = dip->view->contents(dip->view, middle, TN_MASK_LIQUID);
        const liquid around =
            is_wet ? liquid_at(dip->water, dip->view, middle, dip->up) : (liquid){0};
        const bool may_split = part.count < MOST_CUTS && splits < MOST_SPLITS;
        tn_plane face;
        const bool has_face = may_split && find_face(dip, centre, is_wet, extremes, &face);
        if (has_face ||
            (may_split && is_wet && find_border(dip, centre, around, extremes, &face))) {
            splits++;
            part.borders |= has_face ? 0 : 1u << part.count;
            part.cuts[part.count++] = (tn_plane){tn_negate(face.normal), -face.offset};
            waiting[count++] = part;
            part.cuts[part.count - 1] = face;
            waiting[count++] = part;
            continue;
        }
        if (around.density > 0) {
            wet[wet_count++] = (wet_cell){whole, around};
        } else {
            any_dry = true;
        }
    }
    if (surface && !any_dry && wet_count > 0) {
        add_whole(dip, *surface, wet, wet_count);
        return;
    }
    for (uint32_t i = 0; i < wet_count; i++) {
        add_wet_part(dip, wet[i].part, wet[i].around);
    }
}
