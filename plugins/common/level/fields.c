/* Takes in height fields. */
#include "common/spatial/field.h"
#include "storage.h"

#include <float.h>

#define MOST_FIELD_TRIANGLES 0x40000000u
#define LEAST_CELL_SKINS 4

tn_status level_check_field_size(uint32_t columns, uint32_t rows, tn_error *error)
{
    if (columns < 2 || rows < 2 || columns > TN_MOST_HEIGHT_FIELD_SAMPLES ||
        rows > TN_MOST_HEIGHT_FIELD_SAMPLES) {
        return tn_fail(error, TN_BAD_INPUT,
                       "it has %u by %u samples, and needs from 2 to %u each way", columns, rows,
                       TN_MOST_HEIGHT_FIELD_SAMPLES);
    }
    return TN_OK;
}

static tn_status check_field(const level *self, const tn_height_field *field, tn_error *error)
{
    if (level_check_field_size(field->columns, field->rows, error) != TN_OK) {
        return TN_BAD_INPUT;
    }
    uint64_t triangles = tn_height_field_triangle_count(field);
    for (uint32_t i = 0; i < self->groups.items->fields.count; i++) {
        triangles += tn_height_field_triangle_count(&self->groups.items->fields.items[i]);
    }
    if (triangles > MOST_FIELD_TRIANGLES) {
        return tn_fail(error, TN_BAD_INPUT, "one world's height fields may have %u cells in all",
                       MOST_FIELD_TRIANGLES / 2);
    }
    const tn_quat q = field->rotation;
    const double least = LEAST_CELL_SKINS * self->skin;
    if (!(field->spacing[0] >= least && field->spacing[1] >= least && field->spacing[2] > 1e-30) ||
        !(fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-3f)) {
        return tn_fail(
            error, TN_BAD_INPUT,
            "it needs cells of at least %g, a height above 0 and a rotation of unit length", least);
    }
    if (field->kind_count < 1 || field->kind_count > 256) {
        return tn_fail(error, TN_BAD_INPUT, "it needs from 1 to 256 kinds of cell");
    }
    for (uint32_t i = 0; i < field->kind_count; i++) {
        if (level_check_indices(self, 0, field->kinds[i].material, error) != TN_OK) {
            return TN_BAD_INPUT;
        }
    }
    for (uint32_t i = 0; field->cells && i < tn_height_field_triangle_count(field) / 2; i++) {
        if (field->cells[i] >= field->kind_count) {
            return tn_fail(error, TN_BAD_INPUT, "its cell %u is of kind %u, of only %u", i,
                           field->cells[i], field->kind_count);
        }
    }
    return TN_OK;
}

/* Far out, floats are too coarse to tell the corners of a small cell apart. */
static tn_status check_reach(const level *self, const tn_height_field *field, tn_error *error)
{
    const tn_bounds bounds = field_bounds(field);
    const tn_vec3 size = tn_vec_max(tn_vec_abs(bounds.min), tn_vec_abs(bounds.max));
    const double reach = tn_max(tn_max(size.x, size.y), size.z);
    if (!tn_vec_finite(tn_add(bounds.min, bounds.max)) || reach > LEVEL_REACH * self->host->inch ||
        reach * 8 * FLT_EPSILON > lesser(field->spacing[0], field->spacing[1])) {
        return tn_fail(error, TN_BAD_INPUT, "it is not finite, or too far out for its cells' size");
    }
    return TN_OK;
}

tn_status level_add_height_field(level_builder *builder, const tn_height_field *given,
                                 tn_error *error)
{
    level *self = builder->result;
    if (check_field(self, given, error) != TN_OK) {
        return TN_BAD_INPUT;
    }
    const size_t kinds_size = given->kind_count * sizeof(tn_cell_kind);
    tn_cell_kind *kinds =
        level_allocate(builder, kinds_size + field_range_count(given) * sizeof(tn_sample_range));
    if (!kinds) {
        return tn_fail_memory(error);
    }
    tn_sample_range *ranges = (tn_sample_range *)(kinds + given->kind_count);
    field_find_ranges(given, ranges);
    tn_height_field field = *given;
    field.kinds = memcpy(kinds, given->kinds, kinds_size);
    field.ranges = ranges;
    field.reserved = 0;
    if (check_reach(self, &field, error) != TN_OK) {
        return TN_BAD_INPUT;
    }
    return ARRAY_PUSH(self->host, &self->groups.items->fields, field) ? TN_OK
                                                                      : tn_fail_memory(error);
}
