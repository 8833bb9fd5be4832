#include "refusals.h"

#include <float.h>

#include "common/shape/locks.h"
#include "magnitudes.h"
#include "materials/materials.h"
#include "materials/surfaces.h"

bool pose_is_finite(tn_pose pose)
{
    const tn_quat q = pose.rotation;
    return tn_vec_finite(pose.position) && isfinite(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
}

static tn_status refuse_bad_numbers(const tn_body *body, tn_error *error)
{
    const struct {
        const char *name;
        float value;
        bool may_be_unset;
        float least, most;
        const char *range;
    } numbers[] = {
        {"mass", body->mass, true, FLT_MIN, FLT_MAX, "above 0"},
        {"density", body->density, true, FLT_MIN, FLT_MAX, "above 0"},
        {"ground_drag", body->ground_drag, true, 0, FLT_MAX, "0 or more"},
        {"damping", body->damping, false, 0, FLT_MAX, "0 or more"},
        {"gravity_scale", body->gravity_scale, false, -1000, 1000, "from -1000 to 1000"},
        {"max_speed", body->max_speed, true, 0, FLT_MAX, "0 or more, or unset for no limit"},
        {"facing", body->facing, false, -FLT_MAX, FLT_MAX, "finite"},
        {"pitch", body->pitch, false, -90, 90, "from -90 to 90"},
    };
    for (uint32_t i = 0; i < TN_COUNT(numbers); i++) {
        const float value = numbers[i].value;
        if (tn_is_set(value) ? value < numbers[i].least || value > numbers[i].most
                             : !numbers[i].may_be_unset) {
            return tn_fail(error, TN_BAD_INPUT, "%s must be %s, not %g", numbers[i].name,
                           numbers[i].range, value);
        }
    }
    if (!pose_is_finite(body->pose) || !tn_vec_finite(body->velocity) ||
        !tn_vec_finite(body->spin) || !tn_vec_finite(body->inertia_products)) {
        return tn_fail(error, TN_BAD_INPUT, "the pose, velocity, spin and inertia must be finite");
    }
    const tn_surface surface = surface_of_body(body);
    return refuse_bad_surface(&surface, error);
}

tn_status need_capability(const struct scene *scene, const char *capability, const char *for_what,
                          tn_error *error)
{
    if (tn_provider_can(scene->solver_provider, capability)) {
        return TN_OK;
    }
    return tn_fail(error, TN_UNSUPPORTED,
                   "%s needs a solver with the capability \"%s\", which %s lacks", for_what,
                   capability, scene->solver_provider->plugin);
}

uint32_t flags_for_solver(const struct scene *scene, const tn_body *body)
{
    const uint32_t flags = body->flags;
    if (body->kind != TN_BODY_DYNAMIC || !(flags & TN_BODY_LOCKS)) {
        return flags & ~TN_BODY_LOCKS;
    }
    const bool never_turns = (flags & ANGULAR_LOCKS) == ANGULAR_LOCKS ||
                             flags & TN_BODY_LOCK_ROTATION ||
                             !tn_provider_can(scene->solver_provider, TN_CAN_ROTATION);
    return never_turns ? (flags & ~ANGULAR_LOCKS) | TN_BODY_LOCK_ROTATION : flags;
}

static tn_status refuse_misplaced_flags(const tn_body *body, tn_error *error)
{
    if (body->flags & ~(TN_BODY_LOCK_ROTATION | TN_BODY_NO_PICKUP | TN_BODY_LOCKS |
                        TN_BODY_ONE_WAY | TN_BODY_LIQUID | TN_BODY_OF_LEVEL)) {
        return tn_fail(error, TN_UNSUPPORTED, "this scene does not know the body's flags 0x%x",
                       body->flags);
    }
    if (body->flags & TN_BODY_ONE_WAY && body->kind != TN_BODY_FIXED &&
        body->kind != TN_BODY_KINEMATIC) {
        return tn_fail(error, TN_BAD_INPUT, "a one-way platform must be fixed or kinematic");
    }
    for (uint32_t i = 0; body->flags & TN_BODY_LIQUID && body->shapes && i < body->shape_count;
         i++) {
        if (body->shapes[i].kind == TN_SHAPE_MESH) {
            return tn_fail(error, TN_BAD_INPUT,
                           "a liquid cannot be a mesh, which has no inside; use hulls");
        }
    }
    return body->flags & TN_BODY_LIQUID && body->kind != TN_BODY_SENSOR
               ? tn_fail(error, TN_BAD_INPUT, "only a sensor can be a liquid")
               : TN_OK;
}

static tn_status refuse_unsupported(const struct scene *scene, const tn_body *body, tn_error *error)
{
    const bool dynamic = body->kind == TN_BODY_DYNAMIC;
    if (dynamic && !scene->solver) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "a dynamic body needs a solver; choose one in [modules], such as "
                       "\"solver = rigid-prop\", or make it fixed");
    }
    if (!scene->solver || body->kind == TN_BODY_SENSOR) {
        return TN_OK;
    }
    const uint32_t flags = flags_for_solver(scene, body);
    tn_status status = refuse_unsupported_surfaces(scene, body, error);
    if (status == TN_OK && flags & TN_BODY_LOCKS) {
        status = need_capability(scene, TN_CAN_AXIS_LOCKS, "a lock on one axis", error);
    }
    if (status == TN_OK && flags & TN_BODY_ONE_WAY) {
        status = need_capability(scene, TN_CAN_ONE_WAY, "a one-way platform", error);
    }
    if (status == TN_OK && dynamic && body->shape_count > 1) {
        status = need_capability(scene, TN_CAN_COMPOUND, "a dynamic body of several shapes", error);
    }
    for (uint32_t i = 0; i < body->shape_count && status == TN_OK; i++) {
        const shape_need needed = shape_needs(&body->shapes[i], dynamic);
        if (needed.capability) {
            status = need_capability(scene, needed.capability, needed.purpose, error);
        } else if (dynamic && body->shapes[i].kind == TN_SHAPE_GROUP) {
            status = tn_fail(error, TN_UNSUPPORTED, "a world's group cannot be a dynamic body");
        }
    }
    return status;
}

tn_status refuse_bad_body(const struct scene *scene, const tn_body *body, tn_error *error)
{
    if (body->kind > TN_BODY_ACTOR) {
        return tn_fail(error, TN_BAD_INPUT, "there is no kind of body %u", body->kind);
    }
    const tn_vec3 at = body->pose.position;
    if (!kind_in_range(scene, body->kind, at)) {
        return tn_fail(error, TN_BAD_INPUT,
                       "the position %g %g %g is outside the supported range of %g each way", at.x,
                       at.y, at.z, scene->ranges[body->kind]);
    }
    tn_status status = refuse_misplaced_flags(body, error);
    status = status == TN_OK ? refuse_bad_numbers(body, error) : status;
    return status == TN_OK ? refuse_unsupported(scene, body, error) : status;
}
