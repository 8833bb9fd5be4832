#include "contacts.h"

_Static_assert(B3_MAX_MANIFOLD_POINTS <= MOST_CONTACT_POINTS, "a manifold is handed over whole");

static contact_sides sides_of(const b3ContactData *contact, const b3Manifold *manifold,
                              const b3ManifoldPoint *point)
{
    const b3ShapeId a = contact->shapeIdA, b = contact->shapeIdB;
    return (contact_sides){{index_of_shape(a), index_of_shape(b)},
                           {source_of(a, point->triangleIndex), source_of(b, point->triangleIndex)},
                           tn_negate(from_vector(manifold->normal))};
}

/* A world's body stands at its zero, which need not be the origin. */
static tn_vec3 arm_of(const b3ContactData *contact, const b3ManifoldPoint *point)
{
    const tn_vec3 arm = from_vector(point->anchorA);
    return index_of_shape(contact->shapeIdA) == LEVEL_INDEX
               ? tn_add(arm, from_vector(b3Body_GetPosition(b3Shape_GetBody(contact->shapeIdA))))
               : arm;
}

void offer_contact(struct adapter *adapter, uint32_t a, uint32_t b, const b3ContactData *contact)
{
    for (int m = 0; m < contact->manifoldCount; m++) {
        const b3Manifold *manifold = &contact->manifolds[m];
        const b3ManifoldPoint *points = manifold->points, *nearest = points;
        for (int i = 1; i < manifold->pointCount; i++) {
            nearest = points[i].separation < nearest->separation ? &points[i] : nearest;
        }
        if (!adapter_wants_contact(adapter, a, b, tn_negate(from_vector(manifold->normal)),
                                   nearest->separation)) {
            continue;
        }
        engine_contact whole = {.sides = sides_of(contact, manifold, nearest),
                                .point_count = (uint32_t)manifold->pointCount};
        for (int i = 0; i < manifold->pointCount; i++) {
            whole.arms[i] = arm_of(contact, &points[i]);
            whole.gaps[i] = points[i].separation;
        }
        adapter_take_contact(adapter, &whole);
    }
}

/* A manifold has one friction impulse, that of the last substep, which its points share by their
 * loads. A total counts each substep twice, for its biased and its relaxing sweep. Box3D's impulses
 * are those on the second body. */
void report_force(struct adapter *adapter, const b3ContactData *contact)
{
    for (int m = 0; m < contact->manifoldCount; m++) {
        const b3Manifold *manifold = &contact->manifolds[m];
        float total = 0;
        for (int i = 0; i < manifold->pointCount; i++) {
            total += manifold->points[i].totalNormalImpulse;
        }
        const tn_vec3 whole =
            tn_add_scaled(tn_scale(from_vector(manifold->frictionImpulse), (float)engine_substeps),
                          from_vector(manifold->normal), total / 2);
        for (int i = 0; i < manifold->pointCount && total > 0; i++) {
            const b3ManifoldPoint *point = &manifold->points[i];
            const contact_sides sides = sides_of(contact, manifold, point);
            adapter_take_force(adapter, &sides, arm_of(contact, point),
                               tn_scale(whole, -point->totalNormalImpulse / total));
        }
    }
}
