/* Calls to any plugin's interface, read from a script's words by the interface's description. */
#ifndef SCRIPT_CALLS_H
#define SCRIPT_CALLS_H

#include <tenon/calls.h>

#include "common/base/array.h"
#include "stage.h"

#define LONGEST_CONTROL 255u

/* One control as it is written, for an object or else for a plugin. */
typedef struct wording {
    const tn_object *object;
    const char *plugin;
    const char *word, *values;
    tn_place place;
} wording;

typedef struct planned_call {
    const tn_interface *interface;
    const tn_call *call;
    const char *plugin; /* the one provider to call; NULL in an object's script */
    tn_place place;
    uint32_t arguments; /* an offset into call_list.arguments */
} planned_call;

typedef struct call_list {
    ARRAY(planned_call) calls;
    ARRAY(char) arguments;      /* each call's struct, with a name in place of each id */
    ARRAY(max_align_t) outputs; /* room for what any one call gives back */
} call_list;

/* Of the quoted value that the text begins with, quotes included; 0 if there is none. */
size_t quoted_length(const char *text);

/* Adds the call of that word to the list. It adds nothing, and succeeds, if there is none. */
tn_status call_read(const stage *on, const wording *given, call_list *list, tn_error *error);
void calls_suggest(const stage *on, const wording *given, tn_nearest *nearest);

/* Does nothing if an object that it names is gone. */
tn_status call_make(const stage *on, const call_list *list, uint32_t index, tn_id own,
                    tn_error *error);
void call_list_release(const tn_host *host, call_list *list);

#endif
