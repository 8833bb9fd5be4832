/* Typed arrays in a document's buffers, checked once and then read in any order. */
#ifndef GLTF_ACCESSORS_H
#define GLTF_ACCESSORS_H

#include "common/math/precise.h"
#include "document.h"

typedef struct accessor {
    const uint8_t *bytes;
    uint32_t count; /* 0 where there is none, and after a failure */
    uint32_t stride;
    uint32_t type, type_size; /* of a component */
    bool normalised;
} accessor;

/* The one that a member names, which must have so many components a value: 1, 3 or 4. */
accessor accessor_open(document *file, entry from, const char *key, uint32_t components);

double accessor_read(const accessor *values, uint32_t index, uint32_t component);

static inline dvec accessor_vector(const accessor *values, uint32_t index)
{
    return (dvec){accessor_read(values, index, 0), accessor_read(values, index, 1),
                  accessor_read(values, index, 2)};
}

#endif
