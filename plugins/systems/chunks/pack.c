#include "packing.h"

#include "common/io/bytes.h"

#define MOST_MEBIBYTES 1024u

/* Without bytes it only measures. */
typedef struct packer {
    tn_sink sink;
    uint8_t *bytes;
    uint64_t size;
    bool lacks_array;
} packer;

static void append(const tn_sink *sink, const void *bytes, uint64_t count)
{
    packer *to = sink->self;
    to->lacks_array |= !bytes && count > 0;
    if (to->bytes && bytes) {
        memcpy(to->bytes + to->size, bytes, count);
    }
    to->size += (count + 3) / 4 * 4;
}

static void write_materials(const tn_sink *sink, uint32_t material, const uint8_t *list,
                            uint64_t count)
{
    write_u32(sink, material);
    write_u32(sink, list != NULL);
    append(sink, list, list ? count : 0);
}

static void write_parts(packer *to, const tn_world_chunk_parts *parts)
{
    const tn_sink *sink = &to->sink;
    write_u32(sink, PACKING_VERSION);
    write_double(sink, parts->site.x);
    write_double(sink, parts->site.y);
    write_double(sink, parts->site.z);
    write_u32(sink, parts->material_count);
    for (uint32_t i = 0; i < parts->material_count; i++) {
        const char *name = parts->materials[i].name ? parts->materials[i].name : "";
        write_u32(sink, parts->materials[i].contents);
        write_u32(sink, (uint32_t)strlen(name) + 1);
        append(sink, name, strlen(name) + 1);
    }
    write_u32(sink, parts->mesh_count);
    for (uint32_t i = 0; i < parts->mesh_count; i++) {
        const tn_world_chunk_mesh *mesh = &parts->meshes[i];
        write_pose(sink, mesh->pose);
        write_u32(sink, mesh->vertex_count);
        write_u32(sink, mesh->triangle_count);
        append(sink, mesh->vertices, mesh->vertex_count * sizeof(tn_vec3));
        append(sink, mesh->indices, mesh->triangle_count * sizeof(uint32_t[3]));
        write_materials(sink, mesh->material, mesh->materials, mesh->triangle_count);
    }
    write_u32(sink, parts->hull_count);
    for (uint32_t i = 0; i < parts->hull_count; i++) {
        const tn_world_chunk_hull *hull = &parts->hulls[i];
        write_pose(sink, hull->pose);
        write_u32(sink, hull->point_count);
        append(sink, hull->points, hull->point_count * sizeof(tn_vec3));
        write_u32(sink, hull->material);
    }
    write_u32(sink, parts->field_count);
    for (uint32_t i = 0; i < parts->field_count; i++) {
        const tn_world_chunk_height_field *field = &parts->fields[i];
        write_pose(sink, field->pose);
        write_vec3(sink, field->spacing);
        write_u32(sink, field->columns);
        write_u32(sink, field->rows);
        append(sink, field->samples, sizeof(uint16_t) * field->columns * field->rows);
        write_materials(sink, field->material, field->materials,
                        (uint64_t)(field->columns - 1) * (field->rows - 1));
    }
}

tn_status parts_pack(const tn_host *host, const tn_world_chunk_parts *parts, uint8_t **bytes,
                     uint32_t *size, tn_error *error)
{
    packer to = {.sink = {sizeof to.sink, TN_STATE_SNAPSHOT, &to, append}};
    to.lacks_array = (parts->material_count && !parts->materials) ||
                     (parts->mesh_count && !parts->meshes) ||
                     (parts->hull_count && !parts->hulls) || (parts->field_count && !parts->fields);
    for (uint32_t i = 0; i < parts->field_count && !to.lacks_array; i++) {
        tn_error cause;
        if (level_check_field_size(parts->fields[i].columns, parts->fields[i].rows, &cause) !=
            TN_OK) {
            return tn_fail(error, TN_BAD_INPUT, "the chunk's height field %u: %s", i,
                           cause.message);
        }
    }
    if (!to.lacks_array) {
        write_parts(&to, parts);
    }
    if (to.lacks_array) {
        return tn_fail(error, TN_BAD_INPUT,
                       "an array of the chunk's is NULL, but its count is not 0");
    }
    if (to.size > (uint64_t)MOST_MEBIBYTES << 20) {
        return tn_fail(error, TN_BAD_INPUT, "a chunk's parts may take %u MiB; split it",
                       MOST_MEBIBYTES);
    }
    *size = (uint32_t)to.size;
    *bytes = to.bytes = host->allocate(host, to.size);
    if (!to.bytes) {
        return tn_fail_memory(error);
    }
    to.size = 0;
    write_parts(&to, parts);
    return TN_OK;
}
