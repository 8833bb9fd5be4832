#include "accessors.h"

#include "buffers.h"

enum {
    SIGNED_BYTE = 5120,
    UNSIGNED_BYTE = 5121,
    SIGNED_SHORT = 5122,
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126
};

double accessor_read(const accessor *values, uint32_t index, uint32_t component)
{
    const uint8_t *at =
        values->bytes + (size_t)index * values->stride + (size_t)component * values->type_size;
    uint32_t bits = 0;
    for (uint32_t i = 0; values->bytes && i < values->type_size; i++) {
        bits |= (uint32_t)at[i] << 8 * i;
    }
    if (values->type == FLOAT) {
        float number;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    const double range = (double)(UINT64_C(1) << 8 * values->type_size);
    const bool is_signed = values->type == SIGNED_BYTE || values->type == SIGNED_SHORT;
    const double most = (is_signed ? range / 2 : range) - 1;
    const double number = bits > most ? bits - range : bits;
    return values->normalised ? greater(number / most, -1) : number;
}

static accessor of_type(document *file, entry from, uint32_t count)
{
    static const uint32_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
    accessor values = {.count = count, .type = entry_whole(file, from, "componentType", 0)};
    values.type_size =
        values.type >= SIGNED_BYTE && values.type <= FLOAT ? sizes[values.type - SIGNED_BYTE] : 0;
    if (values.type_size == 0) {
        document_refuse(file, from, "%u is no \"componentType\" of glTF's", values.type);
    }
    return values;
}

/* Points the accessor at the view that `from` names. */
static bool locate(document *file, entry from, accessor *values, uint32_t value_size)
{
    const entry view = entry_link(file, from, "bufferView", file->views);
    if (!view.json) {
        return document_refuse(file, from, "its sparse values name no \"bufferView\"");
    }
    const byte_run bytes = view_bytes(file, view);
    const uint64_t offset = entry_whole(file, from, "byteOffset", 0);
    const uint32_t stride = entry_whole(file, view, "byteStride", 0);
    values->stride = stride ? stride : value_size;
    if (values->stride < value_size || values->stride > UINT16_MAX) {
        return document_refuse(file, view,
                               "a \"byteStride\" of %u does not suit values of %u bytes", stride,
                               value_size);
    }
    const uint64_t end = offset + (uint64_t)(values->count - 1) * values->stride + value_size;
    if (end > bytes.size) {
        return document_refuse(file, from, "it ends at byte %llu of a view of %llu",
                               (unsigned long long)end, (unsigned long long)bytes.size);
    }
    values->bytes = bytes.start + offset;
    return document_ok(file);
}

/* Makes a copy in which the sparse values replace the others. */
static void apply_sparse(document *file, entry sparse, accessor *values, uint32_t value_size)
{
    const entry listed = entry_object(file, sparse, "indices");
    accessor places = of_type(file, listed, entry_whole(file, sparse, "count", 0));
    accessor changes = {.count = places.count};
    if (places.count == 0 || !locate(file, listed, &places, places.type_size) ||
        !locate(file, entry_object(file, sparse, "values"), &changes, value_size) ||
        !document_spend(file, sparse, ((uint64_t)values->count + places.count) / 3)) {
        return;
    }
    uint8_t *dense = document_allocate(file, (uint64_t)values->count * value_size);
    if (!dense) {
        return;
    }
    for (size_t i = 0; i < values->count; i++) {
        memcpy(dense + i * value_size, values->bytes + i * values->stride, value_size);
    }
    for (uint32_t i = 0; i < places.count; i++) {
        const double place = accessor_read(&places, i, 0);
        if (!(place >= 0 && place < values->count)) {
            document_refuse(file, sparse, "its sparse index %g is not among its %u values", place,
                            values->count);
            return;
        }
        memcpy(dense + (size_t)place * value_size, changes.bytes + (size_t)i * changes.stride,
               value_size);
    }
    values->bytes = dense;
    values->stride = value_size;
}

accessor accessor_open(document *file, entry from, const char *key, uint32_t components)
{
    static const uint8_t zeros[4 * sizeof(float)];
    const entry listed = entry_link(file, from, key, file->accessors);
    if (!listed.json) {
        return (accessor){0};
    }
    const char *wanted = components == 1 ? "SCALAR" : components == 3 ? "VEC3" : "VEC4";
    if (strcmp(entry_text(file, listed, "type"), wanted) != 0) {
        document_refuse(file, listed, "as \"%s\" its \"type\" must be %s", key, wanted);
    }
    accessor values = of_type(file, listed, entry_whole(file, listed, "count", 0));
    values.normalised = entry_switch(file, listed, "normalized");
    values.bytes = zeros;
    const uint32_t value_size = components * values.type_size;
    if (values.count > 0 && entry_has(listed, "bufferView")) {
        locate(file, listed, &values, value_size);
    }
    const entry sparse = entry_object(file, listed, "sparse");
    if (sparse.json) {
        apply_sparse(file, sparse, &values, value_size);
    }
    return document_ok(file) ? values : (accessor){0};
}
