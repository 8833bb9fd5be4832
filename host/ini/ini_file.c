/* inih, as distributions build it, cuts long lines and section names, joins indented lines and
 * hides empty sections, and its switches are shared with the whole process. So it is fed one
 * cleaned line at a time and tells keys from values, while headings and the full text of values
 * stay on this side. */
#include <ini.h>
#include <tenon/nearest.h>

#include "ini_file.h"
#include "platform/text.h"

typedef struct reader {
    ini_file *file;
    ini_section *section;
    char *rest;      /* of the text; NULL at its end */
    char *unhandled; /* the line that inih has, until it reports a key */
    tn_place place;
    tn_status status;
    tn_error *error;
} reader;

/* Tabs and no-break spaces become spaces. */
static tn_status decode(memory_arena *arena, const void *bytes, uint64_t size, const char *path,
                        char **text, tn_error *error)
{
    char *decoded = NULL;
    TRY(text_decode(arena->options, path, bytes, size, STRAYS_ARE_MARKED, &decoded, error));
    char *out = *text = arena_allocate(arena, strlen(decoded) + 1);
    for (const char *in = decoded; out && *in; in++) {
        const bool is_no_break = in[0] == '\xc2' && in[1] == '\xa0';
        *out++ = (char)(is_no_break || *in == '\t' ? ' ' : *in);
        in += is_no_break;
    }
    memory_release(arena->options, decoded);
    return out ? TN_OK : tn_fail_memory(error);
}

static char *text_trim(char *text)
{
    text += strspn(text, " ");
    for (size_t length = strlen(text); length > 0 && text[length - 1] == ' '; length--) {
        text[length - 1] = '\0';
    }
    return text;
}

static char *text_lower(char *text)
{
    for (char *letter = text; *letter; letter++) {
        *letter = tn_lower(*letter);
    }
    return text;
}

/* The length of the opening or closing quotation mark at the start of the text, or 0. */
static size_t quote_length(const char *text, bool single)
{
    static const char *const marks[2][3] = {{"\"", "\u201c", "\u201d"}, {"'", "\u2018", "\u2019"}};
    for (uint32_t i = 0; i < TN_COUNT(marks[0]); i++) {
        if (strncmp(text, marks[single][i], strlen(marks[single][i])) == 0) {
            return strlen(marks[single][i]);
        }
    }
    return 0;
}

/* Where the quotation that begins the text closes, or NULL. */
static char *closing_quote(char *text)
{
    const bool single = quote_length(text, true) > 0;
    const size_t opening = quote_length(text, single);
    for (char *at = text + opening; opening && *at; at++) {
        if (quote_length(at, single)) {
            return at;
        }
    }
    return NULL;
}

char *ini_unquote(char *value)
{
    const bool single = quote_length(value, true) > 0;
    char *closing = closing_quote(value);
    if (!closing || closing[quote_length(closing, single)] != '\0') {
        return value;
    }
    *closing = '\0';
    return value + quote_length(value, single);
}

/* A comment begins a line, or follows a space or a heading, and is not inside a quoted value. */
static char *drop_comment(char *line)
{
    line += strspn(line, " ");
    bool in_value = false;
    for (char *at = line; *at; at++) {
        const bool after_gap = at == line || at[-1] == ' ' || (*line == '[' && at[-1] == ']');
        if (after_gap && (*at == ';' || *at == '#')) {
            *at = '\0';
            break;
        }
        if (!in_value && (*at == '=' || *at == ':')) {
            char *closing = closing_quote(at + 1 + strspn(at + 1, " "));
            at = closing ? closing : at;
            in_value = true;
        }
    }
    return text_trim(line);
}

/* Finds the section of that title, or else adds it when `place` is given. */
static tn_status find_section(ini_file *file, const char *written, const tn_place *place,
                              ini_section **found, tn_error *error)
{
    char *kind = arena_text(file->arena, written, strlen(written));
    if (!kind) {
        return tn_fail_memory(error);
    }
    kind = text_trim(kind);
    char *name = kind + strcspn(kind, " ");
    if (*name) {
        *name = '\0';
        name = ini_unquote(text_trim(name + 1));
    }
    const char *title =
        arena_format(file->arena, "%s%s%s", text_lower(kind), *name ? " " : "", name);
    if (!title) {
        return tn_fail_memory(error);
    }
    name_slot *slot = name_find(&file->names, NULL, title);
    *found = slot ? slot->value : NULL;
    if (slot || !place) {
        return TN_OK;
    }
    *found = arena_allocate(file->arena, sizeof **found);
    slot = *found ? name_add(&file->names, file->arena, NULL, title) : NULL;
    if (!slot) {
        return tn_fail_memory(error);
    }
    **found = (ini_section){.title = title, .kind = kind, .name = name, .place = *place};
    slot->value = *found;
    *(file->last ? &file->last->next : &file->first) = *found;
    file->last = *found;
    return TN_OK;
}

static tn_status add_entry(ini_file *file, ini_section *section, tn_entry entry, tn_error *error)
{
    tn_entry *entries =
        arena_extend(file->arena, section->entries, section->entry_count, sizeof entry);
    name_slot *slot = entries ? name_add(&file->names, file->arena, section, entry.key) : NULL;
    if (!slot) {
        return tn_fail_memory(error);
    }
    slot->index = section->entry_count++;
    section->entries = entries;
    entries[slot->index] = entry;
    return TN_OK;
}

static tn_status read_heading(reader *in, char *line)
{
    const size_t length = strlen(line);
    if (line[length - 1] != ']' || strspn(line + 1, " ") == length - 2) {
        return tn_fail_at(in->error, in->place,
                          "a heading is [KIND] or [KIND NAME] on a line of its own, not \"%.80s\"",
                          line);
    }
    line[length - 1] = '\0';
    const ini_section *last = in->file->last;
    TRY(find_section(in->file, line + 1, &in->place, &in->section, in->error));
    if (in->file->last == last) {
        return tn_fail_at(in->error, in->place, "[%s] is repeated; the first is on line %u",
                          in->section->title, in->section->place.line);
    }
    return TN_OK;
}

static tn_status read_entry(reader *in, const char *name, char *line)
{
    char *key = arena_text(in->file->arena, name, strlen(name));
    if (!key) {
        return tn_fail_memory(in->error);
    }
    if (!in->section) {
        return tn_fail_at(in->error, in->place, "\"%s\" comes before any [section]", key);
    }
    const name_slot *first = name_find(&in->file->names, in->section, text_lower(key));
    if (first && !in->place.file) {
        return tn_fail(in->error, TN_BAD_INPUT, "\"%s\" is repeated", key);
    }
    if (first) {
        return tn_fail_at(in->error, in->place,
                          "\"%s\" is repeated in [%s]; the first is on line %u", key,
                          in->section->title, in->section->entries[first->index].place.line);
    }
    char *value = text_trim(line + strcspn(line, "=:") + 1);
    if (*value == '"' && !closing_quote(value)) {
        return tn_fail_at(in->error, in->place, "the value of \"%s\" has no closing quote", key);
    }
    return add_entry(in->file, in->section, (tn_entry){key, ini_unquote(value), in->place},
                     in->error);
}

static int handle_key(void *context, const char *section, const char *name, const char *value)
{
    (void)section, (void)value;
    reader *in = context;
    if (*name) {
        in->status = read_entry(in, name, in->unhandled);
        in->unhandled = NULL;
    }
    return 1;
}

static char *feed_line(char *buffer, int size, void *context)
{
    reader *in = context;
    while (in->status == TN_OK && !in->unhandled && in->rest) {
        char *line = drop_comment(strsep(&in->rest, "\n"));
        in->place.line += in->place.file != NULL;
        if (strchr(line, STRAY_MARK)) {
            in->status = tn_fail_at(in->error, in->place, "not UTF-8; save the file as UTF-8");
        } else if (*line == '[') {
            in->status = read_heading(in, line);
        } else if (*line) {
            in->unhandled = line;
            (void)snprintf(buffer, (size_t)size, "%s", line);
            return buffer;
        }
    }
    return NULL;
}

static tn_status read_text(ini_file *file, ini_section *section, const void *bytes, uint64_t size,
                           tn_error *error)
{
    reader in = {.file = file, .section = section, .place.file = file->path, .error = error};
    TRY(decode(file->arena, bytes, size, file->path, &in.rest, error));
    if (ini_parse_stream(feed_line, &in, handle_key, &in) < 0) {
        return tn_fail_memory(error);
    }
    if (in.unhandled) {
        return tn_fail_at(error, in.place, "expected \"key = value\" or a [section], not \"%.80s\"",
                          in.unhandled);
    }
    return in.status;
}

tn_status ini_read(ini_file *file, const void *bytes, uint64_t size, const char *path,
                   tn_error *error)
{
    file->path = path;
    return read_text(file, NULL, bytes, size, error);
}

tn_status ini_read_keys(memory_arena *arena, const char *text, ini_section **section,
                        tn_error *error)
{
    ini_file file = {.arena = arena};
    TRY(find_section(&file, "", &(tn_place){0}, section, error));
    TRY(read_text(&file, *section, text, strlen(text), error));
    return file.first == file.last
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT, "expected keys, not [%s]", file.last->title);
}

tn_status ini_override(ini_file *file, const char *text, tn_error *error)
{
    const tn_place place = {.file = "--set"};
    char *title = NULL;
    TRY(decode(file->arena, text, strlen(text), place.file, &title, error));
    char *equals = strchr(title, '=');
    char *dot = equals ? memrchr(title, '.', (size_t)(equals - title)) : NULL;
    if (!dot || dot == title || dot + 1 == equals || strchr(title, STRAY_MARK)) {
        return tn_fail_at(error, place, "expected SECTION.KEY=VALUE in UTF-8, not \"%.200s\"",
                          text);
    }
    const char *value = ini_unquote(text_trim(drop_comment(equals) + 1));
    *equals = *dot = '\0';

    /* Both halves may hold a dot: "script bot.3" and "0", or "actor bot" and "source.gravity". */
    ini_section *section = NULL;
    TRY(find_section(file, title, NULL, &section, error));
    char *earlier = strrchr(title, '.');
    if (!section && earlier && (earlier[1] < '0' || earlier[1] > '9')) {
        *dot = '.';
        dot = earlier;
        *dot = '\0';
    }
    TRY(find_section(file, title, &place, &section, error));

    const tn_entry entry = {text_lower(text_trim(dot + 1)), value, place};
    const name_slot *old = section->entries ? name_find(&file->names, section, entry.key) : NULL;
    if (!old) {
        return add_entry(file, section, entry, error);
    }
    section->entries[old->index] = entry;
    return TN_OK;
}
