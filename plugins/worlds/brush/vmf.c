/* Hammer's VMF. The blocks that matter are
 *
 *   world, entity { fields  connections { fields }  solid { side { dispinfo { ... } } } }
 */
#include "common/io/number.h"
#include "displacement.h"
#include "entity.h"
#include "formats.h"
#include "instance.h"
#include "planes.h"
#include "solid.h"
#include "vmf_syntax.h"

/* A displacement waits for the end of its solid, since all the sides shape its face. */
typedef struct displaced_side {
    displacement surface;
    double elevation;
    uint32_t side; /* within the solid */
    uint32_t line;
} displaced_side;

typedef ARRAY(displaced_side) displaced_sides;

/* A block of "row0", "row1"... as the file has them. A row that is left out is all zeros. */
typedef struct table {
    item rows[MOST_DISPLACEMENT_ROWS];
} table;

static void read_table(vmf_reader *vmf, item block, table *into)
{
    for (item found; vmf_next_item(vmf, block, &found);) {
        int64_t row = -1;
        if (found.is_block || !span_begins(found.name, "row") ||
            !number_parse_integer((span){found.name.start + 3, found.name.length - 3}, &row) ||
            row < 0 || row >= MOST_DISPLACEMENT_ROWS) {
            token_fail(&vmf->tokens, found.line, "expected row0 to row%u, not \"%.*s\"",
                       MOST_DISPLACEMENT_ROWS - 1, SPAN_SHOWN(found.name));
        } else {
            into->rows[row] = found;
        }
    }
}

static void read_row(vmf_reader *vmf, item row, double *values, uint32_t count)
{
    memset(values, 0, count * sizeof *values);
    if (row.line) {
        vmf_read_numbers(vmf, row, values, count);
    }
}

static void read_displacement(vmf_reader *vmf, item block, displaced_side *into)
{
    displacement *surface = &into->surface;
    table normals = {0}, distances = {0}, offsets = {0};
    for (item found; vmf_next_item(vmf, block, &found);) {
        if (is_field(found, "power")) {
            surface->power = vmf_read_whole(vmf, found, 1, MOST_DISPLACEMENT_POWER);
        } else if (is_field(found, "flags")) {
            surface->flags = vmf_read_whole(vmf, found, 0, UINT32_MAX);
        } else if (is_field(found, "startposition")) {
            double start[3];
            vmf_read_numbers(vmf, found, start, 3);
            surface->start = dvec_at(start);
        } else if (is_field(found, "elevation")) {
            vmf_read_numbers(vmf, found, &into->elevation, 1);
        } else if (is_block(found, "normals")) {
            read_table(vmf, found, &normals);
        } else if (is_block(found, "distances")) {
            read_table(vmf, found, &distances);
        } else if (is_block(found, "offsets")) {
            read_table(vmf, found, &offsets);
        } else {
            vmf_skip_item(vmf, found);
        }
    }
    if (surface->power == 0) {
        token_fail(&vmf->tokens, block.line, "this displacement has no \"power\"");
    }
    const uint32_t rows = displacement_rows(surface);
    for (uint32_t row = 0; row < rows; row++) {
        double normal[3 * MOST_DISPLACEMENT_ROWS];
        double distance[MOST_DISPLACEMENT_ROWS];
        double offset[3 * MOST_DISPLACEMENT_ROWS];
        read_row(vmf, normals.rows[row], normal, 3 * rows);
        read_row(vmf, distances.rows[row], distance, rows);
        read_row(vmf, offsets.rows[row], offset, 3 * rows);
        for (size_t i = 0; i < rows; i++) {
            surface->moves[(size_t)row * rows + i] =
                dvec_add_scaled(dvec_at(offset + 3 * i), dvec_at(normal + 3 * i), distance[i]);
        }
    }
}

static void read_side(vmf_reader *vmf, item block, uint32_t solid, displaced_sides *waiting)
{
    importer *import = vmf->import;
    saved_side side = {.texture = {"", 0}, .line = block.line};
    displaced_side displaced;
    bool is_displaced = false;
    bool has_plane = false;
    for (item found; vmf_next_item(vmf, block, &found);) {
        if (is_field(found, "plane")) {
            vmf_read_numbers(vmf, found, side.points, 9);
            has_plane = true;
        } else if (is_field(found, "material")) {
            side.texture = found.value;
        } else if (is_block(found, "dispinfo")) {
            displaced = (displaced_side){
                .side = import->draft.sides.count - import->draft.open_side, .line = found.line};
            read_displacement(vmf, found, &displaced);
            is_displaced = true;
        } else {
            vmf_skip_item(vmf, found);
        }
    }
    if (!has_plane) {
        token_fail(&vmf->tokens, block.line, "this side has no \"plane\"");
    }
    side.marks = marks_of_texture(GAME_SOURCE, side.texture);
    if (vmf_going(vmf) && solid_add_side(import, &side, solid) && is_displaced) {
        IMPORT_PUSH(import, waiting, displaced);
    }
}

/* False unless the side makes a face of four corners. */
static bool find_corners(importer *import, uint32_t side, dvec corners[4])
{
    const draft *entity = &import->draft;
    polyhedron shape = {0};
    const bool closed =
        shape_of_sides(import, entity->open_side, entity->sides.count - entity->open_side, &shape);
    bool found = false;
    for (uint32_t i = 0; closed && i < shape.faces.count; i++) {
        const tn_face face = shape.faces.items[i];
        if (shape.sources.items[i] == side && face.count == 4) {
            for (uint32_t corner = 0; corner < 4; corner++) {
                corners[3 - corner] = shape.corners.items[shape.indices.items[face.first + corner]];
            }
            found = true;
        }
    }
    polyhedron_release(import->host, &shape);
    return found;
}

static void add_displacement(importer *import, displaced_side *displaced, uint32_t solid)
{
    const brush_side *side = &import->draft.sides.items[import->draft.open_side + displaced->side];
    displacement *surface = &displaced->surface;
    import->tally.displacements++;
    if (!find_corners(import, displaced->side, surface->corners)) {
        import_warn(import, displaced->line,
                    "entity %u, brush %u: a displacement is skipped: its face does not have 4 "
                    "corners",
                    import->tally.entities, solid);
        return;
    }
    const uint32_t rows = displacement_rows(surface);
    for (uint32_t i = 0; i < rows * rows; i++) {
        surface->moves[i] =
            dvec_add_scaled(surface->moves[i], dvec_at(side->normal), displaced->elevation);
    }
    surface->contents = TN_CONTENTS_SOLID;
    surface->material = side->material;
    displacement_add(import, surface);
}

static void read_solid(vmf_reader *vmf, item block)
{
    importer *import = vmf->import;
    uint32_t id = import->draft.brushes.count;
    displaced_sides waiting = {0};
    for (item found; vmf_next_item(vmf, block, &found);) {
        if (is_field(found, "id")) {
            id = vmf_read_whole(vmf, found, 0, UINT32_MAX);
        } else if (is_block(found, "side")) {
            read_side(vmf, found, id, &waiting);
        } else {
            vmf_skip_item(vmf, found);
        }
    }
    for (uint32_t i = 0; i < waiting.count && vmf_going(vmf); i++) {
        add_displacement(import, &waiting.items[i], id);
    }
    /* Of a solid with displacements, only they remain. */
    if (waiting.count > 0) {
        solid_drop(import);
    } else {
        solid_end(import, id, block.line);
    }
    ARRAY_RELEASE(import->host, &waiting);
}

static void read_blocks(importer *import, const char *text, const char *map_path,
                        const instance *within);

/* An instance's entities are listed after its func_instance, and its world joins the map's. */
/* NOLINTNEXTLINE(misc-no-recursion): instance_open bounds the depth */
static void commit(const vmf_reader *vmf, bool is_world)
{
    importer *import = vmf->import;
    if (vmf->within) {
        instance_adopt_draft(import, vmf->within);
    }
    if (vmf->within && is_world) {
        entity_merge_into_level(import);
        return;
    }
    instance inner = {0};
    const bool has_inner = draft_value_is(&import->draft, "classname", "func_instance") &&
                           instance_open(import, vmf->map_path, vmf->within, &inner);
    entity_commit(import, IN_PLACE);
    if (has_inner) {
        const char *own_file = import->file;
        import->file = inner.path;
        read_blocks(import, inner.text, vmf->map_path, &inner);
        import->file = own_file;
    }
    instance_close(import, &inner);
}

static void read_entity(vmf_reader *vmf, item block)
{
    importer *import = vmf->import;
    import->draft.line = block.line;
    for (item found; vmf_next_item(vmf, block, &found);) {
        if (!found.is_block) {
            draft_add_field(import, found.name, found.value);
        } else if (is_block(found, "solid")) {
            read_solid(vmf, found);
        } else if (is_block(found, "connections")) {
            /* Outputs become fields, as they do in a compiled map. */
            for (item output; vmf_next_item(vmf, found, &output); vmf_skip_item(vmf, output)) {
                draft_add_field(import, output.name, output.value);
            }
        } else {
            vmf_skip_item(vmf, found);
        }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): likewise */
static void read_blocks(importer *import, const char *text, const char *map_path,
                        const instance *within)
{
    vmf_reader vmf = {import, tokenizer_over(text, import->file, import->error), map_path, within};
    bool has_world = false;
    while (token_peek(&vmf.tokens) && vmf_going(&vmf)) {
        const item found = vmf_read_item(&vmf.tokens);
        has_world |= is_block(found, "world");
        if (!is_block(found, "world") && !is_block(found, "entity")) {
            vmf_skip_item(&vmf, found);
            continue;
        }
        read_entity(&vmf, found);
        if (vmf_going(&vmf)) {
            commit(&vmf, is_block(found, "world"));
        }
    }
    if (vmf_going(&vmf) && !has_world) {
        import_fail(import, "it has no \"world\" block; it is cut short, or is not a VMF");
    }
}

void read_vmf(importer *import, const char *text)
{
    import->format = "Hammer VMF";
    import->game = GAME_SOURCE;
    read_blocks(import, text, import->file, NULL);
}
