/* A game that calls at random: its numbers, its ids, and its way of making a call that may fail. */
#ifndef FUZZ_CALLER_H
#define FUZZ_CALLER_H

#include "support/stage.h"

enum {
    REMEMBERED = 64,
    KEPT_CHUNKS = 3,
};

typedef struct caller {
    stage on;
    struct caller *client; /* of the same ini; NULL for the client itself */
    uint64_t seed;
    uint32_t sanity; /* one number in so many is absurd */
    bool is_starved; /* allocations fail */
    tn_id ids[REMEMBERED];
    const struct tn_world_chunk *chunks[KEPT_CHUNKS];
    tn_module *annex;       /* a second level */
    uint32_t annex_count;   /* of the times that its objects were to be added */
    bool has_changed_level; /* in this tick */
} caller;

uint32_t pick(caller *game, uint32_t count);
float number(caller *game, float low, float high);
tn_vec3 vector(caller *game, float low, float high);
tn_pose pose(caller *game);

/* Live, removed, of another generation, or never given out. */
tn_id any_id(caller *game);

/* Where to keep a new id. */
tn_id *any_memory(caller *game);

const char *any_material(caller *game);

/* Now and then, gives it another value. */
void vary(caller *game, float *value, float low, float high);

/* Makes a call that returns a status and takes `&error`. A failure must have a message, and change
 * nothing that a game can see. A starved game repeats the call, with each allocation failing in
 * turn. */
#define ATTEMPT(game, call)                                                                        \
    for (attempt now = attempt_begin((game), #call); attempt_is_due(&now);) {                      \
        tn_error error = {""};                                                                     \
        const tn_status result = (call);                                                           \
        attempt_end(&now, result, &error);                                                         \
    }

typedef struct attempt {
    caller *game;
    struct tally *tally;
    uint64_t seen; /* a hash of what the game saw before */
    uint32_t count;
    bool is_over;
} attempt;

attempt attempt_begin(caller *game, const char *call);
bool attempt_is_due(attempt *now);
void attempt_end(attempt *now, tn_status status, const tn_error *error);

/* For a call whose failure may change something, and which is therefore no attempt. */
void count_outcome(const char *call, tn_status status);

/* So that no call passes for never having done anything: each has succeeded, and so has run out of
 * memory each of these, which are parts of their texts. */
void assert_every_call_has_succeeded(void);
void assert_has_run_out_of_memory(const char *call);

/* Each makes some calls of one interface or a few. The lists end with NULL. */
typedef void (*random_call)(caller *game, tn_id id, tn_vec3 place, tn_vec3 push);
extern const random_call scene_calls[], query_calls[], system_calls[];

/* The annex is a glTF file with objects, or a block where that world is not built. */
void load_annex(caller *game);
bool has_annex(const caller *game); /* in the scene */
void call_worlds(caller *game, tn_id id, tn_vec3 place, tn_vec3 push);

#endif
