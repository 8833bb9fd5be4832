/* Quake III's compiled maps. A model lists its brushes and surfaces directly, so the tree that the
 * game searches is not needed. */
#include "formats.h"
#include "patch.h"

/* The offsets of the fields that are read, in bytes. */
enum {
    HEADER_DIRECTORY = 8,
    ENTRY_SIZE = 8,
    HEADER_SIZE = HEADER_DIRECTORY + 17 * ENTRY_SIZE,

    SHADER_NAME_SIZE = 64,
    SHADER_SURFACE_FLAGS = 64,
    SHADER_CONTENTS = 68,

    MODEL_FIRST_SURFACE = 24,
    MODEL_SURFACE_COUNT = 28,
    MODEL_FIRST_BRUSH = 32,
    MODEL_BRUSH_COUNT = 36,

    BRUSH_FIRST_SIDE = 0,
    BRUSH_SIDE_COUNT = 4,
    BRUSH_SHADER = 8,

    SIDE_PLANE = 0,
    SIDE_SHADER = 4,

    SURFACE_SHADER = 0,
    SURFACE_TYPE = 8,
    SURFACE_FIRST_VERTEX = 12,
    SURFACE_VERTEX_COUNT = 16,
    SURFACE_WIDTH = 96,
    SURFACE_HEIGHT = 100,
};

#define SURFACE_TYPE_PATCH 2
#define SURFACE_FLAG_SLICK 0x2u
#define SURFACE_FLAG_LADDER 0x8u

typedef struct quake3_bsp {
    importer *import;
    lump entities, shaders, planes, models, brushes, sides, vertices, surfaces;
    ARRAY(tn_vec3) control_points;
} quake3_bsp;

static lump find_lump(importer *import, blob file, lump_kind kind)
{
    const record entry = {.bytes = file.bytes + HEADER_DIRECTORY + (size_t)kind.index * ENTRY_SIZE};
    const blob contents =
        lump_locate(import, file, kind, record_i32(entry, 0), record_i32(entry, 4));
    return lump_over(import, contents, kind);
}

static uint32_t material_of(importer *import, record shader)
{
    const bool slick = record_u32(shader, SHADER_SURFACE_FLAGS) & SURFACE_FLAG_SLICK;
    return import_marked_material(import, record_name(shader, SHADER_NAME_SIZE),
                                  slick ? MARK_SLICK : 0);
}

static uint32_t contents_of(record shader)
{
    return contents_of_flags(GAME_QUAKE3, record_u32(shader, SHADER_CONTENTS));
}

static void add_brush(const quake3_bsp *bsp, record brush)
{
    importer *import = bsp->import;
    const int32_t first = record_i32(brush, BRUSH_FIRST_SIDE);
    const int32_t count = record_i32(brush, BRUSH_SIDE_COUNT);
    uint32_t contents =
        contents_of(lump_follow(import, brush, &bsp->shaders, record_i32(brush, BRUSH_SHADER)));
    lump_has_run(import, brush, &bsp->sides, first, count);
    for (int32_t i = 0; i < count && import_ok(import); i++) {
        const record side = lump_follow(import, brush, &bsp->sides, (int64_t)first + i);
        const record shader =
            lump_follow(import, side, &bsp->shaders, record_i32(side, SIDE_SHADER));
        brush_side plane = record_plane(
            import, lump_follow(import, side, &bsp->planes, record_i32(side, SIDE_PLANE)));
        plane.material = material_of(import, shader);
        const bool climbed = record_u32(shader, SHADER_SURFACE_FLAGS) & SURFACE_FLAG_LADDER;
        contents |= climbed ? TN_CONTENTS_LADDER : 0;
        draft_add_side(import, plane, climbed ? TN_CONTENTS_LADDER : 0);
    }
    draft_end_brush(import, contents, brush.index, 0);
}

static void add_patch(quake3_bsp *bsp, record surface)
{
    importer *import = bsp->import;
    const int32_t width = record_i32(surface, SURFACE_WIDTH);
    const int32_t height = record_i32(surface, SURFACE_HEIGHT);
    const int32_t first = record_i32(surface, SURFACE_FIRST_VERTEX);
    const int32_t count = record_i32(surface, SURFACE_VERTEX_COUNT);
    if (!patch_size_is_valid(width) || !patch_size_is_valid(height)) {
        import_fail(import, "surface %u is a patch of %d by %d points; " PATCH_SIZE_RULE,
                    surface.index, width, height);
    } else if (count != width * height) {
        import_fail(import, "surface %u is a patch of %d by %d points, but it has %d",
                    surface.index, width, height, count);
    }
    lump_has_run(import, surface, &bsp->vertices, first, count);
    bsp->control_points.count = 0;
    for (int32_t i = 0; i < count && import_ok(import); i++) {
        const record vertex = lump_follow(import, surface, &bsp->vertices, (int64_t)first + i);
        IMPORT_PUSH(import, &bsp->control_points, dvec_round(record_point(import, vertex, 0)));
    }
    const record shader =
        lump_follow(import, surface, &bsp->shaders, record_i32(surface, SURFACE_SHADER));
    const patch curve = {.points = bsp->control_points.items,
                         .width = (uint32_t)width,
                         .height = (uint32_t)height,
                         .contents = contents_of(shader),
                         .material = material_of(import, shader)};
    patch_add(import, &curve);
    import->tally.patches++;
}

static void add_model(void *context, record model)
{
    quake3_bsp *bsp = context;
    importer *import = bsp->import;
    const int64_t first_brush = record_i32(model, MODEL_FIRST_BRUSH);
    const int64_t brush_count = record_i32(model, MODEL_BRUSH_COUNT);
    const int64_t first_surface = record_i32(model, MODEL_FIRST_SURFACE);
    const int64_t surface_count = record_i32(model, MODEL_SURFACE_COUNT);
    lump_has_run(import, model, &bsp->brushes, first_brush, brush_count);
    lump_has_run(import, model, &bsp->surfaces, first_surface, surface_count);

    for (int64_t i = 0; i < brush_count && import_ok(import); i++) {
        add_brush(bsp, lump_follow(import, model, &bsp->brushes, first_brush + i));
    }
    for (int64_t i = 0; i < surface_count && import_ok(import); i++) {
        const record surface = lump_follow(import, model, &bsp->surfaces, first_surface + i);
        if (record_i32(surface, SURFACE_TYPE) == SURFACE_TYPE_PATCH) {
            add_patch(bsp, surface);
        }
    }
}

void read_quake3_bsp(importer *import, blob file)
{
    import->format = "Quake III BSP";
    import->game = GAME_QUAKE3;
    if (!lump_has_header(import, file, HEADER_SIZE)) {
        return;
    }
    quake3_bsp bsp = {.import = import};
    bsp.entities = find_lump(import, file, (lump_kind){"entity", 0, 1});
    bsp.shaders = find_lump(import, file, (lump_kind){"shader", 1, 72});
    bsp.planes = find_lump(import, file, (lump_kind){"plane", 2, 16});
    bsp.models = find_lump(import, file, (lump_kind){"model", 7, 40});
    bsp.brushes = find_lump(import, file, (lump_kind){"brush", 8, 12});
    bsp.sides = find_lump(import, file, (lump_kind){"brush side", 9, 8});
    bsp.vertices = find_lump(import, file, (lump_kind){"vertex", 10, 44});
    bsp.surfaces = find_lump(import, file, (lump_kind){"surface", 13, 104});
    import->tally.brushes = bsp.brushes.count;
    lump_read_entities(import, &bsp.entities, &bsp.models, add_model, &bsp);
    ARRAY_RELEASE(import->host, &bsp.control_points);
}
