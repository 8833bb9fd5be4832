/* What a world is made of, listed for solvers, viewers and game rules. All of it belongs to the
 * world, never changes and is in native length. */
#ifndef TENON_GEOMETRY_H
#define TENON_GEOMETRY_H

#include "vector.h"

/* What fills a piece of space. The bits are independent. */
#define TN_CONTENTS_SOLID 0x001u
#define TN_CONTENTS_WATER 0x002u
#define TN_CONTENTS_SLIME 0x004u
#define TN_CONTENTS_LAVA 0x008u
#define TN_CONTENTS_PLAYER_CLIP 0x010u
#define TN_CONTENTS_MONSTER_CLIP 0x020u
#define TN_CONTENTS_LADDER 0x040u
#define TN_CONTENTS_TRIGGER 0x080u
#define TN_CONTENTS_PROP 0x100u  /* a dynamic body; fixed and kinematic ones are solid */
#define TN_CONTENTS_ACTOR 0x200u /* a solid actor */

/* What a surface is to a vehicle. These stop nothing by themselves: they come with solid. */
#define TN_CONTENTS_ROAD 0x0400u
#define TN_CONTENTS_OFF_ROAD 0x0800u
#define TN_CONTENTS_BOOST 0x1000u
#define TN_CONTENTS_WALL 0x2000u /* no wheel stands on it, whatever its slope */
#define TN_CONTENTS_FALL 0x4000u /* out of bounds; usually not solid */

#define TN_MASK_ALL 0xffffffffu
#define TN_MASK_LIQUID (TN_CONTENTS_WATER | TN_CONTENTS_SLIME | TN_CONTENTS_LAVA)
#define TN_MASK_SOLID (TN_CONTENTS_SOLID | TN_CONTENTS_PROP | TN_CONTENTS_ACTOR)
#define TN_MASK_PLAYER (TN_MASK_SOLID | TN_CONTENTS_PLAYER_CLIP)
#define TN_MASK_TRACK                                                                              \
    (TN_CONTENTS_ROAD | TN_CONTENTS_OFF_ROAD | TN_CONTENTS_BOOST | TN_CONTENTS_WALL |              \
     TN_CONTENTS_FALL)

/* How two surfaces' frictions, or their bouncinesses, make one. Where both name a rule, the earlier
 * here counts, as in glTF. Since ABI 1.1. */
#define TN_COMBINE_USUAL 0u /* unset: the geometric mean of frictions, the larger bounciness */
#define TN_COMBINE_AVERAGE 1u
#define TN_COMBINE_MINIMUM 2u
#define TN_COMBINE_MAXIMUM 3u
#define TN_COMBINE_MULTIPLY 4u

/* How a surface acts on what touches it. Start from tn_surface_unset(): where a number is unset, it
 * is left to whatever comes next in materials.h's order. Since ABI 1.1. */
typedef struct tn_surface {
    float friction; /* Coulomb's */
    float bounciness;
    /* The torque against rolling, over the radius and the normal force. The larger of two wins. */
    float rolling_resistance;
    /* At which it runs along itself, as a conveyor belt does; on a body, in the body's axes. */
    tn_vec3 velocity;
    uint32_t friction_combine, bounciness_combine; /* each one of TN_COMBINE_ */
} tn_surface;

static inline tn_surface tn_surface_unset(void)
{
    const float unset = tn_unset();
    const tn_surface surface = {
        unset, unset, unset, {unset, unset, unset}, TN_COMBINE_USUAL, TN_COMBINE_USUAL};
    return surface;
}

static inline int tn_surface_is_unset(tn_surface surface)
{
    return !tn_is_set(surface.friction) && !tn_is_set(surface.bounciness) &&
           !tn_is_set(surface.rolling_resistance) && !tn_is_set(surface.velocity.x) &&
           !surface.friction_combine && !surface.bounciness_combine;
}

/* The first's numbers, and the second's where those are unset. */
static inline tn_surface tn_surface_or(tn_surface first, tn_surface second)
{
    const tn_surface surface = {
        tn_set_or(first.friction, second.friction),
        tn_set_or(first.bounciness, second.bounciness),
        tn_set_or(first.rolling_resistance, second.rolling_resistance),
        tn_is_set(first.velocity.x) ? first.velocity : second.velocity,
        first.friction_combine ? first.friction_combine : second.friction_combine,
        first.bounciness_combine ? first.bounciness_combine : second.bounciness_combine};
    return surface;
}

/* Two numbers by their rules, or `usual` if neither has one. */
static inline float tn_combine(float a, uint32_t rule_a, float b, uint32_t rule_b, float usual)
{
    switch (rule_a && (!rule_b || rule_a < rule_b) ? rule_a : rule_b) {
    case TN_COMBINE_AVERAGE:
        return (a + b) / 2;
    case TN_COMBINE_MINIMUM:
        return tn_min(a, b);
    case TN_COMBINE_MAXIMUM:
        return tn_max(a, b);
    case TN_COMBINE_MULTIPLY:
        return a * b;
    default:
        return usual;
    }
}

/* What acts between two surfaces in which nothing is unset. Its velocity is b's against a's. */
static inline tn_surface tn_surface_between(tn_surface a, tn_surface b)
{
    const tn_surface both = {tn_combine(a.friction, a.friction_combine, b.friction,
                                        b.friction_combine, sqrtf(a.friction * b.friction)),
                             tn_combine(a.bounciness, a.bounciness_combine, b.bounciness,
                                        b.bounciness_combine, tn_max(a.bounciness, b.bounciness)),
                             tn_max(a.rolling_resistance, b.rolling_resistance),
                             tn_sub(b.velocity, a.velocity),
                             TN_COMBINE_USUAL,
                             TN_COMBINE_USUAL};
    return both;
}

/* A face's corners are indices[first] onward, counter-clockwise seen from outside. */
typedef struct tn_face {
    uint32_t first;
    uint32_t count;
} tn_face;

/* A closed convex polyhedron with volume. Face i lies in plane i. */
typedef struct tn_convex {
    const tn_vec3 *vertices;
    const tn_plane *planes;
    const tn_face *faces;
    const uint32_t *indices;
    uint32_t vertex_count;
    uint32_t face_count;
} tn_convex;

typedef struct tn_piece {
    tn_convex convex;
    const uint32_t *materials; /* of each face: an index into tn_geometry.materials */
    tn_bounds bounds;
    uint32_t contents;
    uint32_t reserved;
} tn_piece;

/* One-sided triangles, counter-clockwise seen from the front. */
typedef struct tn_mesh {
    const tn_vec3 *vertices;
    const uint32_t *indices; /* three a triangle */
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t contents;
    uint32_t material;
} tn_mesh;

/* Group 0 is the static level. Any other is movable, like a door's brushes: it is listed where the
 * level has it, which is its identity pose, and it collides only as a body's shape or when a query
 * names it. */
typedef struct tn_group {
    const tn_piece *pieces;
    const tn_mesh *meshes;
    uint32_t piece_count;
    uint32_t mesh_count;
    tn_bounds bounds; /* all zero when it is empty */
} tn_group;

typedef struct tn_field {
    const char *key;
    const char *value; /* as in the file: multiply lengths by tn_geometry.scale */
} tn_field;

typedef struct tn_entity {
    const tn_field *fields;
    uint32_t field_count;
    uint32_t group; /* its movable group, or 0 */
} tn_entity;

typedef struct tn_spawn {
    tn_vec3 position; /* of the feet */
    float yaw;
} tn_spawn;

/* Whose meaning a level's entities have. */
#define TN_GAME_UNKNOWN 0u
#define TN_GAME_QUAKE 1u
#define TN_GAME_QUAKE2 2u
#define TN_GAME_QUAKE3 3u
#define TN_GAME_SOURCE 4u

/* A world with this flag also takes TN_GROUP_POSED_LEVEL as the group of a trace or of contacts:
 * group 0, moved by the filter's pose. That keeps them exact however far the origin is shifted.
 * Since ABI 1.1. */
#define TN_LEVEL_CAN_POSE 1u
#define TN_GROUP_POSED_LEVEL 0xffffffffu

typedef struct tn_geometry {
    uint32_t size;
    float scale; /* native length a unit of the level's file */
    const tn_group *groups;
    const char *const *materials;
    const tn_entity *entities;
    const tn_spawn *spawns;
    uint32_t group_count; /* at least 1 */
    uint32_t material_count;
    uint32_t entity_count;
    uint32_t spawn_count;
    const char
        *summary;  /* "FILE: " or the like, then lines for people on what it holds and skipped */
    uint64_t hash; /* tells one level from another */
    uint32_t game; /* one of TN_GAME_ */
    uint32_t reserved;
    /* Since ABI 1.1: what the level itself says of each material, or NULL. Not part of the hash. */
    const tn_surface *surfaces;
    /* Height fields are part of group 0, and within its bounds. */
    const struct tn_height_field *height_fields; /* see height_field.h */
    const struct tn_tree *tree;                  /* see tree.h; may be NULL */
    uint32_t height_field_count;
    uint32_t flags; /* TN_LEVEL_ */
} tn_geometry;

/* NULL where the level says nothing of its materials, as one built for ABI 1.0 does. */
static inline const tn_surface *tn_level_surfaces(const tn_geometry *level)
{
    return TN_HAS(tn_geometry, level, surfaces) ? level->surfaces : NULL;
}

/* A field's value, or NULL. */
static inline const char *tn_entity_value(const tn_entity *entity, const char *key)
{
    for (uint32_t i = 0; i < entity->field_count; i++) {
        if (strcmp(entity->fields[i].key, key) == 0) {
            return entity->fields[i].value;
        }
    }
    return NULL;
}

#endif
