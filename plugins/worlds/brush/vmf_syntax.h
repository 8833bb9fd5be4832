/* The syntax of VMF: named blocks that hold quoted fields and more blocks. */
#ifndef BRUSH_VMF_SYNTAX_H
#define BRUSH_VMF_SYNTAX_H

#include "import.h"

typedef struct vmf_reader {
    importer *import;
    tokenizer tokens;
    const char *map_path;          /* of the outermost file */
    const struct instance *within; /* or NULL in that file */
} vmf_reader;

/* A field, or the start of a block whose items come next. */
typedef struct item {
    span name;
    span value;
    uint32_t line;
    bool is_block;
} item;

static inline bool vmf_going(vmf_reader *vmf)
{
    return import_keep_reading(vmf->import, &vmf->tokens);
}

static inline bool is_block(item found, const char *name)
{
    return found.is_block && span_is(found.name, name);
}

static inline bool is_field(item found, const char *name)
{
    return !found.is_block && span_is(found.name, name);
}

item vmf_read_item(tokenizer *tokens);

/* The block's next item; false at its end and after a failure. */
bool vmf_next_item(vmf_reader *vmf, item block, item *found);

/* Steps over what a block holds. Takes a field too. */
void vmf_skip_item(vmf_reader *vmf, item unwanted);

/* These read a field's value, and give zeros or the least after a failure. */
void vmf_read_numbers(vmf_reader *vmf, item field, double *values, uint32_t count);
uint32_t vmf_read_whole(vmf_reader *vmf, item field, uint32_t least, uint32_t most);

#endif
