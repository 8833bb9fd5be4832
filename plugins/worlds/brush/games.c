#include "games.h"

#define BOTH_CLIPS (TN_CONTENTS_PLAYER_CLIP | TN_CONTENTS_MONSTER_CLIP)
#define CONTENTS_BITS 0xffffu

#define QUAKE (1u << GAME_QUAKE)
#define QUAKE2 (1u << GAME_QUAKE2)
#define QUAKE3 (1u << GAME_QUAKE3)
#define SOURCE (1u << GAME_SOURCE)
#define QUAKES (QUAKE | QUAKE2 | QUAKE3)

/* A name matches in any letter case, and a '*' at its end stands for any rest. */
static bool matches(span name, const char *pattern)
{
    const size_t length = strlen(pattern);
    if (pattern[length - 1] != '*') {
        return span_is(name, pattern);
    }
    char prefix[32] = "";
    memcpy(prefix, pattern, length - 1);
    return span_begins(name, prefix);
}

/* Names are without their folder. The first match counts. */
static const struct {
    const char *pattern;
    uint32_t games;
    uint32_t marks;
} tool_textures[] = {
    {"clip", QUAKE | QUAKE2, BOTH_CLIPS},
    {"clip", QUAKE3, TN_CONTENTS_PLAYER_CLIP},
    {"full_clip", QUAKE3, TN_CONTENTS_PLAYER_CLIP},
    {"metalclip", QUAKE3, TN_CONTENTS_PLAYER_CLIP},

    {"playerclip", QUAKES, TN_CONTENTS_PLAYER_CLIP},
    {"monsterclip", QUAKES, TN_CONTENTS_MONSTER_CLIP},
    {"clip_mon", QUAKE2, TN_CONTENTS_MONSTER_CLIP},
    {"ladder", QUAKE, TN_CONTENTS_LADDER},
    {"ladder", QUAKE2 | QUAKE3, TN_CONTENTS_LADDER | TN_CONTENTS_PLAYER_CLIP},
    {"ladderclip", QUAKES, TN_CONTENTS_LADDER | TN_CONTENTS_PLAYER_CLIP},
    {"trigger", QUAKES, TN_CONTENTS_TRIGGER},
    {"aaatrigger", QUAKE, TN_CONTENTS_TRIGGER},
    {"origin", QUAKES, MARK_ORIGIN},
    {"skip", QUAKES, MARK_SKIP},
    {"hint", QUAKES, MARK_HINT},
    {"hintskip", QUAKES, MARK_HINT},
    {"hintlocal", QUAKE3, MARK_HINT},
    {"antiportal", QUAKE3, MARK_HINT},
    {"areaportal", QUAKE2 | QUAKE3, MARK_HINT},
    {"clusterportal", QUAKE3, MARK_HINT},
    {"botclip", QUAKE3, MARK_HINT},
    {"donotenter", QUAKE3, MARK_HINT},
    {"lightgrid", QUAKE3, MARK_HINT},
    {"nodrop", QUAKE3, MARK_HINT},
    {"nodraw", QUAKE3, MARK_SKIP},
    {"nodrawnonsolid", QUAKE3, MARK_PASSABLE},
    {"nodraw", QUAKE | QUAKE2, TN_CONTENTS_SOLID},
    {"caulk", QUAKES, TN_CONTENTS_SOLID},
    {"watercaulk", QUAKES, TN_CONTENTS_WATER},
    {"slimecaulk", QUAKES, TN_CONTENTS_SLIME},
    {"lavacaulk", QUAKES, TN_CONTENTS_LAVA},
    {"fogcaulk", QUAKE3, MARK_PASSABLE},
    {"fullclip", QUAKE3, TN_CONTENTS_PLAYER_CLIP},
    {"slick*", QUAKE3, TN_CONTENTS_SOLID | MARK_SLICK},

    {"toolsclip*", SOURCE, BOTH_CLIPS},
    {"toolsplayerclip*", SOURCE, TN_CONTENTS_PLAYER_CLIP},
    {"toolsnpcclip", SOURCE, TN_CONTENTS_MONSTER_CLIP},
    {"toolsinvisibleladder*", SOURCE, TN_CONTENTS_LADDER | TN_CONTENTS_SOLID},
    {"toolstrigger*", SOURCE, TN_CONTENTS_TRIGGER},
    {"toolsorigin", SOURCE, MARK_ORIGIN},
    {"toolsskip", SOURCE, MARK_SKIP},
    {"toolshint", SOURCE, MARK_HINT},
    {"toolsareaportal", SOURCE, MARK_HINT},
    {"toolsoccluder", SOURCE, MARK_HINT},
    {"toolsblock_los", SOURCE, MARK_HINT},
    {"toolsblocklight", SOURCE, MARK_HINT},
    {"toolsfog", SOURCE, MARK_HINT},
    {"toolsgrenadeclip", SOURCE, MARK_HINT},
    {"toolsdroneclip", SOURCE, MARK_HINT},
    {"toolsnodraw*", SOURCE, TN_CONTENTS_SOLID},
};

static span without_folder(span name)
{
    uint32_t first = name.length;
    while (first > 0 && name.start[first - 1] != '/' && name.start[first - 1] != '\\') {
        first--;
    }
    return (span){name.start + first, name.length - first};
}

static uint32_t liquid_named(span name)
{
    if (span_has(name, "lava")) {
        return TN_CONTENTS_LAVA;
    }
    return span_has(name, "slime") ? TN_CONTENTS_SLIME : TN_CONTENTS_WATER;
}

static bool is_letter(char character)
{
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

/* After Quake, liquids and fog are declared in files that do not come with a map, so the name is
 * all there is: "ctfwater" and "water_canals" pass, "waterpipe" and "lavarock" do not. */
static bool has_word_ending_in(span name, const char *ending)
{
    for (uint32_t end = 1; end <= name.length; end++) {
        if ((end == name.length || !is_letter(name.start[end])) &&
            span_ends((span){name.start, end}, ending)) {
            return true;
        }
    }
    return false;
}

static bool sounds_liquid(span name)
{
    const span base = without_folder(name);
    return span_has(name, "liquids/") || has_word_ending_in(base, "water") ||
           has_word_ending_in(base, "lava") || has_word_ending_in(base, "slime");
}

uint32_t marks_of_texture(game_kind game, span name)
{
    const span base = without_folder(name);
    if (span_begins(base, "*") || span_begins(base, "!")) {
        return liquid_named(base);
    }
    for (uint32_t i = 0; i < TN_COUNT(tool_textures); i++) {
        if ((tool_textures[i].games >> game & 1) && matches(base, tool_textures[i].pattern)) {
            return tool_textures[i].marks;
        }
    }
    if (game != GAME_QUAKE && sounds_liquid(name)) {
        return liquid_named(base) | MARK_GUESSED;
    }
    if (game == GAME_QUAKE3 && (span_has(name, "fogs/") || has_word_ending_in(base, "fog"))) {
        return MARK_PASSABLE | MARK_GUESSED;
    }
    return TN_CONTENTS_SOLID | MARK_DRAWN;
}

static const struct {
    uint32_t games;
    uint32_t flag;
    uint32_t contents;
} contents_flags[] = {
    {QUAKE2 | QUAKE3 | SOURCE, 0x1, TN_CONTENTS_SOLID},
    {QUAKE2 | SOURCE, 0x2, TN_CONTENTS_SOLID}, /* a window */
    {SOURCE, 0x8, TN_CONTENTS_SOLID},          /* a grate */
    {SOURCE, 0x4000, TN_CONTENTS_SOLID},       /* part of a door or a lift */
    {QUAKE2 | QUAKE3, 0x8, TN_CONTENTS_LAVA},
    {QUAKE2 | QUAKE3 | SOURCE, 0x10, TN_CONTENTS_SLIME},
    {QUAKE2 | QUAKE3 | SOURCE, 0x20, TN_CONTENTS_WATER},
    {QUAKE2 | QUAKE3 | SOURCE, 0x10000, TN_CONTENTS_PLAYER_CLIP},
    {QUAKE2 | QUAKE3 | SOURCE, 0x20000, TN_CONTENTS_MONSTER_CLIP},
    {QUAKE2 | SOURCE, 0x20000000, TN_CONTENTS_LADDER},
    {QUAKE3, 0x40000000, TN_CONTENTS_TRIGGER},
};

uint32_t contents_of_flags(game_kind game, uint32_t flags)
{
    uint32_t contents = 0;
    for (uint32_t i = 0; i < TN_COUNT(contents_flags); i++) {
        if ((contents_flags[i].games >> game & 1) && (flags & contents_flags[i].flag)) {
            contents |= contents_flags[i].contents;
        }
    }
    return contents;
}

uint32_t marks_of_quake2_side(span name, uint32_t contents, uint32_t surface)
{
    enum {
        CONTENTS_MIST = 0x40,
        CONTENTS_RISING = 0x400000,
        CONTENTS_SINKING = 0x800000,
        CONTENTS_ORIGIN = 0x1000000,
        SURFACE_SLICK = 0x2,
        SURFACE_HINT = 0x100,
        SURFACE_SKIP = 0x200,
    };
    if (contents & CONTENTS_ORIGIN) {
        return MARK_ORIGIN;
    }
    if (surface & (SURFACE_HINT | SURFACE_SKIP)) {
        return surface & SURFACE_HINT ? MARK_HINT : MARK_SKIP;
    }
    /* Being a ladder or a detail says nothing about what the brush is made of. */
    const uint32_t flagged = contents_of_flags(GAME_QUAKE2, contents);
    const uint32_t feel = (surface & SURFACE_SLICK ? MARK_SLICK : 0) | (contents & MARK_CURRENTS) |
                          (contents & CONTENTS_RISING ? MARK_RISES : 0) |
                          (contents & CONTENTS_SINKING ? MARK_SINKS : 0);
    if ((flagged & ~TN_CONTENTS_LADDER) || (contents & CONTENTS_MIST)) {
        return flagged | feel | MARK_FLAGGED;
    }
    return flagged | feel | marks_of_texture(GAME_QUAKE2, name);
}

uint32_t contents_of_sides(game_kind game, const uint32_t *marks, uint32_t count)
{
    uint32_t all = 0;
    uint32_t flagged = 0;
    for (uint32_t i = 0; i < count; i++) {
        all |= marks[i];
        flagged |= marks[i] & MARK_FLAGGED ? marks[i] : 0;
    }
    if (all & MARK_ORIGIN) {
        return MARK_ORIGIN;
    }
    if (flagged) {
        return (flagged & CONTENTS_BITS) | (all & TN_CONTENTS_LADDER);
    }
    /* A liquid's hidden sides may have any texture; but a wall with one side of "wall_slime" is a
     * wall. */
    const bool mistaken = (all & MARK_GUESSED) && (all & MARK_DRAWN);
    if ((all & (TN_MASK_LIQUID | MARK_PASSABLE)) && !mistaken) {
        return all & TN_MASK_LIQUID;
    }
    /* Quake's compilers only stop drawing a skip side, so a brush of them is an invisible wall. */
    if (count == 0 || (game == GAME_QUAKE && all == MARK_SKIP)) {
        return TN_CONTENTS_SOLID;
    }
    const uint32_t contents = all & CONTENTS_BITS & ~TN_MASK_LIQUID;
    return contents & TN_CONTENTS_SOLID ? contents & (TN_CONTENTS_SOLID | TN_CONTENTS_LADDER)
                                        : contents;
}

/* The first match counts. */
static const struct {
    const char *pattern;
    brush_role role;
} classes[] = {
    {"worldspawn", ROLE_STATIC},
    {"func_group", ROLE_STATIC},
    {"func_detail_illusionary", ROLE_DECORATION},
    {"func_detail_blocker", ROLE_DECORATION},
    {"func_detail*", ROLE_STATIC},
    {"func_ladder", ROLE_LADDER},
    {"func_simpleladder", ROLE_LADDER},
    {"func_useableladder", ROLE_LADDER},

    {"func_illusionary*", ROLE_DECORATION},
    {"func_areaportal*", ROLE_DECORATION},
    {"func_occluder", ROLE_DECORATION},
    {"func_viscluster", ROLE_DECORATION},
    {"func_precipitation*", ROLE_DECORATION},
    {"func_dust*", ROLE_DECORATION},
    {"func_smokevolume", ROLE_DECORATION},
    {"func_vehicleclip", ROLE_DECORATION},
    {"_decal", ROLE_DECORATION},
    {"env_bubbles", ROLE_DECORATION},
    {"env_embers", ROLE_DECORATION},

    {"func_clip_vphysics", ROLE_PROP_CLIP},

    {"trigger_*", ROLE_TRIGGER},
    {"func_buyzone", ROLE_TRIGGER},
    {"func_bomb_target", ROLE_TRIGGER},
    {"func_hostage_rescue", ROLE_TRIGGER},
    {"func_capturezone", ROLE_TRIGGER},
    {"func_nobuild", ROLE_TRIGGER},
    {"func_regenerate", ROLE_TRIGGER},
    {"func_respawnroom", ROLE_TRIGGER},
    {"func_nav_*", ROLE_TRIGGER},

    {"func_door*", ROLE_SOLID},
    {"func_wall*", ROLE_SOLID},
    {"func_button", ROLE_SOLID},
    {"func_rot_button", ROLE_SOLID},
    {"momentary_rot_button", ROLE_SOLID},
    {"func_brush", ROLE_SOLID},
    {"func_static", ROLE_SOLID},
    {"func_breakable*", ROLE_SOLID},
    {"func_explosive", ROLE_SOLID},
    {"func_physbox*", ROLE_SOLID},
    {"func_conveyor", ROLE_SOLID},
    {"func_movelinear", ROLE_SOLID},
    {"func_plat*", ROLE_SOLID},
    {"func_train", ROLE_SOLID},
    {"func_tracktrain", ROLE_SOLID},
    {"func_rotating", ROLE_SOLID},
    {"func_bobbing", ROLE_SOLID},
    {"func_pendulum", ROLE_SOLID},
};

brush_role role_of_class(span name)
{
    for (uint32_t i = 0; i < TN_COUNT(classes); i++) {
        if (matches(name, classes[i].pattern)) {
            return classes[i].role;
        }
    }
    return ROLE_MOVABLE;
}

bool is_spawn_class(span name)
{
    static const char *const patterns[] = {
        "info_player_start",     "info_player_deathmatch",
        "info_player_coop",      "info_player_team*",
        "team_ctf_redplayer",    "team_ctf_blueplayer",
        "team_ctf_redspawn",     "team_ctf_bluespawn",
        "info_player_terrorist", "info_player_counterterrorist",
        "info_player_combine",   "info_player_rebel",
        "info_player_allies",    "info_player_axis",
    };
    for (uint32_t i = 0; i < TN_COUNT(patterns); i++) {
        if (matches(name, patterns[i])) {
            return true;
        }
    }
    return false;
}
