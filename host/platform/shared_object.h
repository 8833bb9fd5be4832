/* The dynamic linker. */
#ifndef HOST_SHARED_OBJECT_H
#define HOST_SHARED_OBJECT_H

#include "arena.h"

#define SHARED_OBJECT_SUFFIX ".so"

/* The message does not name the file. After a failure `*handle` is NULL. */
tn_status shared_object_open(const char *path, void **handle, tn_error *error);

/* Takes NULL too. */
void shared_object_close(void *handle);

/* NULL if it exports none of that name. */
void (*shared_object_function(void *handle, const char *name))(void);

/* A path beside this library; "" if its place is unknown, and NULL when memory runs out. */
const char *shared_object_neighbour(memory_arena *arena, const char *name);

#endif
