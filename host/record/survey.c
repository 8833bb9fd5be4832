#include "survey.h"

#include <errno.h>
#include <stdlib.h>

#include "platform/checksum.h"
#include "platform/disk.h"

#define FIRST_READ 65536u

static tn_status unreadable(tn_error *error)
{
    return tn_fail(error, TN_BAD_INPUT, "cannot read it: %s", strerror(errno));
}

/* Stops early at what is no recording, since that may have no end. */
static tn_status read_all(FILE *file, uint8_t **bytes, size_t *size, tn_error *error)
{
    for (size_t capacity = FIRST_READ;; capacity *= 2) {
        uint8_t *larger = realloc(*bytes, capacity);
        if (!larger) {
            return tn_fail_memory(error);
        }
        *bytes = larger;
        *size += fread(larger + *size, 1, capacity - *size, file);
        if (*size < capacity || !tape_has_magic(larger, *size)) {
            return ferror(file) ? unreadable(error) : TN_OK;
        }
    }
}

static bool count_checkpoint(survey *found)
{
    const uint32_t count = found->checkpoint_count;
    if ((count & (count - 1)) == 0) {
        kept_checkpoint *larger =
            realloc(found->checkpoints, (count ? 2 * (size_t)count : 1) * sizeof *larger);
        if (!larger) {
            return false;
        }
        found->checkpoints = larger;
    }
    found->checkpoints[found->checkpoint_count++] = (kept_checkpoint){0};
    return true;
}

static void take_note(survey *found, tape *from, const entry *item)
{
    switch (item->kind) {
    case ENTRY_INI:
        found->ini_path = item->texts[0];
        found->ini = item->bytes;
        found->ini_size = item->byte_count;
        break;
    case ENTRY_OVERRIDE:
        from->out_of_memory |= !roster_add(&found->overrides, item->texts[0]);
        break;
    case ENTRY_VERSION:
        from->out_of_memory |= !roster_add(&found->versions, item->texts[0]) ||
                               !roster_add(&found->versions, item->texts[1]);
        break;
    case ENTRY_PLUGIN:
        from->failed |= found->plugin_count == TN_MOST_PLUGINS;
        if (!from->failed) {
            found->plugins[found->plugin_count++] =
                (tn_plugin_hash){.plugin = item->texts[0], .version = item->word};
        }
        break;
    case ENTRY_DECLARATION:
        from->out_of_memory |= !declare_call(
            &found->known, (call_name){item->texts[0], item->texts[1], item->texts[2]});
        break;
    case ENTRY_TICK:
    case ENTRY_COMPARE:
        found->ticks += item->kind == ENTRY_TICK;
        from->failed |= item->word != found->plugin_count;
        break;
    case ENTRY_CHECKPOINT:
        from->out_of_memory |= !count_checkpoint(found);
        break;
    case ENTRY_ROLLBACK:
        from->failed |= item->word == 0 || item->word > found->checkpoint_count;
        if (!from->failed) {
            found->checkpoints[item->word - 1].rollbacks++;
        }
        break;
    default:
        break;
    }
}

/* Shortens a recording that was cut to its last good seal. */
static tn_status trim_to_a_seal(survey *found, tn_error *error)
{
    tape from = found->entries;
    numbering known = {0};
    const uint8_t *summed = found->bytes, *end = NULL;
    uint64_t sum = CHECKSUM_START;
    while (from.left > 0 && !from.failed && !from.out_of_memory) {
        const uint8_t *start = from.next;
        entry item;
        tape_entry(&from, &known, &item);
        if (!from.failed && item.kind == ENTRY_DECLARATION) {
            from.out_of_memory |=
                !declare_call(&known, (call_name){item.texts[0], item.texts[1], item.texts[2]});
        } else if (!from.failed && item.kind == ENTRY_SEAL) {
            sum = checksum_add(sum, summed, (uint64_t)(start - summed));
            summed = start;
            from.failed = sum != item.numbers[0];
            end = from.failed ? end : from.next;
        }
    }
    tape_drop_scraps(&from);
    numbering_release(&known);
    found->entries.left = end ? (uint64_t)(end - found->entries.next) : 0;
    return from.out_of_memory ? tn_fail_memory(error)
           : end              ? TN_OK
                 : tn_fail(error, TN_BAD_INPUT, "the recording is truncated before its first tick");
}

static tn_status go_through(survey *found, tn_error *error)
{
    tape from = found->entries;
    const uint8_t *start = from.next;
    entry item = {0};
    while (from.left > 0 && !from.failed && !from.out_of_memory) {
        start = from.next;
        tape_entry(&from, &found->known, &item);
        if (!from.failed) {
            take_note(found, &from, &item);
        }
    }
    tape_drop_scraps(&from);
    if (from.out_of_memory) {
        return tn_fail_memory(error);
    }
    if (from.failed || !found->ini_path ||
        item.kind != (from.is_cut ? ENTRY_SEAL : ENTRY_COMPARE)) {
        return tn_fail(error, TN_BAD_INPUT,
                       "the entry at byte %td makes no sense; the recording is damaged or from a "
                       "newer Tenon",
                       start - found->bytes);
    }
    return TN_OK;
}

tn_status survey_read(survey *found, const char *path, tn_error *error)
{
    FILE *file = file_open(path, "r");
    if (!file) {
        return unreadable(error);
    }
    size_t size = 0;
    tn_status status = read_all(file, &found->bytes, &size, error);
    (void)fclose(file);
    status = status == TN_OK ? tape_open(&found->entries, found->bytes, size, error) : status;
    status = status == TN_OK && found->entries.is_cut ? trim_to_a_seal(found, error) : status;
    return status == TN_OK ? go_through(found, error) : status;
}

void survey_release(survey *found)
{
    for (uint32_t i = 0; i < found->checkpoint_count; i++) {
        free(found->checkpoints[i].bytes);
    }
    free(found->checkpoints);
    numbering_release(&found->known);
    roster_release(&found->overrides);
    roster_release(&found->versions);
    free(found->home);
    free(found->bytes);
}
