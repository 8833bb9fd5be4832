#include "load.h"

#include "common/io/text.h"
#include "common/level/track_surface.h"
#include "kcl.h"

#define SUPPORTED_METRES 6000.0f

typedef struct mesh_file {
    obj_model model;
    char summary[sizeof(tn_error)];
} mesh_file;

static bool is_named_as_brushes(const char *path)
{
    const span name = span_of(path);
    return span_ends(name, ".bsp") || span_ends(name, ".map") || span_ends(name, ".vmf") ||
           span_ends(name, ".pk3");
}

static tn_status read_either_format(const tn_host *host, const char *path, mesh_file *file,
                                    tn_error *error)
{
    uint8_t *bytes = NULL;
    uint64_t size = 0;
    tn_status status = host->read_file(host, path, &bytes, &size, error);
    if (status != TN_OK) {
        return status;
    }
    const obj_model *model = &file->model;
    if (is_kcl(path, bytes, size)) {
        uint32_t skipped = 0;
        status = kcl_read(host, path, bytes, size, &file->model, &skipped, error);
        host->release(host, bytes);
        (void)snprintf(file->summary, sizeof file->summary,
                       "%.800s: Wii KCL, %u triangles, %u prisms skipped", path,
                       model->triangle_count, skipped);
        return status;
    }
    host->release(host, bytes);
    status = obj_read(host, path, &file->model, error);
    if (status == TN_BAD_INPUT && is_named_as_brushes(path)) {
        return tn_fail(
            error, status,
            "%s: mesh reads OBJ and KCL; use the brush world for a Quake or Source level", path);
    }
    (void)snprintf(file->summary, sizeof file->summary,
                   "%.800s: Wavefront OBJ, %u vertices, %u triangles", path, model->vertex_count,
                   model->triangle_count);
    return status;
}

static void make_native(const tn_host *host, const mesh_settings *settings, obj_model *model)
{
    float largest = 0;
    for (uint32_t i = 0; i < model->vertex_count; i++) {
        const tn_vec3 v = tn_scale(model->vertices[i], settings->scale);
        model->vertices[i] = settings->up == UP_IS_Y ? tn_vec(v.x, -v.z, v.y) : v;
        largest = tn_max(largest, tn_max(tn_max(fabsf(v.x), fabsf(v.y)), fabsf(v.z)));
    }
    if (largest > SUPPORTED_METRES * host->metre) {
        tn_log(host, TN_LOG_WARNING,
               "%s reaches %.0f m from the origin, and most objects stop at %.0f m; check [mesh] "
               "scale",
               settings->file, (double)(largest / host->metre), (double)SUPPORTED_METRES);
    }
}

static tn_status add_part(level_builder *builder, const obj_model *model, const obj_part *part,
                          tn_error *error)
{
    const char *name = *part->material ? part->material : part->group;
    tn_mesh mesh = {.vertices = model->vertices,
                    .indices = &model->indices[3 * (size_t)part->first_triangle],
                    .vertex_count = model->vertex_count,
                    .triangle_count = part->triangle_count,
                    .contents = track_surface_named(name)->contents};
    const tn_status status = level_add_material(builder, name, &mesh.material, error);
    return status == TN_OK ? level_add_mesh(builder, 0, &mesh, error) : status;
}

static tn_status build(const tn_host *host, const mesh_settings *settings, const mesh_file *file,
                       level **result, tn_error *error)
{
    if (file->model.triangle_count == 0) {
        return tn_fail(error, TN_BAD_INPUT, "%s: no faces; a level needs lines such as \"f 1 2 3\"",
                       settings->file);
    }
    level_builder *builder = level_begin(host);
    if (!builder) {
        return tn_fail_memory(error);
    }
    for (uint32_t i = 0; i < file->model.part_count; i++) {
        const tn_status status = add_part(builder, &file->model, &file->model.parts[i], error);
        if (status != TN_OK) {
            level_abandon(builder);
            tn_error_locate(error, (tn_place){.file = settings->file});
            return status;
        }
    }
    return level_finish(builder, settings->scale, file->summary, result, error);
}

tn_status mesh_load(const tn_host *host, const mesh_settings *settings, level **result,
                    tn_error *error)
{
    mesh_file file;
    tn_status status = read_either_format(host, settings->file, &file, error);
    if (status == TN_OK) {
        make_native(host, settings, &file.model);
        status = build(host, settings, &file, result, error);
        obj_release(host, &file.model);
    }
    return status;
}
