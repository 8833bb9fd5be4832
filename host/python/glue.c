#include "glue.h"

#include <stdlib.h>

static void append(glue_buffer *buffer, const void *bytes, uint64_t count)
{
    if (!buffer->lacks_memory && count > buffer->capacity - buffer->size) {
        buffer->capacity = 2 * (buffer->size + count);
        char *larger = realloc(buffer->bytes, buffer->capacity);
        buffer->lacks_memory = !larger;
        buffer->bytes = larger ? larger : buffer->bytes;
    }
    if (!buffer->lacks_memory && count > 0) {
        memcpy(buffer->bytes + buffer->size, bytes, count);
        buffer->size += count;
    }
}

static void append_text(glue_buffer *buffer, const char *text)
{
    append(buffer, text, strlen(text) + 1);
}

static void append_state(const tn_sink *sink, const void *bytes, uint64_t count)
{
    append(sink->self, bytes, count);
}

void glue_save(const tn_sim *sim, uint32_t purpose, glue_buffer *buffer)
{
    tn_sim_save(sim, &(tn_sink){sizeof(tn_sink), purpose, buffer, append_state});
}

void glue_log(void *buffer, uint32_t level, const char *message)
{
    append(buffer, level == TN_LOG_WARNING ? "W" : "N", 1);
    append_text(buffer, message);
}

static void append_setting(void *buffer, const tn_setting_report *report)
{
    if (report->key && report->value) {
        append_text(buffer, report->section->kind->name);
        append_text(buffer, report->section->name);
        append_text(buffer, report->key);
        append_text(buffer, report->value);
    }
}

void glue_list_settings(const tn_sim *sim, glue_buffer *buffer)
{
    tn_sim_visit_settings(sim, append_setting, buffer);
}

void glue_empty(glue_buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (glue_buffer){0};
}
