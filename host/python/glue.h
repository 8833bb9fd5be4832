/* All that the Python package can call. declare.py reads this file, so a header that is not
 * included here cannot affect the package. */
#ifndef PYTHON_GLUE_H
#define PYTHON_GLUE_H

#include <tenon/actors.h>
#include <tenon/car.h>
#include <tenon/carry.h>
#include <tenon/casts.h>
#include <tenon/chunks.h>
#include <tenon/entities.h>
#include <tenon/inputs.h>
#include <tenon/inspect.h>
#include <tenon/joints.h>
#include <tenon/materials.h>
#include <tenon/origin.h>
#include <tenon/queries.h>
#include <tenon/ragdolls.h>
#include <tenon/walk.h>
#include <tenon/wheels.h>

/* Gathers what the library hands to a callback, so that no Python runs in the middle of a tick,
 * where it would swallow a KeyboardInterrupt. Zero is an empty one. */
typedef struct glue_buffer {
    char *bytes;
    uint64_t size, capacity;
    uint32_t lacks_memory;
} glue_buffer;

TN_EXPORT void glue_save(const tn_sim *sim, uint32_t purpose, glue_buffer *buffer);

/* For tn_sim_options.log. Appends "W" for a warning or else "N", the message and a zero. */
TN_EXPORT void glue_log(void *buffer, uint32_t level, const char *message);

/* Appends the section's kind, its name, the key and the value of each setting that has one. A zero
 * follows each of the four. */
TN_EXPORT void glue_list_settings(const tn_sim *sim, glue_buffer *buffer);

TN_EXPORT void glue_empty(glue_buffer *buffer);

#endif
