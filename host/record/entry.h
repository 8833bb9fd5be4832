/* A recording is a list of entries. */
#ifndef RECORD_ENTRY_H
#define RECORD_ENTRY_H

#include "arguments.h"

/* These numbers are stored, so a new kind goes at the end. entry.c gives the fields of each. */
typedef enum entry_kind {
    ENTRY_INI = 1,
    ENTRY_OVERRIDE,
    ENTRY_FILE,
    ENTRY_PLUGIN,
    ENTRY_COMPARE,
    ENTRY_TICK,
    ENTRY_CHECKPOINT,
    ENTRY_ROLLBACK,
    ENTRY_SNAPSHOT,
    ENTRY_LOAD,
    ENTRY_UNLOAD,
    FIRST_SHORT_CALL, /* each of these kinds stands for one call, which then needs no declaration */
    ENTRY_DECLARATION = FIRST_SHORT_CALL + 32,
    ENTRY_CALL,
    ENTRY_FRAME,
    ENTRY_SEAL,
    ENTRY_VERSION,
    ENTRY_KINDS
} entry_kind;

typedef struct call_name {
    const char *interface, *name;
    const char *signature; /* a TN_PARAMETER_ letter for each */
} call_name;

/* What earlier entries have given numbers to. Starts from zero. */
typedef struct numbering {
    roster worlds, modules;
    roster calls; /* for free(): a call_name, or for the recorder a text that spells one out */
} numbering;

/* A kind's fields fill each array from its start. */
typedef struct entry {
    entry_kind kind;
    uint32_t word;
    uint64_t numbers[2];
    float span[2];
    const char *texts[3];
    const void *bytes;
    uint64_t byte_count;
    /* Of a call; `word` is the number of its declaration. */
    const call_name *call;
    uint32_t module;   /* 0 for the chosen plugins */
    uint32_t provider; /* among those of its interface */
    union {
        argument arguments[TN_MOST_PARAMETERS];
        uint64_t hashes[TN_MOST_PLUGINS]; /* `word` counts them */
    };
} entry;

/* Writes the entry or reads the next. What one points to lasts until the next is read. */
void tape_entry(tape *reel, const numbering *known, entry *item);

/* The kind of entry that a chosen plugin's call is stored as. */
entry_kind entry_kind_of(const call_name *call);

/* Numbers a copy of the three pointers. False when memory runs out. */
bool declare_call(numbering *known, call_name call);

void numbering_release(numbering *known);

#endif
