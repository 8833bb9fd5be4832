#include <tenon/solver.h>
#include <tenon/vehicles.h>

#include "figures.h"
#include "palette.h"
#include "picture.h"

static bool turns(const stage *on, const tn_body *body)
{
    const tn_provider *solver = on->host->find(on->host, TN_SOLVER, 0);
    return body->kind == TN_BODY_DYNAMIC && !(body->flags & TN_BODY_LOCK_ROTATION) && solver &&
           tn_provider_can(solver, TN_CAN_ROTATION);
}

float heading_of(const stage *on, tn_id id)
{
    const tn_body body = tn_body_definition(on->bodies, id);
    const tn_vec3 ahead = turns(on, &body) ? tn_rotate(body.pose.rotation, tn_vec(1, 0, 0))
                                           : tn_bearing_forward(body.facing, 0);
    return tn_atan2(ahead.y, ahead.x);
}

float radius_of(const stage *on, tn_id id)
{
    const tn_body body = tn_body_definition(on->bodies, id);
    float radius = 0;
    for (uint32_t i = 0; i < body.shape_count; i++) {
        const tn_shape *shape = &body.shapes[i];
        float reach = tn_length(shape->half) + shape->radius;
        for (uint32_t v = 0; shape->convex && v < shape->convex->vertex_count; v++) {
            reach = tn_max(reach, tn_length(shape->convex->vertices[v]));
        }
        radius = tn_max(radius, tn_length(shape->offset.position) + reach);
    }
    return radius;
}

/* From both sides, since a cup is seen from within. */
static void picture_sheet(sketch *page, const tn_convex *triangles, tn_pose pose, colour tint)
{
    for (size_t i = 0; i < triangles->face_count; i++) {
        const uint32_t *front = triangles->indices + 3 * i;
        const uint32_t both[] = {front[0], front[1], front[2], front[0], front[2], front[1]};
        const tn_mesh mesh = {
            .vertices = triangles->vertices, .indices = both, .triangle_count = 2};
        picture_mesh(page, &mesh, pose, tint);
    }
}

static void picture_shape(sketch *page, const tn_shape *shape, tn_pose pose, colour tint,
                          int pattern, const casting *cast)
{
    const float radius = shape->radius;
    switch (shape->kind) {
    case TN_SHAPE_BOX:
        sketch_model(page, MODEL_BOX,
                     (instance){pose, shape->half, 0,
                                (float)((pattern & PATTERN_GRID) | PATTERN_EDGES), tint});
        break;
    case TN_SHAPE_CONVEX:
        for (uint32_t i = 0; i < shape->convex->face_count; i++) {
            picture_face(page, shape->convex, i, pose, tint);
        }
        break;
    case TN_SHAPE_CYLINDER:
        sketch_model(page, MODEL_CYLINDER,
                     (instance){pose, {radius, radius, shape->half.z}, 0, (float)pattern, tint});
        break;
    case TN_SHAPE_MESH:
        picture_sheet(page, shape->convex, pose, tint);
        break;
    case TN_SHAPE_GROUP:
        picture_group(page, shape->world, shape->group, pose, cast->shows_clips);
        break;
    default:
        sketch_model(
            page, MODEL_BALL,
            (instance){pose, {radius, radius, radius}, shape->half.z, (float)pattern, tint});
    }
}

static void picture_body(sketch *page, const stage *on, const tn_object *object, tn_pose pose,
                         const casting *cast)
{
    const tn_body body = tn_body_definition(on->bodies, object->id);
    tn_vehicle vehicle;
    const bool is_vehicle = tn_vehicle_find(on->host, object->id, &vehicle);
    const bool is_leading = is_vehicle || object->id == cast->subject;
    const bool can_turn = turns(on, &body);
    const colour tint = colour_of_object(object, is_leading);
    if (is_vehicle) {
        const bool has_wheels = figure_wheels(page, on, object, pose, cast->shows_wireframe);
        const uint32_t only_shape = body.shape_count == 1 ? body.shapes[0].kind : TN_SHAPE_GROUP;
        if (has_wheels && only_shape == TN_SHAPE_BOX) {
            figure_kart(page, tn_pose_multiply(pose, body.shapes[0].offset), body.shapes[0].half,
                        tint);
            return;
        }
        if (!has_wheels && only_shape == TN_SHAPE_SPHERE) {
            figure_car(page, pose.position, heading_of(on, object->id), body.shapes[0].radius,
                       tint);
            return;
        }
    }
    const int pattern = body.kind == TN_BODY_FIXED ? PATTERN_GRID : can_turn ? PATTERN_QUARTERS : 0;
    for (uint32_t i = 0; i < body.shape_count; i++) {
        picture_shape(page, &body.shapes[i], tn_pose_multiply(pose, body.shapes[i].offset), tint,
                      pattern, cast);
    }
    if (is_leading && !can_turn) {
        figure_arrow(page, object, pose, heading_of(on, object->id));
    }
}

/* A contact lies between two solids and its normal points into one, so it is drawn over both. */
static void picture_contact(sketch *page, tn_vec3 point, tn_vec3 tip)
{
    const colour tint = colour_of_line(TN_LINE_CONTACT);
    const tn_vec3 normal = tn_sub(tip, point);
    const tn_vec3 axis = fabsf(normal.z) > fabsf(normal.x) ? tn_vec(1, 0, 0) : tn_vec(0, 0, 1);
    const tn_vec3 across = tn_normalize(tn_cross(normal, axis));
    const tn_vec3 arms[] = {tn_scale(across, tn_length(normal)), tn_cross(normal, across)};
    sketch_pin(page, point, tip, tint);
    for (uint32_t i = 0; i < TN_COUNT(arms); i++) {
        sketch_pin(page, tn_add_scaled(point, arms[i], -0.5f), tn_add_scaled(point, arms[i], 0.5f),
                   tint);
    }
}

static void picture_debug_line(void *page, tn_vec3 from, tn_vec3 to, uint32_t kind)
{
    if (kind == TN_LINE_CONTACT) {
        picture_contact(page, from, to);
        return;
    }
    /* A whole level seen through its own walls would hide all else. */
    (kind == TN_LINE_LEVEL ? sketch_edge : sketch_mark)(page, from, to, colour_of_line(kind));
}

void picture_objects(sketch *page, const stage *on, const casting *cast)
{
    for (tn_id id = TN_ID_NONE; (id = on->bodies->next(on->bodies, id));) {
        const tn_object object = tn_body_read(on->bodies, id);
        const tn_pose pose = tn_pose_lerp(object.previous, object.pose, cast->fraction);
        if (object.kind != TN_BODY_ACTOR) {
            picture_body(page, on, &object, pose, cast);
        } else if (id != cast->subject || !cast->hides_subject) {
            figure_actor(page, on, &object, pose);
        }
    }
    on->queries->debug_lines(on->queries,
                             cast->shows_wireframe ? ~0u : TN_LINE_PLUGIN | TN_LINE_JOINT,
                             picture_debug_line, page);
}
