/* The readers, one for each format. Each takes a whole file, names its format and game in the
 * importer, and commits the file's entities in order. */
#ifndef BRUSH_FORMATS_H
#define BRUSH_FORMATS_H

#include "lump.h"

void read_quake3_bsp(importer *import, blob file);
void read_source_bsp(importer *import, blob file);

/* These take the result of tn_host.decode_text. */
void read_map(importer *import, const char *text);
void read_vmf(importer *import, const char *text);

#endif
