/* What each game means by a texture's name, a contents flag and an entity's class. */
#ifndef BRUSH_GAMES_H
#define BRUSH_GAMES_H

#include <tenon/geometry.h>

#include "common/io/text.h"

typedef enum game_kind {
    GAME_QUAKE = TN_GAME_QUAKE,
    GAME_QUAKE2 = TN_GAME_QUAKE2,
    GAME_QUAKE3 = TN_GAME_QUAKE3,
    GAME_SOURCE = TN_GAME_SOURCE,
} game_kind;

/* A side's marks are the TN_CONTENTS_ bits that it asks for, and these. */
#define MARK_CURRENTS                                                                              \
    0x003c0000u /* a bit each for a floor or a liquid that runs toward +x, +y, -x and -y */
#define MARK_SLICK 0x00400000u    /* feet find no grip on it */
#define MARK_PASSABLE 0x00800000u /* the drawn sides beside it are not solid either */
#define MARK_DRAWN 0x01000000u    /* an ordinary texture */
#define MARK_GUESSED 0x02000000u  /* a liquid or fog only by the sound of its name */
#define MARK_FLAGGED 0x04000000u  /* the file gives flags, which outrank every name */
#define MARK_SKIP 0x08000000u     /* leaves the choice to the other sides */
#define MARK_HINT 0x10000000u     /* for the compiler alone */
#define MARK_ORIGIN 0x20000000u   /* the brush only shows where its entity's origin is */
#define MARK_RISES 0x40000000u    /* a current in a liquid */
#define MARK_SINKS 0x80000000u

#define BLOCKS_PLAYERS (TN_CONTENTS_SOLID | TN_CONTENTS_PLAYER_CLIP)
#define BLOCKS_ANYONE (BLOCKS_PLAYERS | TN_CONTENTS_MONSTER_CLIP)

uint32_t marks_of_texture(game_kind game, span name);

/* For a side of a Quake II .map, whose texture is followed by flags. */
uint32_t marks_of_quake2_side(span name, uint32_t contents_flags, uint32_t surface_flags);

/* What a brush with these sides is filled with: TN_CONTENTS_ bits, or MARK_ORIGIN. */
uint32_t contents_of_sides(game_kind game, const uint32_t *marks, uint32_t count);

/* Turns the contents flags of Quake II, Quake III or Source into ours. */
uint32_t contents_of_flags(game_kind game, uint32_t flags);

/* What becomes of an entity's brushes. */
typedef enum brush_role {
    ROLE_MOVABLE,   /* a group of their own */
    ROLE_SOLID,     /* likewise, and never a trigger */
    ROLE_STATIC,    /* part of the level */
    ROLE_TRIGGER,   /* a group of triggers, whatever their textures */
    ROLE_LADDER,    /* ladders in the level, whatever their textures */
    ROLE_PROP_CLIP, /* a group of solids, whatever their textures */
    ROLE_DECORATION,
} brush_role;

brush_role role_of_class(span name);
bool is_spawn_class(span name);

#endif
