/* What goes into the static level: materials, triangles and convex pieces. */
#include "common/level/track_surface.h"
#include "import.h"

#define USUAL_FRICTION 0.6

/* Its own name, unless it has none or an earlier one has taken that. */
static uint32_t name_material(importer *import, entry listed, uint32_t index, char name[NAME_BYTES])
{
    document *file = &import->file;
    const char *given = entry_text(file, listed, "name");
    const bool is_usable = *given && strlen(given) < NAME_BYTES - sizeof ".4294967295";
    uint32_t material = 0;
    for (uint32_t attempt = !is_usable; attempt < 2 && material <= index; attempt++) {
        tn_error cause;
        (void)snprintf(name, NAME_BYTES, attempt ? "%s.%u" : "%s", is_usable ? given : "physics",
                       listed.index);
        document_check(file, listed, level_add_material(import->builder, name, &material, &cause),
                       &cause);
    }
    return material;
}

/* OMI's rule is the average where a material names none. KHR leaves that to the engine. */
static uint32_t combine_rule(document *file, entry listed, const char *key, const dialect *family)
{
    static const char *const rules[] = {"", "average", "minimum", "maximum", "multiply"};
    const char *name = entry_text(file, listed, key);
    for (uint32_t rule = TN_COMBINE_AVERAGE; rule < TN_COUNT(rules); rule++) {
        if (strcmp(name, rules[rule]) == 0) {
            return rule;
        }
    }
    if (*name) {
        document_refuse(file, listed, "its %s must be average, minimum, maximum or multiply", key);
    }
    return family->is_khronos ? TN_COMBINE_USUAL : TN_COMBINE_AVERAGE;
}

void import_materials(importer *import)
{
    document *file = &import->file;
    const dialect *dialects = import->dialects;
    const uint32_t count = dialects[0].materials.count + dialects[1].materials.count;
    import->material_names = document_allocate(file, count * sizeof(const char *));
    char *names =
        import_keep(import, file->host->allocate(file->host, (count + 1ull) * NAME_BYTES));
    for (uint32_t i = 0; i < count && document_ok(file); i++) {
        const dialect *family = &dialects[i >= dialects[1].first_material];
        const entry listed = list_entry(file, family->materials, i - family->first_material);
        char *name = names + (size_t)i * NAME_BYTES;
        const uint32_t material = name_material(import, listed, i, name);
        tn_surface surface = tn_surface_unset();
        surface.friction = (float)entry_number(file, listed, "dynamicFriction", USUAL_FRICTION);
        surface.bounciness = tn_min((float)entry_number(file, listed, "restitution", 0), 1);
        surface.friction_combine = combine_rule(file, listed, "frictionCombine", family);
        surface.bounciness_combine = combine_rule(file, listed, "restitutionCombine", family);
        if (!(surface.friction >= 0 && surface.friction <= 1000 && surface.bounciness >= 0)) {
            document_refuse(file, listed,
                            "its friction must be from 0 to 1000, and its restitution 0 or more");
        }
        level_describe_material(import->builder, material, surface);
        import->material_names[i] = name;
    }
}

static tn_status add_triangles(importer *import, uint32_t first, uint32_t end, const char *material,
                               tn_error *error)
{
    if (!ARRAY_RESERVE(import->file.host, &import->counting, end - first)) {
        return tn_fail_memory(error);
    }
    for (; import->counting.count < end - first; import->counting.count++) {
        import->counting.items[import->counting.count] = import->counting.count;
    }
    tn_mesh mesh = {.vertices = import->triangles.corners.items + first,
                    .indices = import->counting.items,
                    .vertex_count = end - first,
                    .triangle_count = (end - first) / 3,
                    .contents = track_surface_named(material)->contents};
    const tn_status status = level_add_material(import->builder, material, &mesh.material, error);
    return status == TN_OK ? level_add_mesh(import->builder, 0, &mesh, error) : status;
}

static tn_status add_soup(importer *import, const char *material, tn_error *error)
{
    const soup *triangles = &import->triangles;
    tn_status status = TN_OK;
    for (uint32_t i = 0, first = 0; first < triangles->corners.count && status == TN_OK; i++) {
        const soup_run run = !material && i < triangles->runs.count
                                 ? triangles->runs.items[i]
                                 : (soup_run){triangles->corners.count, material ? material : ""};
        status = add_triangles(import, first, run.end, run.material, error);
        first = run.end;
    }
    return status;
}

static tn_status add_piece(importer *import, const made_shape *made, const char *name,
                           tn_error *error)
{
    const tn_vec3 half = made->shape.half;
    const tn_plane box[] = {{{1, 0, 0}, half.x},  {{-1, 0, 0}, half.x}, {{0, 1, 0}, half.y},
                            {{0, -1, 0}, half.y}, {{0, 0, 1}, half.z},  {{0, 0, -1}, half.z}};
    tn_cell_kind kind = {.contents = track_surface_named(name)->contents};
    const tn_status status = level_add_material(import->builder, name, &kind.material, error);
    return status != TN_OK
               ? status
               : level_add_planes(import->builder, made->hull ? made->hull->planes : box,
                                  made->hull ? made->hull->face_count : TN_COUNT(box),
                                  made->frame.axes, made->frame.origin, kind, error);
}

void import_into_level(importer *import, entry listed, const made_shape *made, const char *material)
{
    const soup *triangles = &import->triangles;
    const char *drawn = triangles->runs.count ? triangles->runs.items->material : "";
    tn_error cause;
    const tn_status status = made->shape.kind == TN_SHAPE_MESH
                                 ? add_soup(import, material, &cause)
                                 : add_piece(import, made, material ? material : drawn, &cause);
    document_check(&import->file, listed, status, &cause);
}
