#include "kcl.h"

#include "common/io/big_endian.h"
#include "common/io/text.h"
#include "common/level/track_surface.h"
#include "common/math/precise.h"
#include "weld.h"

enum {
    HEADER_BYTES = 0x3c,
    SHORT_HEADER_BYTES = 0x38, /* without the largest query radius, which is of no use here */
    VECTOR_BYTES = 12,
    PRISM_BYTES = 16,
    TYPE_MASK = TRACK_SURFACE_COUNT - 1,
};

/* Where a prism's fields are. */
enum {
    HEIGHT = 0,
    POSITION = 4,
    FACE_NORMAL = 6,
    EDGE_CA = 8,
    EDGE_AB = 10,
    EDGE_BC = 12,
    ATTRIBUTE = 14,
};

/* As a share of the largest coordinate. A prism stores one corner, and the other two come
 * out of rounded normals, so neighbours disagree about the corners that they share. */
#define WELD_TOLERANCE 4e-6f

/* In file units: a corner this far off comes from edges that are parallel but for rounding. */
#define LONGEST_EDGE 1e7

typedef struct kcl_section {
    const char *item;
    uint64_t offset;
    uint32_t count;
} kcl_section;

typedef struct kcl_file {
    const char *path;
    const uint8_t *bytes;
    tn_error *error;
    kcl_section positions, normals, prisms;
    uint64_t first_skipped; /* a prism's offset, or 0 */
} kcl_file;

#define REFUSE(file, offset, cause, ...)                                                           \
    tn_fail((file)->error, TN_BAD_INPUT, "%s: offset 0x%llx: " cause, (file)->path,                \
            (unsigned long long)(offset), __VA_ARGS__)

static bool is_header_size(uint32_t word)
{
    return word == HEADER_BYTES || word == SHORT_HEADER_BYTES;
}

bool is_kcl(const char *path, const uint8_t *bytes, uint64_t size)
{
    return span_ends(span_of(path), ".kcl") || (size >= 4 && is_header_size(big_u32(bytes)));
}

static const char *advice_on_first_word(uint32_t word)
{
    return is_header_size(__builtin_bswap32(word)) ? "; it is little-endian, as on the DS and 3DS"
           : word == 0x02020000 || word == 0x0202  ? "; it is from the Wii U or the Switch"
           : word == 0x59617a30 ? "; it is a Yaz0 archive, so take course.kcl out of it"
                                : "";
}

/* The header gives where each section starts, and the gaps between them give the counts. */
static tn_status find_sections(kcl_file *file, uint64_t size)
{
    if (size < SHORT_HEADER_BYTES) {
        return REFUSE(file, size, "the file ends inside a KCL header of %d bytes", HEADER_BYTES);
    }
    const uint32_t first = big_u32(file->bytes);
    if (!is_header_size(first)) {
        return REFUSE(file, 0, "a Wii KCL file begins with 0x3c, not 0x%x%s", first,
                      advice_on_first_word(first));
    }
    /* Prisms are numbered from 1, so their offset is stored one prism early. */
    const uint64_t starts[] = {first, big_u32(file->bytes + 4),
                               (uint64_t)big_u32(file->bytes + 8) + PRISM_BYTES,
                               big_u32(file->bytes + 12)};
    static const char *const names[] = {"positions", "normals", "prisms", "octree"};
    for (uint32_t i = 1; i < TN_COUNT(starts); i++) {
        if (starts[i] < starts[i - 1] || starts[i] > size) {
            return REFUSE(file, 4 * (uint64_t)i, "the %s would start at 0x%llx, %s %s", names[i],
                          (unsigned long long)starts[i],
                          starts[i] > size ? "past the end of the" : "before the",
                          starts[i] > size ? "file" : names[i - 1]);
        }
    }
    file->positions =
        (kcl_section){"position", starts[0], (uint32_t)(starts[1] - starts[0]) / VECTOR_BYTES};
    file->normals =
        (kcl_section){"normal", starts[1], (uint32_t)(starts[2] - starts[1]) / VECTOR_BYTES};
    file->prisms =
        (kcl_section){"prism", starts[2], (uint32_t)(starts[3] - starts[2]) / PRISM_BYTES};
    return file->prisms.count ? TN_OK : REFUSE(file, starts[2], "there are no %s", names[2]);
}

static uint64_t prism_offset(const kcl_file *file, uint32_t prism)
{
    return file->prisms.offset + (uint64_t)prism * PRISM_BYTES;
}

/* The vector that a field of a prism names. */
static tn_status look_up(const kcl_file *file, uint32_t prism, uint32_t field, dvec *vector)
{
    const kcl_section *section = field == POSITION ? &file->positions : &file->normals;
    const uint64_t field_offset = prism_offset(file, prism) + field;
    const uint32_t index = big_u16(file->bytes + field_offset);
    if (index >= section->count) {
        return REFUSE(file, field_offset, "prism %u uses %s %u, but the file has only %u",
                      prism + 1, section->item, index, section->count);
    }
    const uint64_t offset = section->offset + (uint64_t)index * VECTOR_BYTES;
    const tn_vec3 value = big_vec3(file->bytes + offset);
    *vector = dvec_from(value);
    return field != POSITION || dvec_length(*vector) <= LONGEST_EDGE
               ? TN_OK
               : REFUSE(file, offset, "position %u is not finite, or too far out", index);
}

/* Where an edge from the stored corner meets the far side. Fails where it never does. */
static bool follow_edge(dvec corner, dvec along, dvec far_side, double height, tn_vec3 *end)
{
    const dvec edge = dvec_scale(along, height / dvec_dot(along, far_side));
    const double length = dvec_length(edge);
    if (!(length > 0 && length < LONGEST_EDGE)) {
        return false;
    }
    *end = dvec_round(dvec_add(corner, edge));
    return true;
}

/* The stored corners of all prisms come first among the vertices, so that welding keeps them. */
static tn_status read_prism(const kcl_file *file, uint32_t prism, obj_model *model, bool *usable)
{
    dvec corner, face, edge_ca, edge_ab, edge_bc;
    if (look_up(file, prism, POSITION, &corner) != TN_OK ||
        look_up(file, prism, FACE_NORMAL, &face) != TN_OK ||
        look_up(file, prism, EDGE_CA, &edge_ca) != TN_OK ||
        look_up(file, prism, EDGE_AB, &edge_ab) != TN_OK ||
        look_up(file, prism, EDGE_BC, &edge_bc) != TN_OK) {
        return TN_BAD_INPUT;
    }
    const double height = big_float(file->bytes + prism_offset(file, prism) + HEIGHT);
    const size_t count = file->prisms.count;
    tn_vec3 *corners = &model->vertices[prism];
    corners[0] = dvec_round(corner);
    *usable = follow_edge(corner, dvec_cross(edge_ab, face), edge_bc, height, &corners[count]) &&
              follow_edge(corner, dvec_cross(edge_ca, face), edge_bc, height, &corners[2 * count]);
    return TN_OK;
}

static tn_status read_type(kcl_file *file, uint32_t type, obj_model *model)
{
    obj_part part = {"", track_surface_of_type(type)->name, model->triangle_count, 0};
    for (uint32_t prism = 0; prism < file->prisms.count; prism++) {
        const uint32_t attribute = big_u16(file->bytes + prism_offset(file, prism) + ATTRIBUTE);
        bool usable = false;
        if ((attribute & TYPE_MASK) != type) {
            continue;
        }
        if (read_prism(file, prism, model, &usable) != TN_OK) {
            return TN_BAD_INPUT;
        }
        if (usable) {
            for (uint32_t i = 0; i < 3; i++) {
                model->indices[3 * (size_t)model->triangle_count + i] =
                    prism + i * file->prisms.count;
            }
            model->triangle_count++;
            part.triangle_count++;
        } else if (!file->first_skipped) {
            file->first_skipped = prism_offset(file, prism);
        }
    }
    if (part.triangle_count) {
        model->parts[model->part_count++] = part;
    }
    return TN_OK;
}

static tn_status read_triangles(const tn_host *host, kcl_file *file, obj_model *model)
{
    model->vertex_count = 3 * file->prisms.count;
    model->vertices = host->allocate(host, model->vertex_count * sizeof *model->vertices);
    model->indices = host->allocate(host, model->vertex_count * sizeof *model->indices);
    model->parts = host->allocate(host, TRACK_SURFACE_COUNT * sizeof *model->parts);
    if (!model->vertices || !model->indices || !model->parts) {
        return tn_fail_memory(file->error);
    }
    for (uint32_t type = 0; type < TRACK_SURFACE_COUNT; type++) {
        if (read_type(file, type, model) != TN_OK) {
            return TN_BAD_INPUT;
        }
    }
    if (model->triangle_count == 0) {
        return REFUSE(file, file->prisms.offset, "none of the %u prisms describes a triangle",
                      file->prisms.count);
    }
    float largest = 1;
    for (uint32_t i = 0; i < model->vertex_count; i++) {
        const tn_vec3 size = tn_vec_abs(model->vertices[i]);
        largest = tn_max(largest, tn_max(tn_max(size.x, size.y), size.z));
    }
    return weld_points(host, model->vertices, model->vertex_count, largest * WELD_TOLERANCE)
               ? TN_OK
               : tn_fail_memory(file->error);
}

tn_status kcl_read(const tn_host *host, const char *path, const uint8_t *bytes, uint64_t size,
                   obj_model *model, uint32_t *skipped, tn_error *error)
{
    kcl_file file = {.path = path, .bytes = bytes, .error = error};
    *model = (obj_model){0};
    tn_status status = find_sections(&file, size);
    status = status == TN_OK ? read_triangles(host, &file, model) : status;
    if (status != TN_OK) {
        obj_release(host, model);
        return status;
    }
    *skipped = file.prisms.count - model->triangle_count;
    if (*skipped) {
        tn_log(host, TN_LOG_WARNING,
               "%s: offset 0x%llx: skipped a prism that describes no triangle (%u in all)", path,
               (unsigned long long)file.first_skipped, *skipped);
    }
    return TN_OK;
}
