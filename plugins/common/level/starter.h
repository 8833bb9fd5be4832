/* The parts of a tn_level_format that our worlds share. */
#ifndef COMMON_LEVEL_STARTER_H
#define COMMON_LEVEL_STARTER_H

#define STARTER_MODULES(systems) "mover = source\nsolver = rigid-prop\nsystems = " systems "\n"

/* For a level that belongs to no game. */
#define METRIC_STARTER .modules = STARTER_MODULES("carry, script"), .gravity = "9.81 m/s2"

#endif
