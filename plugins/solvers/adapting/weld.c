#include "weld.h"

#include "common/base/hash.h"

#include <tenon/vector.h>

/* A corner's key is its position and its layer; an edge's is its two vertices and this. */
#define EDGE_KEY UINT32_MAX
#define LAYERS 2u
#define MOST_NEW_ENTRIES (3 * LAYERS + 3) /* for one triangle */

static weld_entry *find_entry(const welded_mesh *mesh, const uint32_t key[4])
{
    const size_t size = sizeof mesh->table->key;
    for (uint64_t at = hash_bytes(HASH_START, key, size) >> 24;; at++) {
        weld_entry *entry = &mesh->table[at & (mesh->table_size - 1)];
        if (entry->value == 0 || memcmp(entry->key, key, size) == 0) {
            return entry;
        }
    }
}

static void fill_entry(welded_mesh *mesh, weld_entry *entry, const uint32_t key[4], uint32_t value)
{
    memcpy(entry->key, key, sizeof entry->key);
    entry->value = value;
    mesh->table_count++;
}

static bool make_room(const tn_host *host, welded_mesh *mesh)
{
    if (mesh->table_count + MOST_NEW_ENTRIES <= mesh->table_size / 2) {
        return true;
    }
    weld_entry *old = mesh->table;
    const uint32_t old_size = mesh->table_size;
    const uint32_t size = old ? old_size * 2 : 256;
    weld_entry *table = size ? host->allocate(host, (uint64_t)size * sizeof *table) : NULL;
    if (!table) {
        return false;
    }
    mesh->table = table;
    mesh->table_size = size;
    for (uint32_t i = 0; old && i < old_size; i++) {
        if (old[i].value) {
            *find_entry(mesh, old[i].key) = old[i];
        }
    }
    host->release(host, old);
    return true;
}

static uint32_t vertex_at(welded_mesh *mesh, tn_vec3 position, uint32_t layer)
{
    position = tn_add(position, tn_vec(0, 0, 0)); /* turns -0 into 0 */
    uint32_t key[4] = {0, 0, 0, layer};
    memcpy(key, &position, sizeof position);
    weld_entry *entry = find_entry(mesh, key);
    if (entry->value == 0) {
        mesh->vertices.items[mesh->vertices.count++] = position;
        fill_entry(mesh, entry, key, mesh->vertices.count);
    }
    return entry->value - 1;
}

/* Each edge may be run along once each way. */
static bool claim_edges(welded_mesh *mesh, const uint32_t vertices[3])
{
    const uint32_t keys[3][4] = {{vertices[0], vertices[1], 0, EDGE_KEY},
                                 {vertices[1], vertices[2], 0, EDGE_KEY},
                                 {vertices[2], vertices[0], 0, EDGE_KEY}};
    for (int i = 0; i < 3; i++) {
        if (find_entry(mesh, keys[i])->value) {
            return false;
        }
    }
    for (int i = 0; i < 3; i++) {
        fill_entry(mesh, find_entry(mesh, keys[i]), keys[i], 1);
    }
    return true;
}

bool weld_triangle(const tn_host *host, welded_mesh *mesh, const tn_vec3 corners[3],
                   uint32_t source)
{
    const tn_vec3 area = tn_cross(tn_sub(corners[1], corners[0]), tn_sub(corners[2], corners[0]));
    if (tn_dot(area, area) == 0) {
        return true;
    }
    if (!make_room(host, mesh) ||
        !ARRAY_RESERVE(host, &mesh->vertices, mesh->vertices.count + 3 * LAYERS) ||
        !ARRAY_RESERVE(host, &mesh->indices, mesh->indices.count + 3) ||
        !ARRAY_PUSH(host, &mesh->sources, source)) {
        return false;
    }
    uint32_t *vertices = &mesh->indices.items[mesh->indices.count];
    mesh->indices.count += 3;
    for (uint32_t layer = 0; layer < LAYERS; layer++) {
        for (int i = 0; i < 3; i++) {
            vertices[i] = vertex_at(mesh, corners[i], layer);
        }
        if (claim_edges(mesh, vertices)) {
            break;
        }
    }
    return true;
}

void weld_release(const tn_host *host, welded_mesh *mesh)
{
    host->release(host, mesh->vertices.items);
    host->release(host, mesh->indices.items);
    host->release(host, mesh->sources.items);
    host->release(host, mesh->table);
    memset(mesh, 0, sizeof *mesh);
}
