/* The .map files of the Quake editors. An entity is fields and blocks; a block is a list of sides,
 * or in Quake III a brushDef or a patchDef. The dialects differ in what follows a side's points:
 *
 *   Quake       TEXTURE x y rotation x-scale y-scale
 *   Valve 220   TEXTURE [ x y z offset ] [ x y z offset ] rotation x-scale y-scale
 *   brushDef    ( ( a b c ) ( d e f ) ) TEXTURE
 *
 * and Quake II and III may end any of them with contents flags, surface flags and a value. */
#include <math.h>

#include "common/io/number.h"
#include "entity.h"
#include "formats.h"
#include "layers.h"
#include "patch.h"
#include "solid.h"

typedef struct map_reader {
    importer *import;
    tokenizer tokens;
    uint32_t block; /* its number within the entity, as editors count */
    bool has_valve_axes;
    ARRAY(tn_vec3) control_points;
    omitted_layers omitted;
} map_reader;

static bool going(map_reader *map)
{
    return import_keep_reading(map->import, &map->tokens);
}

static double read_coordinate(tokenizer *tokens)
{
    const double value = token_number(tokens);
    if (fabs(value) > LARGEST_COORDINATE) {
        token_fail(tokens, tokens->place.line, "a coordinate is far outside any level");
        return 0;
    }
    return value;
}

/* Numbers that place a texture mean nothing to us, and some editors write "nan" among them. */
static void skip_words(tokenizer *tokens, int count)
{
    for (int i = 0; i < count; i++) {
        const token word = token_next(tokens);
        if (word.kind != TOKEN_WORD) {
            token_unexpected(tokens, word, "a number that places the texture");
        }
    }
}

static void skip_list(tokenizer *tokens, const char brackets[2], int count)
{
    token_expect(tokens, brackets[0]);
    skip_words(tokens, count);
    token_expect(tokens, brackets[1]);
}

/* Written signed or unsigned, as the editor liked. */
static uint32_t read_flags(tokenizer *tokens)
{
    const token word = token_next(tokens);
    int64_t flags = 0;
    if (!number_parse_integer(word.text, &flags) || flags < INT32_MIN || flags > UINT32_MAX) {
        token_unexpected(tokens, word, "a side's flags");
    }
    return (uint32_t)flags;
}

static span read_texture(tokenizer *tokens)
{
    const token name = token_next_name(tokens);
    if (name.kind == TOKEN_END) {
        token_unexpected(tokens, name, "a texture's name");
    }
    return name.text;
}

static span read_texturing(map_reader *map, bool is_primitive)
{
    tokenizer *tokens = &map->tokens;
    if (is_primitive) {
        token_expect(tokens, '(');
        skip_list(tokens, "()", 3);
        skip_list(tokens, "()", 3);
        token_expect(tokens, ')');
        return read_texture(tokens);
    }
    const span texture = read_texture(tokens);
    if (token_peek(tokens) == '[') {
        map->has_valve_axes = true;
        skip_list(tokens, "[]", 4);
        skip_list(tokens, "[]", 4);
    } else {
        skip_words(tokens, 2);
    }
    skip_words(tokens, 3);
    return texture;
}

static void read_side(map_reader *map, bool is_primitive)
{
    tokenizer *tokens = &map->tokens;
    importer *import = map->import;
    saved_side side = {.line = tokens->place.line};
    for (int point = 0; point < 3; point++) {
        token_expect(tokens, '(');
        for (int axis = 0; axis < 3; axis++) {
            side.points[3 * point + axis] = read_coordinate(tokens);
        }
        token_expect(tokens, ')');
    }
    side.texture = read_texturing(map, is_primitive);

    const char next = token_peek(tokens);
    const bool has_flags = next == '-' || (next >= '0' && next <= '9');
    const uint32_t contents = has_flags ? read_flags(tokens) : 0;
    const uint32_t surface = has_flags ? read_flags(tokens) : 0;
    skip_words(tokens, has_flags);

    /* Quake has neither flags nor folders of textures. */
    if (import->game == GAME_QUAKE && (has_flags || span_has(side.texture, "/"))) {
        import->game = GAME_QUAKE2;
    }
    /* Quake III's compiler takes a side's meaning from its shader, and not from these flags. */
    side.marks = import->game == GAME_QUAKE2 ? marks_of_quake2_side(side.texture, contents, surface)
                                             : marks_of_texture(import->game, side.texture);
    if (going(map)) {
        solid_add_side(import, &side, map->block);
    }
}

static void read_sides(map_reader *map, uint32_t opened, bool is_primitive)
{
    while (going(map) && token_until(&map->tokens, '}', opened)) {
        read_side(map, is_primitive);
    }
    if (going(map)) {
        solid_end(map->import, map->block, opened);
    }
}

/* The file lists them column after column, each with texture coordinates. */
static void read_control_points(map_reader *map, uint32_t width, uint32_t height)
{
    tokenizer *tokens = &map->tokens;
    if (!ARRAY_RESERVE(map->import->host, &map->control_points, (uint64_t)width * height)) {
        import_fail_memory(map->import);
    }
    token_expect(tokens, '(');
    for (uint32_t column = 0; column < width && going(map); column++) {
        token_expect(tokens, '(');
        for (uint32_t row = 0; row < height; row++) {
            tn_vec3 *point = &map->control_points.items[row * width + column];
            token_expect(tokens, '(');
            point->x = (float)read_coordinate(tokens);
            point->y = (float)read_coordinate(tokens);
            point->z = (float)read_coordinate(tokens);
            skip_words(tokens, 2);
            token_expect(tokens, ')');
        }
        token_expect(tokens, ')');
    }
    token_expect(tokens, ')');
}

static void read_patch(map_reader *map, int header_numbers)
{
    tokenizer *tokens = &map->tokens;
    const span texture = read_texture(tokens);
    token_expect(tokens, '(');
    const double width = token_number(tokens);
    const double height = token_number(tokens);
    skip_words(tokens, header_numbers - 2);
    token_expect(tokens, ')');
    if (!patch_size_is_valid(width) || !patch_size_is_valid(height)) {
        token_fail(tokens, tokens->place.line,
                   "a patch has a wrong width or height; " PATCH_SIZE_RULE);
        return;
    }
    read_control_points(map, (uint32_t)width, (uint32_t)height);
    token_expect(tokens, '}');
    if (going(map)) {
        const uint32_t marks = marks_of_texture(GAME_QUAKE3, texture);
        const patch curve = {.points = map->control_points.items,
                             .width = (uint32_t)width,
                             .height = (uint32_t)height,
                             .contents = contents_of_sides(GAME_QUAKE3, &marks, 1),
                             .material = import_marked_material(map->import, texture, marks)};
        patch_add(map->import, &curve);
        map->import->tally.patches++;
    }
}

static void read_block(map_reader *map, uint32_t opened)
{
    tokenizer *tokens = &map->tokens;
    const char next = token_peek(tokens);
    if (next == '(' || next == '}') {
        read_sides(map, opened, false);
        return;
    }
    const token kind = token_next(tokens);
    if (span_is(kind.text, "brushDef")) {
        token_expect(tokens, '{');
        read_sides(map, opened, true);
    } else if (span_is(kind.text, "patchDef2") || span_is(kind.text, "patchDef3")) {
        token_expect(tokens, '{');
        read_patch(map, span_ends(kind.text, "2") ? 5 : 7);
    } else {
        token_unexpected(tokens, kind, "a brush's sides, brushDef or patchDef2");
    }
    token_expect(tokens, '}');
}

/* The world itself stays, without its brushes. Any other leaves an empty record, so that the rest
 * keep the editor's numbers, by which snapshots of format 1 know them. */
static void commit_unless_omitted(map_reader *map)
{
    importer *import = map->import;
    if (layers_omit_draft(import, &map->omitted)) {
        import->tally.omitted_entities++;
        draft_drop_geometry(&import->draft);
        if (!draft_value_is(&import->draft, "classname", "worldspawn")) {
            draft_clear(&import->draft);
        }
    }
    entity_commit(import, IN_PLACE);
}

static void read_entity(map_reader *map)
{
    tokenizer *tokens = &map->tokens;
    const uint32_t opened = tokens->place.line;
    map->import->draft.line = opened;
    map->block = 0;
    token_expect(tokens, '{');
    while (going(map) && token_until(tokens, '}', opened)) {
        if (token_accept(tokens, '{')) {
            read_block(map, tokens->place.line);
            map->block++;
        } else {
            entity_read_field(map->import, tokens);
        }
    }
    if (going(map)) {
        commit_unless_omitted(map);
    }
}

/* Its sides look like Quake II's, so it shows only by what else the file has. */
static bool is_quake3(const char *text)
{
    return strstr(text, "patchDef") || strstr(text, "brushDef") || strstr(text, ") common/") ||
           strstr(text, "// Game: Quake 3");
}

void read_map(importer *import, const char *text)
{
    static const char *const names[][2] = {
        [GAME_QUAKE] = {"Quake .map", "Valve 220 .map"},
        [GAME_QUAKE2] = {"Quake II .map", "Quake II .map with Valve 220 axes"},
        [GAME_QUAKE3] = {"Quake III .map", "Quake III .map with Valve 220 axes"},
    };
    map_reader map = {.import = import,
                      .tokens = tokenizer_over(text, import->file, import->error)};
    import->game = is_quake3(text) ? GAME_QUAKE3 : GAME_QUAKE;
    while (token_peek(&map.tokens) && going(&map)) {
        read_entity(&map);
    }
    going(&map);
    import->format = names[import->game][map.has_valve_axes];
    ARRAY_RELEASE(import->host, &map.control_points);
    ARRAY_RELEASE(import->host, &map.omitted.ids);
}
