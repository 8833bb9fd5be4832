#include "event_list.h"

#include "impacts.h"

/* The events' texts lie one after another, in the events' order. */
static void point_at_texts(const struct scene *scene)
{
    const char *text = scene->event_text.items;
    for (uint32_t i = 0; i < scene->event_list.count; i++) {
        if (scene->event_list.items[i].text) {
            scene->event_list.items[i].text = text;
            text += strlen(text) + 1;
        }
    }
}

/* `text` may be that of a listed event, so the old texts outlive the copying. */
static const char *keep_text(struct scene *scene, const char *text)
{
    const size_t size = strlen(text) + 1;
    const text_store old = scene->event_text;
    if (old.items && old.count + size <= old.capacity) {
        scene->event_text.count += (uint32_t)size;
        return memcpy(old.items + old.count, text, size);
    }
    text_store larger = {.count = old.count + (uint32_t)size};
    if (!ARRAY_RESERVE(scene->host, &larger, 2 * (old.count + size) + 256) || !larger.items) {
        return NULL;
    }
    const char *kept = memcpy(larger.items + old.count, text, size);
    scene->event_text = larger;
    if (old.items) {
        memcpy(larger.items, old.items, old.count);
        point_at_texts(scene);
    }
    scene->host->release(scene->host, old.items);
    return kept;
}

tn_status raise_event(struct scene *scene, const tn_event *event, tn_error *error)
{
    tn_event copy = *event;
    copy.tick = scene->now.tick;
    if (!ARRAY_RESERVE(scene->host, &scene->event_list, scene->event_list.count + 1) ||
        (copy.text && !(copy.text = keep_text(scene, copy.text)))) {
        scene->event_was_lost = true;
        return tn_fail_memory(error);
    }
    scene->event_list.items[scene->event_list.count++] = copy;
    return TN_OK;
}

void retract_events(struct scene *scene, uint32_t kept)
{
    while (scene->event_list.count > kept) {
        const char *text = scene->event_list.items[--scene->event_list.count].text;
        scene->event_text.count -= text ? (uint32_t)strlen(text) + 1 : 0;
    }
}

void clear_events(struct scene *scene)
{
    scene->broken_joints.count = scene->impacts.count = scene->impact_text.count = 0;
    scene->event_list.count = scene->event_text.count = 0;
}

static const tn_event *list(const tn_events *events, uint32_t *count)
{
    const struct scene *scene = events->self;
    *count = scene->event_list.count;
    return scene->event_list.items;
}

static tn_status raise_given(const tn_events *events, const tn_event *event, tn_error *error)
{
    return event && event->name ? raise_event(events->self, event, error)
                                : tn_fail(error, TN_BAD_INPUT, "an event needs a name");
}

tn_events events_table(struct scene *scene)
{
    return (tn_events){.size = sizeof(tn_events),
                       .self = scene,
                       .list = list,
                       .raise = raise_given,
                       .impact = read_impact,
                       .raise_impact = raise_given_impact};
}
