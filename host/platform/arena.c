#include "arena.h"

#include "pages.h"

enum {
    FIRST_BLOCK_BYTES = 496,
    BLOCK_BYTES = 16384,
    ARENA_ALIGNMENT = 16,
    FIRST_CAPACITY = 4,
};

void *memory_allocate(const tn_sim_options *options, uint64_t size)
{
    size = size ? size : 1;
    if (size > PTRDIFF_MAX) {
        return NULL;
    }
    if (!options->allocate) {
        return pages_allocate(size);
    }
    void *memory = options->allocate(options->context, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void memory_release(const tn_sim_options *options, void *memory)
{
    if (memory && options->release) {
        options->release(options->context, memory);
    } else if (memory) {
        pages_release(memory);
    }
}

void *arena_allocate(memory_arena *arena, size_t size)
{
    size = (size / ARENA_ALIGNMENT + 1) * ARENA_ALIGNMENT;
    if (size > arena->left) {
        /* A block begins with the address of the one before it. */
        const size_t usual = arena->newest_block ? BLOCK_BYTES : FIRST_BLOCK_BYTES;
        const size_t room = size > usual ? size : usual;
        void **block = memory_allocate(arena->options, ARENA_ALIGNMENT + room);
        if (!block) {
            return NULL;
        }
        *block = arena->newest_block;
        arena->newest_block = block;
        arena->next = (char *)block + ARENA_ALIGNMENT;
        arena->left = room;
    }
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

char *arena_text(memory_arena *arena, const char *text, size_t length)
{
    char *copy = arena_allocate(arena, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *arena_format(memory_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it has just been started
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : arena_allocate(arena, (size_t)length + 1);
    if (text) {
        va_start(arguments, format);
        (void)vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

void *arena_extend(memory_arena *arena, void *items, uint32_t count, size_t item_size)
{
    if (count == 0) {
        return arena_allocate(arena, FIRST_CAPACITY * item_size);
    }
    const bool full = count >= FIRST_CAPACITY && (count & (count - 1)) == 0;
    if (!full) {
        return items;
    }
    void *larger = arena_allocate(arena, 2 * item_size * count);
    return larger ? memcpy(larger, items, item_size * count) : NULL;
}

void arena_release(memory_arena *arena)
{
    for (void **block = arena->newest_block; block;) {
        void **older = *block;
        memory_release(arena->options, block);
        block = older;
    }
    *arena = (memory_arena){.options = arena->options};
}
