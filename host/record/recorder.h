/* What the recorder's two files share. */
#ifndef RECORD_RECORDER_H
#define RECORD_RECORDER_H

#include <tenon/observer.h>
#include <tenon/record.h>

#include "targets.h"

struct tn_recorder {
    tn_observer observer;
    tn_sink sink;
    tape reel;
    tn_sim *sim;  /* once it is open */
    char *folder; /* of the ini, as the game wrote it */
    uint32_t unsealed_ticks;
    bool has_taken_packet; /* since the last tick */
    bool has_ended;        /* by a finish or a failure */
    tn_status status;
    tn_error failure;
    uint32_t checkpoints;
    numbering known;
    target *targets;
    roster warned; /* providers whose calls are not recorded */
};

void recorder_write(tn_recorder *recorder, entry *item);

/* Before a call that takes an array of bytes. A client may never tick, and then each packet from
 * its server counts as a tick for hashes and checksums. */
void recorder_expect_packet(tn_recorder *recorder);

/* Ends the recording. The first failure is the one reported. */
void recorder_fail(tn_recorder *recorder, tn_status status, const char *message);
void recorder_fail_memory(tn_recorder *recorder);

/* A path as it is stored: from the ini's folder if it begins with that, and otherwise absolute. For
 * free(); NULL after a failure. */
char *recorder_locate(tn_recorder *recorder, const char *path);

/* proxies.c: for every target that has calls and no proxy yet. False when memory runs out. */
bool proxies_make(tn_recorder *recorder);

/* Frees those of one module, or for NULL all. */
void proxies_drop(const tn_recorder *recorder, const tn_module *module);

/* NULL if there is none for that table. */
const tn_provider *proxy_for(const tn_recorder *recorder, const void *table);

#endif
