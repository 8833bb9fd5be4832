/* Telling the user what a level's entities became. Faults in the level are warnings; what is only
 * left out goes in notes, which `tenon check` shows. */
#include "load.h"

enum {
    MOST_WARNINGS = 20,
    MOST_SKIPS = 256,
    NOTE_WIDTH = 160,
};

void warn_about(loader *load, const thing *item, const char *format, ...)
{
    if (load->all->status != TN_OK || item->copy || ++load->warnings > MOST_WARNINGS) {
        return;
    }
    tn_error cause;
    va_list arguments;
    va_start(arguments, format);
    tn_error_write_list(&cause, format, arguments);
    va_end(arguments);
    /* A level's summary begins with where it came from. */
    const char *source = load->level->summary ? load->level->summary : "";
    const char *format_name = strstr(source, ": ");
    const size_t line = strcspn(source, "\n");
    const size_t length = format_name ? (size_t)(format_name - source) : line;
    tn_log(load->all->host, TN_LOG_WARNING, "%.*s: entity %u (%.64s): %s",
           (int)(length < line ? length : line), source, number_of(load->all, item) - load->first,
           item->class_name, cause.message);
}

void count_skipped(loader *load, span what, const char *reason)
{
    if (load->is_on_a_copy) {
        return;
    }
    what = load->skips.count < MOST_SKIPS ? what : span_of("others");
    for (uint32_t i = 0; i < load->skips.count; i++) {
        skipped *known = &load->skips.items[i];
        if (known->what.length == what.length && strcmp(known->reason, reason) == 0 &&
            memcmp(known->what.start, what.start, what.length) == 0) {
            known->count++;
            return;
        }
    }
    have_memory(load->all, ARRAY_PUSH(load->all->host, &load->skips, (skipped){reason, what, 1}));
}

void skip_thing(loader *load, thing *item, const char *reason)
{
    item->kind = KIND_INERT;
    count_skipped(load, span_of(item->class_name), reason);
}

static void report_reason(const loader *load, const char *reason)
{
    char list[2 * NOTE_WIDTH] = "";
    size_t length = 0;
    for (uint32_t i = 0; i < load->skips.count; i++) {
        const skipped *entry = &load->skips.items[i];
        if (strcmp(entry->reason, reason) != 0) {
            continue;
        }
        if (length > NOTE_WIDTH) {
            tn_log(load->all->host, TN_LOG_NOTE, "entities: skipped %s: %s", reason, list);
            length = 0;
        }
        (void)snprintf(list + length, sizeof list - length, "%s%u %.*s", length ? ", " : "",
                       entry->count, SPAN_SHOWN(entry->what));
        length = strlen(list);
    }
    tn_log(load->all->host, TN_LOG_NOTE, "entities: skipped %s: %s", reason, list);
}

void report_level(const loader *load)
{
    const tn_host *host = load->all->host;
    if (load->warnings > MOST_WARNINGS) {
        tn_log(host, TN_LOG_WARNING, "entities: %u more warnings are not shown",
               load->warnings - MOST_WARNINGS);
    }
    uint32_t running = 0;
    for (uint32_t i = 0; i < load->level->entity_count; i++) {
        running += load->all->things.items[load->first + i].kind != KIND_INERT;
    }
    tn_log(host, TN_LOG_NOTE, "entities: running %u of %u by the rules of %s", running,
           load->level->entity_count, load->rules->name);
    for (uint32_t i = 0; i < load->skips.count; i++) {
        uint32_t first = 0;
        while (strcmp(load->skips.items[first].reason, load->skips.items[i].reason) != 0) {
            first++;
        }
        if (first == i) {
            report_reason(load, load->skips.items[i].reason);
        }
    }
}
