/* Sets up the exact solve of assemblies for a step, and warm starts them. Compiled for each width.
 */
#include "exact.h"

/* A rigid row's give, over the inverse of the whole assembly's mass. It settles what redundant rows
 * leave open, and bounds the forces between rows that contradict each other. */
#define RIGID_GIVE 0.01f
#define CAUTION 0.01f /* for an error that is taken back at a metre or a radian a second */

static exact_system *place_system(const workspace *work, uint32_t index)
{
    const assembly_set *set = &work->assembly_sets[index];
    const system_layout at = layout_of_system(set);
    uint8_t *bytes = work->exact + set->offset;
    exact_body *bodies = (exact_body *)(bytes + at.bodies);
    exact_system *system = system_at(work, index);
    *system = (exact_system){
        .equations = {.rows = (row_equation *)(bytes + at.rows),
                      .panels = (equation_panel *)(bytes + at.panels),
                      .ends = (end_link *)(bytes + at.ends),
                      .entries = (panel_column *)(bytes + at.entries),
                      .panel_count = set->size.panels,
                      .matrix = {(skyline_panel *)(bytes + at.skyline),
                                 (double *)(bytes + at.reciprocals), (double *)(bytes + at.values),
                                 (panel_column *)(bytes + at.sums)}},
        .bodies = bodies,
        .bodies_end = bodies + set->size.bodies,
        .first_bundle = set->lanes.first / LANES,
        .end_bundle = (set->lanes.first + set->lanes.count - 1) / LANES + 1};
    return system;
}

static void begin_joint(const workspace *work, const exact_system *system, exact_strip strip,
                        uint32_t lane)
{
    const joint_plan *plan = &work->terms.rigid->joint_plan;
    const joint_batch *batch = strip.joints.batch;
    const uint32_t place = strip.joints.lane + lane;
    const joint_link *link = &plan->links.items[plan->link_of.items[batch->joints[place]]];
    const ordered_joint *ordered = &plan->order.items[link->order];
    const assembly *whole = &plan->assemblies.items[ordered->assembly];
    exact_bundle *bundle = strip.bundle;
    bundle->gives[0][lane] = RIGID_GIVE / whole->mass;
    /* A loop of hinges holds itself flat several times over, and would twist itself ever harder. */
    const float arm = whole->reach / (whole->has_loops ? (float)whole->size.bodies : 1);
    bundle->gives[1][lane] = RIGID_GIVE / whole->mass / (arm * arm);
    bundle->caution[lane] = whole->has_loops ? CAUTION : 0;
    exact_body *bodies[2];
    for (uint32_t side = 0; side < 2; side++) {
        bundle->bodies[side][lane] = whole->before.bodies + ordered->bodies[side];
        bodies[side] = &system->bodies[bundle->bodies[side][lane]];
        if (bodies[side]->row == NONE) {
            begin_body(work, batch->rows[side][place], whole->is_slung, bodies[side]);
        }
    }
    uint32_t equation = whole->before.panels * PANEL_ROWS + ordered->rows;
    exact_row *row = bundle->rows;
    for (uint32_t left = strip.rows; left; left &= left - 1, row++) {
        if (rows_in(link->layout) & left & -left) {
            for (uint32_t side = 0; side < 2; side++) {
                if (link->nodes[side] != NONE) {
                    WIDE(add_end)(&system->equations, equation, side, &bodies[side]->ends);
                }
            }
            row->equations[lane] = equation++;
        }
    }
}

static void begin_strip(const workspace *work, const exact_system *system, exact_strip strip)
{
    const joint_bundle *joints = strip.joints.bundle;
    const wide3 end = add3(joints->apart, joints->arms[1]);
    const float substep = work->terms.substep;
    *strip.bundle = (exact_bundle){
        .levers = {length3(end) * substep, length3(joints->arms[1]) * substep},
        .angle_lever = wide_splat(substep),
        .distance_lever = length3(joints->arms[0]) * substep,
        .sway = 2 * substep /
                wide_max(length3(sub3(end, joints->arms[0])), wide_splat(work->terms.slop))};
    joint_push push = {0};
    for (uint32_t left = strip.rows, index = 0; left; left &= left - 1, index++) {
        const joint_row *row = row_at(strip.joints, index);
        exact_row *own = &strip.bundle->rows[index];
        *own = (exact_row){.state = ~row->is_used & UNCHANGED};
        for (uint32_t lane = 0; lane < LANES; lane++) {
            own->equations[lane] = system->equations.panel_count * PANEL_ROWS;
        }
        add_tension(&push, measure_of_row(left), row->impulse);
    }
    const uint32_t *lanes = strip.joints.batch->joints + strip.joints.lane;
    for (uint32_t lane = 0; lane < LANES && lanes[lane] != NONE; lane++) {
        begin_joint(work, system, strip, lane);
    }
    push_bodies(system, strip, &push);
}

void WIDE(begin_assemblies)(const workspace *work, index_span span)
{
    for (uint32_t index = span.first; index < span.first + span.count; index++) {
        exact_system *system = place_system(work, index);
        WIDE(clear_equations)(&system->equations);
        FOR_EACH_EXACT_BODY (body, system) {
            body->row = NONE;
        }
        for (uint32_t i = system->first_bundle; i < system->end_bundle; i++) {
            begin_strip(work, system, exact_strip_at(work, i));
        }
        WIDE(lay_out_equations)(&system->equations);
        FOR_EACH_EXACT_BODY (body, system) {
            note_stiffness(body);
            inflate(body, true);
            if (body->is_slung) {
                add_drag(body, work->terms.substep);
            }
        }
    }
}

void WIDE(warm_start_assemblies)(const workspace *work, index_span span)
{
    for (uint32_t index = span.first; index < span.first + span.count; index++) {
        const exact_system *system = system_at(work, index);
        FOR_EACH_EXACT_BODY (body, system) {
            clear_impulse(body);
        }
        for (uint32_t i = system->first_bundle; i < system->end_bundle; i++) {
            const exact_strip strip = exact_strip_at(work, i);
            joint_bundle *joints = strip.joints.bundle;
            const joint_push push = {
                .impulse = {joints->pending_linear, joints->pending.a, joints->pending.b}};
            push_bodies(system, strip, &push);
            joints->pending_linear = joints->pending.a = joints->pending.b = (wide3){0};
            if (work->terms.is_repeated) {
                tally_rows(strip.joints);
            }
        }
        FOR_EACH_EXACT_BODY (body, system) {
            push_row(work, body);
        }
    }
}
