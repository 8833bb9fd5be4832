/* Moving bodies at once and by compass, saying where things are, and levels from text maps. One
 * thread at a time. A call with a stale id, or with numbers that are not finite, does nothing and
 * returns zeros. */
#ifndef TENON_WALK_H
#define TENON_WALK_H

#include "events.h"
#include "words.h"

#define TN_WALKING "tenon.walking/1"

#define TN_EVENT_DESCRIBED "described" /* raised by scripts: the text says where b is, from a */

#define TN_WALK_MOST_HITS 32u

typedef struct tn_walk_result {
    tn_vec3 moved;
    uint32_t blocked; /* something stopped a part of the move; a crate that gives way does not */
    tn_vec3 normal;   /* of the surface that stood most squarely in the way */
    uint32_t hit_count;
    tn_id obstacle;                /* whose surface that was */
    tn_id hits[TN_WALK_MOST_HITS]; /* the first solids that it met, in order, each once */
    tn_status status;              /* TN_NO_MEMORY when a sensor's event could not be kept */
    float freedom; /* the share of its pace that sliding left it: 1 in the open, 0 head-on */
} tn_walk_result;

#define TN_WALK_FORWARD 0u /* along the facing and the pitch */
#define TN_WALK_RIGHT 1u   /* always level */
#define TN_WALK_UP 2u      /* against gravity, or +z where there is none */

typedef struct tn_marker {
    uint32_t character; /* a Unicode code point */
    tn_vec3 position;   /* the middle of its tile, at z = 0 */
} tn_marker;

/* What a text map held. It never changes, whatever becomes of the walls. */
typedef struct tn_map {
    const tn_marker *markers; /* from north-west to south-east */
    const tn_id *walls;
    uint32_t marker_count;
    uint32_t wall_count;
    float width, depth; /* along x and y, from the origin at the south-west corner */
} tn_map;

typedef struct tn_walking tn_walking;
struct tn_walking {
    uint32_t size;
    uint32_t reserved;
    void *self;
    const tn_bodies *bodies; /* the scene's, for the helpers below */

    /* Moves a kinematic or dynamic body now. It slides along what it meets, and pushes dynamic
     * bodies whatever their mass. Sensors answer at once; no collision event is raised. */
    void (*move_by)(const tn_walking *walking, tn_id id, tn_vec3 delta, tn_walk_result *result);

    /* A body's unit direction, for one of the TN_WALK_ ways. */
    tn_vec3 (*direction)(const tn_walking *walking, tn_id id, uint32_t way);

    /* Gives a dynamic body the speed that takes it so high. Returns 0 and does nothing when it is
     * not standing on something, or no gravity holds it there. */
    uint32_t (*jump)(const tn_walking *walking, tn_id id, float height);

    /* Where the target is, such as "2 o'clock, 8 meters" or "right here". Always in metres; "" for
     * a stale id. */
    void (*describe)(const tn_walking *walking, tn_id observer, tn_id target, tn_words *words);

    /* These add a fixed body tagged "wall" for each run of '#'. The map lasts until it is released
     * or the simulation is closed. After a failure `*map` is NULL and no wall is left. */
    tn_status (*build_map)(const tn_walking *walking, const char *text, float tile_size,
                           const tn_map **map, tn_error *error);
    tn_status (*load_map)(const tn_walking *walking, const char *path, float tile_size,
                          const tn_map **map, tn_error *error);

    /* Also removes the walls that are still there. Takes NULL too. */
    void (*release_map)(const tn_walking *walking, const tn_map *map);

    /* The map of the ini's [tiles]; NULL when there is none, or once it is released. */
    const tn_map *(*ini_map)(const tn_walking *walking);
};

static inline tn_walk_result tn_walk_by(const tn_walking *walking, tn_id id, tn_vec3 delta)
{
    tn_walk_result result;
    walking->move_by(walking, id, delta, &result);
    return result;
}

/* In all of these, a negative distance goes the other way. */
static inline tn_walk_result tn_walk_along(const tn_walking *walking, tn_id id, uint32_t way,
                                           float distance)
{
    return tn_walk_by(walking, id, tn_scale(walking->direction(walking, id, way), distance));
}

static inline tn_walk_result tn_walk_forward(const tn_walking *walking, tn_id id, float distance)
{
    return tn_walk_along(walking, id, TN_WALK_FORWARD, distance);
}

static inline tn_walk_result tn_walk_strafe(const tn_walking *walking, tn_id id, float distance)
{
    return tn_walk_along(walking, id, TN_WALK_RIGHT, distance);
}

static inline tn_walk_result tn_walk_up(const tn_walking *walking, tn_id id, float distance)
{
    return tn_walk_along(walking, id, TN_WALK_UP, distance);
}

/* A compass bearing, from 0 up to 360. */
static inline float tn_walk_facing(const tn_walking *walking, tn_id id)
{
    return tn_bearing_wrap(tn_body_definition(walking->bodies, id).facing);
}

static inline float tn_walk_pitch(const tn_walking *walking, tn_id id)
{
    return tn_body_definition(walking->bodies, id).pitch;
}

/* To the right. Returns the new facing. */
static inline float tn_walk_turn(const tn_walking *walking, tn_id id, float degrees)
{
    const tn_body body = tn_body_definition(walking->bodies, id);
    walking->bodies->face(walking->bodies, id, body.facing + degrees, body.pitch);
    return tn_walk_facing(walking, id);
}

/* Upward, as far as 90 degrees. Returns the new pitch. */
static inline float tn_walk_tilt(const tn_walking *walking, tn_id id, float degrees)
{
    const tn_body body = tn_body_definition(walking->bodies, id);
    walking->bodies->face(walking->bodies, id, body.facing, body.pitch + degrees);
    return tn_walk_pitch(walking, id);
}

/* Sets the facing and the pitch. A point straight overhead has the bearing 0. */
static inline void tn_walk_look_at(const tn_walking *walking, tn_id id, tn_vec3 point)
{
    const tn_vec3 way = tn_sub(point, tn_body_position(walking->bodies, id));
    if (tn_vec_finite(way)) {
        walking->bodies->face(walking->bodies, id, tn_atan2(way.x, way.y),
                              tn_atan2(way.z, tn_length(tn_vec(way.x, way.y, 0))));
    }
}

static inline int tn_walk_jump(const tn_walking *walking, tn_id id, float height)
{
    return walking->jump(walking, id, height) != 0;
}

static inline tn_words tn_walk_describe(const tn_walking *walking, tn_id observer, tn_id target)
{
    tn_words words;
    walking->describe(walking, observer, target, &words);
    return words;
}

/* The position of the next marker of that character after `point`: from NULL the first, after the
 * last NULL. */
static inline const tn_vec3 *tn_map_next_point(const tn_map *map, uint32_t character,
                                               const tn_vec3 *point)
{
    const size_t past = point ? (size_t)((const char *)point - (const char *)map->markers) : 0;
    for (size_t i = point ? past / sizeof(tn_marker) + 1 : 0; map && i < map->marker_count; i++) {
        if (map->markers[i].character == character) {
            return &map->markers[i].position;
        }
    }
    return NULL;
}

static inline const tn_vec3 *tn_map_point(const tn_map *map, uint32_t character)
{
    return tn_map_next_point(map, character, NULL);
}

#endif
