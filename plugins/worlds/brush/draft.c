#include "draft.h"

#include <math.h>
#include <stdlib.h>

#include "common/io/number.h"
#include "import.h"

#define MOST_TRIANGLES 8000000u

static uint32_t keep_text(importer *import, span text)
{
    draft *entity = &import->draft;
    const uint32_t offset = entity->characters.count;
    if (!ARRAY_RESERVE(import->host, &entity->characters, (uint64_t)offset + text.length + 1)) {
        import_fail_memory(import);
        return 0;
    }
    memcpy(entity->characters.items + offset, text.start, text.length);
    entity->characters.items[offset + text.length] = 0;
    entity->characters.count += text.length + 1;
    return offset;
}

void draft_add_field(importer *import, span key, span value)
{
    draft_field field;
    field.key = keep_text(import, key);
    field.value = keep_text(import, value);
    if (import_ok(import)) {
        IMPORT_PUSH(import, &import->draft.fields, field);
    }
}

void draft_replace_value(importer *import, uint32_t index, span value)
{
    import->draft.fields.items[index].value = keep_text(import, value);
}

void draft_replace_key(importer *import, uint32_t index, span key)
{
    import->draft.fields.items[index].key = keep_text(import, key);
}

static bool has_key(const draft *entity, draft_field field, const char *key)
{
    return span_is(span_of(entity->characters.items + field.key), key);
}

void draft_set_field(importer *import, const char *key, const char *value)
{
    draft *entity = &import->draft;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < entity->fields.count; i++) {
        if (!has_key(entity, entity->fields.items[i], key)) {
            entity->fields.items[kept++] = entity->fields.items[i];
        }
    }
    entity->fields.count = kept;
    draft_add_field(import, span_of(key), span_of(value));
}

/* Printed as whole thousandths, since "%f" would follow the locale. */
void draft_set_numbers(importer *import, const char *key, const double *values, uint32_t count)
{
    char text[96] = "";
    for (uint32_t i = 0; i < count; i++) {
        const long long value = llrint(values[i] * 1000);
        const size_t length = strlen(text);
        (void)snprintf(text + length, sizeof text - length, "%s%s%lld.%03lld", i ? " " : "",
                       value < 0 ? "-" : "", llabs(value) / 1000, llabs(value) % 1000);
    }
    draft_set_field(import, key, text);
}

void draft_set_vector(importer *import, const char *key, dvec value)
{
    draft_set_numbers(import, key, (const double[]){value.x, value.y, value.z}, 3);
}

const char *draft_value(const draft *entity, const char *key)
{
    for (uint32_t i = entity->fields.count; i-- > 0;) {
        const draft_field field = entity->fields.items[i];
        if (has_key(entity, field, key)) {
            return entity->characters.items + field.value;
        }
    }
    return NULL;
}

bool draft_value_is(const draft *entity, const char *key, const char *value)
{
    const char *found = draft_value(entity, key);
    return found && span_is(span_of(found), value);
}

bool draft_numbers(importer *import, const char *key, double *values, uint32_t count)
{
    const char *value = draft_value(&import->draft, key);
    if (!value || !*value) {
        return false;
    }
    const span text = span_of(value);
    span rest = text;
    bool good = number_take_list(&rest, values, count);
    for (uint32_t i = 0; i < count; i++) {
        good = good && fabs(values[i]) <= LARGEST_COORDINATE;
    }
    if (!good) {
        memset(values, 0, count * sizeof *values);
        import_warn(import, import->draft.line,
                    "entity %u: \"%s\" is ignored: it should be %s within the level, not "
                    "\"%.*s\"%s",
                    import->tally.entities, key, count == 1 ? "a number" : "three numbers",
                    SPAN_SHOWN(text), number_advice(text));
    }
    return good;
}

void draft_add_side(importer *import, brush_side side, uint32_t marks)
{
    IMPORT_PUSH(import, &import->draft.side_marks, marks);
    if (import_ok(import)) {
        IMPORT_PUSH(import, &import->draft.sides, side);
    }
}

void draft_end_brush(importer *import, uint32_t contents, uint32_t number, uint32_t line)
{
    draft *entity = &import->draft;
    const draft_brush brush = {.first_side = entity->open_side,
                               .side_count = entity->sides.count - entity->open_side,
                               .contents = contents,
                               .number = number,
                               .line = line};
    IMPORT_PUSH(import, &entity->brushes, brush);
    entity->open_side = entity->sides.count;
}

uint32_t draft_add_vertex(importer *import, dvec position)
{
    draft *entity = &import->draft;
    const uint32_t index = entity->vertices.count - entity->open_vertex;
    IMPORT_PUSH(import, &entity->vertices, dvec_round(position));
    return index;
}

void draft_add_triangle(importer *import, uint32_t a, uint32_t b, uint32_t c)
{
    if (++import->tally.triangles > MOST_TRIANGLES) {
        import_fail(import,
                    "at entity %u its curves and displacements make over %u triangles, which is "
                    "the limit",
                    import->tally.entities, MOST_TRIANGLES);
    }
    IMPORT_PUSH(import, &import->draft.indices, a);
    IMPORT_PUSH(import, &import->draft.indices, b);
    IMPORT_PUSH(import, &import->draft.indices, c);
}

void draft_end_mesh(importer *import, uint32_t contents, uint32_t material)
{
    draft *entity = &import->draft;
    const draft_mesh mesh = {.first_vertex = entity->open_vertex,
                             .vertex_count = entity->vertices.count - entity->open_vertex,
                             .first_index = entity->open_index,
                             .triangle_count = (entity->indices.count - entity->open_index) / 3,
                             .contents = contents,
                             .material = material};
    IMPORT_PUSH(import, &entity->meshes, mesh);
    entity->open_vertex = entity->vertices.count;
    entity->open_index = entity->indices.count;
}

void draft_drop_geometry(draft *entity)
{
    entity->brushes.count = entity->sides.count = entity->side_marks.count = 0;
    entity->meshes.count = entity->vertices.count = entity->indices.count = 0;
    entity->open_side = entity->open_vertex = entity->open_index = 0;
}

void draft_clear(draft *entity)
{
    draft_drop_geometry(entity);
    entity->line = entity->characters.count = entity->fields.count = 0;
}

void draft_release(importer *import)
{
    draft *entity = &import->draft;
    ARRAY_RELEASE(import->host, &entity->characters);
    ARRAY_RELEASE(import->host, &entity->fields);
    ARRAY_RELEASE(import->host, &entity->brushes);
    ARRAY_RELEASE(import->host, &entity->sides);
    ARRAY_RELEASE(import->host, &entity->side_marks);
    ARRAY_RELEASE(import->host, &entity->meshes);
    ARRAY_RELEASE(import->host, &entity->vertices);
    ARRAY_RELEASE(import->host, &entity->indices);
}
