/* A plugin is a shared object NAME.so, or NAME.dll, that exports one function, tn_plugin_entry.
 *
 * It runs no code at load and keeps no mutable globals: all that changes lives in an instance, and
 * instances of different simulations run on different threads at once. It never prints, exits or
 * aborts.
 *
 * An interface is a table of functions that the instance owns. Each table begins with its size and
 * a `self` pointer for the provider's own use, and is the first argument of its functions. They
 * find the instance through `self` alone, because the caller may pass a copy of the table. */
#ifndef TENON_PLUGIN_H
#define TENON_PLUGIN_H

#include "host.h"

/* The plugin works without any provider of the interface. */
#define TN_NEED_OPTIONAL 1u
/* Since ABI 1.1. The providers may be created after the plugin, so ask for them in a tick or a
 * call, and not in `create` or `destroy`. That is how a world reaches the scene, which needs the
 * world first. */
#define TN_NEED_LATE 2u

/* Since ABI 1.1. As an optional need: whatever the chosen plugins offer, for a tool that serves
 * them all. */
#define TN_ANY_INTERFACE "*"

#define TN_WIDEST_INPUT 16u

/* A button or an axis; see inputs.h. Since ABI 1.1. */
typedef struct tn_input {
    const char *name; /* one word, and no field of tn_command */
    const char *help; /* a word or two on what it does, for a list of keys */
    uint32_t width;   /* in bits */
    uint32_t reserved;
} tn_input;

typedef struct tn_interface tn_interface; /* see calls.h */

/* <windows.h> makes a macro of the first field's name. */
#pragma push_macro("interface")
#undef interface

/* The host refuses a choice of plugins in which a need is not met, naming both sides. */
typedef struct tn_need {
    const char *interface;
    const char *capability; /* that every provider must have, or NULL */
    uint32_t flags;
    uint32_t reserved;
} tn_need;

#pragma pop_macro("interface")

/* A kind of file that a world reads, and the ini in which to try one: see `tenon init`. The file's
 * path goes into the first path setting of the plugin's own section. Since ABI 1.1. */
typedef struct tn_level_format {
    const char *extensions; /* in lower case, between spaces: ".gltf .glb" */
    /* Each of these may be NULL. Lines end with their break. */
    const char *modules;  /* lines for [modules], but the world's */
    const char *settings; /* lines for the plugin's own section */
    const char *sections; /* any others, but [scene] and the player's */
    const char *gravity;  /* downward, with its unit, unless the first entity has a "gravity" */
    /* The first format with the extension is for any level. A later one takes its place if the
     * level proves to be of this TN_GAME_. */
    uint32_t game;
    uint32_t reserved;
} tn_level_format;

typedef struct tn_create_request {
    uint32_t size;
    uint32_t section_count;
    /* The sections of the plugin's kinds: those that are not named in the descriptor's order, then
     * the named ones in the ini's order. */
    const tn_section *sections;
    const tn_host *host;
} tn_create_request;

/* Constant, and valid while the shared object is loaded. */
typedef struct tn_plugin {
    uint32_t size;
    uint16_t abi_major; /* TN_ABI_MAJOR */
    uint16_t abi_minor; /* TN_ABI_MINOR */
    const char *name;   /* the file's name without ".so" */
    const char *version;
    const char *help;                /* one line */
    const char *const *offers;       /* interface names; ends with NULL */
    const char *const *capabilities; /* ends with NULL; may be NULL */
    const tn_need *needs;
    const tn_section_kind *section_kinds;
    uint32_t need_count;
    uint32_t section_kind_count;

    /* Makes an instance. After a failure nothing is left to destroy. */
    tn_status (*create)(const tn_create_request *request, void **instance, tn_error *error);
    void (*destroy)(void *instance);

    /* The table of an offered interface, valid until `destroy`; NULL for any other name. */
    const void *(*table)(void *instance, const char *name);

    /* Since ABI 1.1. Each list may be NULL where its count is 0. */
    const tn_input *inputs;         /* the buttons and axes that it reads */
    const tn_interface *interfaces; /* the calls of those that it offers to games */
    uint32_t input_count;
    uint32_t interface_count;

    const tn_level_format *formats; /* the level files that it reads */
    uint32_t format_count;
    uint32_t reserved;
} tn_plugin;

#define TN_PLUGIN_ENTRY "tn_plugin_entry"
TN_EXPORT const tn_plugin *tn_plugin_entry(void);

/* Capabilities that any plugin may claim. An interface's header lists more. */
#define TN_CAN_EQUAL_BITS "equal-bits"   /* whatever the threads, compiler and vector width */
#define TN_CAN_HOST_MEMORY "host-memory" /* all memory is the host's; a steady tick takes none */
#define TN_CAN_NO_GLOBALS "no-globals"

#endif
