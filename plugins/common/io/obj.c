#include "obj.h"

#include "common/base/array.h"
#include "common/math/triangulate.h"
#include "number.h"

typedef struct obj_reader {
    const tn_host *host;
    tn_error *error;
    tn_place place;
    ARRAY(tn_vec3) vertices;
    ARRAY(uint32_t) corners;
    ARRAY(uint32_t) face_sizes;
    ARRAY(obj_part) parts;
    obj_part part; /* the one being read */
    /* A face may name a vertex that comes later, so the highest is checked at the end. */
    int64_t highest_vertex;
    tn_place highest_place;
} obj_reader;

static tn_status read_vertex(obj_reader *reader, span rest)
{
    float xyz[3];
    for (int axis = 0; axis < 3; axis++) {
        const span word = span_take_word(&rest);
        if (word.length == 0) {
            return tn_fail_at(reader->error, reader->place, "a vertex needs 3 numbers, not %d",
                              axis);
        }
        if (!number_parse_float(word, &xyz[axis])) {
            return tn_fail_at(reader->error, reader->place, "expected a number, not \"%.*s\"%s",
                              SPAN_SHOWN(word), number_advice(word));
        }
    }
    const tn_vec3 vertex = {xyz[0], xyz[1], xyz[2]};
    return ARRAY_PUSH(reader->host, &reader->vertices, vertex) ? TN_OK
                                                               : tn_fail_memory(reader->error);
}

/* One of v, v/vt, v//vn and v/vt/vn. A negative v counts back from the latest vertex. */
static tn_status read_corner(obj_reader *reader, span word)
{
    const char *slash = memchr(word.start, '/', word.length);
    const span digits = {word.start, slash ? (uint32_t)(slash - word.start) : word.length};
    int64_t number = 0;
    if (!number_parse_integer(digits, &number) || number == 0) {
        return tn_fail_at(reader->error, reader->place,
                          "expected a vertex's number, counted from 1, not \"%.*s\"",
                          SPAN_SHOWN(word));
    }
    const int64_t index = number < 0 ? reader->vertices.count + number : number - 1;
    if (index < 0) {
        return tn_fail_at(reader->error, reader->place,
                          "a face uses vertex %lld, but only %u come before it", (long long)number,
                          reader->vertices.count);
    }
    if (number > reader->highest_vertex) {
        reader->highest_vertex = number;
        reader->highest_place = reader->place;
    }
    return ARRAY_PUSH(reader->host, &reader->corners, (uint32_t)index)
               ? TN_OK
               : tn_fail_memory(reader->error);
}

static tn_status read_face(obj_reader *reader, span rest)
{
    uint32_t size = 0;
    for (span word = span_take_word(&rest); word.length; word = span_take_word(&rest), size++) {
        const tn_status status = read_corner(reader, word);
        if (status != TN_OK) {
            return status;
        }
    }
    if (size < 3) {
        return tn_fail_at(reader->error, reader->place, "a face needs at least 3 corners, not %u",
                          size);
    }
    if (size > MOST_POLYGON_CORNERS) {
        return tn_fail_at(reader->error, reader->place,
                          "a face has %u corners, and the limit is %u; export it as triangles",
                          size, MOST_POLYGON_CORNERS);
    }
    reader->part.triangle_count += size - 2;
    return ARRAY_PUSH(reader->host, &reader->face_sizes, size) ? TN_OK
                                                               : tn_fail_memory(reader->error);
}

static tn_status end_part(obj_reader *reader)
{
    obj_part *part = &reader->part;
    if (part->triangle_count && !ARRAY_PUSH(reader->host, &reader->parts, *part)) {
        return tn_fail_memory(reader->error);
    }
    part->first_triangle += part->triangle_count;
    part->triangle_count = 0;
    return TN_OK;
}

/* `line` ends at its last word, so what follows the keyword serves as a name where it lies. */
static tn_status read_statement(obj_reader *reader, span line)
{
    const span keyword = span_take_word(&line);
    if (span_is(keyword, "v")) {
        return read_vertex(reader, line);
    }
    if (span_is(keyword, "f")) {
        return read_face(reader, line);
    }
    const bool is_material = span_is(keyword, "usemtl");
    if (is_material || span_is(keyword, "g") || span_is(keyword, "o")) {
        const tn_status status = end_part(reader);
        *(is_material ? &reader->part.material : &reader->part.group) = span_take_word(&line).start;
        return status;
    }
    return TN_OK;
}

/* Cuts the next statement out of the text, in place: without its comment and trailing space, and
 * joined to the next line where it ends in a backslash. Adds the lines that it passes to `*lines`.
 */
static span take_statement(char **text, uint32_t *lines)
{
    char *start = *text;
    char *end = start;
    for (bool continued = true; continued;) {
        char *line = *text;
        char *line_end = line + strcspn(line, "\n");
        *text = *line_end ? line_end + 1 : line_end;
        ++*lines;
        /* A name may hold a '#', so a comment starts only where a word would. */
        for (end = line; end < line_end && !(*end == '#' && (end == line || is_space(end[-1])));) {
            end++;
        }
        while (end > line && is_space(end[-1])) {
            end--;
        }
        continued = end > line && end[-1] == '\\';
        if (continued) {
            memset(end - 1, ' ', (size_t)(line_end - end) + 1);
        }
    }
    *end = 0;
    return (span){start, (uint32_t)(end - start)};
}

static tn_status read_statements(obj_reader *reader, char *text)
{
    uint32_t lines = 0;
    while (*text) {
        reader->place.line = lines + 1;
        const tn_status status = read_statement(reader, take_statement(&text, &lines));
        if (status != TN_OK) {
            return status;
        }
    }
    if (reader->vertices.count == 0) {
        return tn_fail(reader->error, TN_BAD_INPUT,
                       "%s: no vertices; a Wavefront OBJ file has lines such as \"v 0 1 0\"",
                       reader->place.file);
    }
    if (reader->highest_vertex > reader->vertices.count) {
        return tn_fail_at(reader->error, reader->highest_place,
                          "a face uses vertex %lld, but the file has only %u",
                          (long long)reader->highest_vertex, reader->vertices.count);
    }
    return end_part(reader);
}

static tn_status cut_faces(const obj_reader *reader, obj_model *model)
{
    model->triangle_count = reader->part.first_triangle;
    if (model->triangle_count == 0) {
        return TN_OK;
    }
    model->indices =
        reader->host->allocate(reader->host, sizeof(uint32_t[3]) * model->triangle_count);
    if (!model->indices) {
        return tn_fail_memory(reader->error);
    }
    uint32_t *corners = reader->corners.items;
    uint32_t *triangles = model->indices;
    for (uint32_t face = 0; face < reader->face_sizes.count; face++) {
        const uint32_t size = reader->face_sizes.items[face];
        triangulate(reader->vertices.items, corners, size, triangles);
        corners += size;
        triangles += (size_t)3 * (size - 2);
    }
    return TN_OK;
}

tn_status obj_read(const tn_host *host, const char *path, obj_model *model, tn_error *error)
{
    obj_reader reader = {
        .host = host, .error = error, .place.file = path, .part = {.group = "", .material = ""}};
    *model = (obj_model){0};
    tn_status status = text_read(host, path, &model->text, error);
    if (status == TN_OK) {
        status = read_statements(&reader, model->text);
    }
    if (status == TN_OK) {
        status = cut_faces(&reader, model);
    }
    model->vertices = reader.vertices.items;
    model->vertex_count = reader.vertices.count;
    model->parts = reader.parts.items;
    model->part_count = reader.parts.count;
    ARRAY_RELEASE(host, &reader.corners);
    ARRAY_RELEASE(host, &reader.face_sizes);
    if (status != TN_OK) {
        obj_release(host, model);
    }
    return status;
}

void obj_release(const tn_host *host, obj_model *model)
{
    host->release(host, model->vertices);
    host->release(host, model->indices);
    host->release(host, model->parts);
    host->release(host, model->text);
    *model = (obj_model){0};
}

tn_status obj_read_vertices(const tn_host *host, const char *path, tn_vec3 **vertices,
                            uint32_t *count, tn_error *error)
{
    obj_model model;
    const tn_status status = obj_read(host, path, &model, error);
    *vertices = model.vertices;
    *count = model.vertex_count;
    model.vertices = NULL;
    obj_release(host, &model);
    return status;
}
