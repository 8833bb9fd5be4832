/* One small level in each form that worlds commonly read, so that they validate by name alone. */
#ifndef VALIDATE_SAMPLES_H
#define VALIDATE_SAMPLES_H

#include "../check.h"

/* Writes the files into a new temporary folder. Remove it even after a failure. */
tn_status samples_write(char **folder, tn_error *error);
void samples_remove(char *folder);

/* As a Quake map, a Wavefront OBJ, a glTF file and a raw height map under the key `file`; as
 * [block] sections; and not at all. A `file` from --set takes the sample's place. */
#define SAMPLE_RECIPES 6u
void samples_write_recipe(const subject *tested, uint32_t index, FILE *ini);

#endif
