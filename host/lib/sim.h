/* What a simulation is made of. sim.c opens one in these steps: read the ini (ini_file), choose and
 * load plugins (choose), give each its sections (sections), account for the rest (unchosen), and
 * create the plugins in the order of their needs (module). */
#ifndef HOST_SIM_H
#define HOST_SIM_H

#include <tenon/migration.h>
#include <tenon/observer.h>
#include <tenon/system.h>

#include "ini/sections.h"
#include "library.h"
#include "platform/pool.h"

#define MOST_MODULES TN_MOST_PLUGINS

/* Calls a function of the simulation's observer, if it has one. */
#define NOTIFY(sim, function, ...)                                                                 \
    ((sim)->options.observer                                                                       \
         ? (sim)->options.observer->function((sim)->options.observer, __VA_ARGS__)                 \
         : (void)0)

typedef enum module_stage {
    MODULE_LOADED,
    MODULE_AWAITING_PROVIDERS,
    MODULE_CREATED,
} module_stage;

/* A plugin as one simulation uses it. */
struct tn_module {
    tn_host host;
    tn_sim *sim;
    memory_arena arena;
    plugin_library library;
    tn_place place; /* where it was chosen */
    section_reader ini;
    module_stage stage;
    void *instance;
    tn_provider *providers; /* one for each interface that it offers */
    const tn_system *system;
    const tn_state *state;
    tn_module *next; /* the last that the game loaded before it */
    uint32_t serial; /* from 1 if the game loaded it, and otherwise 0 */
    tn_module *next_with_state;
    tn_chunk chunk; /* during a save or a restore */
    tn_chunk fresh; /* as it started, for a state that was saved without it */
};

#define PHASE_COUNT 9
_Static_assert(TN_PHASE_FRAME << (PHASE_COUNT - 1) == TN_PHASE_FRAME_END, "phases are single bits");

typedef struct system_turn {
    const tn_system *system;
    uint32_t phase;
} system_turn;

typedef struct file_record {
    struct file_record *next;
    char path[];
} file_record;

struct tn_sim {
    bool is_open;
    file_record *files_read; /* until it was open */
    tn_sim_options options;
    tn_module kernel; /* reads [simulation] and [modules]; its host is the game's */
    search_path search;
    double rate;
    uint64_t planned_ticks;
    uint64_t identity; /* tells its checkpoints from another simulation's */
    thread_pool *pool;

    tn_module *chosen[MOST_MODULES];  /* the scene, then in the ini's order */
    tn_module *created[MOST_MODULES]; /* providers before those that need them */
    uint32_t chosen_count;
    uint32_t created_count;
    tn_module *loaded_by_game;
    uint32_t load_count;
    tn_module *first_with_state;   /* in the order of their creation */
    const tn_migration *migration; /* the scene's, or NULL */

    system_turn schedule[MOST_MODULES * PHASE_COUNT]; /* in the order of the phases */
    uint32_t frame_turn_count;
    uint32_t closing_turn_count; /* the last ones, of TN_PHASE_FRAME_END */
    uint32_t turn_count;

    uint64_t ticks;
    double ticks_owed; /* what tn_sim_advance has been given and has not yet run */
};

/* Copies the game's options, which may be NULL or from an older header. */
tn_status options_adopt(tn_sim_options *options, const tn_sim_options *given, tn_error *error);

/* Lists the turns of the chosen systems, once they have all been created. */
void schedule_systems(tn_sim *sim);

/* Of a module that has a state and has not yet run; of all the chosen ones. */
tn_status keep_fresh_state(tn_module *module, tn_error *error);
tn_status keep_fresh_states(tn_sim *sim, tn_error *error);

/* Tells the scene that a chosen plugin has had a turn while the simulation opens. */
static inline tn_status attribute_turn(const tn_module *module, tn_error *error)
{
    const tn_migration *scene = module->sim->migration;
    return scene ? scene->attribute(scene, module->library.plugin.name, error) : TN_OK;
}

static inline const char *module_name(const tn_module *module)
{
    return module->library.plugin.name;
}

#endif
