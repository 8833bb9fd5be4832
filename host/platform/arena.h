/* Memory: blocks from the game or from pages.h, and arenas that release many small things at
 * once. */
#ifndef HOST_ARENA_H
#define HOST_ARENA_H

#include <stdbool.h>
#include <tenon/tenon.h>

/* As tn_host.allocate and tn_host.release. */
void *memory_allocate(const tn_sim_options *options, uint64_t size);
void memory_release(const tn_sim_options *options, void *memory);

/* Empty when all but `options` is zero. */
typedef struct memory_arena {
    const tn_sim_options *options;
    void *newest_block;
    char *next;
    size_t left;
} memory_arena;

/* These return NULL when memory runs out. Memory is zeroed. */
void *arena_allocate(memory_arena *arena, size_t size);
char *arena_text(memory_arena *arena, const char *text, size_t length);
TN_PRINTF(2, 3) char *arena_format(memory_arena *arena, const char *format, ...);

/* An array with room for one more than its `count` items: the same one, or a larger copy. It must
 * have grown only through this call, from NULL. */
void *arena_extend(memory_arena *arena, void *items, uint32_t count, size_t item_size);

void arena_release(memory_arena *arena);

/* Returns a status other than TN_OK to the caller. With arenas, there is nothing to undo first. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const tn_status tried = (call);                                                            \
        if (tried != TN_OK) {                                                                      \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

#endif
