/* What surfaces are made of. A material is a name, in any letter case, that level surfaces, bodies
 * and shapes carry; it need not be defined to be named by traces and events. Since ABI 1.1.
 *
 * Each number of a surface comes from the first of these that sets it:
 *
 *     the body's own definition
 *     the material of the shape, or of the level's face
 *     the material of the body
 *     the solver's defaults, or the scene's for the level
 *
 * and each number of a material from the game's `define`, then the ini, then the level's file. */
#ifndef TENON_MATERIALS_H
#define TENON_MATERIALS_H

#include "error.h"
#include "geometry.h"

#define TN_MATERIALS "tenon.materials/1"

#define TN_MATERIAL_NAME_BYTES 128u /* of one that is defined, with its terminator */

/* Of ground that nothing gives a friction. Movers and wheels are tuned for it. */
#define TN_USUAL_FRICTION 0.8f

typedef struct tn_materials tn_materials;
struct tn_materials {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Defines a material or changes it, for all that is made of it, and wakes every body. It
     * copies the name. It refuses numbers out of range, and what the solver cannot do for a body or
     * a level of that material. It has the rules on threads of TN_BODIES. */
    tn_status (*define)(const tn_materials *materials, const char *name, const tn_surface *surface,
                        tn_error *error);

    /* All unset for one that nobody has defined. This and the next work from any thread while the
     * scene does not change. */
    void (*read)(const tn_materials *materials, const char *name, tn_surface *surface);

    /* The surface that a trace or a contact has met, by its object and its material. Nothing in it
     * is unset, and its velocity is in the world's axes. A stale id counts as the level. */
    void (*surface_of)(const tn_materials *materials, tn_id object, const char *material,
                       tn_surface *surface);
};

static inline tn_surface tn_material_read(const tn_materials *materials, const char *name)
{
    tn_surface surface;
    materials->read(materials, name, &surface);
    return surface;
}

static inline tn_surface tn_surface_of(const tn_materials *materials, tn_id object,
                                       const char *material)
{
    tn_surface surface;
    materials->surface_of(materials, object, material, &surface);
    return surface;
}

#endif
