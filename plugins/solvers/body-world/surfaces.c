#include "surfaces.h"

#include <tenon/materials.h>

#include "pair.h"
#include "touches.h"

enum {
    TALLEST_STACK = 64 /* that a belt carries */
};

face face_touched(const body_world *world, const body *mover, body *other, tn_vec3 normal)
{
    if (other && other->form != FORM_OTHER) {
        return (face){0, NULL};
    }
    const tn_vec3 probe = tn_scale(normal, -PARTING_GAP_METRES * world->host->metre);
    const tn_vec3 back = other && other->travels ? lead_of(world, mover, other) : NO_SHIFT;
    const impact hit = sweep_pair(world, mover, other, back, probe);
    return (face){hit.piece, hit.material};
}

/* What the scene says of one of a world's materials. */
static tn_surface material_of(const body_world *world, const tn_world *level, const char *name)
{
    for (uint32_t i = 0; name && world->level_surfaces && i < world->levels->count; i++) {
        const tn_geometry *geometry = level->geometry(level);
        const tn_surface *surfaces =
            world->levels->items[i].world == level ? world->level_surfaces[i] : NULL;
        for (uint32_t k = 0; surfaces && k < geometry->material_count; k++) {
            if (geometry->materials[k] == name || strcmp(geometry->materials[k], name) == 0) {
                return surfaces[k];
            }
        }
    }
    return tn_surface_unset();
}

/* Its velocity is in the world's axes. */
static tn_surface surface_touched(const body_world *world, const body *mover, body *other,
                                  tn_vec3 normal)
{
    const face touched = face_touched(world, mover, other, normal);
    if (!other) {
        return touched.material
                   ? material_of(world, world->levels->items[touched.piece].world, touched.material)
                   : tn_surface_unset();
    }
    const outline *whole = outline_of(world, other);
    const part *piece = &whole->parts[touched.piece];
    tn_surface surface =
        tn_surface_or(piece->surface, material_of(world, piece->shape.world, touched.material));
    if (tn_is_set(surface.velocity.x) && !is_dynamic(other)) {
        surface.velocity = tn_rotate(placement_of(world, other)->pose.rotation, surface.velocity);
    }
    return surface;
}

static const tn_surface *own_surface(const body_world *world, const body *mover)
{
    return &outline_of(world, mover)->parts[0].surface;
}

float bounciness_between(const body_world *world, const body *mover, body *other, tn_vec3 normal)
{
    const float theirs = other ? other->bounciness : 0;
    if (!has_surfaces(world)) {
        return tn_max(mover->bounciness, theirs);
    }
    return tn_surface_between(tn_surface_or(*own_surface(world, mover),
                                            (tn_surface){.bounciness = mover->bounciness}),
                              tn_surface_or(surface_touched(world, mover, other, normal),
                                            (tn_surface){.bounciness = theirs}))
        .bounciness;
}

static tn_surface surface_under(const body_world *world, const body *item, const touch *ground)
{
    return surface_touched(world, item, partner_in(world, ground, item),
                           normal_at(ground, side_of(ground, item)));
}

traction traction_on(const body_world *world, const body *item, const touch *ground)
{
    tn_surface under = surface_under(world, item, ground);
    const tn_surface usual = {.friction = TN_USUAL_FRICTION};
    const float friction = tn_surface_between(tn_surface_or(*own_surface(world, item), usual),
                                              tn_surface_or(under, usual))
                               .friction;
    traction found = {tn_min(friction / TN_USUAL_FRICTION, 1), {0, 0, 0}};

    for (int i = 0; i < TALLEST_STACK && !tn_is_set(under.velocity.x); i++) {
        item = partner_in(world, ground, item);
        ground = is_dynamic(item) ? ground_touch(world, item) : NULL;
        if (!ground) {
            return found;
        }
        under = surface_under(world, item, ground);
    }
    if (tn_is_set(under.velocity.x)) {
        const tn_vec3 normal = ground->normal;
        found.belt =
            sideways(world, tn_add_scaled(under.velocity, normal, -tn_dot(under.velocity, normal)));
    }
    return found;
}
