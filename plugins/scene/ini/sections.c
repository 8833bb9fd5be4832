#include "sections.h"

#include <tenon/height_field.h>
#include <tenon/level_objects.h>

#include "actor_section.h"
#include "body_section.h"
#include "joint_section.h"
#include "material_section.h"
#include "objects/lifecycle.h"
#include "state/input_layout.h"

/* clang-format off */
static const tn_setting scene_settings[] = {
    {TN_FIELD(scene_values, gravity, NUMBER, ACCELERATION), .components = 3, .fallback = "0 0 0",
     .least = "-100000 m/s2", .most = "100000 m/s2",
     .help = "for bodies, and for actors whose mover sets none"},
    {TN_FIELD(scene_values, sleep, SWITCH, NONE), .fallback = "on",
     .help = "bodies at rest stop costing time"},
    {TN_FIELD(scene_values, world_friction, NUMBER, NONE), .fallback = "0.8", .least = "0",
     .most = "1000", .help = "the level's coefficient of friction"},
};
/* clang-format on */

enum {
    SCENE,
    BODY,
    SHAPE,
    ACTOR,
    JOINT,
    MATERIAL
};

const tn_section_kind section_kinds[SECTION_KIND_COUNT] = {
    [SCENE] = {"scene", "what holds for every object", scene_settings, NULL,
               TN_COUNT(scene_settings), 0, sizeof(scene_values), 0},
    [BODY] = {"body", "a body, or a grid of them", body_settings, NULL, BODY_SETTING_COUNT, 0,
              sizeof(body_values), TN_SECTION_NAMED},
    [SHAPE] = {"shape", "one part of a body, or a grid of them", shape_settings, NULL,
               SHAPE_SETTING_COUNT, 0, sizeof(body_values), TN_SECTION_NAMED},
    [ACTOR] = {"actor",
               "a character that a mover moves; MOVER.SETTING changes its mover's settings",
               actor_settings, NULL, ACTOR_SETTING_COUNT, 0, sizeof(actor_values),
               TN_SECTION_NAMED | TN_SECTION_VARIES},
    [JOINT] = {"joint", "a joint between two bodies, or a grid of them", joint_settings, NULL,
               JOINT_SETTING_COUNT, 0, sizeof(joint_values), TN_SECTION_NAMED},
    [MATERIAL] = {"material", "every level surface, body and shape of that material",
                  material_settings, NULL, MATERIAL_SETTING_COUNT, 0, sizeof(material_values),
                  TN_SECTION_NAMED},
};

/* Before any is made, so that too many cost no time or memory. */
static tn_status count_objects(const tn_create_request *request, tn_error *error)
{
    double total = 0;
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < request->section_count && status == TN_OK; i++) {
        const tn_section *section = &request->sections[i];
        if (section->kind == &section_kinds[BODY]) {
            status = count_body_section(section, &total, error);
        } else if (section->kind == &section_kinds[ACTOR]) {
            status = count_actor_section(section, &total, error);
        } else if (section->kind == &section_kinds[JOINT]) {
            status = count_joint_section(section, &total, error);
        }
    }
    return status;
}

static bool is_empty(const tn_host *host, const tn_provider *provider)
{
    const tn_world *world = provider->table;
    const tn_geometry *listed = world->geometry(world);
    bool empty = listed->group_count == 1 && !listed->groups->piece_count &&
                 !listed->groups->mesh_count && !tn_height_field_count(listed);
    const tn_provider *other = NULL;
    for (uint32_t i = 0; empty && (other = host->find(host, TN_LEVEL_OBJECTS, i)); i++) {
        empty = ((const tn_level_objects *)other->table)->count == 0;
    }
    return empty;
}

/* An empty one is most often the mark of a swap that left the level in another plugin's sections.
 */
static tn_status add_chosen_world(struct scene *scene, const tn_provider *provider,
                                  const char *file, tn_error *error)
{
    const tn_world *world = provider->table;
    const tn_status status = scene->bodies.add_world(&scene->bodies, world, error);
    tn_error_locate(status == TN_OK ? NULL : error, (tn_place){.file = file});
    if (status == TN_OK && is_empty(scene->host, provider)) {
        tn_log(scene->host, TN_LOG_WARNING,
               "%s: the world \"%s\" is empty; `tenon plugins %s` lists the sections that fill it",
               file, provider->plugin, provider->plugin);
    }
    return status;
}

tn_status populate(struct scene *scene, const tn_create_request *request, tn_error *error)
{
    const tn_host *host = scene->host;
    const tn_provider *world = NULL;
    part_sections parts = {0};
    const char *file = request->sections[SCENE].place.file;
    tn_status status = check_inputs(host, error);
    if (status != TN_OK) {
        tn_error_locate(error, (tn_place){.file = file});
        return status;
    }
    status = count_objects(request, error);
    if (status == TN_OK) {
        status = add_material_sections(scene, request, &section_kinds[MATERIAL], error);
    }
    if (status == TN_OK) {
        status = find_parts(request, &section_kinds[SHAPE], &section_kinds[BODY], &parts, error);
    }
    for (uint32_t i = 0; status == TN_OK && (world = host->find(host, TN_WORLD, i)); i++) {
        status = add_chosen_world(scene, world, file, error);
    }
    /* The solver gets the bodies afterwards, so that its memory for them lies together. */
    scene->solver_is_behind = true;
    for (uint32_t i = 0; i < request->section_count && status == TN_OK; i++) {
        const tn_section *section = &request->sections[i];
        if (section->kind == &section_kinds[BODY]) {
            status = add_body_section(scene, section, &parts, error);
        } else if (section->kind == &section_kinds[ACTOR]) {
            status = add_actor_section(scene, section, error);
        }
    }
    ARRAY_RELEASE(host, &parts);
    for (uint32_t i = 0; status == TN_OK && (world = host->find(host, TN_LEVEL_OBJECTS, i)); i++) {
        const tn_level_objects *objects = world->table;
        status = objects->add(objects, &scene->bodies, &scene->joints, error);
    }
    for (uint32_t i = 0; i < request->section_count && status == TN_OK; i++) {
        if (request->sections[i].kind == &section_kinds[JOINT]) {
            status = take_joint_section(scene, &request->sections[i], error);
        }
    }
    if (status == TN_OK && (status = fill_solver(scene, error)) != TN_OK) {
        tn_error_locate(error, (tn_place){.file = file});
    }
    scene->touches_in_doubt = false;
    return status;
}
