#include "own_sections.h"

static const tn_setting simulation_settings[] = {
    {TN_FIELD(simulation_values, units, CHOICE, NONE), .fallback = "metre",
     .choices = (const char *const[]){"metre", "inch", NULL}, .help = "The unit of length"},
    {TN_FIELD(simulation_values, rate, NUMBER, RATE), .fallback = "60", .least = "1",
     .most = "10000", .help = "Ticks a second"},
    {TN_FIELD(simulation_values, ticks, INTEGER, NONE), .fallback = "600", .least = "0",
     .help = "How many ticks `tenon run` runs"},
    {TN_FIELD(simulation_values, threads, INTEGER, NONE), .fallback = "1", .least = "1",
     .most = "256", .help = "How many jobs run at once"},
    {TN_FIELD(simulation_values, simd, CHOICE, NONE), .fallback = "auto",
     .choices = (const char *const[]){"auto", "baseline", NULL},
     .help = "Whether plugins may use this processor's wider vectors"},
};

typedef struct role_values {
    const char *scene, *world, *mover, *solver, *systems;
} role_values;

static const tn_setting roles[ROLE_COUNT] = {
    {TN_FIELD(role_values, scene, TEXT, NONE), .fallback = "scene",
     .help = "What holds the bodies and actors"},
    {TN_FIELD(role_values, world, TEXT, NONE), .help = "Collision worlds"},
    {TN_FIELD(role_values, mover, TEXT, NONE), .help = "Character movers"},
    {TN_FIELD(role_values, solver, TEXT, NONE), .help = "One solver for bodies"},
    {TN_FIELD(role_values, systems, TEXT, NONE), .help = "Systems, in their order"},
};

/* These names are all that the host knows of physics. */
const role_rule role_rules[ROLE_COUNT] = {
    {"tenon.bodies/1", true}, {"tenon.world/1", false},  {"tenon.mover/1", false},
    {"tenon.solver/1", true}, {"tenon.system/1", false},
};

static const tn_section_kind kinds[] = {
    [KIND_SIMULATION] = {.name = "simulation",
                         .settings = simulation_settings,
                         .setting_count = TN_COUNT(simulation_settings),
                         .values_size = sizeof(simulation_values)},
    [KIND_MODULES] = {.name = "modules",
                      .settings = roles,
                      .setting_count = TN_COUNT(roles),
                      .values_size = sizeof(role_values)},
};

const tn_plugin own_sections = {
    .name = "tenon", .section_kinds = kinds, .section_kind_count = TN_COUNT(kinds)};
