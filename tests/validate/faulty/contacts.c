#include "fault.h"

static const tn_solver_contacts *inner_of(const tn_solver_contacts *table)
{
    return WRAPPER_OF(table, contacts)->inner_contacts;
}

/* The array is the inner solver's own, and it does not read it again. */
static const tn_touch_detail *impacts(const tn_solver_contacts *table, uint32_t *count)
{
    tn_touch_detail *list = (tn_touch_detail *)inner_of(table)->impacts(inner_of(table), count);
    for (uint32_t i = 0; i < *count; i++) {
        list[i].impulse *= has_fault("halves impulses") ? 0.5f : 1;
        list[i].material = has_fault("names no material") ? NULL : list[i].material;
        list[i].shapes[1] *= !has_fault("names no shape");
    }
    if (has_fault("lists no impacts") ||
        (has_fault("hears only new touches") && WRAPPER_OF(table, contacts)->touch_count == 0)) {
        *count = 0;
    }
    return list;
}

typedef struct visit_call {
    tn_touch_visitor visit;
    void *context;
} visit_call;

static void visit_without_friction(void *context, const tn_touch_detail *given)
{
    const visit_call *call = context;
    tn_touch_detail detail = *given;
    detail.force = tn_scale(detail.normal, tn_dot(detail.force, detail.normal));
    call->visit(call->context, &detail);
}

static void contacts_without_friction(const tn_solver_contacts *table, tn_id id,
                                      tn_touch_visitor visit, void *context)
{
    inner_of(table)->contacts(inner_of(table), id, visit_without_friction,
                              &(visit_call){visit, context});
}

void spoil_contacts(wrapper *self)
{
    self->contacts = *self->inner_contacts;
    self->contacts.impacts = impacts;
    if (has_fault("leaves friction out of forces")) {
        self->contacts.contacts = contacts_without_friction;
    }
}
