#include "material_section.h"

#include "materials/materials.h"
#include "section_rules.h"

static const char *const rules[] = {"usual", "average", "minimum", "maximum", "multiply", NULL};

/* clang-format off */
const tn_setting material_settings[MATERIAL_SETTING_COUNT] = {
    SURFACE_KEYS(material_values),
    {TN_FIELD(material_values, friction_combine, CHOICE, NONE), .fallback = "usual", .choices = rules,
     .help = "in place of the geometric mean; of two surfaces' rules, the earlier counts"},
    {TN_FIELD(material_values, bounciness_combine, CHOICE, NONE), .fallback = "usual", .choices = rules,
     .help = "in place of the larger; likewise"},
};
/* clang-format on */

static tn_status refuse_twin(const tn_create_request *request, const tn_section_kind *kind,
                             const char *name, tn_error *error)
{
    const tn_section *section = request->sections + request->section_count - 1;
    while (section->kind != kind || compare_material_names(section->name, name) != 0) {
        section--;
    }
    return blame_section(section, "",
                         tn_fail(error, TN_BAD_INPUT,
                                 "it is defined twice; letter case does not tell materials apart"),
                         error);
}

tn_status add_material_sections(struct scene *scene, const tn_create_request *request,
                                const tn_section_kind *kind, tn_error *error)
{
    material_list *list = &scene->ini_materials;
    for (uint32_t i = 0; i < request->section_count; i++) {
        const tn_section *section = &request->sections[i];
        if (section->kind != kind) {
            continue;
        }
        const material_values *values = section->values;
        const tn_surface surface = {values->friction,           values->bounciness,
                                    values->rolling_resistance, values->surface_velocity,
                                    values->friction_combine,   values->bounciness_combine};
        material made;
        if (blame_section(section, "", material_make(section->name, &surface, &made, error),
                          error) != TN_OK) {
            return TN_BAD_INPUT;
        }
        if (!ARRAY_PUSH(scene->host, list, made)) {
            return tn_fail_memory(error);
        }
    }
    sort_materials(list);
    for (uint32_t i = 1; i < list->count; i++) {
        if (compare_material_names(list->items[i - 1].name, list->items[i].name) == 0) {
            return refuse_twin(request, kind, list->items[i].name, error);
        }
    }
    note_materials(scene);
    return TN_OK;
}
