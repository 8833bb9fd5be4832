/* Collision filters as categories and masks. Each distinct filter is a category, so that any rule
 * between two of them holds exactly. */
#ifndef GLTF_FILTERS_H
#define GLTF_FILTERS_H

#include "objects.h"
#include "roles.h"

/* That of a body by default, and of a filter that keeps it from nothing in the file. */
#define NO_FILTER ((filter_bits){1, UINT64_MAX})

/* One for each filter of both dialects, in the document's memory. */
const filter_bits *filters_read(document *file, const dialect dialects[DIALECT_COUNT]);

#endif
