#include "collider.h"

#include "bounds.h"
#include "common/math/convex_hull.h"

#define FEW_SHAPES 8u

/* Its key is the points that it was given. */
typedef struct shared_hull {
    interned shared;
    tn_convex *convex;
    void *memory;
    const polytope *prepared;
} shared_hull;

static void give_back_hull(shape_library *library, shared_hull *hull)
{
    if (hull->shared.users == 1) {
        library->host->release(library->host, hull->convex);
        library->host->release(library->host, hull->memory);
    }
    intern_give_back(library->host, &library->hulls, &hull->shared);
}

static tn_status take_hull(shape_library *library, shape_source *source, tn_error *error)
{
    const tn_host *host = library->host;
    const tn_convex *given = &source->given;
    shared_hull *hull = source->hull =
        intern_take(host, &library->hulls, given->vertices, given->vertex_count * sizeof(tn_vec3),
                    sizeof *hull);
    if (!hull || hull->prepared) {
        return hull ? TN_OK : tn_fail_memory(error);
    }
    const tn_status status =
        polytope_from_points(host, given->vertices, given->vertex_count, &hull->convex, error);
    if (status != TN_OK) {
        return status;
    }
    if (!(hull->memory = host->allocate(host, polytope_bytes(hull->convex)))) {
        return tn_fail_memory(error);
    }
    hull->prepared = polytope_prepare(hull->convex, hull->memory);
    return TN_OK;
}

static tn_status complete_shape(shape_library *library, collider *made, uint32_t index,
                                tn_error *error)
{
    tn_shape *shape = &made->shapes[index];
    shape_source *source = &made->sources[index];
    tn_status status = shape_check(shape, &library->rules, error);
    if (status != TN_OK) {
        return status;
    }
    *shape = shape_tidy(shape);
    if (shape->kind == TN_SHAPE_CONVEX && (status = take_hull(library, source, error)) == TN_OK) {
        shape->convex = source->hull->convex;
    } else if (shape->kind == TN_SHAPE_MESH && library->mesh_worlds) {
        status = library->mesh_worlds->make(library->host, &source->given, shape,
                                            &source->triangles, error);
    }
    const uint32_t contents = library->mesh_worlds ? TN_MASK_ALL : TN_CONTENTS_SOLID;
    part_set *set = &made->parts;
    const uint32_t first = set->parts.count;
    if (status == TN_OK &&
        !parts_add_shape(library->host, set, shape, source->hull ? source->hull->prepared : NULL,
                         contents)) {
        return tn_fail_memory(error);
    }
    for (uint32_t i = first; i < set->parts.count; i++) {
        set->parts.items[i].shape = index & MOST_SHAPES;
    }
    return status;
}

/* False when memory runs out. */
static bool keep_finish(const tn_host *host, collider *made, uint32_t index, shape_finish finish)
{
    const uint64_t count = made->shape_count;
    if (finish.material && !made->materials) {
        made->materials = (const char **)host->allocate(host, count * sizeof(char *));
    }
    if (finish.has_surface && !made->surfaces) {
        made->surfaces = host->allocate(host, count * sizeof(tn_surface));
    }
    if (made->materials) {
        made->materials[index] = finish.material;
    }
    if (made->surfaces) {
        made->surfaces[index] = finish.surface;
    }
    return (made->materials || !finish.material) && (made->surfaces || !finish.has_surface);
}

static bool prepare_for_queries(const shape_library *library, collider *made)
{
    const tn_host *host = library->host;
    const uint32_t count = made->shape_count;
    tn_bounds *bounds = host->allocate(host, count * sizeof *bounds);
    for (uint32_t i = 0; bounds && i < count; i++) {
        bounds[i] = shape_bounds(&made->shapes[i], made->shapes[i].offset);
    }
    const bool fits =
        bounds && (count <= FEW_SHAPES || (made->shape_tree = tree_build(host, bounds, count)));
    if (fits) {
        made->mass = mass_distribute(made->shapes, bounds, count, made->shape_tree, host->metre);
    }
    host->release(host, bounds);
    return fits;
}

static tn_status build(shape_library *library, collider *made, tn_error *error)
{
    const tn_host *host = library->host;
    byte_reader reader = byte_reader_over(made->shared.key, made->shared.size);
    const uint32_t count = shapes_read_count(&reader);
    if (count == 0 || count > MOST_SHAPES) {
        return count ? tn_fail(error, TN_BAD_INPUT, "a body has at most %u shapes", MOST_SHAPES)
                     : tn_fail(error, TN_BAD_INPUT, "a body needs at least one shape");
    }
    if (!(made->shapes = host->allocate(host, count * (sizeof(tn_shape) + sizeof(shape_source))))) {
        return tn_fail_memory(error);
    }
    made->sources = (shape_source *)(made->shapes + count);
    made->shape_count = count;
    made->serial = ++library->last_serial;
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < count && status == TN_OK; i++) {
        shape_finish finish;
        made->shapes[i] =
            shape_read(&reader, library->rules.worlds, &made->sources[i].given, &finish);
        status = keep_finish(host, made, i, finish) ? complete_shape(library, made, i, error)
                                                    : tn_fail_memory(error);
    }
    if (status == TN_OK && (!parts_finish(host, &made->parts) ||
                            (library->mesh_worlds && !prepare_for_queries(library, made)))) {
        status = tn_fail_memory(error);
    }
    return status;
}

static void let_go(shape_library *library, collider *shapes)
{
    if (!shapes) {
        return;
    }
    const tn_host *host = library->host;
    if (shapes->shared.users == 1) {
        for (uint32_t i = 0; i < shapes->shape_count; i++) {
            if (shapes->sources[i].hull) {
                give_back_hull(library, shapes->sources[i].hull);
            }
            if (shapes->sources[i].triangles) {
                library->mesh_worlds->destroy(shapes->sources[i].triangles);
            }
        }
        parts_release(host, &shapes->parts);
        host->release(host, shapes->shape_tree);
        host->release(host, shapes->shapes);
        host->release(host, (void *)shapes->materials);
        host->release(host, shapes->surfaces);
    }
    intern_give_back(host, &library->colliders, &shapes->shared);
}

static tn_status take_by_key(shape_library *library, const void *key, uint64_t size,
                             collider **taken, tn_error *error)
{
    collider *found = intern_take(library->host, &library->colliders, key, size, sizeof *found);
    const tn_status status = !found          ? tn_fail_memory(error)
                             : found->shapes ? TN_OK
                                             : build(library, found, error);
    if (status != TN_OK) {
        let_go(library, found);
    }
    *taken = status == TN_OK ? found : NULL;
    return status;
}

typedef struct key_writer {
    shape_library *library;
    bool failed;
} key_writer;

static void append_to_key(const tn_sink *sink, const void *bytes, uint64_t count)
{
    key_writer *writer = sink->self;
    shape_library *library = writer->library;
    writer->failed =
        writer->failed || !ARRAY_RESERVE(library->host, &library->key, library->key.count + count);
    if (!writer->failed) {
        memcpy(library->key.items + library->key.count, bytes, count);
        library->key.count += (uint32_t)count;
    }
}

tn_status collider_take(shape_library *library, const tn_shape *shapes, shape_finishes finishes,
                        uint32_t count, collider **taken, tn_error *error)
{
    *taken = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (shape_check(&shapes[i], &library->rules, error) != TN_OK) {
            return TN_BAD_INPUT;
        }
    }
    key_writer writer = {library, false};
    const tn_sink sink = {sizeof sink, TN_STATE_SNAPSHOT, &writer, append_to_key};
    library->key.count = 0;
    shapes_write(&sink, shapes, finishes, count, library->rules.worlds);
    return writer.failed
               ? tn_fail_memory(error)
               : take_by_key(library, library->key.items, library->key.count, taken, error);
}

tn_status collider_read(shape_library *library, byte_reader *reader, collider **taken,
                        tn_error *error)
{
    const byte_reader key = shapes_pass(reader, library->rules.worlds);
    *taken = NULL;
    return reader->failed ? tn_fail(error, TN_BAD_INPUT, "a body's shapes are damaged")
                          : take_by_key(library, key.next, key.left, taken, error);
}

void collider_write(const shape_library *library, const collider *shapes, const tn_sink *sink)
{
    const shape_finishes finishes = {shapes->materials, shapes->surfaces};
    write_u32(sink, shapes->shape_count);
    for (uint32_t i = 0; i < shapes->shape_count; i++) {
        tn_shape shape = shapes->shapes[i];
        shape.convex = &shapes->sources[i].given;
        shape_write(sink, &shape, finish_at(finishes, i), library->rules.worlds);
    }
}

void collider_give_back(shape_library *library, collider *shapes)
{
    const bool is_kept = shapes && shapes->shared.users == 1 && shapes->shape_count == 1 &&
                         shapes->parts.parts.count == 1 && !shapes->shapes->convex &&
                         !shapes->shapes->world;
    if (is_kept) {
        collider **oldest = &library->recent[library->recent_count++ % TN_COUNT(library->recent)];
        let_go(library, *oldest);
        *oldest = shapes;
    } else {
        let_go(library, shapes);
    }
}

void collider_overlap(const collider *shapes, tn_bounds bounds,
                      bool (*visit)(void *context, uint32_t shape), void *context)
{
    if (shapes->shape_tree) {
        tree_overlap(shapes->shape_tree, bounds, visit, context);
        return;
    }
    for (uint32_t i = 0; i < shapes->shape_count && visit(context, i);) {
        i++;
    }
}

convex_part collider_part(const collider *shapes, uint32_t shape)
{
    const shared_hull *hull = shapes->sources[shape].hull;
    return part_of_shape(&shapes->shapes[shape], hull ? hull->prepared : NULL);
}

/* A group's record ends with its world's number and its own. */
static void renumber(const world_list *worlds, const collider *shapes)
{
    byte_reader reader = byte_reader_over(shapes->shared.key, shapes->shared.size);
    tn_convex arrays;
    shape_finish finish;
    (void)shapes_read_count(&reader);
    for (uint32_t i = 0; i < shapes->shape_count; i++) {
        if (shape_read(&reader, worlds, &arrays, &finish).kind == TN_SHAPE_GROUP) {
            const uint32_t world = world_list_find(worlds, shapes->shapes[i].world);
            const uint64_t end = shapes->shared.size - reader.left;
            memcpy(shapes->shared.key + end - 2 * sizeof world, &world, sizeof world);
        }
    }
}

void library_renumber_worlds(shape_library *library)
{
    for (uint32_t i = 0; i < library->colliders.buckets.count; i++) {
        for (interned *item = library->colliders.buckets.items[i]; item; item = item->next) {
            renumber(library->rules.worlds, (collider *)item);
        }
    }
    intern_rehash(&library->colliders);
}

void library_release(shape_library *library)
{
    for (uint32_t i = 0; i < TN_COUNT(library->recent); i++) {
        let_go(library, library->recent[i]);
        library->recent[i] = NULL;
    }
    ARRAY_RELEASE(library->host, &library->colliders.buckets);
    ARRAY_RELEASE(library->host, &library->hulls.buckets);
    ARRAY_RELEASE(library->host, &library->key);
}
