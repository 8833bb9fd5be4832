/* [simulation] and [modules], which the host reads itself. */
#ifndef HOST_OWN_SECTIONS_H
#define HOST_OWN_SECTIONS_H

#include <stdbool.h>
#include <tenon/plugin.h>

enum {
    UNITS_METRE,
    UNITS_INCH
};
enum {
    SIMD_AUTO,
    SIMD_BASELINE
};
enum {
    KIND_SIMULATION,
    KIND_MODULES
};

typedef struct simulation_values {
    uint32_t units;
    float rate;
    int32_t ticks;
    int32_t threads;
    uint32_t simd;
} simulation_values;

/* What a key of [modules] asks of the plugins that it lists. */
typedef struct role_rule {
    const char *interface;
    bool single;
} role_rule;

enum {
    ROLE_SCENE, /* it comes first, and has a default */
    ROLE_WORLD,
    ROLE_MOVER,
    ROLE_SOLVER,
    ROLE_SYSTEMS,
    ROLE_COUNT
};

/* In the order of that section's settings. */
extern const role_rule role_rules[ROLE_COUNT];

/* Of a system that the program adds to an ini's own, as `tenon play` does. */
#define ADDED_BY_THE_PROGRAM "tenon.viewer/1"

/* The two kinds of section, as if a plugin read them. */
extern const tn_plugin own_sections;

#endif
