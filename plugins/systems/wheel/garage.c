/* From the ini's sections and a game's calls to routes and the bodies of vehicles. */
#include "common/base/by_slot.h"
#include "wheel.h"

/* So that a position on the road, or a little over it, does not bury the wheels. */
static tn_vec3 stand_on_wheels(const wheel_system *system, const design *built, tn_vec3 position)
{
    const tn_vec3 reach = tn_vec(0, 0, tn_max(built->lowest_height, 0));
    const tn_trace_hit hit =
        tn_world_trace(system->queries->level(system->queries), tn_hull_ray(),
                       tn_add(position, reach), tn_sub(position, reach), TN_CONTENTS_SOLID);
    return hit.fraction < 1 && !hit.flags
               ? tn_add(hit.position, tn_vec(0, 0, built->made_of.spawn_height))
               : position;
}

vehicle *find_vehicle(const wheel_system *system, tn_id id)
{
    const uint32_t at = SLOT_POSITION(&system->fleet, id, tn_id_slot(id));
    return at < system->fleet.count && system->fleet.items[at].id == id ? &system->fleet.items[at]
                                                                        : NULL;
}

/* The fleet has room. One that had the same slot has been removed, and is replaced. */
static void join_fleet(vehicle_list *fleet, const vehicle *kart)
{
    const uint32_t at = SLOT_POSITION(fleet, id, tn_id_slot(kart->id));
    if (at == fleet->count || tn_id_slot(fleet->items[at].id) != tn_id_slot(kart->id)) {
        memmove(&fleet->items[at + 1], &fleet->items[at], (fleet->count++ - at) * sizeof *kart);
    }
    fleet->items[at] = *kart;
}

static tn_status make_vehicle(wheel_system *system, model *kind, const char *name, tn_vec3 position,
                              float yaw, tn_id *id, tn_error *error)
{
    if (!reserve_vehicles(system, system->fleet.count + 1)) {
        return tn_fail_memory(error);
    }
    vehicle kart = vehicle_of(TN_ID_NONE, kind);
    const kart_settings *settings = kart.settings;
    const parts *made_of = &kart.built->made_of;
    tn_body body = tn_body_default();
    body.name = name;
    body.tag = settings->layout == LAYOUT_BIKE ? "bike" : "kart";
    body.category = settings->category;
    body.mask = settings->mask;
    body.shapes = made_of->shapes;
    body.shape_count = made_of->shape_count;
    body.flags = TN_BODY_NO_PICKUP;
    body.pose = (tn_pose){stand_on_wheels(system, kart.built, position),
                          tn_quat_about(tn_vec(0, 0, 1), yaw)};
    body.velocity = settings->velocity;
    body.mass = settings->mass;
    body.centre = made_of->centre;
    body.inertia = tn_scale(made_of->inertia, settings->mass);
    body.friction = settings->chassis_friction;
    /* The weight is applied with the springs, so that they balance under any solver's substeps. */
    body.gravity_scale = 0;

    vehicle_state *now = &kart.now;
    now->controls = (tn_controls){.throttle = settings->throttle, .steer = settings->steer};
    now->just_placed = true;
    now->waypoint = kart.line ? route_join(kart.line, on_route_map(system, position)) : 0;
    now->safe[0] = now->safe[1] = (safe_place){body.pose, now->waypoint, 0};
    for (uint32_t i = 0; i < kart.built->wheel_count; i++) {
        now->wheels[i] = (wheel_state){
            .extension = kart.built->mounts[i].travel, .surface_speed = 1, .surface_grip = 1};
    }
    const tn_status status = system->bodies->add(system->bodies, &body, &kart.id, error);
    if (status == TN_OK) {
        join_fleet(&system->fleet, &kart);
    }
    if (id) {
        *id = kart.id;
    }
    return status;
}

tn_status add_vehicle(const tn_wheels *table, const char *name, tn_vec3 position, float yaw,
                      const char *settings, tn_id *id, tn_error *error)
{
    wheel_system *system = table->self;
    if (id) {
        *id = TN_ID_NONE;
    }
    if (!tn_vec_finite(position) || !isfinite(yaw)) {
        return tn_fail(error, TN_BAD_INPUT, "a vehicle's position and yaw must be finite");
    }
    if (system->fleet.count >= MOST_VEHICLES) {
        return tn_fail(error, TN_BAD_INPUT, "there can be at most %d vehicles", MOST_VEHICLES);
    }
    settings = settings ? settings : "";
    model *kind = find_model(system, false, settings);
    if (!kind) {
        release_unused_models(system);
        const tn_status status = model_of_text(system, name ? name : "", settings, &kind, error);
        if (status != TN_OK) {
            return status;
        }
    }
    return make_vehicle(system, kind, name, position, yaw, id, error);
}

static int32_t grid_size(const tn_section *section)
{
    const int32_t *count = ((const kart_settings *)section->values)->count;
    return count[0] * count[1] * count[2];
}

static tn_status add_grid(wheel_system *system, const tn_section *section, tn_error *error)
{
    const kart_settings *settings = section->values;
    model *kind = NULL;
    tn_status status = model_of_section(system, section, &kind, error);

    const int32_t *count = settings->count;
    const int32_t total = grid_size(section);
    for (int32_t i = 0; i < total && status == TN_OK; i++) {
        const int32_t cell[] = {i % count[0], i / count[0] % count[1], i / count[0] / count[1]};
        const tn_vec3 offset =
            tn_vec((float)cell[0] * settings->spacing.x, (float)cell[1] * settings->spacing.y,
                   (float)cell[2] * settings->spacing.z);
        char numbered[256];
        (void)snprintf(numbered, sizeof numbered, "%.240s.%d", section->name, i);
        status = make_vehicle(system, kind, total > 1 ? numbered : section->name,
                              tn_add(settings->position, offset), settings->yaw, NULL, error);
        if (status != TN_OK) {
            tn_error_locate(error, section->place);
        }
    }
    return status;
}

tn_status fill_garage(wheel_system *system, const tn_create_request *request, tn_error *error)
{
    const tn_host *host = system->host;
    const tn_section *end = request->sections + request->section_count;
    uint32_t counts[SECTION_KINDS] = {0};
    int32_t vehicles = 0;
    for (const tn_section *section = request->sections; section != end; section++) {
        counts[section->kind - wheel_sections]++;
        vehicles += section->kind == &wheel_sections[SECTION_KART] ? grid_size(section) : 0;
        if (vehicles > MOST_VEHICLES) {
            return tn_fail_at(error, section->place,
                              "[kart %.100s]: that makes %d vehicles, and an ini makes at most %d",
                              section->name, vehicles, MOST_VEHICLES);
        }
    }
    /* Models point into the routes, so those must not grow later. */
    if (!ARRAY_RESERVE(host, &system->starters, (uint32_t)vehicles) ||
        !ARRAY_RESERVE(host, &system->routes, counts[SECTION_ROUTE]) ||
        !ARRAY_RESERVE(host, &system->surfaces, counts[SECTION_SURFACE])) {
        return tn_fail_memory(error);
    }
    tn_status status = TN_OK;
    for (const tn_section *section = request->sections; section != end && status == TN_OK;
         section++) {
        if (section->kind == &wheel_sections[SECTION_ROUTE]) {
            status =
                route_read(host, section, &system->routes.items[system->routes.count++], error);
        } else if (section->kind == &wheel_sections[SECTION_SURFACE]) {
            system->surfaces.items[system->surfaces.count++] = section;
        }
    }
    for (const tn_section *section = request->sections; section != end && status == TN_OK;
         section++) {
        if (section->kind == &wheel_sections[SECTION_KART]) {
            status = add_grid(system, section, error);
        }
    }
    for (uint32_t i = 0; i < system->fleet.count; i++) {
        const vehicle *kart = &system->fleet.items[i];
        system->starters.items[system->starters.count++] = (starter){kart->id, kart->kind};
    }
    return status;
}
