/* libtenon: what a game calls to read an ini, load its plugins and run them.
 *
 * The library knows no physics. A game asks it for the tables that the plugins offer, such as
 * TN_BODIES from <tenon/bodies.h>, and calls those directly.
 *
 * Use a simulation from one thread at a time. Different simulations share nothing. */
#ifndef TENON_TENON_H
#define TENON_TENON_H

#include <tenon/plugin.h>
#include <tenon/state.h>

typedef struct tn_sim tn_sim;
typedef struct tn_module tn_module;
typedef struct tn_observer tn_observer;

/* Leaves out the scene, for a game that calls a world, a mover or a solver by itself. The scene's
 * sections are then ignored, like those of any plugin that is not chosen. */
#define TN_SIM_NO_SCENE 1u

/* Zero is the default of every field but `size`. Each callback is given `context`. */
typedef struct tn_sim_options {
    uint32_t size;
    uint32_t override_count;
    const char *const *overrides; /* "SECTION.KEY=VALUE", each as if written in the ini */
    /* Folders to search before TENON_PLUGIN_PATH and the install folder. They are separated by
     * colons, and on Windows by semicolons. */
    const char *plugin_path;
    void *context;

    /* Both or neither; any thread. Memory must be aligned to TN_ALIGNMENT, and may be dirty. */
    void *(*allocate)(void *context, uint64_t size);
    void (*release)(void *context, void *memory);

    /* Without it, notes and warnings are dropped. */
    void (*log)(void *context, uint32_t level, const char *message);

    /* The game's own pool, in place of the library's threads; see tn_host.run_jobs. The ini's
     * `threads` says how many jobs it runs at once. */
    void (*run_jobs)(void *context, tn_job job, void *job_context, uint32_t count);

    uint32_t flags;
    uint32_t reserved;

    const tn_observer *observer; /* see <tenon/observer.h>; it must outlive the simulation */

    /* Since ABI 1.1. Plugins that are linked into the game, which come before any file of the same
     * name. The list ends with NULL, and the descriptors must outlive the simulation. See
     * <tenon/linked.h>. */
    const tn_plugin *const *plugins;
} tn_sim_options;

/* Reads an ini file and creates what it chooses. `options` may be NULL. After a failure `*sim` is
 * NULL and nothing is left to free. */
TN_EXPORT tn_status tn_sim_open(const char *path, const tn_sim_options *options, tn_sim **sim,
                                tn_error *error);

/* The same from text. `path` names it in messages, and relative paths start from its folder. */
TN_EXPORT tn_status tn_sim_open_text(const char *text, const char *path,
                                     const tn_sim_options *options, tn_sim **sim, tn_error *error);

/* And from a file's bytes, in any encoding that an ini may have. */
TN_EXPORT tn_status tn_sim_open_bytes(const void *bytes, uint64_t size, const char *path,
                                      const tn_sim_options *options, tn_sim **sim, tn_error *error);

/* Takes NULL too. */
TN_EXPORT void tn_sim_close(tn_sim *sim);

/* Runs one tick, as a frame of its own. After a failure the tick is partly done and does not count:
 * restore a saved state or close the simulation. */
TN_EXPORT tn_status tn_sim_tick(tn_sim *sim, tn_error *error);

/* Runs the ticks that fit into the time so far, at most 8, and keeps the events of them all; time
 * beyond that is dropped. `fraction`, which may be NULL, gets how far the time is into the next
 * tick, for drawing between previous and present poses. */
TN_EXPORT tn_status tn_sim_advance(tn_sim *sim, double seconds, float *fraction, tn_error *error);

/* How many ticks have run. */
TN_EXPORT uint64_t tn_sim_ticks(const tn_sim *sim);

/* How many the ini asks for. The library itself never stops at it. */
TN_EXPORT uint64_t tn_sim_planned_ticks(const tn_sim *sim);

/* The table of an interface's first provider, or NULL. Valid until the simulation is closed. */
TN_EXPORT const void *tn_sim_table(const tn_sim *sim, const char *name);

/* The services that plugins get, for the game: units, dt, settings, and a `find` that knows every
 * interface. */
TN_EXPORT const tn_host *tn_sim_host(const tn_sim *sim);

/* Creates one more instance of a plugin from the sections in `text`, such as another level for
 * tn_bodies.add_world. It is the game's alone: not found by other plugins and not ticked. Its
 * state is saved, and a snapshot gives that to the module that has its place, in the order of
 * loading, among those of its plugin; so load the modules first. Closing the simulation
 * unloads what is still loaded. */
TN_EXPORT tn_status tn_module_load(tn_sim *sim, const char *plugin, const char *text,
                                   tn_module **module, tn_error *error);

/* NULL for an interface that it does not offer. Valid until the module is unloaded. */
TN_EXPORT const void *tn_module_table(const tn_module *module, const char *name);

/* Its own view of the host, in which tn_input_mask finds its inputs too, if they fit beside the
 * chosen plugins'. Valid until the module is unloaded. Since ABI 1.1. */
TN_EXPORT const tn_host *tn_module_host(const tn_module *module);

/* Remove its world from the scene first. Takes NULL too. */
TN_EXPORT void tn_module_unload(tn_module *module);

/* Writes the state of every plugin to the sink, as the sink's purpose asks. */
TN_EXPORT void tn_sim_save(const tn_sim *sim, const tn_sink *sink);

/* Takes on what tn_sim_save wrote. If any plugin refuses its part, nothing changes. A snapshot may
 * be from before a patch to the plugins, the level or the ini; what cannot be carried over is
 * logged as a warning. */
TN_EXPORT tn_status tn_sim_restore(tn_sim *sim, const void *bytes, uint64_t size, tn_error *error);

/* Of the tick count and every plugin's state. */
TN_EXPORT uint64_t tn_sim_hash(const tn_sim *sim);

#define TN_MOST_PLUGINS 64u

typedef struct tn_plugin_hash {
    const char *plugin; /* valid until the simulation is closed */
    uint64_t hash;
    uint32_t version; /* of the plugin's state; hashes of different versions do not compare */
    uint32_t reserved;
} tn_plugin_hash;

/* Writes a hash for each chosen plugin that has state, providers before those that need them, and
 * returns how many. */
TN_EXPORT uint32_t tn_sim_hashes(const tn_sim *sim, tn_plugin_hash hashes[TN_MOST_PLUGINS]);

/* Compares those with the numbers from another machine or an earlier run. Returns how many differ,
 * and names them, as in: "rigid-prop" and "scene". */
static inline uint32_t tn_hashes_differ(const tn_plugin_hash *hashes, const uint64_t *expected,
                                        uint32_t count, tn_error *names)
{
    uint32_t differing = 0;
    for (uint32_t i = 0; i < count; i++) {
        differing += hashes[i].hash != expected[i];
    }
    tn_error_write(names, "%s", "");
    for (uint32_t i = 0, named = 0; names && i < count; i++) {
        if (hashes[i].hash != expected[i]) {
            const size_t used = strlen(names->message);
            named++;
            (void)snprintf(names->message + used, sizeof names->message - used, "%s\"%s\"",
                           named == 1           ? ""
                           : named == differing ? " and "
                                                : ", ",
                           hashes[i].plugin);
        }
    }
    return differing;
}

#endif
