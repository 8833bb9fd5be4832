#include "lump.h"

#include <math.h>

#include "common/io/bytes.h"
#include "common/io/number.h"
#include "common/io/tokenizer.h"
#include "entity.h"
#include "planes.h"

#define NORMAL_TOLERANCE 0.01 /* of a stored normal's length */

/* Records that shared each other without end would make a vast level of a small file. */
#define REFERENCES_A_BYTE 2u
#define SPARE_REFERENCES 4096u

bool lump_has_header(importer *import, blob file, uint32_t size)
{
    if (file.size < size) {
        import_fail(import,
                    "the header of a %s is %u bytes, but the file has %llu; it is cut short",
                    import->format, size, (unsigned long long)file.size);
    }
    return import_ok(import);
}

blob lump_locate(importer *import, blob file, lump_kind kind, int32_t offset, int32_t size)
{
    if (size == 0) {
        return (blob){file.bytes, 0};
    }
    if (offset < 0 || size < 0 || (uint64_t)offset + (uint64_t)size > file.size) {
        import_fail(import,
                    "the %s lump is %d bytes at offset %d, but the file has %llu; it is cut short "
                    "or damaged",
                    kind.name, size, offset, (unsigned long long)file.size);
        return (blob){file.bytes, 0};
    }
    return (blob){file.bytes + offset, (uint64_t)size};
}

lump lump_over(importer *import, blob contents, lump_kind kind)
{
    if (contents.size % kind.record_size != 0) {
        import_fail(import,
                    "the %s lump is %llu bytes, which is not a whole number of records of %u",
                    kind.name, (unsigned long long)contents.size, kind.record_size);
    }
    import->lump_bytes += contents.size;
    return (lump){kind, contents.bytes, (uint32_t)(contents.size / kind.record_size)};
}

record lump_follow(importer *import, record from, const lump *to, int64_t index)
{
    static const uint8_t zeros[LARGEST_RECORD] = {0};
    if (index < 0 || index >= to->count) {
        import_fail(import, "%s %u refers to %s %lld, but the file has %u", from.name, from.index,
                    to->kind.name, (long long)index, to->count);
        return (record){to->kind.name, zeros, 0};
    }
    if (++import->references > SPARE_REFERENCES + REFERENCES_A_BYTE * import->lump_bytes) {
        import_fail(import,
                    "by %s %u its records have been used %llu times, which is too often for a map "
                    "of this size; it is damaged",
                    from.name, from.index, (unsigned long long)import->references);
    }
    return (record){to->kind.name, to->bytes + index * to->kind.record_size, (uint32_t)index};
}

bool lump_has_run(importer *import, record from, const lump *to, int64_t first, int64_t count)
{
    if (count != 0 && (first < 0 || count < 0 || first + count > to->count)) {
        import_fail(import, "%s %u refers to %lld %s records from number %lld, but the file has %u",
                    from.name, from.index, (long long)count, to->kind.name, (long long)first,
                    to->count);
    }
    return import_ok(import);
}

uint32_t record_u16(record at, uint32_t offset)
{
    return at.bytes[offset] | (uint32_t)at.bytes[offset + 1] << 8;
}

uint32_t record_u32(record at, uint32_t offset)
{
    return record_u16(at, offset) | record_u16(at, offset + 2) << 16;
}

int32_t record_i16(record at, uint32_t offset)
{
    return (int16_t)record_u16(at, offset);
}

int32_t record_i32(record at, uint32_t offset)
{
    return (int32_t)record_u32(at, offset);
}

double record_number(importer *import, record at, uint32_t offset)
{
    byte_reader reader = byte_reader_over(at.bytes + offset, sizeof(float));
    const double value = read_float(&reader);
    if (!(fabs(value) <= LARGEST_COORDINATE)) {
        import_fail(import, "%s %u holds a number that is %s", at.name, at.index,
                    isfinite(value) ? "far outside any level" : "not finite");
        return 0;
    }
    return value;
}

dvec record_point(importer *import, record at, uint32_t offset)
{
    dvec point;
    point.x = record_number(import, at, offset);
    point.y = record_number(import, at, offset + 4);
    point.z = record_number(import, at, offset + 8);
    return point;
}

brush_side record_plane(importer *import, record at)
{
    const dvec normal = record_point(import, at, 0);
    const double offset = record_number(import, at, 12);
    const double length = dvec_length(normal);
    if (fabs(length - 1) > NORMAL_TOLERANCE) {
        import_fail(import, "%s %u has a normal that is not of unit length", at.name, at.index);
        return side_of(normal, 0);
    }
    return side_of(dvec_normalize(normal), offset / length);
}

span record_name(record at, uint32_t room)
{
    const uint8_t *end = memchr(at.bytes, 0, room);
    return (span){(const char *)at.bytes, end ? (uint32_t)(end - at.bytes) : room};
}

/* The first entity is the world, which is model 0. Any other names its model as "*N". */
static bool find_model(importer *import, int64_t *index)
{
    const char *model = draft_value(&import->draft, "model");
    *index = 0;
    if (import->tally.entities == 0) {
        if (!draft_value_is(&import->draft, "classname", "worldspawn")) {
            import_fail(import, "entity 0 is not of the class worldspawn");
        }
        return true;
    }
    if (!model || model[0] != '*') {
        return false;
    }
    if (!number_parse_integer(span_of(model + 1), index)) {
        import_fail(import, "entity %u has the model \"%.*s\", which is not a star and a number",
                    import->tally.entities, SPAN_SHOWN(span_of(model)));
    }
    return *index != 0;
}

void lump_read_entities(importer *import, const lump *entities, const lump *models,
                        model_reader add_model, void *context)
{
    if (!import_ok(import)) {
        return;
    }
    char place[sizeof(tn_error)];
    (void)snprintf(place, sizeof place, "%.900s, entity lump", import->file);
    /* The games stop at the first zero, and some tools leave bytes after it. */
    const span stored = record_name((record){.bytes = entities->bytes}, entities->count);
    char *text = NULL;
    import_check(import, import->host->decode_text(import->host, place, entities->bytes,
                                                   stored.length, &text, import->error));
    uint32_t unused = import->tally.brushes;
    tokenizer tokens = tokenizer_over(text ? text : "", place, import->error);
    while (import_ok(import) && token_peek(&tokens)) {
        const uint32_t opened = tokens.place.line;
        token_expect(&tokens, '{');
        while (token_until(&tokens, '}', opened)) {
            entity_read_field(import, &tokens);
        }
        import_check(import, tokens.status);
        int64_t model = 0;
        const bool has_model = import_ok(import) && find_model(import, &model);
        if (has_model) {
            const record entity = {.name = "entity", .index = import->tally.entities};
            add_model(context, lump_follow(import, entity, models, model));
        }
        unused -= import->draft.brushes.count < unused ? import->draft.brushes.count : unused;
        entity_commit(import, has_model && model != 0 ? ABOUT_ORIGIN : IN_PLACE);
    }
    import_check(import, tokens.status);
    if (import->tally.entities == 0) {
        import_fail(import, "the entity lump is empty, so there is no world");
    }
    import->tally.stray_brushes = unused;
    import->host->release(import->host, text);
}
