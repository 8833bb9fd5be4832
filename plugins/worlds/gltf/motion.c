#include "motion.h"

/* Stands in for an infinite moment, times the largest finite one. With more, a tensor in floats
 * would lose the finite ones. */
#define STIFFEST 1e4
#define ALONG_AXIS 0.99999

static dvec vector_of(document *file, entry motion, const char *key)
{
    double v[3] = {0};
    entry_numbers(file, motion, key, v, 3);
    return (dvec){v[0], v[1], v[2]};
}

/* A body that turns about one of its axes alone is held to it, if that is one of the world's. */
static uint32_t locks_around(dvec axis)
{
    const uint32_t all = TN_BODY_LOCK_RX | TN_BODY_LOCK_RY | TN_BODY_LOCK_RZ;
    for (uint32_t i = 0; i < 3; i++) {
        if (fabs(dvec_part(axis, i)) > ALONG_AXIS) {
            return all & ~(TN_BODY_LOCK_RX << i);
        }
    }
    return 0;
}

static void read_inertia(document *file, const role *part, const transform *rigid,
                         const transform *frame, double unit, tn_body *body)
{
    /* One version of Godot writes the orientation's four numbers here. */
    if (entry_list(file, part->motion, "inertiaDiagonal").count != 3) {
        return;
    }
    const dvec moments = dvec_scale(vector_of(file, part->motion, "inertiaDiagonal"), unit * unit);
    const int zeros = (moments.x == 0) + (moments.y == 0) + (moments.z == 0);
    if (zeros > 0 && !part->dialect->is_khronos) {
        return;
    }
    if (zeros == 3) {
        body->flags |= TN_BODY_LOCK_ROTATION;
        return;
    }
    double rotation[4] = {0, 0, 0, 1};
    entry_numbers(file, part->motion, "inertiaOrientation", rotation, 4);
    const transform turn = transform_from((dvec){0, 0, 0}, rotation, (dvec){1, 1, 1});
    const transform in_space = transform_multiply(rigid, &turn);
    const transform principal = transform_within(frame, &in_space);
    dvec diagonal = {0, 0, 0}, products = {0, 0, 0};
    for (uint32_t i = 0; i < 3; i++) {
        const dvec a = principal.axes[i];
        double moment = dvec_part(moments, i);
        body->flags |= zeros == 2 && moment != 0 ? locks_around(in_space.axes[i]) : 0;
        moment =
            moment != 0 ? moment : STIFFEST * greater(greater(moments.x, moments.y), moments.z);
        diagonal = dvec_add_scaled(diagonal, (dvec){a.x * a.x, a.y * a.y, a.z * a.z}, moment);
        products = dvec_add_scaled(products, (dvec){a.x * a.y, a.x * a.z, a.y * a.z}, moment);
    }
    body->inertia = dvec_round(diagonal);
    body->inertia_products = dvec_round(products);
}

void motion_read(document *file, const role *part, const transform *place, const transform *frame,
                 double unit, tn_body *body)
{
    const entry motion = part->motion;
    const bool is_khronos = part->dialect->is_khronos;
    if (!motion.json) {
        return;
    }
    /* OMI names no space for velocities, and Godot writes them in the scene's. */
    const transform rigid = transform_rigid(place);
    const transform space = is_khronos ? rigid : TRANSFORM_Y_UP;
    body->velocity = dvec_round(
        dvec_scale(transform_direction(&space, vector_of(file, motion, "linearVelocity")), unit));
    body->spin =
        dvec_round(transform_direction(&space, vector_of(file, motion, "angularVelocity")));
    if (part->moves != MOTION_DYNAMIC) {
        return;
    }
    body->gravity_scale = (float)entry_number(file, motion, "gravityFactor", 1);
    body->mass = (float)entry_number(file, motion, "mass", is_khronos ? tn_unset() : 1);
    if (body->mass == 0 && is_khronos) {
        body->mass = tn_unset();
        body->flags |= TN_BODY_LOCK_X | TN_BODY_LOCK_Y | TN_BODY_LOCK_Z;
    }
    if (!is_khronos || entry_has(motion, "centerOfMass")) {
        const transform within = transform_within(frame, place);
        body->centre =
            dvec_round(transform_point(&within, vector_of(file, motion, "centerOfMass")));
    }
    read_inertia(file, part, &rigid, frame, unit, body);
}
