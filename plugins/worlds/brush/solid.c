#include "solid.h"

#include "planes.h"

bool solid_add_side(importer *import, const saved_side *side, uint32_t brush)
{
    brush_side plane;
    if (!side_through(side->points, &plane)) {
        import_warn(import, side->line,
                    "entity %u, brush %u: a side is skipped: its three points lie on one line",
                    import->tally.entities, brush);
        return false;
    }
    plane.material = import_marked_material(import, side->texture, side->marks);
    draft_add_side(import, plane, side->marks);
    return import_ok(import);
}

void solid_end(importer *import, uint32_t brush, uint32_t line)
{
    const draft *entity = &import->draft;
    const uint32_t count = entity->sides.count - entity->open_side;
    const uint32_t *marks = count ? entity->side_marks.items + entity->open_side : NULL;
    draft_end_brush(import, contents_of_sides(import->game, marks, count), brush, line);
    import->tally.brushes++;
}

void solid_drop(importer *import)
{
    draft *entity = &import->draft;
    entity->sides.count = entity->side_marks.count = entity->open_side;
    import->tally.brushes++;
}
