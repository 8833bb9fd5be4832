/* What becomes an object of the scene: bodies with their colliders, sensors and joints. */
#include "import.h"
#include "joints.h"
#include "motion.h"

/* Of the ball that stands in for a body without colliders, such as a link between two joints. */
#define STAND_IN_METRES 0.05f

void *import_keep(importer *import, void *block)
{
    const tn_host *host = import->file.host;
    if (!block || !ARRAY_PUSH(host, &import->objects->blocks, block)) {
        host->release(host, block);
        document_fits(&import->file, false);
        return NULL;
    }
    return block;
}

static origin origin_of(importer *import, uint32_t index)
{
    const char *name = entry_text(&import->file, import->tree.nodes[index].listed, "name");
    origin from = {.node = index};
    size_t length = strnlen(name, NAME_BYTES - 1);
    while (((uint8_t)name[length] & 0xc0) == 0x80) {
        length--; /* not within a character */
    }
    memcpy(from.name, name, length);
    if (length == 0) {
        (void)snprintf(from.name, sizeof from.name, "node.%u", index);
    }
    return from;
}

static transform frame_of_node(const importer *import, uint32_t index)
{
    const transform rigid = transform_rigid(&import->tree.nodes[index].world);
    return transform_z_up(&rigid);
}

/* Its index, or NO_BODY after a failure. */
static uint32_t begin_body(importer *import, uint32_t index, uint32_t kind)
{
    const transform frame = frame_of_node(import, index);
    file_body item = {origin_of(import, index), tn_body_default(), .whole = NO_BODY,
                      .carrier = NO_BODY};
    item.body.kind = kind;
    item.body.pose = transform_pose(&frame);
    item.body.category = item.body.mask = 0; /* until it has shapes */
    return DOCUMENT_PUSH(&import->file, &import->objects->bodies, item)
               ? import->objects->bodies.count - 1
               : NO_BODY;
}

void import_motion(importer *import, uint32_t index)
{
    node_plan *plan = &import->plans[index];
    if (plan->part.moves < MOTION_KINEMATIC) {
        return;
    }
    plan->body = begin_body(
        import, index, plan->part.moves == MOTION_DYNAMIC ? TN_BODY_DYNAMIC : TN_BODY_KINEMATIC);
    if (plan->body != NO_BODY) {
        const transform frame = frame_of_node(import, index);
        motion_read(&import->file, &plan->part, &import->tree.nodes[index].world, &frame,
                    import->unit, &import->objects->bodies.items[plan->body].body);
    }
}

static filter_bits filter_of(importer *import, const dialect *family, const volume *given)
{
    const entry filter =
        entry_link(&import->file, given->listed, "collisionFilter", family->filters);
    return filter.json ? import->filters[family->first_filter + filter.index] : NO_FILTER;
}

/* NULL for none. */
static const char *material_of(importer *import, const dialect *family, const volume *given)
{
    const entry material =
        entry_link(&import->file, given->listed, "physicsMaterial", family->materials);
    return material.json ? import->material_names[family->first_material + material.index] : NULL;
}

/* The soup as a mesh shape has it, in one block. */
static tn_convex *copy_soup(const importer *import)
{
    const tn_host *host = import->file.host;
    const uint32_t count = import->triangles.corners.count;
    tn_convex *mesh =
        host->allocate(host, sizeof *mesh + count * (sizeof(tn_vec3) + sizeof(uint32_t)));
    if (mesh) {
        tn_vec3 *vertices = (tn_vec3 *)(mesh + 1);
        uint32_t *indices = (uint32_t *)(vertices + count);
        for (uint32_t i = 0; i < count; i++) {
            vertices[i] = import->triangles.corners.items[i];
            indices[i] = i;
        }
        *mesh = tn_triangles(vertices, count, indices, count / 3);
    }
    return mesh;
}

/* Gives the body of the node `owner` a volume of the node `index`, making the body if need be. */
static void add_shape(importer *import, uint32_t index, const volume *given, uint32_t owner,
                      uint32_t kind, filter_bits filter)
{
    document *file = &import->file;
    const dialect *family = import->plans[index].part.dialect;
    const transform frame = frame_of_node(import, owner);
    const transform place = transform_within(&frame, &import->tree.nodes[index].world);
    made_shape made;
    if (!shape_make(file, &import->tree, family, given, &place, &import->triangles, &made)) {
        file->host->release(file->host, made.hull);
        return;
    }
    if (made.hull || made.shape.kind == TN_SHAPE_MESH) {
        made.shape.convex = import_keep(import, made.hull ? made.hull : copy_soup(import));
    }
    node_plan *plan = &import->plans[owner];
    uint32_t *body = kind == TN_BODY_SENSOR ? &plan->sensor : &plan->body;
    *body = *body == NO_BODY ? begin_body(import, owner, kind) : *body;
    if (document_ok(file)) {
        file_body *item = &import->objects->bodies.items[*body];
        item->body.category |= filter.category;
        item->body.mask |= filter.mask;
        DOCUMENT_PUSH(file, &item->shapes, made.shape);
        DOCUMENT_PUSH(file, &item->filters, filter);
        DOCUMENT_PUSH(file, &item->materials, material_of(import, family, given));
    }
}

/* False for a round shape, which a level cannot hold. */
static bool add_to_level(importer *import, uint32_t index, const volume *collider)
{
    const node *placed = &import->tree.nodes[index];
    const dialect *family = import->plans[index].part.dialect;
    made_shape made;
    const bool exists = shape_make(&import->file, &import->tree, family, collider, &placed->world,
                                   &import->triangles, &made);
    const bool is_round = exists && made.shape.radius > 0;
    if (exists && !is_round) {
        import_into_level(import, placed->listed, &made, material_of(import, family, collider));
    }
    import->file.host->release(import->file.host, made.hull);
    return !is_round;
}

static bool is_moving(const importer *import, uint32_t index)
{
    return index != NO_NODE && import->plans[index].part.moves >= MOTION_KINEMATIC;
}

void import_collider(importer *import, uint32_t index, const volume *collider)
{
    const node_plan *plan = &import->plans[index];
    if (collider->kind == GEOMETRY_NONE) {
        return;
    }
    const filter_bits filter = filter_of(import, plan->part.dialect, collider);
    const uint32_t anchor = plan->anchor == NO_NODE ? index : plan->anchor;
    const bool is_held = is_moving(import, anchor) || import->plans[anchor].is_joined;
    if (!is_held && filter.mask != UINT64_MAX) {
        add_shape(import, index, collider, index, TN_BODY_FIXED, filter);
    } else if (is_held || !add_to_level(import, index, collider)) {
        add_shape(import, index, collider, anchor, TN_BODY_FIXED, filter);
    }
}

void import_trigger(importer *import, uint32_t index)
{
    const node_plan *plan = &import->plans[index];
    if (plan->part.trigger.kind == GEOMETRY_NONE) {
        return;
    }
    const node_plan *whole = &import->plans[plan->sensor_node];
    const role *filtered =
        entry_has(whole->part.trigger.listed, "collisionFilter") ? &whole->part : &plan->part;
    add_shape(import, index, &plan->part.trigger, plan->sensor_node, TN_BODY_SENSOR,
              filter_of(import, filtered->dialect, &filtered->trigger));
    if (!document_ok(&import->file) || whole->sensor == NO_BODY ||
        !is_moving(import, whole->holder)) {
        return;
    }
    file_body *sensor = &import->objects->bodies.items[whole->sensor];
    if (sensor->carrier == NO_BODY) {
        const transform carrier = frame_of_node(import, whole->holder);
        const transform own = frame_of_node(import, plan->sensor_node);
        const transform within = transform_within(&carrier, &own);
        sensor->carrier = import->plans[whole->holder].body;
        sensor->within_carrier = transform_pose(&within);
        DOCUMENT_PUSH(&import->file, &import->objects->carried, whole->sensor);
    }
}

bool import_joint(importer *import, uint32_t index)
{
    document *file = &import->file;
    const role *part = &import->plans[index].part;
    if (!part->joint.json) {
        return false;
    }
    const entry other = entry_link(file, part->joint, "connectedNode", file->nodes);
    const entry listed = entry_link(file, part->joint, "joint", part->dialect->joints);
    if (!other.json || !listed.json) {
        return document_refuse(file, part->joint,
                               "its joint needs a \"joint\" and a \"connectedNode\"");
    }
    const joint_reading reading =
        joint_read(file, listed, import->unit, import->settings->soft_limits);
    file_joint item = {origin_of(import, index), reading.joint, {NO_BODY, NO_BODY}};
    item.joint.flags = entry_switch(file, part->joint, "enableCollision") ? TN_JOINT_COLLIDE : 0;
    bool can_move = false;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t end = side ? other.index : index, anchor = import->plans[end].anchor;
        item.bodies[side] = anchor == NO_NODE ? NO_BODY : import->plans[anchor].body;
        const bool is_level = item.bodies[side] == NO_BODY;
        const transform body = is_level ? TRANSFORM_IDENTITY : frame_of_node(import, anchor);
        const transform rigid = transform_rigid(&import->tree.nodes[end].world);
        transform frame = rigid;
        for (uint32_t i = 0; i < 3; i++) {
            frame.axes[i] = rigid.axes[(reading.x_axis + i) % 3];
        }
        frame = transform_within(&body, &frame);
        item.joint.frames[side] = transform_pose(&frame);
        can_move |= !is_level && import->plans[anchor].part.moves == MOTION_DYNAMIC;
    }
    return can_move && item.bodies[0] != item.bodies[1] &&
           DOCUMENT_PUSH(file, &import->objects->joints, item) && reading.is_slack;
}

void import_finish_bodies(importer *import)
{
    document *file = &import->file;
    const uint32_t count = import->objects->bodies.count;
    for (uint32_t i = 0; i < count && document_ok(file); i++) {
        file_body *item = &import->objects->bodies.items[i];
        if (item->shapes.count == 0) {
            item->body.mass = tn_set_or(item->body.mass, 1);
            DOCUMENT_PUSH(file, &item->shapes,
                          tn_shape_sphere(STAND_IN_METRES * file->host->metre));
        }
        import_layers(import, i);
    }
}
