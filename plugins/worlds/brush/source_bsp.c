/* Source's compiled maps. Nothing lists a model's brushes but the leaves of its tree. */
#include <stdlib.h>

#include "displacement.h"
#include "formats.h"
#include "source_lumps.h"
#include "source_props.h"

/* The offsets of the fields that are read, in bytes. */
enum {
    MODEL_ROOT = 36,
    NODE_CHILDREN = 4,
    LEAF_FIRST_BRUSH = 24,
    LEAF_BRUSH_COUNT = 26,

    BRUSH_FIRST_SIDE = 0,
    BRUSH_SIDE_COUNT = 4,
    BRUSH_CONTENTS = 8,

    SIDE_PLANE = 0,
    SIDE_TEXTURE_INFO = 2,

    TEXTURE_INFO_TEXTURE = 68,
    TEXTURE_NAME = 12,

    FACE_FIRST_EDGE = 4,
    FACE_EDGE_COUNT = 8,
    FACE_TEXTURE_INFO = 10,

    DISPLACEMENT_START = 0,
    DISPLACEMENT_FIRST_POINT = 12,
    DISPLACEMENT_POWER = 20,
    DISPLACEMENT_FLAGS = 24,
    DISPLACEMENT_CONTENTS = 32,
    DISPLACEMENT_FACE = 36,

    POINT_DIRECTION = 0,
    POINT_DISTANCE = 12,
};

/* Without this bit the field is an older compiler's, and holds no flags. */
#define DISPLACEMENT_HAS_FLAGS 0x80000000u

typedef struct source_bsp {
    importer *import;
    source_lumps lumps;
    /* The number of the last walk that reached each node and brush, from 1. */
    uint32_t *node_walks;
    uint32_t *brush_walks;
    uint32_t walk;
    ARRAY(record) open_nodes;
    uint32_t lowest_brush;
    uint32_t brush_end;
} source_bsp;

static uint32_t material_of(const source_bsp *bsp, record user, int32_t texture_info)
{
    importer *import = bsp->import;
    const source_lumps *lumps = &bsp->lumps;
    if (texture_info == -1) {
        return 0;
    }
    const record info = lump_follow(import, user, &lumps->texture_infos, texture_info);
    const int32_t texture_index = record_i32(info, TEXTURE_INFO_TEXTURE);
    if (texture_index == -1) {
        return 0;
    }
    const record texture = lump_follow(import, info, &lumps->textures, texture_index);
    const record offset =
        lump_follow(import, texture, &lumps->name_offsets, record_i32(texture, TEXTURE_NAME));
    const record name = lump_follow(import, offset, &lumps->names, record_i32(offset, 0));
    return import_material(import, record_name(name, lumps->names.count - name.index));
}

static void add_brush(const source_bsp *bsp, record brush)
{
    importer *import = bsp->import;
    const int64_t first = record_i32(brush, BRUSH_FIRST_SIDE);
    const int64_t count = record_i32(brush, BRUSH_SIDE_COUNT);
    lump_has_run(import, brush, &bsp->lumps.sides, first, count);
    for (int64_t i = 0; i < count && import_ok(import); i++) {
        const record side = lump_follow(import, brush, &bsp->lumps.sides, first + i);
        brush_side plane = record_plane(
            import, lump_follow(import, side, &bsp->lumps.planes, record_u16(side, SIDE_PLANE)));
        plane.material = material_of(bsp, side, record_i16(side, SIDE_TEXTURE_INFO));
        draft_add_side(import, plane, 0);
    }
    const uint32_t contents = contents_of_flags(GAME_SOURCE, record_u32(brush, BRUSH_CONTENTS));
    draft_end_brush(import, contents, brush.index, 0);
}

static void mark_brushes(source_bsp *bsp, record leaf)
{
    importer *import = bsp->import;
    const uint32_t first = record_u16(leaf, LEAF_FIRST_BRUSH);
    for (uint32_t i = 0; i < record_u16(leaf, LEAF_BRUSH_COUNT); i++) {
        const record link = lump_follow(import, leaf, &bsp->lumps.leaf_brushes, first + i);
        const record brush = lump_follow(import, link, &bsp->lumps.brushes, record_u16(link, 0));
        if (!import_ok(import)) {
            return;
        }
        bsp->brush_walks[brush.index] = bsp->walk;
        bsp->lowest_brush = brush.index < bsp->lowest_brush ? brush.index : bsp->lowest_brush;
        bsp->brush_end = brush.index >= bsp->brush_end ? brush.index + 1 : bsp->brush_end;
    }
}

/* A negative child is a leaf. */
static void visit_child(source_bsp *bsp, record parent, int64_t child)
{
    importer *import = bsp->import;
    if (child < 0) {
        mark_brushes(bsp, lump_follow(import, parent, &bsp->lumps.leaves, -1 - child));
        return;
    }
    const record node = lump_follow(import, parent, &bsp->lumps.nodes, child);
    if (import_ok(import) && bsp->node_walks[node.index] == bsp->walk) {
        import_fail(import, "%s %u leads back to node %u, so the tree has a loop", parent.name,
                    parent.index, node.index);
    }
    if (import_ok(import)) {
        bsp->node_walks[node.index] = bsp->walk;
        IMPORT_PUSH(import, &bsp->open_nodes, node);
    }
}

static void add_brushes(source_bsp *bsp, record model)
{
    importer *import = bsp->import;
    bsp->walk++;
    bsp->lowest_brush = UINT32_MAX;
    bsp->brush_end = 0;
    visit_child(bsp, model, record_i32(model, MODEL_ROOT));
    while (bsp->open_nodes.count > 0 && import_ok(import)) {
        const record node = bsp->open_nodes.items[--bsp->open_nodes.count];
        visit_child(bsp, node, record_i32(node, NODE_CHILDREN));
        visit_child(bsp, node, record_i32(node, NODE_CHILDREN + 4));
    }
    for (uint32_t i = bsp->lowest_brush; i < bsp->brush_end && import_ok(import); i++) {
        if (bsp->brush_walks[i] == bsp->walk) {
            add_brush(bsp, lump_follow(import, model, &bsp->lumps.brushes, i));
        }
    }
}

/* A face lists edges, and runs backward along one whose number is negative. */
static void read_corners(const source_bsp *bsp, record face, dvec corners[4])
{
    importer *import = bsp->import;
    const source_lumps *lumps = &bsp->lumps;
    if (record_i16(face, FACE_EDGE_COUNT) != 4) {
        import_fail(import, "face %u is displaced, so it needs 4 corners, not %d", face.index,
                    record_i16(face, FACE_EDGE_COUNT));
    }
    for (int64_t i = 0; i < 4; i++) {
        const record link =
            lump_follow(import, face, &lumps->face_edges, record_i32(face, FACE_FIRST_EDGE) + i);
        const int64_t number = record_i32(link, 0);
        const record edge = lump_follow(import, link, &lumps->edges, llabs(number));
        const record vertex =
            lump_follow(import, edge, &lumps->vertices, record_u16(edge, number < 0 ? 2 : 0));
        corners[i] = record_point(import, vertex, 0);
    }
}

static void add_displacement(const source_bsp *bsp, record stored)
{
    importer *import = bsp->import;
    const record face =
        lump_follow(import, stored, &bsp->lumps.faces, record_u16(stored, DISPLACEMENT_FACE));
    const uint32_t flags = record_u32(stored, DISPLACEMENT_FLAGS);
    displacement surface = {
        .power = record_u32(stored, DISPLACEMENT_POWER),
        .flags = flags & DISPLACEMENT_HAS_FLAGS ? flags : 0,
        .contents = contents_of_flags(GAME_SOURCE, record_u32(stored, DISPLACEMENT_CONTENTS)),
        .material = material_of(bsp, face, record_i16(face, FACE_TEXTURE_INFO))};
    if (surface.power < 1 || surface.power > MOST_DISPLACEMENT_POWER) {
        import_fail(import, "displacement %u has the power %u, which is not from 1 to %u",
                    stored.index, surface.power, MOST_DISPLACEMENT_POWER);
        return;
    }
    read_corners(bsp, face, surface.corners);
    surface.start = record_point(import, stored, DISPLACEMENT_START);

    const int64_t first = record_i32(stored, DISPLACEMENT_FIRST_POINT);
    const uint32_t rows = displacement_rows(&surface);
    for (uint32_t i = 0; i < rows * rows && import_ok(import); i++) {
        const record point =
            lump_follow(import, stored, &bsp->lumps.displacement_points, first + i);
        const dvec direction = record_point(import, point, POINT_DIRECTION);
        surface.moves[i] = dvec_scale(direction, record_number(import, point, POINT_DISTANCE));
    }
    displacement_add(import, &surface);
}

static void add_model(void *context, record model)
{
    source_bsp *bsp = context;
    importer *import = bsp->import;
    add_brushes(bsp, model);
    /* Only the world can have displacements. */
    const uint32_t displacements = model.index == 0 ? bsp->lumps.displacements.count : 0;
    for (uint32_t i = 0; i < displacements && import_ok(import); i++) {
        add_displacement(bsp, lump_follow(import, model, &bsp->lumps.displacements, i));
    }
}

void read_source_bsp(importer *import, blob file)
{
    import->format = "Source BSP";
    import->game = GAME_SOURCE;
    source_bsp bsp = {.import = import, .lumps = source_lumps_open(import, file)};
    import->tally.brushes = bsp.lumps.brushes.count;
    import->tally.displacements = bsp.lumps.displacements.count;
    bsp.node_walks = import_allocate(import, sizeof(uint32_t) * bsp.lumps.nodes.count);
    bsp.brush_walks = import_allocate(import, sizeof(uint32_t) * bsp.lumps.brushes.count);

    lump_read_entities(import, &bsp.lumps.entities, &bsp.lumps.models, add_model, &bsp);
    if (import_ok(import)) {
        source_props_add(import, &bsp.lumps);
    }

    ARRAY_RELEASE(import->host, &bsp.open_nodes);
    import->host->release(import->host, bsp.node_walks);
    import->host->release(import->host, bsp.brush_walks);
    source_lumps_close(import, &bsp.lumps);
}
