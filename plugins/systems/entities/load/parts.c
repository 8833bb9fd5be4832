/* Convex pieces as the shapes of a body. */
#include "load.h"

/* Room for so many shapes, each with its list of corners. */
typedef struct part_list {
    tn_shape *shapes;
    tn_convex *hulls;
    tn_vec3 *corners;
    uint32_t count;
} part_list;

void *keep_block(entities *all, uint64_t size)
{
    void *block = ARRAY_RESERVE(all->host, &all->blocks, all->blocks.count + 1)
                      ? all->host->allocate(all->host, size)
                      : NULL;
    if (have_memory(all, block != NULL)) {
        all->blocks.items[all->blocks.count++] = block;
    }
    return block;
}

static bool begin_parts(entities *all, part_list *list, uint64_t pieces, uint64_t corners)
{
    tn_shape *shapes = keep_block(all, pieces * (sizeof(tn_shape) + sizeof(tn_convex)) +
                                           corners * sizeof(tn_vec3));
    if (!shapes) {
        return false;
    }
    tn_convex *hulls = (tn_convex *)(shapes + pieces);
    *list = (part_list){shapes, hulls, (tn_vec3 *)(hulls + pieces), 0};
    return true;
}

static void add_part(part_list *list, const tn_convex *piece, float scale, tn_vec3 offset)
{
    tn_convex *hull = &list->hulls[list->count];
    *hull = (tn_convex){.vertices = list->corners, .vertex_count = piece->vertex_count};
    for (uint32_t i = 0; i < piece->vertex_count; i++) {
        *list->corners++ = tn_add_scaled(offset, piece->vertices[i], scale);
    }
    list->shapes[list->count++] = tn_shape_convex(hull);
}

void take_group_parts(loader *load, thing *item, uint32_t index, float scale, tn_vec3 offset)
{
    const tn_group *group = &load->level->groups[index];
    uint64_t corners = 0;
    for (uint32_t i = 0; i < group->piece_count; i++) {
        corners += group->pieces[i].convex.vertex_count;
    }
    part_list list;
    if (corners == 0 || !begin_parts(load->all, &list, group->piece_count, corners)) {
        return;
    }
    for (uint32_t i = 0; i < group->piece_count; i++) {
        if (group->pieces[i].contents & TN_CONTENTS_SOLID) {
            add_part(&list, &group->pieces[i].convex, scale, offset);
        }
    }
    item->parts = list.shapes;
    item->part_count = list.count;
}

static void take_file_parts(loader *load, thing *item, const phy_model *file, float scale)
{
    uint64_t corners = 0;
    for (uint32_t i = 0; i < file->pieces.count; i++) {
        corners += file->pieces.items[i]->vertex_count;
    }
    part_list list;
    if (corners == 0 || !begin_parts(load->all, &list, file->pieces.count, corners)) {
        return;
    }
    for (uint32_t i = 0; i < file->pieces.count; i++) {
        add_part(&list, file->pieces.items[i], scale * load->unit, tn_vec(0, 0, 0));
    }
    item->parts = list.shapes;
    item->part_count = list.count;
}

void take_model_parts(loader *load, thing *item, model *source, float scale)
{
    if (source->parts && source->parts_scale == scale) {
        item->parts = source->parts;
        item->part_count = source->part_count;
        return;
    }
    if (source->group) {
        take_group_parts(load, item, source->group, scale, tn_vec(0, 0, 0));
    } else {
        take_file_parts(load, item, &source->file, scale);
    }
    source->parts = item->parts;
    source->part_count = item->part_count;
    source->parts_scale = scale;
}
