#include "impacts.h"

#include "event_list.h"
#include "materials/surfaces.h"
#include "objects/slots.h"
#include "touches.h"

/* The last of this tick's records with that `a`, or NO_INDEX. */
static uint32_t last_impact_of(const struct scene *scene, tn_id id)
{
    const uint32_t slot = tn_id_slot(id);
    const uint32_t last =
        slot < scene->last_impacts.capacity ? scene->last_impacts.items[slot] : NO_INDEX;
    if (last >= scene->impacts.count) {
        return NO_INDEX;
    }
    const tn_event *event = &scene->event_list.items[scene->impacts.items[last].event];
    return event->a == id && event->tick == scene->now.tick ? last : NO_INDEX;
}

/* A copy, since the body may be gone before the frame's events are read. */
static bool keep_name(struct scene *scene, const char *name, uint32_t *place)
{
    text_store *text = &scene->impact_text;
    *place = *name ? text->count : NO_INDEX;
    if (!*name) {
        return true;
    }
    const size_t size = strlen(name) + 1;
    if (!ARRAY_RESERVE(scene->host, text, text->count + size)) {
        return false;
    }
    memcpy(text->items + text->count, name, size);
    text->count += (uint32_t)size;
    return true;
}

tn_status raise_impact(struct scene *scene, const char *name, const touch *contact,
                       const hit_details *hit, tn_error *error)
{
    impact_record record = {.event = scene->event_list.count,
                            .earlier = last_impact_of(scene, contact->ids[0]),
                            .impulse = hit->impulse,
                            .shapes = {hit->shapes[0], hit->shapes[1]}};
    bool fits = ARRAY_RESERVE(scene->host, &scene->impacts, scene->impacts.count + 1) &&
                ARRAY_RESERVE(scene->host, &scene->last_impacts, scene->now.objects.count);
    for (uint32_t side = 0; side < 2 && fits; side++) {
        fits = keep_name(scene,
                         material_of(&scene->now, contact->ids[side], hit->shapes[side],
                                     side ? hit->face : NULL),
                         &record.materials[side]);
    }
    tn_event event = tn_event_between(name, contact->ids[0], contact->ids[1]);
    event.point = contact->point;
    event.normal = contact->normal;
    event.speed = hit->speed;
    const tn_status status = fits ? raise_event(scene, &event, error) : tn_fail_memory(error);
    if (status == TN_OK) {
        scene->last_impacts.items[tn_id_slot(event.a)] = scene->impacts.count;
        scene->impacts.items[scene->impacts.count++] = record;
    }
    return status;
}

bool join_impact(struct scene *scene, const touch *contact, const hit_details *hit)
{
    for (uint32_t i = last_impact_of(scene, contact->ids[0]); i != NO_INDEX;
         i = scene->impacts.items[i].earlier) {
        impact_record *record = &scene->impacts.items[i];
        tn_event *event = &scene->event_list.items[record->event];
        const touch first = {.ids = {event->a, event->b}, .normal = event->normal};
        if (same_collision(&scene->now, &first, contact)) {
            record->impulse += hit->impulse;
            event->speed = tn_max(event->speed, hit->speed);
            return true;
        }
    }
    return false;
}

tn_status raise_given_impact(const tn_events *events, const tn_event *event, float impulse,
                             tn_error *error)
{
    struct scene *scene = events->self;
    if (!event || !event->name || !find_object(&scene->now, event->a) ||
        (event->b != TN_ID_WORLD && !find_object(&scene->now, event->b))) {
        return tn_fail(error, TN_BAD_INPUT, "an impact needs a name, and two objects that exist");
    }
    const touch contact = {
        .ids = {event->a, event->b}, .point = event->point, .normal = event->normal};
    const hit_details hit = {.speed = event->speed, .impulse = impulse};
    return raise_impact(scene, event->name, &contact, &hit, error);
}

uint32_t read_impact(const tn_events *events, const tn_event *event, tn_impact *impact)
{
    const struct scene *scene = events->self;
    const uintptr_t index = ((uintptr_t)event - (uintptr_t)scene->event_list.items) / sizeof *event;
    uint32_t low = 0;
    for (uint32_t high = scene->impacts.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (scene->impacts.items[middle].event < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *impact = (tn_impact){.impulse = tn_unset(), .materials = {"", ""}};
    if (low == scene->impacts.count || scene->impacts.items[low].event != index) {
        return 0;
    }
    const impact_record *record = &scene->impacts.items[low];
    impact->impulse = record->impulse;
    for (uint32_t side = 0; side < 2; side++) {
        impact->shapes[side] = record->shapes[side];
        if (record->materials[side] != NO_INDEX) {
            impact->materials[side] = scene->impact_text.items + record->materials[side];
        }
    }
    return 1;
}
