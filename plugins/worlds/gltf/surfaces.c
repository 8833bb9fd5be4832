/* What goes into the static level: materials, triangles and convex pieces. */
#include "common/level/track_surface.h"
#include "import.h"

#define USUAL_FRICTION 0.6
#define NOTICEABLE 0.15 /* as a difference in friction or bounciness */
#define MOST_COMPARED 64u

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

/* What two materials give by the file's rules, of which the earlier in this list wins. */
static double combine(document *file, const entry pair[2], const char *key, const double values[2])
{
    static const char *const rules[] = {"average", "minimum", "maximum", "multiply"};
    const double results[] = {(values[0] + values[1]) / 2, lesser(values[0], values[1]),
                              greater(values[0], values[1]), values[0] * values[1]};
    for (uint32_t i = 0; i < TN_COUNT(rules); i++) {
        if (strcmp(entry_text(file, pair[0], key), rules[i]) == 0 ||
            strcmp(entry_text(file, pair[1], key), rules[i]) == 0) {
            return results[i];
        }
    }
    return results[0];
}

/* Of the first pair that behaves quite otherwise here. */
static void warn_of_combining(importer *import, const dialect *family)
{
    document *file = &import->file;
    const uint32_t count = (uint32_t)lesser(family->materials.count, MOST_COMPARED);
    for (uint32_t i = 0; i < count * count && document_ok(file); i++) {
        const uint32_t places[] = {i / count, i % count};
        entry pair[2];
        double frictions[2], bounces[2];
        for (uint32_t side = 0; side < 2; side++) {
            pair[side] = list_entry(file, family->materials, places[side]);
            frictions[side] = entry_number(file, pair[side], "dynamicFriction", USUAL_FRICTION);
            bounces[side] = entry_number(file, pair[side], "restitution", 0);
        }
        const double theirs[] = {combine(file, pair, "frictionCombine", frictions),
                                 combine(file, pair, "restitutionCombine", bounces)};
        const double ours[] = {sqrt(frictions[0] * frictions[1]), greater(bounces[0], bounces[1])};
        for (uint32_t k = 0; k < 2 && places[0] < places[1] && document_ok(file); k++) {
            if (fabs(ours[k] - theirs[k]) > NOTICEABLE) {
                tn_log(file->host, TN_LOG_WARNING,
                       "%s: \"%s\" on \"%s\" has a %s of %.2g here, and %.2g by the file's rule; a "
                       "[material] of either name can change that",
                       file->path, import->material_names[family->first_material + places[0]],
                       import->material_names[family->first_material + places[1]],
                       k ? "bounciness" : "friction", ours[k], theirs[k]);
                return;
            }
        }
    }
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
        if (!(surface.friction >= 0 && surface.friction <= 1000 && surface.bounciness >= 0)) {
            document_refuse(file, listed,
                            "its friction must be from 0 to 1000, and its restitution 0 or more");
        }
        level_describe_material(import->builder, material, surface);
        import->material_names[i] = name;
    }
    for (uint32_t i = 0; i < DIALECT_COUNT; i++) {
        warn_of_combining(import, &dialects[i]);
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
