#include "meshing.h"

#define LEAST_SAMPLES 3.0f
#define MOST_SAMPLES 12.0f

static frame frame_along(const meshing_path *path, const frame *start, float share)
{
    const frame turned = {matrix_from_quat(quat_from_turn(tn_scale(path->turn, share))),
                          tn_negate(path->ground_centre)};
    const frame back = {matrix_from_quat(quat_from_turn(tn_scale(path->ground_turn, -share))),
                        path->ground_centre};
    const frame moved = frame_multiply(&turned, start);
    return frame_multiply(&back, &moved);
}

bool passes_by(const meshing_path *path, const convex_solid *solid, const convex_solid *ground)
{
    convex_solid moved = *solid;
    moved.frame = frame_along(path, &solid->frame, 1);
    const float travel = tn_length(tn_sub(solid_core(&moved), solid_core(solid))) +
                         solid_swing_by(solid, tn_sub(path->turn, path->ground_turn));
    const float depth = (solid_thickness(solid) + solid_thickness(ground)) / 2;
    const float samples = tn_max(ceilf(travel / depth), LEAST_SAMPLES);
    if (!(samples <= MOST_SAMPLES)) {
        return false;
    }
    const distance_request request = {.tolerance = depth / 8, .limit = depth};
    simplex_cache features = {0};
    for (uint32_t i = 1; i <= (uint32_t)samples; i++) {
        moved.frame = frame_along(path, &solid->frame, (float)i / samples);
        if (solids_separation(&moved, ground, &request, &features).gap < -depth) {
            return false;
        }
    }
    return true;
}
