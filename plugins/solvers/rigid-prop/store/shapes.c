#include "shapes.h"

/* Triangles have no thickness, so a body of them is taken to have this share of its least width. */
#define MESH_THICKNESS 0.1f
/* Or, if it is flat, of its reach. */
#define SHEET_THICKNESS 0.01f
#define ON_AXIS 1e-5f /* of a length */

/* A mark may be left over from another store. */
static bool has_place(const collider_slots *slots, const collider *shapes)
{
    return shapes->mark > 0 && shapes->mark <= slots->count &&
           slots->items[shapes->mark - 1].shapes == shapes;
}

bool colliders_enter(shape_library *library, rigid_store *store, collider *shapes, uint32_t *place)
{
    collider_slots *slots = &store->colliders;
    if (has_place(slots, shapes)) {
        *place = shapes->mark - 1;
        slots->items[*place].users++;
        collider_give_back(library, shapes);
        return true;
    }
    uint32_t *free = &store->counts.first_free_collider;
    while (*free < slots->count && slots->items[*free].shapes) {
        ++*free;
    }
    if (*free == slots->count && !ARRAY_PUSH(library->host, slots, (collider_slot){0})) {
        collider_give_back(library, shapes);
        return false;
    }
    *place = *free;
    slots->items[*place] = (collider_slot){.shapes = shapes, .users = 1};
    shapes->mark = *place + 1;
    return true;
}

void colliders_leave(shape_library *library, rigid_store *store, uint32_t place)
{
    collider_slot *slot = &store->colliders.items[place];
    if (--slot->users == 0) {
        collider_give_back(library, slot->shapes);
        slot->shapes = NULL;
        uint32_t *free = &store->counts.first_free_collider;
        *free = place < *free ? place : *free;
    }
}

void colliders_clear(shape_library *library, collider_slots *slots)
{
    while (slots->count > 0) {
        collider_give_back(library, slots->items[--slots->count].shapes);
    }
}

void colliders_release(shape_library *library, collider_slots *slots)
{
    colliders_clear(library, slots);
    ARRAY_RELEASE(library->host, slots);
}

void colliders_mark(const collider_slots *slots)
{
    for (uint32_t i = 0; i < slots->count; i++) {
        if (slots->items[i].shapes) {
            slots->items[i].shapes->mark = i + 1;
        }
    }
}

static body_outline outline_of(const part_set *parts, tn_vec3 centre)
{
    body_outline outline = {.bounds = tn_bounds_shift(parts->bounds, tn_negate(centre)),
                            .thickness = INFINITY};
    const frame placed = {matrix_diagonal(1), tn_negate(centre)};
    for (uint32_t i = 0; i < parts->parts.count; i++) {
        convex_solid solid = part_solid(&parts->parts.items[i], &placed);
        if (solid.kind != SOLID_TRIANGLE) {
            outline.thickness = tn_min(solid_thickness(&solid), outline.thickness);
        }
        const float radius = solid.radius;
        solid.radius = 0;
        const float swing = solid_reach(&solid, tn_vec(0, 0, 0));
        outline.swing = tn_max(swing, outline.swing);
        outline.reach = tn_max(swing + radius, outline.reach);
    }
    if (parts->has_triangles) {
        const tn_vec3 half = tn_bounds_half(outline.bounds);
        const float width = 2 * tn_min(tn_min(half.x, half.y), half.z);
        outline.thickness = tn_min(tn_max(MESH_THICKNESS * width, SHEET_THICKNESS * outline.reach),
                                   outline.thickness);
    }
    outline.thickness = tn_min(outline.thickness, outline.reach);
    return outline;
}

/* About its principal z axis, as a barrel, a wheel with its hub or a pair on an axle is. */
static bool is_round_about_axis(const part_set *parts, const rigid_body *body)
{
    const tn_vec3 axis = tn_rotate(body->principal, tn_vec(0, 0, 1));
    for (uint32_t i = 0; i < parts->parts.count; i++) {
        const convex_part *part = &parts->parts.items[i];
        if (part->kind != SOLID_ROUND && part->kind != SOLID_CYLINDER) {
            return false;
        }
        const tn_vec3 own = tn_rotate(part->offset.rotation, tn_vec(0, 0, 1));
        const tn_vec3 aside = tn_cross(axis, tn_sub(part->offset.position, body->local_centre));
        if ((part->half.z > 0 && tn_length(tn_cross(axis, own)) > ON_AXIS) ||
            tn_length(aside) > ON_AXIS * body->outline.reach) {
            return false;
        }
    }
    return true;
}

void measure_body(const collider *shapes, rigid_body *body)
{
    const part_set *parts = &shapes->parts;
    body->is_moving_mesh = body->kind != TN_BODY_FIXED && parts->has_triangles;
    body->has_surfaces = shapes->surfaces != NULL;
    body->outline = outline_of(parts, body->local_centre);
    body->is_axial = body->outline.swing > 0 && is_round_about_axis(parts, body);
}
