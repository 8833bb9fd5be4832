/* A VMF's func_instance, which puts another VMF into it, as Source's compiler does. */
#ifndef BRUSH_INSTANCE_H
#define BRUSH_INSTANCE_H

#include "frame.h"

#define LONGEST_INSTANCE_PATH 1024u

typedef struct instance {
    const struct instance *outer; /* or NULL */
    char path[LONGEST_INSTANCE_PATH];
    char *text; /* of its file */
    frame place;
    char name[256];
    uint32_t naming;       /* how the name joins those of its entities */
    ARRAY(char) variables; /* "$name value" for each, with its terminator */
} instance;

/* Reads the file that the draft, a func_instance, names. False, after a warning or a failure, if
 * there is nothing to read. Close it either way. */
bool instance_open(importer *import, const char *map_path, const instance *outer, instance *opened);
void instance_close(importer *import, instance *opened);

/* Gives the draft the instance's variables, name and place. */
void instance_adopt_draft(importer *import, const instance *from);

#endif
