#include "objects.h"

#include <tenon/solver.h>

typedef struct unique_name {
    char text[TN_JOINT_NAME_BYTES];
} unique_name;

/* The node's own, and on later attempts with its index after it. */
static unique_name name_of(const origin *from, uint32_t attempt)
{
    unique_name name;
    if (attempt == 0) {
        (void)snprintf(name.text, sizeof name.text, "%s", from->name);
    } else if (attempt == 1) {
        (void)snprintf(name.text, sizeof name.text, "%s.%u", from->name, from->node);
    } else {
        (void)snprintf(name.text, sizeof name.text, "%s.%u.%u", from->name, from->node, attempt);
    }
    return name;
}

static tn_status locate(const file_objects *objects, const origin *from, tn_status status,
                        const tn_error *cause, tn_error *error)
{
    return status == TN_OK ? TN_OK
                           : tn_fail(error, status, "%s: nodes[%u] \"%s\": %s", objects->path,
                                     from->node, from->name, cause->message);
}

static tn_id id_of_layer(const file_objects *objects, const file_body *item, uint32_t layer)
{
    return layer == 0 ? item->id : objects->bodies.items[item->first_layer + layer - 1].id;
}

/* Has every layer of one body pass through every layer of another. */
static tn_status let_pass(const file_objects *objects, const file_body *a, const file_body *b,
                          const tn_bodies *bodies, tn_error *error)
{
    tn_status status = TN_OK;
    for (uint32_t i = 0; i <= a->layer_count; i++) {
        for (uint32_t k = 0; k <= b->layer_count && status == TN_OK; k++) {
            const tn_id first = id_of_layer(objects, a, i), second = id_of_layer(objects, b, k);
            status = first != second ? bodies->ignore(bodies, first, second, 1, error) : TN_OK;
        }
    }
    return status;
}

/* Gives a body and each of its layers an equal share of the mass of all its shapes. */
static tn_status share_mass(file_objects *objects, const file_body *item, tn_body *body,
                            const tn_bodies *bodies, tn_error *error)
{
    tn_id id = TN_ID_NONE;
    const tn_status status = bodies->add(bodies, body, &id, error);
    const tn_body whole = tn_body_definition(bodies, id);
    bodies->remove(bodies, id);
    const float share = 1 / (float)(item->layer_count + 1);
    for (uint32_t i = 0; i <= item->layer_count && status == TN_OK; i++) {
        tn_body *layer = i == 0 ? body : &objects->bodies.items[item->first_layer + i - 1].body;
        layer->mass = whole.mass * share;
        layer->centre = whole.centre;
        layer->inertia = tn_scale(whole.inertia, share);
        layer->inertia_products = tn_scale(whole.inertia_products, share);
    }
    return status;
}

static tn_status add_body(file_objects *objects, file_body *item, const tn_bodies *bodies,
                          bool has_solver, tn_error *error)
{
    unique_name name = name_of(&item->from, 0);
    for (uint32_t attempt = 1; strcmp(name.text, "world") == 0 || bodies->find(bodies, name.text);
         attempt++) {
        name = name_of(&item->from, attempt);
    }
    tn_body body = item->body;
    body.name = name.text;
    body.pose.position = tn_add(body.pose.position, objects->zero);
    body.shapes = item->shapes.items;
    body.shape_materials = item->materials.items;
    body.shape_count = item->shapes.count;
    if (body.kind == TN_BODY_DYNAMIC && !has_solver) {
        body.kind = TN_BODY_FIXED;
        body.velocity = body.spin = tn_vec(0, 0, 0);
        body.flags = 0;
    }
    tn_error cause;
    tn_status status = TN_OK;
    if (item->layer_count > 0 && body.kind == TN_BODY_DYNAMIC) {
        status = share_mass(objects, item, &body, bodies, &cause);
    }
    body.shape_count = item->own_shape_count;
    status = status == TN_OK ? bodies->add(bodies, &body, &item->id, &cause) : status;
    return locate(objects, &item->from, status, &cause, error);
}

/* To its carrier, or to the body that it is a layer of. */
static tn_status attach_body(const file_objects *objects, const file_body *item,
                             const tn_bodies *bodies, const tn_joints *joints, tn_error *error)
{
    const uint32_t holder = item->carrier != NO_BODY ? item->carrier : item->whole;
    if (holder == NO_BODY) {
        return TN_OK;
    }
    tn_error cause;
    tn_status status = let_pass(objects, item, &objects->bodies.items[holder], bodies, &cause);
    if (status == TN_OK && joints && item->whole != NO_BODY && item->body.kind == TN_BODY_DYNAMIC) {
        tn_joint weld = tn_joint_fixed();
        weld.bodies[0] = objects->bodies.items[holder].id;
        weld.bodies[1] = item->id;
        weld.frames[0].position = weld.frames[1].position = item->body.centre;
        status = joints->add(joints, &weld, NULL, NULL, &cause);
    }
    return locate(objects, &item->from, status, &cause, error);
}

static tn_status add_joint(const file_objects *objects, const file_joint *item,
                           const tn_bodies *bodies, const tn_joints *joints, tn_error *error)
{
    unique_name name = name_of(&item->from, 0);
    for (uint32_t attempt = 1; joints->find(joints, name.text); attempt++) {
        name = name_of(&item->from, attempt);
    }
    tn_joint joint = item->joint;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t body = item->bodies[side];
        joint.bodies[side] = body == NO_BODY ? TN_ID_WORLD : objects->bodies.items[body].id;
        if (body == NO_BODY) {
            joint.frames[side].position = tn_add(joint.frames[side].position, objects->zero);
        }
    }
    tn_error cause;
    tn_status status = joints->add(joints, &joint, name.text, NULL, &cause);
    if (status == TN_OK && !(joint.flags & TN_JOINT_COLLIDE) && item->bodies[0] != NO_BODY &&
        item->bodies[1] != NO_BODY) {
        const file_body *a = &objects->bodies.items[item->bodies[0]];
        const file_body *b = &objects->bodies.items[item->bodies[1]];
        status = a->layer_count + b->layer_count ? let_pass(objects, a, b, bodies, &cause) : TN_OK;
    }
    return locate(objects, &item->from, status, &cause, error);
}

tn_status objects_add(file_objects *objects, const tn_bodies *bodies, const tn_joints *joints,
                      tn_error *error)
{
    const bool has_solver = tn_host_table(objects->host, TN_SOLVER) != NULL;
    tn_status status = TN_OK;
    uint32_t tried = 0, dynamic = 0;
    for (; tried < objects->bodies.count && status == TN_OK; tried++) {
        file_body *item = &objects->bodies.items[tried];
        item->id = TN_ID_NONE;
        dynamic += item->body.kind == TN_BODY_DYNAMIC;
        status = add_body(objects, item, bodies, has_solver, error);
    }
    for (uint32_t i = 0; i < objects->bodies.count && status == TN_OK; i++) {
        status = attach_body(objects, &objects->bodies.items[i], bodies, has_solver ? joints : NULL,
                             error);
    }
    for (uint32_t i = 0; i < objects->joints.count && has_solver && status == TN_OK; i++) {
        status = add_joint(objects, &objects->joints.items[i], bodies, joints, error);
    }
    /* Every joint has a body, and goes with it. */
    while (status != TN_OK && tried > 0) {
        bodies->remove(bodies, objects->bodies.items[--tried].id);
    }
    if (status == TN_OK && dynamic > 0 && !has_solver) {
        tn_log(objects->host, TN_LOG_WARNING,
               "%s: its dynamic bodies are fixed, since no solver is chosen; add \"solver = "
               "rigid-prop\" to [modules]",
               objects->path);
    }
    return status;
}

void objects_carry_sensors(const file_objects *objects, const tn_bodies *bodies)
{
    for (uint32_t i = 0; i < objects->carried.count; i++) {
        const file_body *sensor = &objects->bodies.items[objects->carried.items[i]];
        const tn_object carrier = tn_body_read(bodies, objects->bodies.items[sensor->carrier].id);
        const tn_pose pose = tn_pose_multiply(carrier.pose, sensor->within_carrier);
        if (carrier.id && !tn_pose_equal(pose, tn_body_read(bodies, sensor->id).pose)) {
            bodies->place(bodies, sensor->id, pose);
        }
    }
}

void objects_release(file_objects *objects)
{
    const tn_host *host = objects->host;
    for (uint32_t i = 0; i < objects->bodies.count; i++) {
        ARRAY_RELEASE(host, &objects->bodies.items[i].shapes);
        ARRAY_RELEASE(host, &objects->bodies.items[i].materials);
        ARRAY_RELEASE(host, &objects->bodies.items[i].filters);
    }
    for (uint32_t i = 0; i < objects->blocks.count; i++) {
        host->release(host, objects->blocks.items[i]);
    }
    ARRAY_RELEASE(host, &objects->bodies);
    ARRAY_RELEASE(host, &objects->joints);
    ARRAY_RELEASE(host, &objects->carried);
    ARRAY_RELEASE(host, &objects->blocks);
}
