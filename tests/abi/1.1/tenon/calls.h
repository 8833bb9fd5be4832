/* An interface's calls as data, from which they are recorded, replayed and scripted. A plugin
 * writes them with describe.h, and lists its interfaces in its descriptor. All of it is constant.
 * Since ABI 1.1.
 *
 * Only calls that can change the simulation are described, so an interface that only answers
 * questions has none. Where several plugins offer an interface, one description serves them all. */
#ifndef TENON_CALLS_H
#define TENON_CALLS_H

#include "plugin.h"

#define TN_MOST_PARAMETERS 8u
#define TN_MOST_ARGUMENT_BYTES 512u

/* Kinds of parameter. Recordings store these letters. Scripts can give the first seven. */
#define TN_PARAMETER_ID 'i'
#define TN_PARAMETER_BITS 'l' /* uint64_t */
#define TN_PARAMETER_WORD 'w' /* uint32_t or int32_t */
#define TN_PARAMETER_NUMBER 'n'
#define TN_PARAMETER_VECTOR 'v'
#define TN_PARAMETER_TEXT 't'
#define TN_PARAMETER_PATH 'p'
#define TN_PARAMETER_POSE 'P'
/* These are pointers. A damaged recording can make NULL of any of them, of a text and of an output,
 * so a described call should survive that. */
#define TN_PARAMETER_STRUCT 's' /* to plain data */
#define TN_PARAMETER_SIZED 'z'  /* the same, where that begins with its size */
#define TN_PARAMETER_ARRAY 'a'  /* the same, where the next parameter is their count */
#define TN_PARAMETER_BODY 'B'
#define TN_PARAMETER_ACTOR 'A'
#define TN_PARAMETER_ACTOR_STATE 'S'
#define TN_PARAMETER_EVENT 'E'
#define TN_PARAMETER_WORLD 'W'
#define TN_PARAMETER_HANDLE 'h'      /* to something that an earlier call made */
#define TN_PARAMETER_LAST_HANDLE 'r' /* the same, and the call releases it */
/* Only for a helper, which can find other tables by it: the host of the plugin that calls. */
#define TN_PARAMETER_HOST 'C'
/* The call writes through these. */
#define TN_PARAMETER_NEW_HANDLE 'H'
#define TN_PARAMETER_OUTPUT 'o'
#define TN_PARAMETER_ERROR 'e' /* of a call that returns a tn_status */

typedef struct tn_parameter {
    tn_setting value; /* its name, its offset among the arguments, and how a script writes it */
    uint32_t kind;    /* 0 after the last */
    /* Of what a pointer points to. For an id, a bit for each TN_BODY_ kind that it may name, or 0
     * for all. */
    uint32_t size;
} tn_parameter;

/* What a proxy hands its arguments to. `which` is the tn_call's `interceptor`. */
typedef void (*tn_interceptor)(const void *table, const void *which, void *arguments);

/* Its arguments are one struct, which begins with room for the result. */
typedef struct tn_call {
    const char *name;
    const char *help;   /* one line */
    const char *result; /* its type, as C spells it */
    const tn_parameter *parameters;
    void (*invoke)(const void *table, void *arguments);
    /* A recorder puts the proxy in the function's place, having set the interceptor. Both are NULL
     * for a helper, which is no member of the table and is there for scripts. */
    void (*proxy)(void);
    tn_interceptor *interceptor;
    uint32_t offset; /* in the table */
    uint32_t arguments_size;
} tn_call;

struct tn_interface {
    const char *name;
    const tn_call *calls;
    uint32_t call_count;
    uint32_t reserved;
    /* The rest may be NULL. A handle that exists before any call has made one: */
    const void *(*first_handle)(const void *table);
    /* Whether the calls apply to an object, and such objects in words, for a script's messages. */
    uint32_t (*has_object)(const void *table, tn_id id);
    const char *objects;
};

/* A plugin's own description of an interface, else that of any chosen plugin, else NULL. */
static inline const tn_interface *tn_interface_find(const tn_host *host, const tn_plugin *plugin,
                                                    const char *name)
{
    for (uint32_t next = 0; plugin; plugin = host->plugin(host, next++)) {
        for (uint32_t i = 0; i < plugin->interface_count; i++) {
            if (strcmp(plugin->interfaces[i].name, name) == 0) {
                return &plugin->interfaces[i];
            }
        }
    }
    return NULL;
}

/* Whether a table, perhaps from an older header, can take the call. */
static inline int tn_call_fits(const tn_call *call, const void *table)
{
    uint32_t size;
    void (*function)(void) = NULL;
    memcpy(&size, table, sizeof size);
    if (call->offset + sizeof function <= size) {
        memcpy(&function, (const char *)table + call->offset, sizeof function);
    }
    return !call->proxy || function;
}

/* What a call that has been made returned, or TN_OK if that is no tn_status. */
static inline tn_status tn_call_status(const tn_call *call, const void *arguments)
{
    tn_status status = TN_OK;
    if (strcmp(call->result, "tn_status") == 0) {
        memcpy(&status, arguments, sizeof status);
    }
    return status;
}

/* Whether a script can make the call: it gives the plain values, and ignores what comes back. */
static inline int tn_call_is_scriptable(const tn_call *call)
{
    const tn_parameter *parameter = call->parameters;
    while (parameter->kind && strchr("ilwnvtpCoe", (int)parameter->kind)) {
        parameter++;
    }
    return !parameter->kind;
}

#endif
