/* What every format's reader works with: the level being built, the entity being read, and the
 * account of the file that becomes warnings and the summary.
 *
 * The first failure sticks and keeps its message. Later calls are harmless, so a reader needs to
 * look at the status only in its loops. */
#ifndef BRUSH_IMPORT_H
#define BRUSH_IMPORT_H

#include "common/io/tokenizer.h"
#include "common/level/level.h"
#include "draft.h"
#include "games.h"

/* No number that stands for a place is larger, in inches. It is far beyond any playable level, and
 * keeps sums and products finite. */
#define LARGEST_COORDINATE 1e7

/* Of a map in a pack, of all the compressed lumps of a map, and of all its instances. */
#define MOST_UNPACKED_MEBIBYTES 512u

typedef struct tally {
    /* As the file has them. */
    uint32_t entities;
    uint32_t brushes;
    uint32_t patches;
    uint32_t displacements;
    uint32_t instances;
    uint32_t packed_props; /* static ones, with their collision models */
    /* Made from them. */
    uint32_t groups;
    uint32_t spawns;
    uint32_t triangles;
    /* Left out. */
    uint32_t broken_brushes;
    uint32_t idle_brushes;
    uint32_t idle_surfaces;
    uint32_t stray_brushes;
    uint32_t hidden_objects;
    uint32_t omitted_entities;
    uint32_t warnings;
} tally;

/* An entity that is listed, and whose brushes have yet to be added. */
typedef struct held_entity {
    uint32_t number;
    dvec shift;
    draft draft;
} held_entity;

struct importer {
    const tn_host *host;
    const char *file;
    bool curves;
    const char *format;
    game_kind game;

    level_builder *builder;
    draft draft;
    ARRAY(held_entity) prop_clips;
    tally tally;
    uint64_t instance_bytes;
    uint64_t lump_bytes; /* of a compiled map, unpacked */
    uint64_t references; /* followed from one of its records to another */
    tn_status status;
    tn_error *error;
};

static inline bool import_ok(const importer *import)
{
    return import->status == TN_OK;
}

/* Takes the status of a call that was given `import->error`. */
void import_check(importer *import, tn_status status);

/* Stops both the importer and the tokenizer if either has failed, and says whether to go on. */
bool import_keep_reading(importer *import, tokenizer *tokens);

void import_fail_memory(importer *import);

#define IMPORT_PUSH(import, array, ...)                                                            \
    (ARRAY_PUSH((import)->host, (array), __VA_ARGS__) ? (void)0 : import_fail_memory(import))

/* NULL, after a failure, when memory runs out. */
void *import_allocate(importer *import, uint64_t size);

/* Both put the file's name first. `line` is 0 in a compiled file. */
TN_PRINTF(2, 3) void import_fail(importer *import, const char *format, ...);
TN_PRINTF(3, 4) void import_warn(importer *import, uint32_t line, const char *format, ...);

/* The level's index for a texture's name. */
uint32_t import_material(importer *import, span name);

/* The same for a side with these marks, of which the material takes the friction and velocity. */
uint32_t import_marked_material(importer *import, span name, uint32_t marks);

/* Starts the builder; then, once a reader has run, makes the level and frees all else. */
void import_begin(importer *import);
tn_status import_finish(importer *import, level **result);

#endif
