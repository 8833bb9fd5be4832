#include "import.h"

#define MOST_WARNINGS_LOGGED 20u
#define LONGEST_MATERIAL 255u
#define CURRENT_SPEED 100.0f /* in/s, of a Quake II floor */
#define FLOW_SPEED 150.0f    /* and of its water: all that a swimmer can do */

void import_check(importer *import, tn_status status)
{
    if (import_ok(import) && status != TN_OK) {
        import->status = status;
        import->error = NULL;
    }
}

bool import_keep_reading(importer *import, tokenizer *tokens)
{
    import_check(import, tokens->status);
    token_stop_on(tokens, import->status);
    return import_ok(import);
}

void import_fail_memory(importer *import)
{
    import_check(import, tn_fail_memory(import->error));
}

void *import_allocate(importer *import, uint64_t size)
{
    void *memory = import->host->allocate(import->host, size ? size : 1);
    if (!memory) {
        import_fail_memory(import);
    }
    return memory;
}

static tn_error compose(tn_place place, const char *format, va_list arguments) TN_PRINTF(2, 0);
static tn_error compose(tn_place place, const char *format, va_list arguments)
{
    tn_error text;
    tn_error_write_list(&text, format, arguments);
    tn_error_locate(&text, place);
    return text;
}

void import_fail(importer *import, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const tn_error text = compose((tn_place){.file = import->file}, format, arguments);
    va_end(arguments);
    import_check(import, tn_fail(import->error, TN_BAD_INPUT, "%s", text.message));
}

void import_warn(importer *import, uint32_t line, const char *format, ...)
{
    if (!import_ok(import) || ++import->tally.warnings > MOST_WARNINGS_LOGGED) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    const tn_error text =
        compose((tn_place){.file = import->file, .line = line}, format, arguments);
    va_end(arguments);
    import->host->log(import->host, TN_LOG_WARNING, text.message);
}

uint32_t import_material(importer *import, span name)
{
    char text[LONGEST_MATERIAL + 1];
    const uint32_t length = name.length < LONGEST_MATERIAL ? name.length : LONGEST_MATERIAL;
    memcpy(text, name.start, length);
    text[length] = 0;
    uint32_t material = 0;
    if (import_ok(import)) {
        import_check(import, level_add_material(import->builder, text, &material, import->error));
    }
    return material;
}

/* In Quake II it is a side that has the flags and not its texture, so that side's material is named
 * apart, as "ice:slick" or "belt:current4". */
uint32_t import_marked_material(importer *import, span name, uint32_t marks)
{
    const bool flows = marks & TN_MASK_LIQUID;
    const uint32_t upright = (marks & MARK_RISES ? 16u : 0) | (marks & MARK_SINKS ? 32u : 0);
    const uint32_t currents =
        (marks & MARK_CURRENTS) >> __builtin_ctz(MARK_CURRENTS) | (flows ? upright : 0);
    const bool slick = marks & MARK_SLICK;
    if (!slick && !currents) {
        return import_material(import, name);
    }
    char own[LONGEST_MATERIAL + 1];
    (void)snprintf(own, sizeof own, "%.*s%s%s%.0u", SPAN_SHOWN(name), slick ? ":slick" : "",
                   !currents ? ""
                   : flows   ? ":flow"
                             : ":current",
                   currents);
    const uint32_t material =
        import_material(import, import->game == GAME_QUAKE2 ? span_of(own) : name);
    tn_surface surface = tn_surface_unset();
    surface.friction = slick ? 0 : surface.friction;
    if (currents) {
        const tn_vec3 way = tn_vec((float)(currents & 1) - (float)(currents >> 2 & 1),
                                   (float)(currents >> 1 & 1) - (float)(currents >> 3 & 1),
                                   (float)(currents >> 4 & 1) - (float)(currents >> 5 & 1));
        const tn_vec3 velocity =
            flows ? tn_scale(tn_normalize(way), FLOW_SPEED) : tn_scale(way, CURRENT_SPEED);
        surface.velocity = tn_scale(velocity, import->host->inch);
    }
    if (import_ok(import)) {
        level_describe_material(import->builder, material, surface);
    }
    return material;
}

void import_begin(importer *import)
{
    import->builder = level_begin(import->host);
    if (!import->builder) {
        import_fail_memory(import);
    }
}

typedef struct summary {
    char text[2048];
    size_t length;
} summary;

TN_PRINTF(2, 3) static void append(summary *lines, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(lines->text + lines->length, sizeof lines->text - lines->length, format,
                    arguments);
    va_end(arguments);
    lines->length = strlen(lines->text);
}

static void append_count(summary *lines, const char *before, uint32_t count, const char *one,
                         const char *many)
{
    append(lines, "%s%u %s", before, count, count == 1 ? one : many);
}

static void append_skipped(summary *lines, uint32_t count, const char *one, const char *many,
                           const char *reason)
{
    if (count) {
        append_count(lines, "\nskipped ", count, one, many);
        append(lines, ": %s", reason);
    }
}

static void summarise(const importer *import, summary *lines)
{
    const tally *counted = &import->tally;
    append(lines, "%.1000s: %s", import->file, import->format);
    append_count(lines, "\n", counted->entities, "entity", "entities");
    append_count(lines, ", ", counted->brushes, "brush", "brushes");
    if (counted->patches) {
        append_count(lines, ", ", counted->patches, "patch", "patches");
    }
    if (counted->displacements) {
        append_count(lines, ", ", counted->displacements, "displacement", "displacements");
    }
    if (counted->instances) {
        append_count(lines, ", ", counted->instances, "instance", "instances");
    }
    if (counted->packed_props) {
        append_count(lines, ", ", counted->packed_props, "static prop", "static props");
    }
    append_count(lines, ", ", counted->groups, "movable group", "movable groups");
    append_count(lines, ", ", counted->spawns, "spawn point", "spawn points");

    append_skipped(lines, counted->broken_brushes, "brush", "brushes", "not a closed solid");
    append_skipped(lines, counted->idle_brushes, "brush", "brushes",
                   "no collision (hints, fog, decoration)");
    append_skipped(lines, counted->stray_brushes, "brush", "brushes", "unused by the compiled map");
    append_skipped(lines, counted->idle_surfaces, "surface", "surfaces",
                   "no collision (decals, decoration)");
    append_skipped(lines, import->curves ? 0 : counted->patches, "patch", "patches",
                   "curves are off");
    append_skipped(lines, counted->hidden_objects, "object", "objects", "hidden in the editor");
    append_skipped(lines, counted->omitted_entities, "entity", "entities",
                   "in layers that are left out of export");
}

tn_status import_finish(importer *import, level **result)
{
    draft_release(import);
    if (!import_ok(import)) {
        if (import->builder) {
            level_abandon(import->builder);
        }
        return import->status;
    }
    if (import->tally.warnings > MOST_WARNINGS_LOGGED) {
        tn_log(import->host, TN_LOG_WARNING, "%s: %u more warnings are not shown", import->file,
               import->tally.warnings - MOST_WARNINGS_LOGGED);
    }
    level_set_game(import->builder, import->game);
    summary lines = {.length = 0};
    summarise(import, &lines);
    return level_finish(import->builder, import->host->inch, lines.text, result, import->error);
}
