/* The order of the work: what each node is, which body it belongs to, and then the making. */
#include "import.h"

#include <tenon/angle.h>

typedef struct census {
    uint64_t drawn_triangles;
    uint32_t motions[MOTION_DYNAMIC + 1];
    uint32_t colliders, triggers, joints;
    bool has_physics;
} census;

/* A trigger that lists nodes is one sensor with them. One with neither a list nor a shape, as Godot
 * writes an area, takes in all the triggers below it. */
static void gather_triggers(importer *import, uint32_t index, uint32_t above)
{
    node_plan *plan = &import->plans[index];
    const role *outer = above == NO_NODE ? NULL : &import->plans[above].part;
    const bool is_taken_in = outer && !plan->part.moves && outer->trigger.kind == GEOMETRY_NONE &&
                             !entry_has(outer->trigger.listed, "nodes");
    if (plan->sensor_node == NO_NODE) {
        const bool is_own = plan->part.is_trigger && (!is_taken_in || !plan->part.trigger.kind);
        plan->sensor_node = is_own ? index : is_taken_in ? above : NO_NODE;
    }
    const list parts = entry_list(&import->file, plan->part.trigger.listed, "nodes");
    for (uint32_t i = 0; i < parts.count; i++) {
        const entry listed =
            list_link(&import->file, plan->part.trigger.listed, parts, i, import->file.nodes);
        if (listed.json && plan->sensor_node != NO_NODE) {
            import->plans[listed.index].sensor_node = plan->sensor_node;
        }
    }
}

static void plan_node(importer *import, uint32_t index)
{
    static const node_plan top = {.holder = NO_NODE, .anchor = NO_NODE, .sensor_node = NO_NODE};
    const node *placed = &import->tree.nodes[index];
    const node_plan *parent = placed->parent == NO_NODE ? &top : &import->plans[placed->parent];
    node_plan *plan = &import->plans[index];
    role part =
        role_read(&import->file, import->dialects, placed->listed, parent->sensor_node != NO_NODE);
    if (!placed->in_scene || part.is_left_out || parent->part.is_left_out) {
        part = (role){.is_left_out = part.is_left_out || parent->part.is_left_out};
    } else if (import->settings->colliders == COLLIDERS_DRAWN) {
        part = (role){part.dialect, .is_solid = part.is_solid, .is_spawn = part.is_spawn};
    }
    plan->part = part;
    plan->holder = part.moves ? index : parent->holder;
    plan->anchor = plan->holder != NO_NODE ? plan->holder
                   : part.collider.kind    ? index
                                           : parent->anchor;
    gather_triggers(import, index, parent->sensor_node);
}

/* The level collides with everything, so what a joint lets a body pass must be a body too. */
static void mark_joined(importer *import, uint32_t index)
{
    document *file = &import->file;
    const entry joint = import->plans[index].part.joint;
    const entry other = entry_link(file, joint, "connectedNode", file->nodes);
    for (uint32_t side = 0; side < 2 && other.json; side++) {
        const uint32_t anchor = import->plans[side ? other.index : index].anchor;
        if (anchor != NO_NODE && !entry_switch(file, joint, "enableCollision")) {
            import->plans[anchor].is_joined = true;
        }
    }
}

static void plan_nodes(importer *import)
{
    const node_tree *tree = &import->tree;
    import->plans = document_allocate(&import->file, tree->count * sizeof(node_plan));
    if (!import->plans) {
        return;
    }
    for (uint32_t i = 0; i < tree->count; i++) {
        import->plans[i] = (node_plan){.sensor_node = NO_NODE, .body = NO_BODY, .sensor = NO_BODY};
    }
    for (uint32_t i = 0; i < tree->count && document_ok(&import->file); i++) {
        plan_node(import, tree->order[i]);
    }
    for (uint32_t i = 0; i < tree->count && document_ok(&import->file); i++) {
        mark_joined(import, i);
    }
}

static census take_census(importer *import)
{
    document *file = &import->file;
    census found = {0};
    double *sizes = document_allocate(file, file->meshes.count * sizeof *sizes);
    for (uint32_t i = 0; i < file->meshes.count && document_ok(file); i++) {
        sizes[i] = (double)mesh_triangle_count(file, list_entry(file, file->meshes, i));
    }
    for (uint32_t i = 0; i < import->tree.count && document_ok(file); i++) {
        const role *part = &import->plans[i].part;
        const entry listed = import->tree.nodes[i].listed;
        const entry mesh = entry_link(file, listed, "mesh", file->meshes);
        if (part->is_solid && mesh.json) {
            const double count = sizes[mesh.index] * node_instance_count(file, listed);
            found.drawn_triangles += (uint64_t)lesser(count, UINT32_MAX);
        }
        found.motions[part->moves]++;
        found.colliders += part->collider.kind != GEOMETRY_NONE;
        found.triggers += part->is_trigger;
        found.joints += part->joint.json != NULL;
        found.has_physics |= role_has_physics(part);
    }
    return found;
}

/* glTF's assets face their own +z. */
static void add_spawn(importer *import, const node *placed)
{
    const tn_vec3 ahead = dvec_round(transform_rigid(&placed->world).axes[2]);
    const tn_spawn spawn = {dvec_round(placed->world.origin), tn_atan2(ahead.y, ahead.x)};
    document_fits(&import->file, level_add_spawn(import->builder, spawn, NULL) == TN_OK);
}

static void make_nodes(importer *import, bool drawn_meshes_collide)
{
    document *file = &import->file;
    const node_tree *tree = &import->tree;
    for (uint32_t i = 0; i < tree->count && document_ok(file); i++) {
        import_motion(import, tree->order[i]);
    }
    for (uint32_t i = 0; i < tree->count && document_ok(file); i++) {
        const uint32_t index = tree->order[i];
        const node_plan *plan = &import->plans[index];
        const volume drawn = {.kind = GEOMETRY_NODE, .source = tree->nodes[index].listed};
        const bool is_unmarked =
            plan->part.is_solid && plan->anchor == NO_NODE && plan->sensor_node == NO_NODE;
        import_collider(import, index,
                        drawn_meshes_collide && is_unmarked ? &drawn : &plan->part.collider);
        import_trigger(import, index);
        if (plan->part.is_spawn) {
            add_spawn(import, &tree->nodes[index]);
        }
    }
    import_finish_bodies(import);
    bool is_slack = false;
    for (uint32_t i = 0; i < tree->count && document_ok(file); i++) {
        is_slack |= import_joint(import, tree->order[i]);
    }
    if (is_slack && document_ok(file)) {
        tn_log(file->host, TN_LOG_WARNING,
               "%s: a joint's limit has a stiffness of 1 N/m or less, and holds next to nothing; "
               "\"soft_limits = off\" in [gltf] makes it hard",
               file->path);
    }
}

static void finish(importer *import, const census *found, level **result)
{
    document *file = &import->file;
    char summary[sizeof(tn_error)];
    (void)snprintf(summary, sizeof summary,
                   "%.700s: glTF, %u nodes, %llu drawn triangles\n%u dynamic, %u kinematic and %u "
                   "static bodies; %u colliders, %u triggers, %u joints",
                   file->path, import->tree.count, (unsigned long long)found->drawn_triangles,
                   found->motions[MOTION_DYNAMIC], found->motions[MOTION_KINEMATIC],
                   found->motions[MOTION_STATIC], found->colliders, found->triggers, found->joints);
    document_fits(file, level_finish(import->builder, (float)import->unit, summary, result, NULL) ==
                            TN_OK);
    import->builder = NULL;
}

tn_status gltf_import(const tn_host *host, const gltf_settings *settings, level **result,
                      file_objects *objects, tn_error *error)
{
    importer import = {.settings = settings,
                       .unit = (double)settings->scale * host->metre,
                       .builder = level_begin(host),
                       .objects = objects};
    document *file = &import.file;
    document_open(file, host, settings->file, error);
    document_fits(file, import.builder != NULL);
    dialects_read(file, import.dialects);
    import.tree = nodes_read(file, import.unit);
    import.filters = filters_read(file, import.dialects);
    import_materials(&import);
    plan_nodes(&import);
    const census found = take_census(&import);
    if (!found.has_physics && found.drawn_triangles > MOST_WORK) {
        document_spend(file, file->root, found.drawn_triangles);
    }
    make_nodes(&import, !found.has_physics || settings->colliders == COLLIDERS_BOTH);
    if (document_ok(file)) {
        finish(&import, &found, result);
    }
    level_abandon(import.builder);
    ARRAY_RELEASE(host, &import.triangles.corners);
    ARRAY_RELEASE(host, &import.triangles.runs);
    ARRAY_RELEASE(host, &import.counting);
    document_close(file);
    return file->status;
}
