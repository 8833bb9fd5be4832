/* Finds the files that a recording was made with. */
#ifndef RECORD_LEVELS_H
#define RECORD_LEVELS_H

#include "survey.h"

/* A path from the folder, which is empty or ends in a slash, unless it is absolute. For free(), or
 * NULL when memory runs out. */
char *path_in(const char *folder, const char *path);

/* The folder, as tn_replay_open describes, in which every file is as it was. For free(). It also
 * settles the survey's `home`. */
tn_status find_levels(survey *found, const char *chosen, const char *recording, char **folder,
                      tn_error *error);

#endif
