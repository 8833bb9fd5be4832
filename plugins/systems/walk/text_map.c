#include "text_map.h"

#include "common/io/text.h"

static const float WALL_HEIGHT_METRES = 3;
/* Markers are at z = 0, so walls that began there would let by whatever points a little down. */
static const float FOUNDATION_METRES = 125;
static const float LEAST_TILE_METRES = 0.01f;
static const uint32_t MOST_WALLS = 1000000;

/* The lines from the first that is not blank to the last. */
typedef struct drawing {
    const char *start;
    uint32_t first_line; /* in the file, from 1 */
    uint32_t rows;
    uint32_t indent; /* that all of them share */
} drawing;

typedef struct builder {
    const tn_host *host;
    const tn_bodies *bodies;
    text_map *made;
    float tile;
    uint32_t wall_number; /* the next to try in a name */
} builder;

/* Takes one character of valid UTF-8 off the front. */
static uint32_t take_character(const char **text)
{
    const uint8_t lead = (uint8_t) * (*text)++;
    const int more = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t character = more ? lead & (0x3fu >> more) : lead;
    for (int i = 0; i < more && **text; i++) {
        character = character << 6 | ((uint8_t) * (*text)++ & 0x3fu);
    }
    return character;
}

/* Word processors and web pages put no-break spaces where people typed spaces. */
static bool is_blank(uint32_t character)
{
    return character == 0xa0 || (character < 0x80 && is_space((char)character));
}

static bool ends_line(const char *text)
{
    return *text == '\n' || *text == '\0';
}

static const char *next_line(const char *text)
{
    text += strcspn(text, "\n");
    return *text ? text + 1 : text;
}

/* UINT32_MAX for a blank line. */
static uint32_t indent_of(const char *line)
{
    for (uint32_t indent = 0; !ends_line(line); indent++) {
        if (!is_blank(take_character(&line))) {
            return indent;
        }
    }
    return UINT32_MAX;
}

static drawing find_drawing(const char *text)
{
    drawing found = {.indent = UINT32_MAX};
    for (uint32_t line = 1; *text; text = next_line(text), line++) {
        const uint32_t indent = indent_of(text);
        if (indent != UINT32_MAX) {
            found.first_line = found.start ? found.first_line : line;
            found.start = found.start ? found.start : text;
            found.rows = line - found.first_line + 1;
            found.indent = indent < found.indent ? indent : found.indent;
        }
    }
    return found;
}

static uint64_t count_walls(const char *text)
{
    uint64_t count = 0;
    for (; (text = strchr(text, '#')); text += strspn(text, "#")) {
        count++;
    }
    return count;
}

static tn_status add_wall(builder *work, uint32_t column, uint32_t length, float y, tn_error *error)
{
    text_map *made = work->made;
    if (!ARRAY_RESERVE(work->host, &made->walls, made->walls.count + 1)) {
        return tn_fail_memory(error);
    }
    char name[sizeof "wall.4294967295"];
    do {
        (void)snprintf(name, sizeof name, "wall.%u", work->wall_number++);
    } while (work->bodies->find(work->bodies, name));

    const float height = WALL_HEIGHT_METRES * work->host->metre;
    const float foundation = FOUNDATION_METRES * work->host->metre;
    tn_shape shape = tn_shape_box((float)length * work->tile, work->tile, height + foundation);
    shape.offset.position.z = -foundation / 2;
    tn_body body = tn_body_default();
    body.kind = TN_BODY_FIXED;
    body.name = name;
    body.tag = "wall";
    body.shapes = &shape;
    body.shape_count = 1;
    body.pose.position = tn_vec(((float)column + (float)length / 2) * work->tile, y, height / 2);
    const tn_status status =
        work->bodies->add(work->bodies, &body, &made->walls.items[made->walls.count], error);
    made->walls.count += status == TN_OK;
    return status;
}

static tn_status build_row(builder *work, const char *line, uint32_t indent, float y,
                           tn_error *error)
{
    for (uint32_t i = 0; i < indent && !ends_line(line); i++) {
        (void)take_character(&line);
    }
    tn_status status = TN_OK;
    uint32_t column = 0;
    while (!ends_line(line) && status == TN_OK) {
        const uint32_t run = (uint32_t)strspn(line, "#");
        if (run > 0) {
            status = add_wall(work, column, run, y, error);
            line += run;
            column += run;
            continue;
        }
        const tn_marker marker = {take_character(&line),
                                  {((float)column++ + 0.5f) * work->tile, y, 0}};
        if (marker.character != '.' && !is_blank(marker.character) &&
            !ARRAY_PUSH(work->host, &work->made->markers, marker)) {
            status = tn_fail_memory(error);
        }
    }
    work->made->map.width = tn_max(work->made->map.width, (float)column * work->tile);
    return status;
}

tn_status text_map_build(const tn_host *host, const tn_bodies *bodies, const char *file,
                         const char *text, float tile, text_map **made, tn_error *error)
{
    const float least = LEAST_TILE_METRES * host->metre;
    if (!isfinite(tile) || tile < least * 0.999f) {
        return tn_fail(error, TN_BAD_INPUT, "%s: a tile's size must be at least %g, not %g", file,
                       least, tile);
    }
    if (count_walls(text) > MOST_WALLS) {
        return tn_fail(error, TN_BAD_INPUT, "%s: it has over %u runs of '#', which is the limit",
                       file, MOST_WALLS);
    }
    builder work = {host, bodies, host->allocate(host, sizeof(text_map)), tile, 0};
    if (!work.made) {
        return tn_fail_memory(error);
    }
    const drawing picture = find_drawing(text);
    const char *line = picture.start;
    for (uint32_t row = 0; row < picture.rows; row++, line = next_line(line)) {
        const float y = ((float)(picture.rows - row) - 0.5f) * tile;
        const tn_status status = build_row(&work, line, picture.indent, y, error);
        if (status != TN_OK) {
            tn_error_locate(error, (tn_place){.file = file, .line = picture.first_line + row});
            text_map_remove_walls(bodies, work.made);
            text_map_release(host, work.made);
            return status;
        }
    }
    *made = work.made;
    tn_map *map = &work.made->map;
    map->markers = work.made->markers.items;
    map->marker_count = work.made->markers.count;
    map->walls = work.made->walls.items;
    map->wall_count = work.made->walls.count;
    map->depth = (float)picture.rows * tile;
    return TN_OK;
}

void text_map_remove_walls(const tn_bodies *bodies, const text_map *old)
{
    for (uint32_t i = old->walls.count; i > 0; i--) {
        bodies->remove(bodies, old->walls.items[i - 1]);
    }
}

void text_map_release(const tn_host *host, text_map *old)
{
    ARRAY_RELEASE(host, &old->markers);
    ARRAY_RELEASE(host, &old->walls);
    host->release(host, old);
}
