/* Hears of all that comes into a simulation through the library. <tenon/record.h> is built on it,
 * and a game seldom needs one of its own.
 *
 * Every function but the last must be given. Each is called on the thread that uses the simulation,
 * and what it is given is valid during the call. */
#ifndef TENON_OBSERVER_H
#define TENON_OBSERVER_H

#include <tenon/tenon.h>

struct tn_observer {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Before the ini is read, and after every plugin has been created. */
    void (*opening)(const tn_observer *observer, const char *path, const void *ini, uint64_t size,
                    const tn_sim_options *options);
    void (*opened)(const tn_observer *observer, tn_sim *sim);

    /* A plugin has read a file. */
    void (*file_read)(const tn_observer *observer, const char *path, const void *bytes,
                      uint64_t size);

    /* The game has asked for an interface, of the simulation or of a module that it loaded, and
     * gets what this returns: the provider, or a proxy for it. */
    const tn_provider *(*found)(const tn_observer *observer, const char *name,
                                const tn_provider *provider);

    void (*ticked)(const tn_observer *observer);

    /* A checkpoint is being saved. It keeps the label that this returns. */
    uint32_t (*label)(const tn_observer *observer);

    /* `snapshot` is NULL for a checkpoint, and `label` is 0 for a snapshot. */
    void (*restored)(const tn_observer *observer, uint32_t label, const void *snapshot,
                     uint64_t size);

    void (*loaded)(const tn_observer *observer, tn_module *module, const char *plugin,
                   const char *text);
    void (*unloading)(const tn_observer *observer, tn_module *module);

    /* Since ABI 1.1: tn_sim_advance begins a frame, which covers this time as in tn_tick. */
    void (*advancing)(const tn_observer *observer, float start, float end);
};

/* Repeats what `advancing` told of, up to the frame's first tick. Since ABI 1.1. */
TN_EXPORT tn_status tn_sim_open_frame(tn_sim *sim, float start, float end, tn_error *error);

#endif
