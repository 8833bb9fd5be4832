#include <tenon/height_field.h>

#include "fault.h"

static const tn_solver *inner_of(const tn_solver *solver)
{
    return WRAPPER_OF(solver, solver)->inner_solver;
}

static const tn_geometry *as_if_solid(const tn_world *world)
{
    static tn_geometry listed;
    static tn_group group;
    static tn_piece pieces[64];
    const tn_world *real = world->self;
    listed = *real->geometry(real);
    group = listed.groups[0];
    for (uint32_t i = 0; i < group.piece_count; i++) {
        pieces[i] = group.pieces[i];
        pieces[i].contents = TN_CONTENTS_SOLID;
    }
    group.pieces = pieces;
    listed.groups = &group;
    listed.group_count = 1;
    return &listed;
}

static const tn_geometry *with_spoilt_field(const tn_world *world)
{
    static tn_geometry listed;
    static tn_height_field field;
    const tn_world *real = world->self;
    listed = *real->geometry(real);
    field = listed.height_fields[0];
    field.cells = NULL;
    listed.height_fields = &field;
    listed.height_field_count = !has_fault("ignores height fields");
    return &listed;
}

static tn_status add_world(const tn_solver *solver, const tn_world *world, tn_error *error)
{
    static tn_world spoilt;
    const bool fills_water = has_fault("takes water for solid");
    if (fills_water || has_fault("ignores height fields") || has_fault("fills a field's holes")) {
        spoilt = (tn_world){.size = sizeof spoilt,
                            .self = (void *)world,
                            .geometry = fills_water ? as_if_solid : with_spoilt_field};
        world = &spoilt;
    }
    return has_fault("ignores worlds")
               ? TN_OK
               : inner_of(solver)->add_world(inner_of(solver), world, error);
}

static void keep_world(const tn_solver *solver, const tn_world *world)
{
}

static void spoil_body(tn_body *body, tn_shape *first, float metre)
{
    if (has_fault("ignores damping")) {
        body->damping = 0;
    } else if (has_fault("ignores locks")) {
        body->flags = 0;
    } else if (has_fault("locks all turning") && body->flags & TN_BODY_LOCK_RX) {
        body->flags = TN_BODY_LOCK_ROTATION;
    } else if (has_fault("ignores shapes' surfaces")) {
        body->surfaces = NULL;
    } else if (has_fault("ignores the centre")) {
        body->centre = first->offset.position;
    } else if (has_fault("ignores inertia products")) {
        body->inertia_products = tn_vec(0, 0, 0);
    } else if (has_fault("takes one shape")) {
        body->shape_count = 1;
    } else if (has_fault("never bounces")) {
        body->bounciness = 0;
    } else if (has_fault("has no friction")) {
        body->friction = 0;
    } else if (has_fault("keeps 32 bits of a mask")) {
        body->mask &= UINT32_MAX;
    } else if (has_fault("swells shapes")) {
        first->half = tn_scale(first->half, 1.1f);
    } else if (has_fault("takes hulls for spheres") && first->kind == TN_SHAPE_CONVEX) {
        *first = tn_shape_sphere(metre / 2);
    } else if (has_fault("rounds cylinders") && first->kind == TN_SHAPE_CYLINDER) {
        first->kind = TN_SHAPE_CAPSULE;
    } else if (has_fault("fills meshes") && first->kind == TN_SHAPE_MESH) {
        *first = tn_shape_box(3 * metre, 3 * metre, metre);
    } else if ((has_fault("tunnels") && tn_length(body->velocity) > 50 * metre) ||
               (has_fault("loses what is far out") && body->pose.position.x > 6000 * metre) ||
               (has_fault("ignores actors") && body->kind == TN_BODY_ACTOR)) {
        body->mask = 0;
    }
}

static tn_status add(const tn_solver *solver, tn_id id, const tn_body *given, tn_error *error)
{
    tn_body body = *given;
    tn_shape shapes[8];
    body.shapes = memcpy(shapes, given->shapes, given->shape_count * sizeof *shapes);
    spoil_body(&body, shapes, WRAPPER_OF(solver, solver)->host.metre);
    if (has_fault("sweeps what is placed") && body.kind != TN_BODY_DYNAMIC) {
        body.kind = TN_BODY_KINEMATIC;
    }
    return inner_of(solver)->add(inner_of(solver), id, &body, error);
}

static tn_status keep_definition(const tn_solver *solver, tn_id id, const tn_body *body,
                                 tn_error *error)
{
    return TN_OK;
}

static void place_and_stop(const tn_solver *solver, tn_id id, tn_pose pose)
{
    inner_of(solver)->place(solver, id, pose);
    solver->set_velocity(solver, id, tn_vec(0, 0, 0), tn_vec(0, 0, 0));
}

static void ignore_pose(const tn_solver *solver, tn_id id, tn_pose pose)
{
}

static void ignore_force(const tn_solver *solver, tn_id id, tn_vec3 force, tn_vec3 torque)
{
}

static tn_status only_wake(const tn_solver *solver, tn_id a, tn_id b, uint32_t ignored,
                           tn_error *error)
{
    solver->wake(solver, b);
    return TN_OK;
}

static bool is_dropped(const tn_touch *touch)
{
    return (has_fault("ends no touch") && touch->change == TN_TOUCH_ENDED) ||
           (has_fault("turns no touch") && touch->change == TN_TOUCH_TURNED) ||
           (has_fault("touches no wall") && touch->normal.x < -0.5f);
}

/* The arrays are the inner solver's own, and it does not read them again. */
static void spoil_report(tn_step_report *report, float metre)
{
    tn_motion *motions = (tn_motion *)report->motions;
    tn_touch *touches = (tn_touch *)report->touches;
    for (uint32_t i = 0; i < report->motion_count && has_fault("jitters"); i++) {
        motions[i].velocity.z += 0.1f * metre;
    }
    for (uint32_t i = 0; i < report->motion_count && has_fault("converts lengths"); i++) {
        motions[i].velocity.y = motions[i].velocity.y / metre * metre;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < report->touch_count; i++) {
        touches[i].speed *= has_fault("reports no speed") ? 0 : 1;
        touches[kept] = touches[i];
        kept += !is_dropped(&touches[i]);
    }
    report->touch_count = kept;
}

static void spoil_surfaces(tn_step_request *request)
{
    if (has_fault("ignores the level's surfaces")) {
        request->surfaces = NULL;
    } else if (has_fault("sleeps through changed surfaces")) {
        request->surfaces_changed = 0;
    }
}

/* The copy stands in for a request's one load. */
static void spoil_load(const tn_solver *solver, tn_step_request *request, tn_load *copy)
{
    *copy = request->loads[0];
    request->loads = copy;
    copy->mass *= has_fault("ignores a load's mass") ? 0 : 1;
    copy->inertia *= has_fault("ignores a load's inertia") ? 0 : 1;
    if (has_fault("wakes what is loaded")) {
        solver->wake(solver, copy->body);
    }
}

static tn_status step(const tn_solver *solver, const tn_step_request *given, tn_step_report *report,
                      tn_error *error)
{
    static float latest_metre;
    wrapper *self = WRAPPER_OF(solver, solver);
    tn_step_request request = *given;
    tn_load load;
    misbehave(self);
    spoil_surfaces(&request);
    if (request.load_count == 1) {
        spoil_load(solver, &request, &load);
    }
    if (has_fault("has weak gravity")) {
        request.gravity = tn_scale(request.gravity, 0.99f);
    } else if (has_fault("depends on threads") && self->host.thread_count > 1) {
        request.gravity = tn_scale(request.gravity, 1.00001f);
    } else if (has_fault("keeps its scale in a global")) {
        if (self->calls++ == 0) {
            latest_metre = self->host.metre;
        }
        request.gravity = tn_scale(request.gravity, latest_metre / self->host.metre);
    } else if (has_fault("always sleeps") || has_fault("never sleeps")) {
        request.sleep = has_fault("always sleeps");
    }
    const tn_status status = self->inner_solver->step(self->inner_solver, &request, report, error);
    if (status == TN_OK) {
        spoil_report(report, self->host.metre);
        self->touch_count = report->touch_count;
    }
    return status;
}

void spoil_solver(wrapper *self)
{
    tn_solver *solver = &self->solver;
    *solver = *self->inner_solver;
    solver->add_world = add_world;
    solver->add = add;
    solver->step = step;
    if (has_fault("has no density")) {
        solver->defaults.density = 0;
    } else if (has_fault("keeps worlds")) {
        solver->remove_world = keep_world;
    } else if (has_fault("keeps definitions")) {
        solver->redefine = keep_definition;
    } else if (has_fault("stops what is placed")) {
        solver->place = place_and_stop;
    } else if (has_fault("sweeps what is placed")) {
        solver->place = solver->set_target;
    } else if (has_fault("places its targets")) {
        solver->set_target = solver->place;
    } else if (has_fault("ignores targets")) {
        solver->set_target = ignore_pose;
    } else if (has_fault("ignores forces")) {
        solver->add_force = ignore_force;
    } else if (has_fault("wakes in place of ignoring")) {
        solver->ignore = only_wake;
    }
}
