/* Clips a sweep against an obstacle's planes, each moved out by the hull's reach. For a box that is
 * the whole answer; for anything round it is a quick way to miss. Compiled for each vector width.
 */
#include "gap.h"
#include "planes.h"
#include "sweep_cap.h"
#include "sweep_upright.h"

/* A cosine: a face and a bevel that are nearer than this are parts of one slope. */
#define BESIDE 0.5

/* A plane that the hull starts in front of and heads into. */
typedef struct approach {
    double fraction;
    double gap;   /* at the start */
    double speed; /* how much of the gap the whole move closes */
    dvec normal;
    uint32_t index; /* among the obstacle's planes */
} approach;

typedef struct passage {
    wide_double out_of_solid; /* by lane: the fraction at which the hull would come out again */
    sweep *trace;
    const obstacle *solid;
    approach into_skin;  /* the last plane that the hull comes within a skin of */
    approach into_solid; /* the last plane that it would cross */
    double too_late; /* the fraction at which it is a skin away again, or has hit something else */
    double surface;  /* the gap at which the solid begins */
    dvec skimmed;    /* the normal of a plane that it passes from within the skin */
    uint32_t planes_seen;
    bool skims;
    bool starts_outside;
    bool ends_outside;
} passage;

/* A ray along a seam touches the pieces on both sides, and touching alone would let it through. So
 * a face that it lies in lets it by only if that face looks up, or is a triangle's. */
static bool holds_thin_hull(const passage *pass, dplane plane, double start, double end)
{
    const sweep *trace = pass->trace;
    const bool rests_on_it = plane.normal.z > 0 && start >= -trace->touch / 2;
    if (greater(start, end) > trace->slack || rests_on_it ||
        probe_reach(&trace->hull, plane.normal) + pass->solid->radius > trace->slack) {
        return false;
    }
    if (!pass->solid->one_sided) {
        return true;
    }
    const dvec front = rotation_to_world(pass->solid->turn, obstacle_face(pass->solid, 0).normal);
    const dvec across = dvec_cross(front, plane.normal);
    return dvec_dot(across, across) > 0;
}

/* For a plane that the move does not head into: whether that settles the matter. */
static bool passes_by(passage *pass, dplane plane, uint32_t index, double start, double end)
{
    sweep *trace = pass->trace;
    if (trace->thin && holds_thin_hull(pass, plane, start, end)) {
        return false;
    }
    if (lesser(start, end) < SAFE_GAP * trace->skin) {
        trace->rubbed |= !is_axial(plane.normal) || end < start || start < -trace->touch_at_end;
    }
    /* The hull misses the solid, but it may still be heading into the skin of a face: one beside a
     * bevel that it skims, or the front of a triangle that it rests on as a ray. */
    const bool skims_bevel = index >= pass->solid->convex.face_count && start < trace->skin;
    const bool on_triangle = pass->solid->one_sided && trace->thin && index == 1 &&
                             start <= trace->touch && end - start > trace->slack;
    if (skims_bevel || on_triangle) {
        pass->skims = true;
        pass->skimmed = on_triangle ? dvec_negate(plane.normal) : plane.normal;
        return false;
    }
    return true;
}

static inline void head_into(passage *pass, dvec normal, uint32_t index, double start, double speed)
{
    const double near = (start - pass->trace->skin) / speed;
    if (near > pass->into_skin.fraction) {
        pass->into_skin = (approach){near, start, speed, normal, index};
    }
    const double across = (start - pass->surface) / speed;
    if (across > pass->into_solid.fraction) {
        pass->into_solid = (approach){across, start, speed, normal, index};
    }
}

/* Returns false as soon as one plane shows that the move misses. */
static inline bool clip(void *context, const plane_block *blocks, uint32_t block_count)
{
    passage *pass = context;
    const sweep *trace = pass->trace;
    const probe hull = trace->hull;
    const dvec move = trace->move;
    const double radius = hull.radius + pass->solid->radius;
    for (const plane_block *block = blocks; block < blocks + block_count; block++) {
        double starts[BLOCK_PLANES], speeds[BLOCK_PLANES];
        uint32_t in_front = 0, staying = 0, ending_in_front = 0;
        for (int lane = 0; lane < BLOCK_PLANES; lane += DOUBLE_LANES) {
            const wide_double x = wide_double_load(&block->x[lane]);
            const wide_double y = wide_double_load(&block->y[lane]);
            const wide_double z = wide_double_load(&block->z[lane]);
            const wide_double reach = wide_double_abs(x) * hull.half.x +
                                      wide_double_abs(y) * hull.half.y +
                                      wide_double_abs(z) * hull.half.z + radius;
            const wide_double start = x * hull.centre.x + y * hull.centre.y + z * hull.centre.z -
                                      wide_double_load(&block->offset[lane]) - reach;
            const wide_double speed = -(x * move.x + y * move.y + z * move.z);
            const wide_double end = start - speed;
            const uint32_t ends_legal = wide_double_bits(end >= -trace->touch_at_end);
            in_front |= wide_double_bits(start >= -trace->touch) << lane;
            ending_in_front |= ends_legal << lane;
            staying |= (wide_double_bits(end >= trace->skin) | wide_double_bits(speed <= 0.0) |
                        (wide_double_bits(speed <= trace->slack) & ends_legal))
                       << lane;
            const wide_double out = (start - pass->surface) / speed;
            pass->out_of_solid = wide_double_select((speed < 0.0) & (start < -trace->touch) &
                                                        (out < pass->out_of_solid),
                                                    out, pass->out_of_solid);
            wide_double_store(&starts[lane], start);
            wide_double_store(&speeds[lane], speed);
        }
        for (uint32_t lanes = in_front & staying; lanes; lanes &= lanes - 1) {
            const uint32_t i = (uint32_t)__builtin_ctz(lanes);
            if (passes_by(pass, blocks_plane(block, i), pass->planes_seen + i, starts[i],
                          starts[i] - speeds[i])) {
                return false;
            }
        }
        for (uint32_t lanes = in_front & ~staying; lanes; lanes &= lanes - 1) {
            const uint32_t i = (uint32_t)__builtin_ctz(lanes);
            head_into(pass, blocks_plane(block, i).normal, pass->planes_seen + i, starts[i],
                      speeds[i]);
        }
        for (uint32_t lanes = ~in_front & ending_in_front; lanes; lanes &= lanes - 1) {
            const uint32_t i = (uint32_t)__builtin_ctz(lanes);
            if (speeds[i] < 0) {
                pass->too_late = lesser(pass->too_late, (starts[i] - trace->skin) / speeds[i]);
            }
        }
        pass->planes_seen += BLOCK_PLANES;
        pass->starts_outside |= in_front != 0;
        pass->ends_outside |= ending_in_front != 0;
        if (pass->into_skin.fraction > pass->too_late) {
            return false;
        }
    }
    return true;
}

/* Whether the move's line, however far it is followed, goes beyond touching. */
static bool reaches_solid(const passage *pass)
{
    return !pass->skims && !wide_double_bits(pass->out_of_solid < pass->into_solid.fraction);
}

/* Whether the hull enters the skin straight above a face, and not beside one of its edges. */
static bool enters_over_face(const passage *pass, bool goes_through)
{
    const sweep *trace = pass->trace;
    const obstacle *solid = pass->solid;
    const approach *near = &pass->into_skin;
    if (near->index >= solid->convex.face_count ||
        (pass->skims && dvec_dot(pass->skimmed, near->normal) < BESIDE)) {
        return false;
    }
    /* A triangle may be buried in a floor but for one edge, so it has to be looked at. */
    if (goes_through && !solid->one_sided) {
        return true;
    }
    probe hull = trace->hull;
    hull.centre = dvec_add_scaled(hull.centre, trace->move, greater(near->fraction, 0));
    hull.centre = dvec_add_scaled(hull.centre, near->normal, -lesser(near->gap, trace->skin));
    const dvec foremost = dvec_add(hull.centre, box_foremost(hull.half, near->normal));
    if (is_over_face(solid, near->index, rotation_to_local(solid->turn, foremost))) {
        return true;
    }
    /* A wide hull over small triangles is over most of them only with its rim. Those can yield to
     * the one under its middle, and need no closer look unless the move ends before they would. */
    if (goes_through && !trace->thin && near->gap - near->speed < SAFE_GAP * trace->skin) {
        return false;
    }
    return gap_between(solid, &hull).width <= (trace->thin ? 1 : 0.5) * trace->slack;
}

static void offer_hit(const passage *pass, uint32_t item)
{
    sweep *trace = pass->trace;
    const approach *near = &pass->into_skin;
    const approach *across = &pass->into_solid;
    const bool goes_through = near->index == across->index && reaches_solid(pass);
    const double stop = greater(near->fraction, 0);
    if (enters_over_face(pass, goes_through)) {
        const double order = sweep_order(trace, 0, near->gap - trace->skin, near->speed);
        sweep_offer(trace, (sweep_hit){order, stop, near->normal, item, near->index});
        return;
    }
    trace->rubbed |= !goes_through && !pass->skims;
    if (reaches_solid(pass)) {
        const double safe = SAFE_GAP * trace->skin;
        const double order = greater(sweep_order(trace, 0, near->gap - safe, near->speed),
                                     sweep_order(trace, 0, across->gap - safe, across->speed));
        sweep_offer(trace, (sweep_hit){order, stop, across->normal, item, across->index});
    }
}

static dplane front_of(const obstacle *triangle)
{
    const dplane front = obstacle_face(triangle, 0);
    return (dplane){rotation_to_world(triangle->turn, front.normal), front.offset};
}

static bool comes_from_behind(const sweep *trace, dplane front)
{
    return dvec_dot(front.normal, trace->move) > trace->slack &&
           dplane_distance(front, trace->hull.centre) < 0;
}

/* Most triangles that a trace comes near are settled by their own plane: the hull starts clear
 * behind it, or stays clear in front. That is worth knowing before any bevel is made. */
static bool clears_triangle(const sweep *trace, const obstacle *triangle)
{
    const dplane front = front_of(triangle);
    const double height = dplane_distance(front, trace->hull.centre);
    const double start = fabs(height) - probe_reach(&trace->hull, front.normal);
    const double end = start + dvec_dot(front.normal, trace->move);
    return start >= SAFE_GAP * trace->skin && (height < 0 || end >= lesser(start, trace->skin));
}

static bool overlaps_at(const sweep *trace, const obstacle *solid, double fraction, double touch)
{
    probe hull = trace->hull;
    hull.centre = dvec_add_scaled(hull.centre, trace->move, fraction);
    return gap_between(solid, &hull).width < -touch;
}

/* Out of line, so that the plain cases need no stack frame. */
static __attribute__((noinline)) void sweep_planes(sweep *trace, const obstacle *solid,
                                                   uint32_t item)
{
    if (solid->one_sided && clears_triangle(trace, solid)) {
        return;
    }
    passage pass;
    pass.trace = trace;
    pass.solid = solid;
    pass.into_skin = pass.into_solid = (approach){.fraction = -INFINITY};
    pass.too_late = greater(trace->best.order, 0);
    pass.out_of_solid = wide_double_splat(INFINITY);
    /* Touching is outside for a hull with some width, and inside for one that fits in a seam. */
    pass.surface = trace->thin ? trace->slack / 2 : -trace->touch;
    pass.planes_seen = 0;
    pass.skims = pass.starts_outside = pass.ends_outside = false;

    /* A radius below a skin is lost in the skin. */
    const bool round = trace->hull.radius + solid->radius > trace->skin;
    if (!(solid->has_bevels ? clip(&pass, solid->blocks, solid->block_count)
                            : obstacle_planes(solid, !round, clip, &pass))) {
        return;
    }

    if (!pass.starts_outside && (!round || overlaps_at(trace, solid, 0, trace->touch))) {
        const bool ends_inside =
            !pass.ends_outside && (!round || overlaps_at(trace, solid, 1, trace->touch_at_end));
        sweep_from_inside(trace, ends_inside, item);
    } else if (solid->one_sided && comes_from_behind(trace, front_of(solid))) {
        return;
    } else if (round) {
        sweep_round(trace, solid, item, greater(pass.into_skin.fraction, 0));
    } else if (pass.into_skin.fraction > -INFINITY) {
        offer_hit(&pass, item);
    }
}

static __attribute__((noinline)) void sweep_triangle(sweep *trace, const obstacle *triangle,
                                                     uint32_t item)
{
    if (!sweep_cap(trace, triangle, item)) {
        sweep_planes(trace, triangle, item);
    }
}

void WIDE(sweep_obstacle)(sweep *trace, const obstacle *solid, uint32_t item)
{
    if (solid->is_upright && sweep_upright(trace, &solid->upright, item)) {
        return;
    }
    if (solid->one_sided && trace->hull.radius > 0) {
        sweep_triangle(trace, solid, item);
    } else {
        sweep_planes(trace, solid, item);
    }
}
