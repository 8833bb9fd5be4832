#include "load.h"

#include "common/level/track_surface.h"
#include "common/spatial/field.h"
#include "image.h"

#define HOLE 255u        /* the last kind of cell */
#define USUAL_RELIEF 0.1 /* of the width */
#define NAME_BYTES 128u

typedef struct terrain {
    const tn_host *host;
    const tn_section *section;
    const terrain_settings *settings;
    level_builder *builder;
    tn_height_field field;
    tn_cell_kind kinds[HOLE + 1];
    uint32_t named_count;
    uint8_t *cells;
} terrain;

static tn_status name_kinds(terrain *land, tn_error *error)
{
    const char *rest = land->settings->materials ? land->settings->materials : "";
    do {
        char name[NAME_BYTES];
        rest += strspn(rest, " ");
        const size_t whole = strcspn(rest, ",");
        size_t length = whole;
        while (length > 0 && rest[length - 1] == ' ') {
            length--;
        }
        if (land->named_count == HOLE || length >= sizeof name) {
            return tn_fail_at(error, tn_section_place(land->section, "materials"),
                              "[terrain] takes up to %u materials, with names of under %u bytes",
                              HOLE, NAME_BYTES);
        }
        (void)snprintf(name, sizeof name, "%.*s", (int)length, rest);
        tn_cell_kind *kind = &land->kinds[land->named_count++];
        kind->contents = track_surface_named(name)->contents;
        if (level_add_material(land->builder, name, &kind->material, error) != TN_OK) {
            return TN_NO_MEMORY;
        }
        rest += whole;
    } while (*rest++);
    return TN_OK;
}

/* A map of any size is stretched over the cells. With a pixel for each sample, a cell has that of
 * its north-west corner. */
static uint8_t pixel_over(const image *map, const tn_height_field *field, uint32_t column,
                          uint32_t row)
{
    const uint32_t across = map->columns == field->columns ? map->columns - 1 : map->columns;
    const uint32_t down = map->rows == field->rows ? map->rows - 1 : map->rows;
    const size_t x = (2 * column + 1) * across / (2 * (field->columns - 1));
    const size_t y = (2 * row + 1) * down / (2 * (field->rows - 1)) + (map->rows - down);
    return ((const uint8_t *)map->pixels)[y * map->columns + x];
}

static tn_status paint_cells(terrain *land, const char *path, bool are_holes, tn_error *error)
{
    if (!path) {
        return TN_OK;
    }
    const tn_height_field *field = &land->field;
    image map;
    tn_status status = image_read_map(land->host, path, !are_holes, &map, error);
    if (status == TN_OK && !land->cells &&
        !(land->cells = level_allocate(land->builder, tn_height_field_triangle_count(field) / 2))) {
        status = tn_fail_memory(error);
    }
    uint8_t *cell = land->cells;
    for (uint32_t row = 0; row + 1 < field->rows && status == TN_OK; row++) {
        for (uint32_t column = 0; column + 1 < field->columns; column++, cell++) {
            const uint8_t pixel = pixel_over(&map, field, column, row);
            if (are_holes) {
                *cell = pixel < 128 ? HOLE : *cell;
            } else if (pixel < land->named_count || pixel == HOLE) {
                *cell = pixel;
            } else {
                status = tn_fail(error, TN_BAD_INPUT,
                                 "%s: the cell in column %u and row %u has material %u, but "
                                 "\"materials\" in [terrain] names only 0 to %u",
                                 path, column, field->rows - 2 - row, pixel, land->named_count - 1);
                break;
            }
        }
    }
    land->host->release(land->host, map.pixels);
    return status;
}

static tn_status place_field(terrain *land, const image *heights, tn_error *error)
{
    const terrain_settings *settings = land->settings;
    tn_height_field *field = &land->field;
    const double cells[2] = {heights->columns - 1, heights->rows - 1};
    const bool is_sized = tn_is_set(settings->size[0]), has_height = tn_is_set(settings->height[0]);
    double size[2];
    for (uint32_t i = 0; i < 2; i++) {
        size[i] = is_sized ? settings->size[i] : cells[i] * land->host->metre;
        field->spacing[i] = size[i] / cells[i];
    }
    const double least = has_height ? settings->height[0] : 0;
    const double most = has_height ? settings->height[1] : USUAL_RELIEF * size[0];
    if (most < least) {
        return tn_fail_at(error, tn_section_place(land->section, "height"),
                          "[terrain] height is the least and then the greatest, such as \"0 40\"");
    }
    /* Flat ground has equal ends. */
    field->spacing[2] = greater(most - least, 1e-20) / heights->most;
    field->rotation = tn_quat_from_angles(settings->rotation);
    const dvec corner = dvec_turn(field->rotation, (dvec){-size[0] / 2, -size[1] / 2, least});
    for (uint32_t i = 0; i < 3; i++) {
        field->origin[i] = dvec_part(dvec_add(corner, dvec_from(settings->position)), i);
    }
    return TN_OK;
}

static tn_status build(terrain *land, tn_error *error)
{
    const terrain_settings *settings = land->settings;
    const uint32_t columns =
        settings->columns == TN_UNSET_INTEGER ? 0 : (uint32_t)settings->columns;
    image heights;
    tn_status status = image_read_heights(land->host, settings->file, columns, &heights, error);
    if (status != TN_OK) {
        return status;
    }
    land->field = (tn_height_field){.samples = level_adopt(land->builder, heights.pixels),
                                    .kinds = land->kinds,
                                    .columns = heights.columns,
                                    .rows = heights.rows};
    if (!land->field.samples) {
        return tn_fail_memory(error);
    }
    if (level_check_field_size(heights.columns, heights.rows, error) != TN_OK) {
        tn_error_locate(error, (tn_place){.file = settings->file});
        return TN_BAD_INPUT;
    }
    status = place_field(land, &heights, error);
    status = status == TN_OK ? name_kinds(land, error) : status;
    status = status == TN_OK ? paint_cells(land, settings->material_map, false, error) : status;
    status = status == TN_OK ? paint_cells(land, settings->holes, true, error) : status;
    land->field.cells = land->cells;
    land->field.kind_count = land->cells ? HOLE + 1 : 1;
    if (status == TN_OK &&
        (status = level_add_height_field(land->builder, &land->field, error)) != TN_OK) {
        tn_error_locate(error, (tn_place){.file = settings->file});
    }
    return status;
}

tn_status terrain_load(const tn_host *host, const tn_section *section, level **result,
                       tn_error *error)
{
    terrain land = {host, section, section->values, .builder = level_begin(host)};
    const tn_status status = land.builder ? build(&land, error) : tn_fail_memory(error);
    if (status != TN_OK) {
        level_abandon(land.builder);
        return status;
    }
    char summary[sizeof(tn_error)];
    (void)snprintf(summary, sizeof summary, "%.800s: a height map of %u by %u samples",
                   land.settings->file, land.field.columns, land.field.rows);
    return level_finish(land.builder, 1, summary, result, error);
}
