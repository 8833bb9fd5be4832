/* The hash that tells one level from another. Snapshots store it, so it must never change. */
#include "common/base/hash.h"
#include "storage.h"

#define HASH_ARRAY(hash, array)                                                                    \
    hash_bytes(hash_bytes((hash), &(array).count, sizeof(uint32_t)), (array).items,                \
               (array).count * sizeof(*(array).items))

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text) + 1);
}

/* Of each item. */
static uint64_t hash_contents(uint64_t hash, const level_group *group)
{
    const uint32_t items = group->pieces.count + group->triangle_meshes.count;
    hash = hash_bytes(hash, &items, sizeof items);
    for (uint32_t i = 0; i < group->pieces.count; i++) {
        hash = hash_bytes(hash, &group->pieces.items[i].contents, sizeof(uint32_t));
    }
    for (uint32_t i = 0; i < group->triangle_meshes.count; i++) {
        const tn_mesh *mesh = &group->meshes.items[group->triangle_meshes.items[i]];
        hash = hash_bytes(hash, &mesh->contents, sizeof(uint32_t));
    }
    return hash;
}

static uint64_t hash_field(uint64_t hash, const tn_height_field *field)
{
    const size_t measures = offsetof(tn_height_field, columns);
    hash = hash_bytes(hash, (const char *)field + measures, sizeof *field - measures);
    hash = hash_bytes(hash, field->kinds, field->kind_count * sizeof(tn_cell_kind));
    hash = field->cells ? hash_words(hash, field->cells, tn_height_field_triangle_count(field) / 2)
                        : hash;
    return hash_words(hash, field->samples, sizeof(uint16_t) * field->columns * field->rows);
}

static uint64_t hash_level(const level *self)
{
    uint64_t hash = HASH_ARRAY(HASH_START, self->spawns);
    for (uint32_t i = 0; i < self->groups.count; i++) {
        const level_group *group = &self->groups.items[i];
        hash = HASH_ARRAY(hash, group->planes);
        hash = HASH_ARRAY(hash, group->faces);
        hash = HASH_ARRAY(hash, group->face_materials);
        hash = HASH_ARRAY(hash, group->mesh_vertices);
        hash = HASH_ARRAY(hash, group->mesh_indices);
        hash = hash_contents(hash, group);
        for (uint32_t field = 0; field < group->fields.count; field++) {
            hash = hash_field(hash, &group->fields.items[field]);
        }
        for (uint32_t mesh = 0; mesh < group->meshes.count; mesh++) {
            hash = hash_bytes(hash, &group->meshes.items[mesh].triangle_count, sizeof(uint32_t));
            hash = hash_bytes(hash, &group->meshes.items[mesh].material, sizeof(uint32_t));
        }
    }
    for (uint32_t i = 0; i < self->materials.count; i++) {
        hash = hash_text(hash, self->materials.items[i]);
    }
    for (uint32_t i = 0; i < self->entities.count; i++) {
        const tn_entity *entity = &self->entities.items[i];
        hash = hash_bytes(hash, &entity->group, sizeof entity->group);
        for (uint32_t field = 0; field < entity->field_count; field++) {
            hash = hash_text(hash, entity->fields[field].key);
            hash = hash_text(hash, entity->fields[field].value);
        }
    }
    return hash;
}

void level_end_identity(level_builder *builder)
{
    if (!builder->has_identity) {
        builder->result->geometry.hash = hash_level(builder->result);
        builder->has_identity = true;
    }
}
