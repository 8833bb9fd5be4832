/* The simulation that a subcommand works on, with the scene's tables. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include <tenon/actors.h>
#include <tenon/bodies.h>
#include <tenon/events.h>
#include <tenon/queries.h>
#include <tenon/tenon.h>

#include "command.h"
#include "output.h"

typedef struct session {
    const char *path;
    tn_sim *sim;
    const tn_host *host;
    const tn_bodies *bodies;
    const tn_actors *actors;
    const tn_events *events;
    const tn_queries *queries;
} session;

/* The sum of the origin's shifts: add it to a position in the scene for one in the level. */
tn_vec3 session_origin(const session *state);

/* Warnings go to standard error, and notes too if they are wanted. */
tn_sim_options session_options(const arguments *given, bool with_notes);

/* The operand, which is an ini or a level. */
tn_status open_operand(const arguments *given, const tn_sim_options *options, tn_sim **sim,
                       tn_error *error);

/* Close `sim` after either, even if it fails. `path` is for messages. */
tn_status session_around(session *opened, tn_sim *sim, const char *path, tn_error *error);
tn_status session_open(session *opened, const arguments *given, bool with_notes, tn_error *error);

/* Refuses an output, asked for by that option, that would replace a level or a model. */
tn_status session_guard_files(const session *state, const output *file, const char *option_name,
                              tn_error *error);

/* From an arbitrary start. */
double clock_milliseconds(void);

#endif
