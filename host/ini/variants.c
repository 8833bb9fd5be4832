#include "variants.h"

/* It lies in its own arena. */
typedef struct variant {
    memory_arena arena;
    const void *values;
    uint64_t holders;
} variant;

static void free_variant(const variant *old)
{
    memory_arena arena = old->arena;
    arena_release(&arena);
}

static tn_status make_variant(section_reader *reader, tn_section section, const char *changes,
                              memory_arena *arena, tn_error *error)
{
    memory_arena scratch = {.options = arena->options};
    ini_section *keys = NULL;
    tn_status status = ini_read_keys(&scratch, changes, &keys, error);
    if (status == TN_OK) {
        status = sections_fill(reader, arena, &section, keys->entries, keys->entry_count, error);
    }
    arena_release(&scratch);
    TRY(status);
    variant *made = arena_allocate(arena, sizeof *made);
    const char *text = arena_text(arena, changes, strlen(changes));
    name_slot *slot =
        made && text ? name_add(&reader->variants, reader->context.arena, NULL, text) : NULL;
    if (!slot) {
        return tn_fail_memory(error);
    }
    *made = (variant){*arena, section.values, 0};
    slot->value = made;
    return TN_OK;
}

tn_status variant_hold(section_reader *reader, const char *changes, const void **values,
                       tn_error *error)
{
    const tn_section_kind *kind = sections_own_kind(reader);
    const tn_section *own = reader->sections;
    while (kind && own->kind != kind) {
        own++;
    }
    if (!*changes) {
        *values = kind ? own->values : NULL;
        return TN_OK;
    }
    if (!kind && reader->plugin->section_kind_count == 0) {
        *values = NULL;
        return tn_fail(error, TN_BAD_INPUT, "\"%s\" has no settings", reader->plugin->name);
    }
    if (!name_find(&reader->variants, NULL, changes)) {
        memory_arena arena = {.options = reader->context.arena->options};
        const tn_section base =
            kind ? *own : (tn_section){.kind = reader->plugin->section_kinds, .name = ""};
        const tn_status status = make_variant(reader, base, changes, &arena, error);
        if (status != TN_OK) {
            arena_release(&arena);
            return status;
        }
    }
    variant *held = name_find(&reader->variants, NULL, changes)->value;
    held->holders++;
    *values = held->values;
    return TN_OK;
}

void variant_release(section_reader *reader, const char *changes)
{
    name_slot *slot = name_find(&reader->variants, NULL, changes);
    variant *held = slot ? slot->value : NULL;
    if (held && --held->holders == 0) {
        name_remove(&reader->variants, slot);
        free_variant(held);
    }
}

void variants_clear(section_reader *reader)
{
    for (size_t i = 0; i < reader->variants.capacity; i++) {
        if (reader->variants.slots[i].name) {
            free_variant(reader->variants.slots[i].value);
        }
    }
}
