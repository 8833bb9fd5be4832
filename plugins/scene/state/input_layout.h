/* Which bits of a command the plugins' own inputs have. That depends on the ini, so a snapshot says
 * how it was. */
#ifndef SCENE_INPUT_LAYOUT_H
#define SCENE_INPUT_LAYOUT_H

#include "records.h"

/* Every command has to hold all the chosen plugins' inputs. */
tn_status check_inputs(const tn_host *host, tn_error *error);

void write_input_layout(const tn_sink *sink, const tn_host *host);

/* Moves what the staged actors hold to today's bits. An input that is gone is let go. */
void read_input_layout(byte_reader *reader, struct scene *scene);

#endif
