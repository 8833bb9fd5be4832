/* The last frames that a server has captured or a client has applied. */
#ifndef SCENE_FRAMES_H
#define SCENE_FRAMES_H

#include <tenon/netcode.h>

#include "common/io/bytes.h"
#include "scene.h"

/* What a delta carries of a body, as floats or, for a dynamic one, as counts of steps. */
typedef struct body_words {
    uint32_t motion[13]; /* position, rotation, velocity, spin */
    float facing, pitch;
    uint16_t flags, teleports;
    uint32_t user_data[2];
} body_words;

typedef struct actor_words {
    tn_actor_state state;
    float yaw, pitch;
    uint32_t user_data[2];
    uint64_t teleports;
} actor_words;

#define MOST_WORDS (sizeof(actor_words) / sizeof(uint32_t))

/* What a frame has beside its objects and their ties. */
typedef struct surroundings {
    dvec origin;
    tn_vec3 gravity;
    uint32_t materials_at; /* the first frame to have the game's present materials, or 0 */
} surroundings;

typedef struct frame_object {
    tn_id shared, local;
    uint64_t edition;    /* a server's */
    uint32_t born_at;    /* likewise: in earlier frames, its id may be another object's */
    uint32_t defined_at; /* the first frame to have its definition */
    uint32_t kind;
    uint32_t first_word;
    tn_pose pose;             /* exactly, on a server */
    const tn_provider *mover; /* an actor's */
} frame_object;

typedef struct net_frame {
    uint32_t number; /* or 0 */
    uint32_t digest; /* which tells it from a frame of that number in another run */
    uint64_t tick;
    surroundings around;
    ARRAY(frame_object) objects; /* by the slots of their shared ids */
    ARRAY(uint32_t) words;
    pair_list ignored;
    pair_list joints; /* each one's shared id, and the first frame to have its definition */
} net_frame;

typedef struct joint_mark {
    uint64_t digest;
    uint32_t defined_at;
} joint_mark;

typedef struct net_history {
    net_frame ring[TN_NET_FRAMES_KEPT];
    net_frame spare; /* the next, while it is made */
    uint32_t latest;
    bool is_client;

    /* A server's. */
    ARRAY(joint_mark) joint_marks; /* by slot, as last captured */
    uint64_t materials_digest;     /* likewise */
    uint32_t restore_count;        /* the scene's, likewise */
    ARRAY(uint8_t) bytes;          /* of the delta being written */

    /* A client's. */
    bool is_behind;       /* only a delta without a baseline can put it right */
    bool has_refusals;    /* not even that can */
    uint64_t applied_at;  /* its own tick */
    id_list local_joints; /* for the spare frame's */
} net_history;

static inline uint32_t word_count(uint32_t kind)
{
    return kind == TN_BODY_ACTOR ? MOST_WORDS : sizeof(body_words) / sizeof(uint32_t);
}

/* frames.c */

/* Makes the history if there is none. A simulation is a server or a client, not both. */
tn_status begin_history(struct scene *scene, bool is_client, tn_error *error);
void release_history(struct scene *scene);

/* NULL unless it is kept. */
const net_frame *kept_frame(const struct scene *scene, uint32_t number);
const net_frame *latest_frame(const struct scene *scene);
const frame_object *find_shared(const net_frame *moment, tn_id shared);

/* Appends to the spare frame, with zeros for its words. NULL when memory runs out. */
frame_object *add_frame_object(struct scene *scene, frame_object item);

uint32_t teleports_in(const net_frame *moment, const frame_object *item);

/* Makes the spare frame the latest. */
void keep_spare_frame(net_history *history);

tn_status capture_frame(struct scene *scene, uint64_t local_categories, tn_error *error);

typedef struct body_motion {
    tn_pose pose;
    tn_vec3 velocity, spin;
} body_motion;

body_motion motion_of_words(const struct scene *scene, uint32_t kind, const body_words *words);

/* delta.c and replica.c */
tn_status write_delta(struct scene *scene, uint32_t baseline, const tn_sink *sink, tn_error *error);
tn_status apply_delta(struct scene *scene, const uint8_t *bytes, uint32_t size, tn_error *error);

/* past.c */
bool trace_past(struct scene *scene, uint32_t number, float fraction,
                const tn_trace_request *request, tn_trace_hit *hit);

/* netcode.c */
tn_netcode netcode_table(struct scene *scene);

#endif
