/* A glTF file's JSON, and checked ways to read it. The first failure is kept, with its place. After
 * it every call gives a harmless value, so a reader asks `document_ok` only where it must. */
#ifndef GLTF_DOCUMENT_H
#define GLTF_DOCUMENT_H

#include <jansson.h>

#include "common/base/array.h"

typedef struct byte_run {
    const uint8_t *start;
    uint64_t size;
} byte_run;

/* One of the file's arrays of objects. */
typedef struct list {
    const json_t *json;
    const char *name;
    uint32_t count;
} list;

/* An object, and the item of a list that it is or lies within. */
typedef struct entry {
    const json_t *json; /* NULL where the file has none; its members are then absent too */
    const json_t *item;
    const char *list;
    uint32_t index;
} entry;

typedef struct document {
    const tn_host *host;
    const char *path;
    tn_error *error;
    tn_status status;
    json_t *json;
    entry root;
    list nodes, meshes, materials, accessors, views, buffers;
    byte_run binary;        /* a GLB's own buffer */
    byte_run *buffer_bytes; /* of each buffer, once it has been read */
    byte_run *view_bytes;   /* of each compressed view, once it has been decoded */
    ARRAY(void *) blocks;
    uint64_t work; /* see document_spend */
} document;

/* Triangles, instances and nodes, each counted as often as it is placed. */
#define MOST_WORK 8000000u

/* Close it after a failure too. */
void document_open(document *file, const tn_host *host, const char *path, tn_error *error);
void document_close(document *file);

static inline bool document_ok(const document *file)
{
    return file->status == TN_OK;
}

/* These three return whether the document is still sound. */
TN_PRINTF(3, 4) bool document_refuse(document *file, entry place, const char *format, ...);
bool document_fits(document *file, bool memory_sufficed);
/* Takes on the status of a call, whose message gives only the cause. */
bool document_check(document *file, entry place, tn_status status, const tn_error *cause);

/* Counts toward MOST_WORK, since a small file can place a mesh any number of times. */
bool document_spend(document *file, entry place, uint64_t work);

/* Zeroed memory that lasts until the document is closed, or NULL. */
void *document_allocate(document *file, uint64_t size);
/* The same for a block of the host's, which is released at once if there is no room to note it. */
void *document_adopt(document *file, void *block);

#define DOCUMENT_PUSH(file, array, ...)                                                            \
    document_fits((file), ARRAY_PUSH((file)->host, (array), __VA_ARGS__))

/* A member that is absent or null gives the fallback, and one of another type is refused. */
entry entry_object(document *file, entry from, const char *key);
entry entry_extension(document *file, entry from, const char *name);
list entry_list(document *file, entry from, const char *key);
const char *entry_text(document *file, entry from, const char *key); /* "" by default */
bool entry_switch(document *file, entry from, const char *key);
double entry_number(document *file, entry from, const char *key, double fallback);
uint32_t entry_whole(document *file, entry from, const char *key, uint32_t fallback);
/* Leaves `numbers` as they are and returns false where the member is absent. */
bool entry_numbers(document *file, entry from, const char *key, double *numbers, uint32_t count);

static inline bool entry_has(entry from, const char *key)
{
    const json_t *member = json_object_get(from.json, key);
    return member && !json_is_null(member);
}

entry list_entry(document *file, list items, uint32_t index);
/* The same for a list within an entry, whose place it keeps. */
entry list_part(document *file, entry from, list parts, uint32_t index);

/* The item that a member gives the index of; none for -1. */
entry entry_link(document *file, entry from, const char *key, list targets);
/* The item that one of a list of indices gives. */
entry list_link(document *file, entry from, list indices, uint32_t index, list targets);

#endif
