/* A body has one filter, and a file's colliders each have their own. So a body whose
 * colliders differ becomes several, one for each filter, which are welded together if it is
 * dynamic.
 *
 * Nothing would keep a kinematic body's layers with it as a game moves it, and a sensor's would
 * each raise their own events. Those two stay whole. */
#include "import.h"

static bool are_same(filter_bits a, filter_bits b)
{
    return a.category == b.category && a.mask == b.mask;
}

/* The body that has the shapes of that filter, which is made if need be; NULL after a failure. */
static file_body *layer_for(importer *import, uint32_t whole, filter_bits filter)
{
    file_objects *objects = import->objects;
    file_body *first = &objects->bodies.items[whole];
    for (uint32_t i = 0; i < first->layer_count; i++) {
        file_body *layer = &objects->bodies.items[first->first_layer + i];
        if (are_same((filter_bits){layer->body.category, layer->body.mask}, filter)) {
            return layer;
        }
    }
    file_body layer = {first->from, first->body, .whole = whole, .carrier = NO_BODY};
    layer.body.category = filter.category;
    layer.body.mask = filter.mask;
    first->first_layer = objects->bodies.count - first->layer_count++;
    return DOCUMENT_PUSH(&import->file, &objects->bodies, layer)
               ? &objects->bodies.items[objects->bodies.count - 1]
               : NULL;
}

static void swap_shapes(file_body *item, uint32_t a, uint32_t b)
{
    const tn_shape shape = item->shapes.items[a];
    const char *material = item->materials.items[a];
    item->shapes.items[a] = item->shapes.items[b];
    item->materials.items[a] = item->materials.items[b];
    item->shapes.items[b] = shape;
    item->materials.items[b] = material;
}

static void warn_of_union(const document *file, const file_body *item)
{
    for (uint32_t i = 1; i < item->filters.count; i++) {
        if (!are_same(item->filters.items[i], item->filters.items[0])) {
            tn_log(
                file->host, TN_LOG_WARNING,
                "%s: nodes[%u] \"%s\": its shapes have different filters, and each will meet what "
                "any of them does; make a %s for each filter",
                file->path, item->from.node, item->from.name,
                item->body.kind == TN_BODY_SENSOR ? "trigger" : "kinematic body");
            return;
        }
    }
}

void import_layers(importer *import, uint32_t index)
{
    document *file = &import->file;
    file_body *item = &import->objects->bodies.items[index];
    item->own_shape_count = item->shapes.count;
    if (item->filters.count == 0) {
        return;
    }
    if (item->body.kind == TN_BODY_KINEMATIC || item->body.kind == TN_BODY_SENSOR) {
        warn_of_union(file, item);
        return;
    }
    const filter_bits own = item->filters.items[0];
    item->body.category = own.category;
    item->body.mask = own.mask;
    item->own_shape_count = 0;
    for (uint32_t i = 0; i < item->shapes.count && document_ok(file); i++) {
        if (are_same(item->filters.items[i], own)) {
            swap_shapes(item, item->own_shape_count++, i);
            continue;
        }
        file_body *layer = layer_for(import, index, item->filters.items[i]);
        item = &import->objects->bodies.items[index];
        if (layer && DOCUMENT_PUSH(file, &layer->shapes, item->shapes.items[i])) {
            DOCUMENT_PUSH(file, &layer->materials, item->materials.items[i]);
            layer->own_shape_count++;
        }
    }
}
