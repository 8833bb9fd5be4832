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

static tn_status add_body(const file_objects *objects, file_body *item, const tn_bodies *bodies,
                          bool has_solver, tn_error *error)
{
    unique_name name = name_of(&item->from, 0);
    for (uint32_t attempt = 1; strcmp(name.text, "world") == 0 || bodies->find(bodies, name.text);
         attempt++) {
        name = name_of(&item->from, attempt);
    }
    tn_body body = item->body;
    body.name = name.text;
    body.shapes = item->shapes.items;
    body.shape_materials = item->materials.items;
    body.shape_count = item->shapes.count;
    if (body.kind == TN_BODY_DYNAMIC && !has_solver) {
        body.kind = TN_BODY_FIXED;
        body.velocity = body.spin = tn_vec(0, 0, 0);
        body.flags = 0;
    }
    tn_error cause;
    tn_status status = bodies->add(bodies, &body, &item->id, &cause);
    if (status == TN_OK && item->carrier != NO_BODY) {
        const tn_id carrier = objects->bodies.items[item->carrier].id;
        status = bodies->ignore(bodies, item->id, carrier, 1, &cause);
    }
    return locate(objects, &item->from, status, &cause, error);
}

static tn_status add_joint(const file_objects *objects, const file_joint *item,
                           const tn_joints *joints, tn_error *error)
{
    unique_name name = name_of(&item->from, 0);
    for (uint32_t attempt = 1; joints->find(joints, name.text); attempt++) {
        name = name_of(&item->from, attempt);
    }
    tn_joint joint = item->joint;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t body = item->bodies[side];
        joint.bodies[side] = body == NO_BODY ? TN_ID_WORLD : objects->bodies.items[body].id;
    }
    tn_error cause;
    const tn_status status = joints->add(joints, &joint, name.text, NULL, &cause);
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
    for (uint32_t i = 0; i < objects->joints.count && has_solver && status == TN_OK; i++) {
        status = add_joint(objects, &objects->joints.items[i], joints, error);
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
    }
    for (uint32_t i = 0; i < objects->blocks.count; i++) {
        host->release(host, objects->blocks.items[i]);
    }
    ARRAY_RELEASE(host, &objects->bodies);
    ARRAY_RELEASE(host, &objects->joints);
    ARRAY_RELEASE(host, &objects->carried);
    ARRAY_RELEASE(host, &objects->blocks);
}
