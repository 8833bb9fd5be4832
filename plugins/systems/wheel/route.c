#include "route.h"

#include <tenon/angle.h>

#define SHORTEST_LEG_METRES 0.01f

/* A corner between long legs is taken within this distance of its waypoint. */
#define LONGEST_CORNER_METRES 8.0f

static tn_status measure_legs(const tn_host *host, const tn_section *section, route *line,
                              tn_error *error)
{
    for (uint32_t before = 0; before < line->count; before++) {
        const uint32_t index = route_after(line, before);
        waypoint *point = &line->points[index];
        tn_vec3 leg = tn_sub(point->position, line->points[before].position);
        leg.z = 0;
        point->length = tn_length(leg);
        point->direction = tn_normalize(leg);
        if (point->length < SHORTEST_LEG_METRES * host->metre) {
            return tn_fail_at(error, section->entries[index ? index : before].place,
                              "waypoints \"%s\" and \"%s\" are in one place; leave one out, as a "
                              "route closes by itself",
                              section->entries[before].key, section->entries[index].key);
        }
    }
    for (uint32_t i = 0; i < line->count; i++) {
        waypoint *in = &line->points[i];
        const waypoint *out = &line->points[route_after(line, i)];
        const float span =
            tn_min((in->length + out->length) / 2, LONGEST_CORNER_METRES * host->metre);
        in->curvature = tn_length(tn_sub(out->direction, in->direction)) / span;
    }
    return TN_OK;
}

tn_status route_read(const tn_host *host, const tn_section *section, route *result, tn_error *error)
{
    *result = (route){section->name, NULL, section->entry_count};
    if (result->count < 3) {
        return tn_fail_at(error, section->place,
                          "[route %s] needs at least 3 waypoints, such as \"1 = 20 0 0\"",
                          section->name);
    }
    result->points = host->allocate(host, result->count * sizeof *result->points);
    if (!result->points) {
        return tn_fail_memory(error);
    }
    for (uint32_t i = 0; i < result->count; i++) {
        const tn_entry *entry = &section->entries[i];
        const tn_setting point = {.name = entry->key,
                                  .type = TN_SETTING_NUMBER,
                                  .dimension = TN_DIMENSION_LENGTH,
                                  .components = 3,
                                  .least = "-6000 m",
                                  .most = "6000 m"};
        const tn_status status = host->parse(host, &point, entry->value, entry->place,
                                             &result->points[i].position, error);
        if (status != TN_OK) {
            return status;
        }
    }
    return measure_legs(host, section, result, error);
}

float route_left_to(const route *line, uint32_t index, tn_vec3 position)
{
    const waypoint *point = &line->points[index];
    return tn_clamp(tn_dot(tn_sub(point->position, position), point->direction), 0, point->length);
}

uint32_t route_join(const route *line, tn_vec3 position)
{
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < line->count; i++) {
        const waypoint *point = &line->points[i];
        const tn_vec3 beside =
            tn_add_scaled(point->position, point->direction, -route_left_to(line, i, position));
        const float distance = tn_length(tn_sub(beside, position));
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

bool route_is_past(const route *line, uint32_t index, tn_vec3 position)
{
    const waypoint *point = &line->points[index];
    const tn_vec3 onward =
        tn_add(point->direction, line->points[route_after(line, index)].direction);
    return tn_dot(tn_sub(position, point->position), onward) >= 0;
}
