#include "copies.h"

static void *items_of(const array_handle *array)
{
    void *items = NULL;
    memcpy(&items, array->items, sizeof items);
    return items;
}

void copies_write(const tn_sink *sink, const array_handle *arrays)
{
    for (const array_handle *array = arrays; array->items; array++) {
        write_u32(sink, *array->count);
        if (*array->count > 0) {
            sink->write(sink, items_of(array), *array->count * array->item_size);
        }
    }
}

bool copies_reserve(byte_reader *reader, const tn_host *host, const array_handle *arrays)
{
    for (const array_handle *array = arrays; array->items; array++) {
        const uint32_t count = read_u32(reader);
        if (read_bytes(reader, count * array->item_size) && count > *array->capacity &&
            !array_grow(host, array->items, array->capacity, count, array->item_size)) {
            return false;
        }
    }
    return true;
}

void copies_read(byte_reader *reader, const array_handle *arrays)
{
    for (const array_handle *array = arrays; array->items; array++) {
        *array->count = read_u32(reader);
        if (*array->count > 0) {
            read_copy(reader, items_of(array), *array->count * array->item_size);
        }
    }
}

uint32_t copies_read_run(void *items, const uint8_t *copy, uint32_t first, uint32_t end,
                         size_t item_size)
{
    if (end > first) {
        memcpy((uint8_t *)items + first * item_size, copy + first * item_size,
               (end - first) * item_size);
    }
    return end;
}

tn_status copies_check(const tn_chunk *chunk, const tn_host *host, const array_handle *arrays,
                       tn_error *error)
{
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    if (!copies_reserve(&reader, host, arrays)) {
        return tn_fail_memory(error);
    }
    return reader.failed || reader.left ? tn_fail(error, TN_BAD_INPUT, "the checkpoint is damaged")
                                        : TN_OK;
}

void copies_commit(const tn_chunk *chunk, const array_handle *arrays)
{
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    copies_read(&reader, arrays);
}

void batch_flush(write_batch *batch)
{
    batch->sink->write(batch->sink, batch->bytes, batch->used);
    batch->used = 0;
}
