#include "surfaces.h"

#include "common/shape/piece_material.h"
#include "waking.h"

#define NO_MATERIAL UINT32_MAX

static tn_surface surface_in_metres(const struct adapter *adapter, tn_surface surface)
{
    surface.velocity = tn_scale(surface.velocity, adapter->unit);
    return surface;
}

static void note_features(struct adapter *adapter, const tn_surface *surface)
{
    adapter->has_surfaces = true;
    adapter->has_belts |= tn_dot(surface->velocity, surface->velocity) > 0;
    adapter->resists_rolling |= surface->rolling_resistance > 0;
}

shape_record record_of_group(const tn_shape *shape, uint32_t first_source)
{
    const tn_geometry *level = shape->world->geometry(shape->world);
    return (shape_record){level, &level->groups[shape->group], shape->offset.rotation, first_source,
                          tn_surface_unset()};
}

bool list_shape_records(const struct adapter *adapter, const tn_body *body, shape_records *records)
{
    const tn_surface *surfaces = TN_HAS(tn_body, body, surfaces) ? body->surfaces : NULL;
    bool is_plain = !surfaces;
    for (uint32_t i = 0; i < body->shape_count; i++) {
        is_plain &= body->shapes[i].kind != TN_SHAPE_GROUP;
    }
    if (is_plain) {
        return true;
    }
    if (!ARRAY_RESERVE(adapter->host, records, body->shape_count)) {
        return false;
    }
    for (uint32_t source = 0; records->count < body->shape_count; records->count++) {
        const tn_shape *shape = &body->shapes[records->count];
        shape_record *record = &records->items[records->count];
        *record = shape->kind == TN_SHAPE_GROUP ? record_of_group(shape, source)
                                                : (shape_record){.first_source = source};
        record->surface =
            surfaces ? surface_in_metres(adapter, surfaces[records->count]) : tn_surface_unset();
        source += outline_source_count(shape);
    }
    return true;
}

void replace_shape_records(struct adapter *adapter, proxy *body, shape_records records)
{
    ARRAY_RELEASE(adapter->host, &body->shapes);
    body->shapes = records;
    body->surfaces_stale = records.count > 0;
    for (uint32_t i = 0; i < records.count; i++) {
        if (!tn_surface_is_unset(records.items[i].surface)) {
            note_features(adapter, &records.items[i].surface);
        }
    }
}

bool resurface_body(struct adapter *adapter, uint32_t index)
{
    proxy *body = &adapter->proxies.items[index];
    body->surfaces_stale =
        body->surfaces_stale && !engine_resurface(adapter->engine, body->handle, index, true);
    return !body->surfaces_stale;
}

/* A restore changes them without a word, so they are compared in every step. */
static bool copy_surfaces(struct adapter *adapter, loaded_world *loaded, const tn_surface *given)
{
    const size_t size = given ? loaded->level->material_count * sizeof *given : 0;
    if (size == 0
            ? loaded->surfaces.count == 0
            : loaded->surfaces.count > 0 && memcmp(loaded->surfaces.items, given, size) == 0) {
        return false;
    }
    loaded->surfaces.count = given ? loaded->level->material_count : 0;
    for (uint32_t i = 0; i < loaded->surfaces.count; i++) {
        loaded->surfaces.items[i] = given[i];
        note_features(adapter, &given[i]);
    }
    return true;
}

static void mark_groups_stale(struct adapter *adapter, const tn_geometry *level)
{
    for (uint32_t index = LEVEL_INDEX + 1; index < adapter->proxies.count; index++) {
        proxy *body = &adapter->proxies.items[index];
        for (uint32_t i = 0; i < body->shapes.count; i++) {
            if (body->shapes.items[i].level == level) {
                body->surfaces_stale = true;
                stir(adapter, index);
            }
        }
    }
}

bool take_level_surfaces(struct adapter *adapter, const tn_step_request *request)
{
    proxy *level = &adapter->proxies.items[LEVEL_INDEX];
    const bool has_new_friction = level->friction != request->world_friction;
    level->friction = request->world_friction;
    bool fits = true;
    for (uint32_t i = 0; i < adapter->worlds.count; i++) {
        loaded_world *loaded = &adapter->worlds.items[i];
        if (copy_surfaces(adapter, loaded, request->surfaces ? request->surfaces[i] : NULL)) {
            loaded->is_stale = loaded->has_had_surfaces = true;
            mark_groups_stale(adapter, loaded->level);
        }
        loaded->is_stale = (loaded->is_stale || has_new_friction) &&
                           !engine_resurface(adapter->engine, loaded->handle, LEVEL_INDEX,
                                             loaded->has_had_surfaces);
        fits &= !loaded->is_stale;
    }
    for (uint32_t i = 0; request->surfaces_changed && i < adapter->proxies.count; i++) {
        if (adapter->proxies.items[i].kind == TN_BODY_DYNAMIC) {
            wake_body(adapter, i);
        }
    }
    return fits;
}

/* NULL where the body lists none. */
static const shape_record *record_of(const proxy *body, uint32_t source)
{
    if (body->shapes.count == 0 || source == NO_SOURCE) {
        return NULL;
    }
    uint32_t low = 0;
    for (uint32_t high = body->shapes.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(body->shapes.items[middle].first_source <= source ? &low : &high) = middle;
    }
    return &body->shapes.items[low];
}

uint32_t shape_of_source(const struct adapter *adapter, uint32_t index, uint32_t source)
{
    if (index == LEVEL_INDEX || source == NO_SOURCE) {
        return 0;
    }
    const proxy *body = &adapter->proxies.items[index];
    const shape_record *record = record_of(body, source);
    return record ? (uint32_t)(record - body->shapes.items) : source;
}

/* The normal points out of the body, in its axes. */
static uint32_t material_of(const shape_record *record, uint32_t source, tn_vec3 normal)
{
    if (!record || !record->group) {
        return NO_MATERIAL;
    }
    const uint32_t place = source - record->first_source, pieces = record->group->piece_count;
    const uint32_t material = place < pieces ? piece_material(&record->group->pieces[place],
                                                              tn_unrotate(record->rotation, normal))
                                             : place - pieces;
    return material < record->level->material_count ? material : NO_MATERIAL;
}

const char *face_material(const struct adapter *adapter, const contact_sides *sides)
{
    const proxy *body = &adapter->proxies.items[sides->bodies[1]];
    const shape_record *record = record_of(body, sides->sources[1]);
    const uint32_t material =
        material_of(record, sides->sources[1], tn_unrotate(body->pose.rotation, sides->normal));
    return material == NO_MATERIAL ? NULL : record->level->materials[material];
}

tn_surface adapter_surface(const struct adapter *adapter, uint32_t index, uint32_t source,
                           tn_vec3 normal)
{
    const proxy *body = &adapter->proxies.items[index];
    const shape_record *record = record_of(body, source);
    tn_surface surface = {.friction = body->friction, .bounciness = body->bounciness};
    for (uint32_t i = 0; record && record->level && i < adapter->worlds.count; i++) {
        const loaded_world *loaded = &adapter->worlds.items[i];
        const uint32_t material = loaded->level == record->level && loaded->surfaces.count > 0
                                      ? material_of(record, source, normal)
                                      : NO_MATERIAL;
        if (material != NO_MATERIAL) {
            surface = tn_surface_or(surface_in_metres(adapter, loaded->surfaces.items[material]),
                                    surface);
        }
    }
    return record ? tn_surface_or(record->surface, surface) : surface;
}

static tn_surface surface_in_space(const struct adapter *adapter, uint32_t index, uint32_t source,
                                   tn_vec3 normal)
{
    const tn_quat rotation = adapter->proxies.items[index].pose.rotation;
    tn_surface surface = adapter_surface(adapter, index, source, tn_unrotate(rotation, normal));
    surface.velocity = tn_rotate(rotation, surface.velocity);
    return surface;
}

tn_surface adapter_surface_between(const struct adapter *adapter, const contact_sides *sides)
{
    const tn_vec3 normal = sides->normal;
    const tn_surface a =
        surface_in_space(adapter, sides->bodies[0], sides->sources[0], tn_negate(normal));
    const tn_surface b = surface_in_space(adapter, sides->bodies[1], sides->sources[1], normal);
    tn_surface both = tn_surface_between(a, b);
    both.velocity = tn_add_scaled(both.velocity, normal, -tn_dot(both.velocity, normal));
    return both;
}

bool is_on_a_belt(const struct adapter *adapter, uint32_t index)
{
    FOR_TOUCHES(link, adapter, index)
    {
        const contact_sides sides = sides_of_touch(&adapter->touches, link);
        const tn_surface both = adapter_surface_between(adapter, &sides);
        if (both.friction > 0 && tn_dot(both.velocity, both.velocity) > 0) {
            return true;
        }
    }
    return false;
}
