#include "soup.h"

#include "accessors.h"

#define DRACO "KHR_draco_mesh_compression"

enum {
    TRIANGLES = 4,
    TRIANGLE_STRIP = 5,
    TRIANGLE_FAN = 6
};

/* What the accessor that a member names says of itself. */
static uint32_t count_of(document *file, entry from, const char *key)
{
    return entry_whole(file, entry_link(file, from, key, file->accessors), "count", 0);
}

static uint32_t triangles_in(document *file, entry primitive)
{
    const uint32_t mode = entry_whole(file, primitive, "mode", TRIANGLES);
    const uint32_t vertices =
        count_of(file, entry_object(file, primitive, "attributes"), "POSITION");
    const uint32_t corners =
        entry_has(primitive, "indices") ? count_of(file, primitive, "indices") : vertices;
    if (mode > TRIANGLE_FAN) {
        document_refuse(file, primitive, "%u is no \"mode\" of glTF's", mode);
    }
    if (mode < TRIANGLES || vertices == 0 || corners < 3) {
        return 0;
    }
    return mode == TRIANGLES ? corners / 3 : corners - 2;
}

uint64_t mesh_triangle_count(document *file, entry mesh)
{
    const list primitives = entry_list(file, mesh, "primitives");
    uint64_t count = 0;
    for (uint32_t i = 0; i < primitives.count; i++) {
        count += triangles_in(file, list_part(file, mesh, primitives, i));
    }
    return count;
}

static uint32_t corner_of(uint32_t mode, uint32_t triangle, uint32_t corner)
{
    if (mode == TRIANGLE_STRIP) {
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    }
    if (mode == TRIANGLE_FAN) {
        return corner ? triangle + corner : 0;
    }
    return 3 * triangle + corner;
}

typedef struct morph {
    accessor offsets;
    double weight;
} morph;

typedef struct vertex_source {
    accessor positions, indices;
    ARRAY(morph) morphs;
} vertex_source;

static void open_morphs(document *file, entry primitive, list weights, vertex_source *source)
{
    const list targets = entry_list(file, primitive, "targets");
    for (uint32_t i = 0; i < targets.count && i < weights.count && document_ok(file); i++) {
        const entry target = list_part(file, primitive, targets, i);
        const double weight = json_number_value(json_array_get(weights.json, i));
        if (weight == 0 || !entry_has(target, "POSITION")) {
            continue;
        }
        const morph opened = {accessor_open(file, target, "POSITION", 3), weight};
        if (opened.offsets.count != source->positions.count) {
            document_refuse(file, target, "its morph target %u has %u vertices, and not %u", i,
                            opened.offsets.count, source->positions.count);
        }
        DOCUMENT_PUSH(file, &source->morphs, opened);
    }
}

static dvec vertex_at(document *file, entry primitive, const vertex_source *source, uint32_t corner)
{
    const double index =
        source->indices.count ? accessor_read(&source->indices, corner, 0) : corner;
    if (!(index >= 0 && index < source->positions.count)) {
        document_refuse(file, primitive, "its index %u names vertex %g, of only %u", corner, index,
                        source->positions.count);
        return (dvec){0, 0, 0};
    }
    dvec vertex = accessor_vector(&source->positions, (uint32_t)index);
    for (uint32_t i = 0; i < source->morphs.count; i++) {
        const morph *by = &source->morphs.items[i];
        vertex =
            dvec_add_scaled(vertex, accessor_vector(&by->offsets, (uint32_t)index), by->weight);
    }
    return vertex;
}

static void add_primitive(document *file, soup *into, entry primitive, list weights,
                          const transform *place)
{
    const uint32_t count = triangles_in(file, primitive);
    if (!document_spend(file, primitive, count ? count : 1) || count == 0) {
        return;
    }
    const entry attributes = entry_object(file, primitive, "attributes");
    if (entry_extension(file, primitive, DRACO).json &&
        !entry_has(entry_link(file, attributes, "POSITION", file->accessors), "bufferView")) {
        document_refuse(file, primitive,
                        "it is compressed by Draco (" DRACO "), which is not read; export it "
                        "without compression");
    }
    vertex_source source = {.positions = accessor_open(file, attributes, "POSITION", 3)};
    source.indices = accessor_open(file, primitive, "indices", 1);
    open_morphs(file, primitive, weights, &source);
    document_spend(file, primitive, (uint64_t)count * source.morphs.count);
    document_fits(
        file, ARRAY_RESERVE(file->host, &into->corners, into->corners.count + 3 * (uint64_t)count));
    const uint32_t mode = entry_whole(file, primitive, "mode", TRIANGLES);
    const bool mirrored = transform_mirrors(place);
    for (uint32_t i = 0; i < 3 * count && document_ok(file); i++) {
        const uint32_t corner = corner_of(mode, i / 3, mirrored ? 2 - i % 3 : i % 3);
        into->corners.items[into->corners.count++] =
            dvec_round(transform_point(place, vertex_at(file, primitive, &source, corner)));
    }
    ARRAY_RELEASE(file->host, &source.morphs);
    const entry material = entry_link(file, primitive, "material", file->materials);
    const soup_run run = {into->corners.count, entry_text(file, material, "name")};
    DOCUMENT_PUSH(file, &into->runs, run);
}

void soup_add_mesh(document *file, soup *into, entry mesh, entry user, const transform *place)
{
    const list weights = entry_list(file, entry_has(user, "weights") ? user : mesh, "weights");
    const list primitives = entry_list(file, mesh, "primitives");
    for (uint32_t i = 0; i < primitives.count && document_ok(file); i++) {
        add_primitive(file, into, list_part(file, mesh, primitives, i), weights, place);
    }
}

static const char *const instance_keys[] = {"TRANSLATION", "ROTATION", "SCALE"};

static entry instances_of(document *file, entry listed)
{
    return entry_object(file, entry_extension(file, listed, "EXT_mesh_gpu_instancing"),
                        "attributes");
}

uint32_t node_instance_count(document *file, entry listed)
{
    const entry attributes = instances_of(file, listed);
    for (uint32_t i = 0; i < TN_COUNT(instance_keys); i++) {
        if (entry_has(attributes, instance_keys[i])) {
            return count_of(file, attributes, instance_keys[i]);
        }
    }
    return 1;
}

void soup_add_node(document *file, soup *into, entry listed, const transform *place)
{
    const entry mesh = entry_link(file, listed, "mesh", file->meshes);
    const uint32_t count = mesh.json ? node_instance_count(file, listed) : 0;
    accessor parts[TN_COUNT(instance_keys)];
    for (uint32_t i = 0; i < TN_COUNT(parts) && count > 0; i++) {
        parts[i] = accessor_open(file, instances_of(file, listed), instance_keys[i], 3 + i % 2);
        if (parts[i].count != 0 && parts[i].count != count) {
            document_refuse(file, listed, "it has %u instances, and %u of their %s", count,
                            parts[i].count, instance_keys[i]);
        }
    }
    document_spend(file, listed, count > 1 ? count : 0);
    for (uint32_t i = 0; i < count && document_ok(file); i++) {
        double rotation[4] = {0, 0, 0, 1};
        for (uint32_t k = 0; k < 4 && parts[1].count; k++) {
            rotation[k] = accessor_read(&parts[1], i, k);
        }
        const transform own = transform_from(
            parts[0].count ? accessor_vector(&parts[0], i) : (dvec){0, 0, 0}, rotation,
            parts[2].count ? accessor_vector(&parts[2], i) : (dvec){1, 1, 1});
        const transform instance = transform_multiply(place, &own);
        soup_add_mesh(file, into, mesh, listed, &instance);
    }
}

typedef struct placed_node {
    uint32_t index;
    transform place;
} placed_node;

void soup_add_branch(document *file, soup *into, const node_tree *tree, uint32_t root,
                     const transform *place)
{
    ARRAY(placed_node) waiting = {0};
    DOCUMENT_PUSH(file, &waiting, (placed_node){root, *place});
    while (waiting.count > 0 && document_spend(file, tree->nodes[root].listed, 1)) {
        const placed_node next = waiting.items[--waiting.count];
        const entry listed = tree->nodes[next.index].listed;
        soup_add_node(file, into, listed, &next.place);
        const list children = entry_list(file, listed, "children");
        for (uint32_t i = 0; i < children.count; i++) {
            const uint32_t child = list_link(file, listed, children, i, file->nodes).index;
            DOCUMENT_PUSH(
                file, &waiting,
                (placed_node){child, transform_multiply(&next.place, &tree->nodes[child].local)});
        }
    }
    ARRAY_RELEASE(file->host, &waiting);
}
