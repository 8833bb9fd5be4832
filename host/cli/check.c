/* tenon check: loads everything, and shows where each value came from and what the level holds. */
#include <tenon/height_field.h>
#include <tenon/inspect.h>

#include "session.h"

#define ORIGIN_COLUMN 44

static void print_place(tn_place place)
{
    printf(place.line ? "%s:%u\n" : "%s\n", place.file, place.line);
}

static void print_setting(void *context, const tn_setting_report *report)
{
    (void)context;
    const tn_section *section = report->section;
    if (!report->key) {
        printf("[%s%s%s]\n", section->kind->name, *section->name ? " " : "", section->name);
        return;
    }
    const int width = printf("  %s = %s", report->key, report->value ? report->value : "");
    printf("%*s ; ", width < ORIGIN_COLUMN ? ORIGIN_COLUMN - width : 0, "");
    if (report->place.file) {
        print_place(report->place);
    } else if (report->preset) {
        printf("preset %s\n", report->preset);
    } else {
        puts(report->value ? "default" : "not set");
    }
}

static void print_level(const tn_provider *provider)
{
    const tn_world *world = provider->table;
    const tn_geometry *level = world->geometry(world);
    if (!level) {
        return;
    }
    uint32_t triangles = 0;
    for (uint32_t i = 0; i < level->groups[0].mesh_count; i++) {
        triangles += level->groups[0].meshes[i].triangle_count;
    }
    for (uint32_t i = 0; i < tn_height_field_count(level); i++) {
        const tn_height_field *field = &level->height_fields[i];
        for (uint32_t row = 0; row + 1 < field->rows; row++) {
            for (uint32_t column = 0; column + 1 < field->columns; column++) {
                triangles += tn_height_field_cell(field, column, row).contents ? 2 : 0;
            }
        }
    }
    const tn_bounds bounds = level->groups[0].bounds;
    printf("\nThe level of %s:\n"
           "  %u convex pieces and %u triangles, from (%g, %g, %g) to (%g, %g, %g)\n"
           "  %u movable groups, %u materials, %u entities, %u spawn points\n",
           provider->plugin, level->groups[0].piece_count, triangles, bounds.min.x, bounds.min.y,
           bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z, level->group_count - 1,
           level->material_count, level->entity_count, level->spawn_count);
    for (const char *line = level->summary; line && *line;) {
        const size_t length = strcspn(line, "\n");
        printf("  %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

static exit_status check(const arguments *given, tn_error *error)
{
    session state;
    const tn_status status = session_open(&state, given, true, error);
    if (status == TN_OK) {
        tn_sim_visit_settings(state.sim, print_setting, NULL);
        const tn_provider *world = NULL;
        for (uint32_t i = 0; (world = state.host->find(state.host, TN_WORLD, i)); i++) {
            print_level(world);
        }
    }
    tn_sim_close(state.sim);
    return exit_status_of(status);
}

const command check_command = {
    .name = "check",
    .help = "Loads everything; prints each setting's value and origin, and the level",
    .takes_ini = true,
    .run = check};
