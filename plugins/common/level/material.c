/* What a level is made of at a surface. */
#include "queries.h"

tn_cell_kind group_cell(const level_group *group, uint32_t item)
{
    uint32_t triangle = item - group->contents.count;
    const tn_height_field *field = field_holding(group->fields.items, &triangle);
    const uint32_t cell = triangle / 2;
    return tn_height_field_cell(field, cell % (field->columns - 1), cell / (field->columns - 1));
}

const char *level_material(const level *self, const posed_group *posed, uint32_t item,
                           uint32_t face, dvec normal)
{
    const level_group *group = posed->group;
    if (item >= group->contents.count) {
        return self->materials.items[group_cell(group, item).material];
    }
    if (item >= group->pieces.count) {
        const uint32_t mesh = group->triangle_meshes.items[item - group->pieces.count];
        return self->materials.items[group->meshes.items[mesh].material];
    }
    if (face >= group->pieces.items[item].convex.face_count) {
        face = obstacle_facing(&group->solids.items[item], rotation_to_local(posed->turn, normal));
    }
    return self->materials.items[group->pieces.items[item].materials[face]];
}
