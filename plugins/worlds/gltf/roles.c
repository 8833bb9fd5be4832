#include "roles.h"

#include "common/io/text.h"

#define KHRONOS_BODIES "KHR_physics_rigid_bodies"
#define OMI_BODY "OMI_physics_body"
#define OMI_JOINT "OMI_physics_joint"
#define OMI_SHAPE "OMI_physics_shape"
#define OMI_COLLIDER "OMI_collider"

enum {
    KHRONOS,
    OMI
};

static list root_list(document *file, const char *extension, const char *key)
{
    return entry_list(file, entry_extension(file, file->root, extension), key);
}

void dialects_read(document *file, dialect dialects[DIALECT_COUNT])
{
    const list implicit = root_list(file, "KHR_implicit_shapes", "shapes");
    const list core = entry_list(file, file->root, "shapes"); /* of glTF 2.1 */
    const list open = root_list(file, OMI_SHAPE, "shapes");
    const list older = root_list(file, OMI_COLLIDER, "colliders");
    dialects[KHRONOS] = (dialect){.is_khronos = true,
                                  .has_small_shapes = implicit.json != NULL,
                                  .shapes = implicit.json ? implicit : core,
                                  .materials = root_list(file, KHRONOS_BODIES, "physicsMaterials"),
                                  .filters = root_list(file, KHRONOS_BODIES, "collisionFilters"),
                                  .joints = root_list(file, KHRONOS_BODIES, "physicsJoints")};
    dialects[OMI] = (dialect){.shapes = open.json    ? open
                                        : older.json ? older
                                                     : core,
                              .materials = root_list(file, OMI_BODY, "physicsMaterials"),
                              .filters = root_list(file, OMI_BODY, "collisionFilters"),
                              .joints = root_list(file, OMI_JOINT, "physicsJoints"),
                              .first_material = dialects[KHRONOS].materials.count,
                              .first_filter = dialects[KHRONOS].filters.count};
}

static volume volume_of_shape(document *file, entry listed, entry shape)
{
    if (!shape.json) {
        return (volume){.listed = listed};
    }
    const char *type = entry_text(file, shape, "type");
    const bool is_convex = strcmp(type, "convex") == 0 || strcmp(type, "hull") == 0;
    if (!is_convex && strcmp(type, "trimesh") != 0 && strcmp(type, "concave") != 0) {
        return (volume){listed, GEOMETRY_SHAPE, shape, false};
    }
    const entry details = entry_has(shape, type) ? entry_object(file, shape, type) : shape;
    const entry mesh = entry_link(file, details, "mesh", file->meshes);
    return (volume){listed, mesh.json ? GEOMETRY_MESH : GEOMETRY_NONE, mesh, is_convex};
}

static volume read_volume(document *file, const dialect *family, entry listed)
{
    const entry from =
        entry_has(listed, "geometry") ? entry_object(file, listed, "geometry") : listed;
    const bool is_convex = entry_switch(file, from, "convexHull");
    const entry mesh = entry_link(file, from, "mesh", file->meshes);
    const entry branch = entry_link(file, from, "node", file->nodes);
    if (mesh.json) {
        return (volume){listed, GEOMETRY_MESH, mesh, is_convex};
    }
    if (branch.json) {
        return (volume){listed, GEOMETRY_BRANCH, branch, is_convex};
    }
    volume found = volume_of_shape(file, listed, entry_link(file, from, "shape", family->shapes));
    found.is_convex |= is_convex;
    return found;
}

static void read_open_motion(document *file, role *part)
{
    static const struct {
        const char *type;
        motion_kind moves;
    } types[] = {{"static", MOTION_STATIC},       {"kinematic", MOTION_KINEMATIC},
                 {"character", MOTION_KINEMATIC}, {"dynamic", MOTION_DYNAMIC},
                 {"rigid", MOTION_DYNAMIC},       {"vehicle", MOTION_DYNAMIC},
                 {"trigger", MOTION_NONE}};
    const char *type = entry_text(file, part->motion, "type");
    for (uint32_t i = 0; i < TN_COUNT(types); i++) {
        if (strcmp(type, types[i].type) == 0) {
            part->moves = types[i].moves;
            part->is_trigger |= part->moves == MOTION_NONE;
            return;
        }
    }
    document_refuse(file, part->motion,
                    "its motion's \"type\" must be static, kinematic or dynamic, not \"%.40s\"",
                    type);
}

static void read_older_shape(document *file, entry listed, bool in_trigger, role *part)
{
    const list shapes = part->dialect->shapes;
    entry shape = entry_link(file, entry_extension(file, listed, OMI_SHAPE), "shape", shapes);
    if (!shape.json) {
        shape = entry_link(file, entry_extension(file, listed, OMI_COLLIDER), "collider", shapes);
    }
    if (shape.json) {
        part->is_trigger |= (in_trigger && !part->moves) || entry_switch(file, shape, "isTrigger");
        *(part->is_trigger ? &part->trigger : &part->collider) =
            volume_of_shape(file, (entry){0}, shape);
    }
}

/* As Godot has it: "-word" or "_word" before any number of a copy, or "$word" anywhere. */
static bool has_suffix(const char *name, const char *word)
{
    span text = span_of(name);
    char marked[16];
    (void)snprintf(marked, sizeof marked, "$%s", word);
    if (span_has(text, marked)) {
        return true;
    }
    while (text.length > 0 && strchr("0123456789 ._", text.start[text.length - 1])) {
        text.length--;
    }
    const size_t length = strlen(word);
    return text.length > length && span_ends(text, word) &&
           strchr("-_", text.start[text.length - length - 1]);
}

static void read_suffixes(document *file, entry listed, role *part)
{
    const entry mesh = entry_link(file, listed, "mesh", file->meshes);
    const char *name = entry_text(file, listed, "name");
    const char *const names[] = {name, entry_text(file, mesh, "name")};
    part->is_left_out = has_suffix(name, "noimp");
    part->is_solid = mesh.json && !has_suffix(name, "navmesh");
    if (!part->is_solid || role_has_physics(part)) {
        return;
    }
    if (has_suffix(name, "rigid")) {
        part->moves = MOTION_DYNAMIC;
        part->collider = (volume){.kind = GEOMETRY_NODE, .source = listed, .is_convex = true};
    }
    for (uint32_t i = 0; i < TN_COUNT(names) && !part->collider.kind; i++) {
        const bool is_convex =
            has_suffix(names[i], "convcol") || has_suffix(names[i], "convcolonly");
        if (is_convex || has_suffix(names[i], "col") || has_suffix(names[i], "colonly")) {
            part->collider =
                (volume){.kind = GEOMETRY_NODE, .source = listed, .is_convex = is_convex};
        }
    }
}

role role_read(document *file, const dialect dialects[DIALECT_COUNT], entry listed, bool in_trigger)
{
    entry body = entry_extension(file, listed, KHRONOS_BODIES);
    role part = {.dialect = &dialects[body.json ? KHRONOS : OMI]};
    body = body.json ? body : entry_extension(file, listed, OMI_BODY);
    part.motion = entry_has(body, "type") ? body : entry_object(file, body, "motion");
    part.collider = read_volume(file, part.dialect, entry_object(file, body, "collider"));
    part.trigger = read_volume(file, part.dialect, entry_object(file, body, "trigger"));
    part.is_trigger = part.trigger.listed.json != NULL;
    if (part.dialect->is_khronos) {
        part.joint = entry_object(file, body, "joint");
        part.moves = !part.motion.json                                ? MOTION_NONE
                     : entry_switch(file, part.motion, "isKinematic") ? MOTION_KINEMATIC
                                                                      : MOTION_DYNAMIC;
    } else {
        part.joint = entry_extension(file, listed, OMI_JOINT);
        if (part.motion.json) {
            read_open_motion(file, &part);
        }
        read_older_shape(file, listed, in_trigger, &part);
    }
    read_suffixes(file, listed, &part);
    const span name = span_of(entry_text(file, listed, "name"));
    part.is_spawn = entry_extension(file, listed, "OMI_spawn_point").json ||
                    (span_begins(name, "spawn") && !entry_has(listed, "mesh"));
    return part;
}
