#include "contacts.h"

#include "materials/surfaces.h"
#include "objects/slots.h"
#include "space/search.h"
#include "touches.h"

void visit_contacts(const struct scene *scene, const object *item, tn_touch_visitor visit,
                    void *context)
{
    const population *all = &scene->now;
    if (scene->solver_contacts && scene->solver_contacts->contacts && !scene->solver_is_behind &&
        item->kind != TN_BODY_SENSOR) {
        scene->solver_contacts->contacts(scene->solver_contacts, item->id, visit, context);
        return;
    }
    for (uint32_t i = item->first_touch; i != NO_INDEX; i = next_touch(all, i, item->id)) {
        const touch *contact = &all->touches.items[i];
        const float unset = tn_unset();
        if (!find_object(all, contact->ids[0])->actor) {
            visit(context, &(tn_touch_detail){.a = contact->ids[0],
                                              .b = contact->ids[1],
                                              .part = contact->part,
                                              .point = contact->point,
                                              .normal = contact->normal,
                                              .force = {unset, unset, unset}});
        }
    }
}

typedef struct contact_list {
    const population *all;
    tn_id id;
    tn_body_contact *items;
    uint32_t capacity, count;
} contact_list;

/* By what it is with, and then by place, so that the solver's order does not show. */
static bool comes_before(const tn_body_contact *a, const tn_body_contact *b)
{
    const float first[] = {a->normal.z, a->normal.y, a->normal.x,
                           a->point.z,  a->point.y,  a->point.x};
    const float second[] = {b->normal.z, b->normal.y, b->normal.x,
                            b->point.z,  b->point.y,  b->point.x};
    uint32_t i = 0;
    while (i + 1 < TN_COUNT(first) && first[i] == second[i]) {
        i++;
    }
    return a->other != b->other ? id_precedes(a->other, b->other) : first[i] > second[i];
}

static void keep_contact(void *context, const tn_touch_detail *detail)
{
    contact_list *list = context;
    const uint32_t own = detail->a != list->id;
    const float sign = own ? -1.0f : 1.0f;
    const char *materials[] = {
        material_of(list->all, detail->a, detail->shapes[0], NULL),
        material_of(list->all, detail->b, detail->shapes[1], detail->material)};
    const tn_body_contact contact = {.other = own ? detail->a : detail->b,
                                     .point = detail->point,
                                     .normal = tn_scale(detail->normal, sign),
                                     .force = tn_scale(detail->force, sign),
                                     .shapes = {detail->shapes[own], detail->shapes[!own]},
                                     .materials = {materials[own], materials[!own]}};
    uint32_t at = list->count < list->capacity ? list->count : list->capacity;
    for (; at > 0 && comes_before(&contact, &list->items[at - 1]); at--) {
        if (at < list->capacity) {
            list->items[at] = list->items[at - 1];
        }
    }
    if (at < list->capacity) {
        list->items[at] = contact;
    }
    list->count++;
}

uint32_t list_contacts(const tn_bodies *bodies, tn_id id, tn_body_contact *contacts,
                       uint32_t capacity)
{
    const struct scene *scene = bodies->self;
    const object *item = find_object(&scene->now, id);
    contact_list list = {&scene->now, id, contacts, capacity, 0};
    if (item) {
        visit_contacts(scene, item, keep_contact, &list);
    }
    return list.count;
}
