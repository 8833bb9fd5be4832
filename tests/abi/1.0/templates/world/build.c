/* Lays the courtyard out: a floor, four walls and a flight of stairs. */
#include "courtyard.h"

#define THICKNESS_METRES 0.5f

static void add_block(courtyard *level, tn_vec3 min, tn_vec3 max)
{
    /* Bits 0, 1 and 2 of a corner's index choose the upper side in x, y and z. */
    static const uint32_t indices[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                       2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
    static const tn_face faces[] = {{0, 4}, {4, 4}, {8, 4}, {12, 4}, {16, 4}, {20, 4}};
    static const tn_vec3 normals[] = {{-1, 0, 0}, {1, 0, 0},  {0, -1, 0},
                                      {0, 1, 0},  {0, 0, -1}, {0, 0, 1}};
    static const uint32_t materials[6] = {0};

    const uint32_t index = level->group.piece_count++;
    tn_vec3 *vertices = level->vertices[index];
    tn_plane *planes = level->planes[index];
    for (uint32_t i = 0; i < 8; i++) {
        vertices[i] = tn_vec(i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z);
    }
    for (uint32_t i = 0; i < 6; i++) {
        planes[i] = (tn_plane){normals[i], tn_dot(normals[i], i & 1 ? max : min)};
    }
    const tn_bounds bounds = {min, max};
    level->pieces[index] = (tn_piece){.convex = {vertices, planes, faces, indices, 8, 6},
                                      .materials = materials,
                                      .bounds = bounds,
                                      .contents = TN_CONTENTS_SOLID};
    level->group.bounds = index ? tn_bounds_merge(level->group.bounds, bounds) : bounds;
}

/* FNV-1a, by words. Snapshots use it to tell one level from another. */
static uint64_t hash_of(const settings *plan)
{
    uint32_t words[sizeof *plan / sizeof(uint32_t)];
    memcpy(words, plan, sizeof words);
    uint64_t hash = 0xcbf29ce484222325u;
    for (uint32_t i = 0; i < TN_COUNT(words); i++) {
        hash = (hash ^ words[i]) * 0x100000001b3u;
    }
    return hash;
}

void courtyard_build(courtyard *level, const settings *plan)
{
    const float in = plan->size / 2;
    const float thickness = THICKNESS_METRES * level->host->metre;
    const float out = in + thickness;
    const float top = plan->wall_height;
    add_block(level, tn_vec(-out, -out, -thickness), tn_vec(out, out, 0));
    add_block(level, tn_vec(-out, -out, 0), tn_vec(-in, out, top));
    add_block(level, tn_vec(in, -out, 0), tn_vec(out, out, top));
    add_block(level, tn_vec(-in, -out, 0), tn_vec(in, -in, top));
    add_block(level, tn_vec(-in, in, 0), tn_vec(in, out, top));
    for (int32_t i = 0; i < plan->stairs; i++) {
        const float front = in / 2 * (1 + (float)i / (float)plan->stairs);
        add_block(level, tn_vec(front, -in / 4, (float)i * plan->stair_height),
                  tn_vec(in, in / 4, (float)(i + 1) * plan->stair_height));
    }

    static const char *const materials[] = {"stone"};
    level->group.pieces = level->pieces;
    level->geometry = (tn_geometry){.size = sizeof(tn_geometry),
                                    .scale = 1,
                                    .groups = &level->group,
                                    .group_count = 1,
                                    .materials = materials,
                                    .material_count = 1,
                                    .spawns = &level->spawn,
                                    .spawn_count = 1,
                                    .summary = "a generated courtyard",
                                    .hash = hash_of(plan)};
}
