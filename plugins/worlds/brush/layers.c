#include "layers.h"

#include "common/io/number.h"

static bool read_id(const draft *entity, const char *key, int64_t *id)
{
    const char *text = draft_value(entity, key);
    return text && number_parse_integer(span_of(text), id);
}

/* Where the id is in the list, or would be. */
static uint32_t place_of(const omitted_layers *omitted, int64_t id)
{
    uint32_t low = 0;
    for (uint32_t high = omitted->ids.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        low = omitted->ids.items[middle] < id ? middle + 1 : low;
        high = low > middle ? high : middle;
    }
    return low;
}

static void remember(importer *import, omitted_layers *omitted, int64_t id)
{
    const uint32_t at = place_of(omitted, id);
    IMPORT_PUSH(import, &omitted->ids, id);
    if (import_ok(import)) {
        int64_t *ids = omitted->ids.items;
        memmove(ids + at + 1, ids + at, (omitted->ids.count - 1 - at) * sizeof *ids);
        ids[at] = id;
    }
}

bool layers_omit_draft(importer *import, omitted_layers *omitted)
{
    const draft *entity = &import->draft;
    bool omits = draft_value_is(entity, "_tb_layer_omit_from_export", "1");
    int64_t id = 0;
    if (draft_value_is(entity, "classname", "worldspawn")) {
        omitted->has_default = omits;
    } else if (read_id(entity, "_tb_group", &id) || read_id(entity, "_tb_layer", &id)) {
        const uint32_t at = place_of(omitted, id);
        omits = at < omitted->ids.count && omitted->ids.items[at] == id;
    } else if (!draft_value_is(entity, "_tb_type", "_tb_layer")) {
        omits = omitted->has_default;
    }
    if (omits && read_id(entity, "_tb_id", &id)) {
        remember(import, omitted, id);
    }
    return omits;
}
