/* A level's life, and the parts of it that are not geometry. */
#include "common/base/hash.h"
#include "common/math/simd.h"
#include "queries.h"

#define FIRST_MATERIAL_SLOTS 64u

static void *adopt(level *self, void *block)
{
    if (!block || !ARRAY_PUSH(self->host, &self->copies, block)) {
        self->host->release(self->host, block);
        return NULL;
    }
    return block;
}

static void *keep(level *self, uint64_t size)
{
    return adopt(self, self->host->allocate(self->host, size + 1));
}

void *level_adopt(level_builder *builder, void *block)
{
    return adopt(builder->result, block);
}

void *level_allocate(level_builder *builder, uint64_t size)
{
    return keep(builder->result, size);
}

/* Copies text to `*room` and moves that on. */
static const char *put_text(char **room, const char *text)
{
    const size_t size = strlen(text) + 1;
    const char *copy = memcpy(*room, text, size);
    *room += size;
    return copy;
}

static const char *keep_text(level *self, const char *text)
{
    char *room = keep(self, strlen(text) + 1);
    return room ? put_text(&room, text) : NULL;
}

static void release_group(const tn_host *host, level_group *group)
{
    void *const blocks[] = {
        group->pieces.items,       group->solids.items,          group->blocks.items,
        group->corners.items,      group->vertices.items,        group->planes.items,
        group->faces.items,        group->face_materials.items,  group->face_indices.items,
        group->meshes.items,       group->mesh_vertices.items,   group->mesh_indices.items,
        group->contents.items,     group->triangle_meshes.items, group->items,
        group->vertex_slots.items, group->fields.items,
    };
    for (uint32_t i = 0; i < TN_COUNT(blocks); i++) {
        host->release(host, blocks[i]);
    }
}

void level_destroy(level *self)
{
    if (!self) {
        return;
    }
    const tn_host *host = self->host;
    for (uint32_t i = 0; i < self->groups.count; i++) {
        release_group(host, &self->groups.items[i]);
    }
    for (uint32_t i = 0; i < self->copies.count; i++) {
        host->release(host, self->copies.items[i]);
    }
    parts_release(host, &self->prepared);
    ARRAY_RELEASE(host, &self->groups);
    ARRAY_RELEASE(host, &self->listed_groups);
    ARRAY_RELEASE(host, &self->materials);
    ARRAY_RELEASE(host, &self->surfaces);
    ARRAY_RELEASE(host, &self->entities);
    ARRAY_RELEASE(host, &self->spawns);
    ARRAY_RELEASE(host, &self->copies);
    host->release(host, self);
}

/* Releases the builder and returns the level that it was building. */
static level *take_result(level_builder *builder)
{
    level *self = builder->result;
    ARRAY_RELEASE(self->host, &builder->material_slots);
    ARRAY_RELEASE(self->host, &builder->sides);
    polyhedron_release(self->host, &builder->solid);
    self->host->release(self->host, builder);
    return self;
}

void level_abandon(level_builder *builder)
{
    if (builder) {
        level_destroy(take_result(builder));
    }
}

level_builder *level_begin(const tn_host *host)
{
    level_builder *builder = host->allocate(host, sizeof *builder);
    level *self = builder ? host->allocate(host, sizeof *self) : NULL;
    if (!self) {
        host->release(host, builder);
        return NULL;
    }
    self->host = host;
    self->skin = TN_SKIN_INCHES * host->inch;
    builder->result = self;
    uint32_t first = 0;
    if (level_add_group(builder, &first, NULL) != TN_OK ||
        level_add_material(builder, "", &first, NULL) != TN_OK) {
        level_abandon(builder);
        return NULL;
    }
    return builder;
}

/* The slot that holds the name, or else the empty one where it belongs. */
static uint32_t *material_slot(const level_builder *builder, const char *name)
{
    uint32_t *slots = builder->material_slots.items;
    const uint32_t mask = builder->material_slots.count - 1;
    const uint64_t hash = hash_bytes(HASH_START, name, strlen(name));
    uint32_t at = (uint32_t)(hash ^ hash >> 32) & mask;
    while (slots[at] && strcmp(builder->result->materials.items[slots[at] - 1], name) != 0) {
        at = (at + 1) & mask;
    }
    return &slots[at];
}

static bool keep_slots_half_empty(level_builder *builder)
{
    const level *self = builder->result;
    const uint32_t count = builder->material_slots.count;
    if (self->materials.count < count / 2) {
        return true;
    }
    const uint64_t wanted = count ? 2 * (uint64_t)count : FIRST_MATERIAL_SLOTS;
    if (!ARRAY_RESERVE(self->host, &builder->material_slots, wanted)) {
        return false;
    }
    builder->material_slots.count = (uint32_t)wanted;
    memset(builder->material_slots.items, 0, wanted * sizeof(uint32_t));
    for (uint32_t i = 0; i < self->materials.count; i++) {
        *material_slot(builder, self->materials.items[i]) = i + 1;
    }
    return true;
}

tn_status level_add_material(level_builder *builder, const char *name, uint32_t *material,
                             tn_error *error)
{
    level *self = builder->result;
    if (!keep_slots_half_empty(builder)) {
        return tn_fail_memory(error);
    }
    uint32_t *slot = material_slot(builder, name);
    if (*slot == 0) {
        const char *copy = keep_text(self, name);
        if (!copy || !ARRAY_RESERVE(self->host, &self->surfaces, self->surfaces.count + 1) ||
            !ARRAY_PUSH(self->host, &self->materials, copy)) {
            return tn_fail_memory(error);
        }
        self->surfaces.items[self->surfaces.count++] = tn_surface_unset();
        *slot = self->materials.count;
    }
    *material = *slot - 1;
    return TN_OK;
}

void level_describe_material(level_builder *builder, uint32_t material, tn_surface surface)
{
    level *self = builder->result;
    self->surfaces.items[material] = surface;
    builder->has_surfaces = true;
}

tn_status level_add_group(level_builder *builder, uint32_t *group, tn_error *error)
{
    level *self = builder->result;
    if (!ARRAY_PUSH(self->host, &self->groups, (level_group){0})) {
        return tn_fail_memory(error);
    }
    *group = self->groups.count - 1;
    return TN_OK;
}

tn_status level_check_indices(const level *self, uint32_t group, uint32_t material, tn_error *error)
{
    if (group >= self->groups.count) {
        return tn_fail(error, TN_BAD_INPUT, "its group, %u, does not exist", group);
    }
    if (material >= self->materials.count) {
        return tn_fail(error, TN_BAD_INPUT, "its material, %u, does not exist", material);
    }
    return TN_OK;
}

void level_set_entity_group(level_builder *builder, uint32_t entity, uint32_t group)
{
    builder->result->entities.items[entity].group = group;
}

tn_status level_add_entity(level_builder *builder, const tn_entity *entity, tn_error *error)
{
    level *self = builder->result;
    if (level_check_indices(self, entity->group, 0, error) != TN_OK) {
        return TN_BAD_INPUT;
    }
    size_t size = entity->field_count * sizeof(tn_field);
    for (uint32_t i = 0; i < entity->field_count; i++) {
        size += strlen(entity->fields[i].key) + strlen(entity->fields[i].value) + 2;
    }
    tn_field *fields = keep(self, size);
    if (!fields || !ARRAY_PUSH(self->host, &self->entities,
                               (tn_entity){fields, entity->field_count, entity->group})) {
        return tn_fail_memory(error);
    }
    char *room = (char *)(fields + entity->field_count);
    for (uint32_t i = 0; i < entity->field_count; i++) {
        fields[i].key = put_text(&room, entity->fields[i].key);
        fields[i].value = put_text(&room, entity->fields[i].value);
    }
    return TN_OK;
}

tn_status level_add_spawn(level_builder *builder, tn_spawn spawn, tn_error *error)
{
    level *self = builder->result;
    return ARRAY_PUSH(self->host, &self->spawns, spawn) ? TN_OK : tn_fail_memory(error);
}

void level_set_game(level_builder *builder, uint32_t game)
{
    builder->result->geometry.game = game;
}

static const tn_geometry *level_geometry(const tn_world *world)
{
    const level *self = world->self;
    return &self->geometry;
}

tn_status level_finish(level_builder *builder, float scale, const char *summary, level **result,
                       tn_error *error)
{
    level_end_identity(builder);
    const bool has_surfaces = builder->has_surfaces;
    level *self = take_result(builder);
    self->geometry.surfaces = has_surfaces ? self->surfaces.items : NULL;
    self->geometry.scale = scale;
    self->geometry.summary = keep_text(self, summary ? summary : "");
    if (!self->geometry.summary || !level_index(self)) {
        level_destroy(self);
        return tn_fail_memory(error);
    }
    self->world = (tn_world){
        .size = sizeof self->world,
        .self = self,
        .trace = WIDE(level_trace),
        .contacts = level_contacts,
        .contents = WIDE(level_contents),
        .geometry = level_geometry,
    };
#ifdef HAS_AVX2_KERNELS
    if (self->host->cpu & TN_CPU_AVX2) {
        self->world.trace = level_trace_8;
        self->world.contents = level_contents_8;
    }
#endif
    *result = self;
    return TN_OK;
}

const tn_world *level_world(const level *self)
{
    return &self->world;
}

void level_destroy_instance(void *instance)
{
    level_destroy(instance);
}

const void *level_table(void *instance, const char *interface)
{
    return strcmp(interface, TN_WORLD) == 0 ? level_world(instance) : NULL;
}
