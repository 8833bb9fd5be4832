#include "room.h"

#include <stdlib.h>

#define SOLID TN_CONTENTS_SOLID

/* Rounding may take this share of the skin. */
#define TOLERANCE_IN_SKINS 0.125f

static const block fixtures[] = {
    {{-ROOM_HALF, -ROOM_HALF, -1}, {ROOM_HALF, ROOM_HALF, 0}, SOLID, 0},
    {{ROOM_WALL_X, -ROOM_HALF, 0}, {ROOM_WALL_X + 0.02f, ROOM_HALF, 10}, SOLID, 0},
    {{-18, ROOM_WATER_Y - 2, 0}, {-14, ROOM_WATER_Y + 2, 2}, TN_CONTENTS_WATER, 0},
    {{-18, ROOM_CLIP_Y - 2, 0}, {-14, ROOM_CLIP_Y + 2, 2}, TN_CONTENTS_PLAYER_CLIP, 0},
    {{-13, -17, 0}, {-10, -15, 0.2f}, SOLID, 0}, /* two stairs */
    {{-12, -17, 0.2f}, {-10, -15, 0.4f}, SOLID, 0},
    {{-13, -13, -0.5f}, {-10, -11, 0}, SOLID, 1.5f},   /* a ramp */
    {{-18, -13, -0.5f}, {-17, -11, 0}, SOLID, 2},      /* one too steep to stand on */
    {{-18, -18, 1.4f}, {-15.5f, -15, 1.6f}, SOLID, 0}, /* a low ceiling */
    {{-19, -19, 0}, {-18, -ROOM_CLEAR, 4}, SOLID, 0},  /* a corner */
    {{-18, -19, 0}, {-ROOM_CLEAR, -18, 4}, SOLID, 0},
};

static const block deck = {{ROOM_DECK_XY - 2, ROOM_DECK_XY - 2, ROOM_DECK_TOP - 0.4f},
                           {ROOM_DECK_XY + 2, ROOM_DECK_XY + 2, ROOM_DECK_TOP},
                           SOLID,
                           0};

/* Hulls stay upright, so a group's pose only shifts it. */
static tn_vec3 shift_of(const tn_filter *filter)
{
    return filter->group ? filter->pose.position : tn_vec(0, 0, 0);
}

static obstacle_list seen_by(const room *self, const tn_filter *filter)
{
    return filter->group < TN_COUNT(self->groups) ? self->obstacles[filter->group]
                                                  : (obstacle_list){0};
}

/* Floors are felt only from above, which hides their seams. */
static gap hide_seam(const obstacle *solid, tn_hull hull, tn_vec3 position, gap found)
{
    const tn_vec3 up = tn_vec(0, 0, 1);
    return solid->bounds.max.z == 0 ? (gap){gap_along(solid, hull, position, up), up} : found;
}

static const char *material_facing(const room *self, const obstacle *solid, tn_vec3 normal)
{
    facet best = obstacle_facet(solid, 0);
    for (uint32_t i = 1; i < obstacle_facet_count(solid); i++) {
        const facet face = obstacle_facet(solid, i);
        best = tn_dot(face.normal, normal) > tn_dot(best.normal, normal) ? face : best;
    }
    return self->geometry.materials[best.material];
}

static void trace(const tn_world *world, const tn_trace_request *request, tn_trace_hit *hit)
{
    const room *self = world->self;
    const float tolerance = TOLERANCE_IN_SKINS * self->skin;
    const tn_hull hull = request->hull;
    const tn_vec3 start = tn_sub(request->start, shift_of(&request->filter));
    const tn_vec3 end = tn_sub(request->end, shift_of(&request->filter));
    const tn_bounds reach = hull_swept_bounds(hull, start, end, 2 * self->skin);
    const obstacle_list all = seen_by(self, &request->filter);
    *hit = tn_trace_miss(request->end);
    for (const obstacle *solid = all.items; solid != all.items + all.count; solid++) {
        if (!(solid->contents & request->filter.contents) ||
            !tn_bounds_overlap(reach, solid->bounds) ||
            moves_along(solid, hull, start, end, tolerance)) {
            continue;
        }
        gap last = gap_between(solid, hull, start);
        if (last.width < -tolerance) {
            hit->flags |= TN_TRACE_START_SOLID;
            if (gap_between(solid, hull, end).width < -tolerance) {
                *hit = tn_trace_miss(request->start);
                hit->flags = TN_TRACE_START_SOLID | TN_TRACE_ALL_SOLID;
                hit->fraction = 0;
                hit->object = TN_ID_WORLD;
                hit->contents = solid->contents;
                return;
            }
            continue;
        }
        const float fraction = first_approach(solid, hull, start, end, self->skin, &last);
        const float left = gap_along(solid, hull, end, last.normal);
        if (fraction < hit->fraction && !faces_away(solid, hull, start, end) &&
            left < tn_max(tn_min(last.width, self->skin), 0) - tolerance) {
            *hit = (tn_trace_hit){.fraction = fraction,
                                  .flags = hit->flags,
                                  .position = tn_lerp(request->start, request->end, fraction),
                                  .normal = last.normal,
                                  .contents = solid->contents,
                                  .object = TN_ID_WORLD,
                                  .material = material_facing(self, solid, last.normal)};
        }
    }
}

static uint32_t insert_by_depth(tn_contact *list, uint32_t count, uint32_t capacity,
                                tn_contact contact)
{
    uint32_t at = count;
    for (; at > 0 && list[at - 1].depth < contact.depth; at--) {
        if (at < capacity) {
            list[at] = list[at - 1];
        }
    }
    if (at < capacity) {
        list[at] = contact;
    }
    return count + (count < capacity);
}

static uint32_t contacts(const tn_world *world, const tn_contact_request *request, tn_contact *list,
                         uint32_t capacity)
{
    const tn_hull hull = request->hull;
    const tn_vec3 shift = shift_of(&request->filter);
    const tn_vec3 position = tn_sub(request->position, shift);
    const tn_vec3 middle = tn_add(position, tn_bounds_centre(hull.bounds));
    const tn_bounds reach = hull_swept_bounds(hull, position, position, request->margin);
    const obstacle_list all = seen_by(world->self, &request->filter);
    uint32_t count = 0;
    for (const obstacle *solid = all.items; solid != all.items + all.count; solid++) {
        if (!(solid->contents & request->filter.contents) ||
            !tn_bounds_overlap(reach, solid->bounds)) {
            continue;
        }
        gap found = gap_between(solid, hull, position);
        if (found.width < request->margin) {
            found = hide_seam(solid, hull, position, found);
            const tn_vec3 near =
                tn_vec_min(tn_vec_max(middle, solid->bounds.min), solid->bounds.max);
            const float above = gap_along(solid, tn_hull_ray(), near, found.normal);
            const tn_contact contact = {
                .point = tn_add(tn_add_scaled(near, found.normal, -above), shift),
                .normal = found.normal,
                .depth = -found.width,
                .contents = solid->contents,
                .object = TN_ID_WORLD,
                .material = material_facing(world->self, solid, found.normal)};
            count = insert_by_depth(list, count, capacity, contact);
        }
    }
    return count;
}

static uint32_t contents(const tn_world *world, tn_vec3 point, uint32_t wanted)
{
    const obstacle_list all = ((const room *)world->self)->obstacles[0];
    uint32_t found = 0;
    for (const obstacle *solid = all.items; solid != all.items + all.count; solid++) {
        if (solid->piece && tn_bounds_overlap(solid->bounds, (tn_bounds){point, point}) &&
            gap_between(solid, tn_hull_ray(), point).width <= 0) {
            found |= solid->contents;
        }
    }
    return found & wanted;
}

static const tn_geometry *geometry(const tn_world *world)
{
    return &((const room *)world->self)->geometry;
}

static void build_mesh(room *built, float metre)
{
    for (uint32_t i = 0; i < TN_COUNT(built->mesh_vertices); i++) {
        const tn_vec3 corner = {(float)(i - i % 2) - ROOM_LANE_HALF,
                                ROOM_MESH_Y + (i % 2 ? 2.0f : -2.0f), 0};
        built->mesh_vertices[i] = tn_scale(corner, metre);
    }
    static const uint32_t quad[] = {0, 2, 3, 0, 3, 1};
    for (uint32_t i = 0; i < TN_COUNT(built->mesh_indices); i++) {
        built->mesh_indices[i] = i / 6 * 2 + quad[i % 6];
    }
    built->mesh = (tn_mesh){built->mesh_vertices,
                            built->mesh_indices,
                            TN_COUNT(built->mesh_vertices),
                            TN_COUNT(built->mesh_indices) / 3,
                            SOLID,
                            0};
}

void room_build(room *built, const tn_host *host)
{
    uint32_t count = 0;
    for (; count < TN_COUNT(fixtures); count++) {
        built->pieces[count] = block_piece(&fixtures[count], host->metre, &built->storage[count]);
    }
    for (uint32_t i = 0; i < ROOM_LANE_HALF; i++, count++) {
        const float x = (float)(2 * i) - ROOM_LANE_HALF;
        const block tile = {{x, ROOM_TILES_Y - 2, -1}, {x + 2, ROOM_TILES_Y + 2, 0}, SOLID, 0};
        built->pieces[count] = block_piece(&tile, host->metre, &built->storage[count]);
    }
    built->pieces[count] = block_piece(&deck, host->metre, &built->storage[count]);
    build_mesh(built, host->metre);

    const tn_piece *moving = &built->pieces[count];
    built->groups[0] = (tn_group){built->pieces, &built->mesh, count, 1, built->pieces[0].bounds};
    built->groups[ROOM_DECK] = (tn_group){moving, NULL, 1, 0, moving->bounds};
    for (uint32_t g = 0; g < TN_COUNT(built->groups); g++) {
        const obstacle_list all = built->obstacles[g] = obstacles_of(&built->groups[g]);
        for (uint32_t i = 0; i < all.count; i++) {
            built->groups[g].bounds = tn_bounds_merge(built->groups[g].bounds, all.items[i].bounds);
        }
    }
    static const char *const materials[] = {"plaster"};
    built->geometry = (tn_geometry){.size = sizeof(tn_geometry),
                                    .scale = host->metre,
                                    .groups = built->groups,
                                    .materials = materials,
                                    .group_count = TN_COUNT(built->groups),
                                    .material_count = 1,
                                    .summary = "the validator's room",
                                    .hash = 1};
    built->skin = TN_SKIN_INCHES * host->inch;
    built->world = (tn_world){sizeof(tn_world), 0, built, trace, contacts, contents, geometry};
}

void room_relist(room *built)
{
    free(built->obstacles[0].items);
    built->obstacles[0].items = NULL;
    built->obstacles[0] = obstacles_in(&built->geometry, 0);
}

void room_release(room *built)
{
    for (uint32_t g = 0; g < TN_COUNT(built->groups); g++) {
        free(built->obstacles[g].items);
    }
}
