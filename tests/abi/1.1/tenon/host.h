/* What the host lends a plugin: units, memory, a log, files, threads and the other plugins. */
#ifndef TENON_HOST_H
#define TENON_HOST_H

#include "settings.h"

#define TN_LOG_NOTE 0u
#define TN_LOG_WARNING 1u

#define TN_CPU_AVX2 1u

#define TN_ALIGNMENT 64u /* of all memory from the host */

typedef void (*tn_job)(void *context, uint32_t index);

/* One plugin's offer of one interface. */
typedef struct tn_provider {
    const char *plugin; /* for messages, and for names that users type; never branch on it */
    const void *table;
    const char *const *capabilities; /* ends with NULL */
} tn_provider;

/* Valid from the start of `create` to the end of `destroy`. Unless a call says "any thread", make
 * it on the thread that is calling the plugin. */
typedef struct tn_host tn_host;
struct tn_host {
    uint32_t size;
    uint32_t cpu; /* the TN_CPU_ extensions that a plugin may use */
    void *self;
    float metre; /* one metre in native length: exactly 1 where the simulation is metric */
    float inch;  /* one inch likewise */
    float dt;    /* seconds a tick */
    uint32_t thread_count; /* the most jobs that run at once; at least 1 */

    /* Zeroed memory, or NULL when there is none. Any thread. */
    void *(*allocate)(const tn_host *host, uint64_t size);
    /* Takes NULL too. Any thread. */
    void (*release)(const tn_host *host, void *memory);

    /* One line, without its line break. */
    void (*log)(const tn_host *host, uint32_t level, const char *message);

    /* Reads a whole file and puts a zero byte after its end. The caller releases `*bytes`. A
     * failure's message names the path. */
    tn_status (*read_file)(const tn_host *host, const char *path, uint8_t **bytes, uint64_t *size,
                           tn_error *error);

    /* Calls `job` once for each index below `count` and returns when all have finished. They may
     * run side by side or one after another in any order, so a job may wait only for work that a
     * running job has already claimed. A job must not call this. Allocates nothing. */
    void (*run_jobs)(const tn_host *host, tn_job job, void *context, uint32_t count);

    /* The index-th provider of an interface that the descriptor needs, in the ini's order; NULL
     * past the last. Providers are created before the plugin and destroyed after it. */
    const tn_provider *(*find)(const tn_host *host, const char *name, uint32_t index);

    /* Parses `text` as a value of `setting` into `value`, ignoring the setting's offset. Text and
     * paths live as long as the simulation. A failure's message begins with `place`. */
    tn_status (*parse)(const tn_host *host, const tn_setting *setting, const char *text,
                       tn_place place, void *value, tn_error *error);

    /* A chosen plugin's own settings struct as the ini gave it, with `changes` (lines of
     * "key = value") on top. The struct lives as long as the simulation, and asking again with the
     * same text returns the same one. Since ABI 1.1, a plugin with no section of its own has the
     * changes put on the defaults of its first kind. */
    tn_status (*settings)(const tn_host *host, const char *plugin, const char *changes,
                          const void **values, tn_error *error);

    /* Since ABI 1.1. The same, for a struct that is freed once each holder has released it. To
     * release it, give the same plugin and the same text. */
    tn_status (*hold_settings)(const tn_host *host, const char *plugin, const char *changes,
                               const void **values, tn_error *error);
    void (*release_settings)(const tn_host *host, const char *plugin, const char *changes);

    /* The index-th chosen plugin's descriptor, at this header's size, created or not; NULL past the
     * last. A module that the game loads finds its own after those. It is for reading their inputs
     * and interfaces. */
    const struct tn_plugin *(*plugin)(const tn_host *host, uint32_t index);

    /* A text file's bytes as UTF-8, with "\n" between lines and a zero at the end. Takes UTF-8 and
     * UTF-16, with or without a byte order mark, and reads a byte that is neither as Latin-1. Zeros
     * are padding at the end and an error elsewhere. `file` is for messages. The caller releases
     * `*text`, which is NULL after a failure. */
    tn_status (*decode_text)(const tn_host *host, const char *file, const uint8_t *bytes,
                             uint64_t size, char **text, tn_error *error);
};

/* The table of an interface's first provider, or NULL. */
static inline const void *tn_host_table(const tn_host *host, const char *name)
{
    const tn_provider *provider = host->find(host, name, 0);
    return provider ? provider->table : NULL;
}

static inline int tn_provider_can(const tn_provider *provider, const char *capability)
{
    for (const char *const *name = provider->capabilities; *name; name++) {
        if (strcmp(*name, capability) == 0) {
            return 1;
        }
    }
    return 0;
}

TN_PRINTF(3, 4)
static inline void tn_log(const tn_host *host, uint32_t level, const char *format, ...)
{
    tn_error line;
    va_list arguments;
    va_start(arguments, format);
    tn_error_write_list(&line, format, arguments);
    va_end(arguments);
    host->log(host, level, line.message);
}

#endif
