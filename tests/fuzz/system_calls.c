/* Random calls of the systems' interfaces. */
#include <tenon/car.h>
#include <tenon/chunks.h>
#include <tenon/ragdolls.h>
#include <tenon/walk.h>
#include <tenon/wheels.h>

#include "caller.h"

#define MOST_RAGDOLLS 2u

static void call_walking(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_walking *walking = sim_table(game->on.sim, TN_WALKING);
    if (pick(game, 2)) {
        assert_true(tn_vec_finite(tn_walk_by(walking, id, push).moved));
    } else {
        tn_walk_jump(walking, id, place.z);
        tn_walk_look_at(walking, id, place);
        tn_walk_describe(walking, id, any_id(game));
    }
}

static void call_wheels(caller *game, tn_id id, tn_vec3 place)
{
    const tn_wheels *wheels = sim_table(game->on.sim, TN_WHEELS);
    static const char *const presets[] = {"kart", "bike", "arcade", "arcade-bike", "sledge"};
    const char *preset = presets[pick(game, TN_COUNT(presets))];
    const char *keys = text_of("preset = %s, top_speed = %g", preset, number(game, 100, 900));
    const float yaw = number(game, 0, 360);
    tn_id *kept = any_memory(game);
    if (pick(game, 2)) {
        ATTEMPT(game, wheels->add(wheels, NULL, place, yaw, keys, kept, &error))
    }
    wheels->boost(wheels, id, place.x);
    wheels->respawn(wheels, any_id(game));
    tn_kart kart;
    tn_drift drift;
    tn_wheel wheel;
    assert_int_equal(wheels->drift(wheels, id, &drift), wheels->kart(wheels, id, &kart));
    const uint32_t index = pick(game, 5);
    assert_int_equal(wheels->wheel(wheels, id, index, &wheel), index < kart.wheel_count);
}

static void call_vehicles(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_cars *cars = sim_table(game->on.sim, TN_CARS);
    tn_vehicle vehicle;
    const tn_vehicles *driver = tn_vehicle_find(game->on.sim->host, id, &vehicle);
    if (driver) {
        driver->set_controls(driver, id, &(tn_controls){push.x, push.y, push.z, pick(game, 2)});
    }
    tn_car_model model = tn_car_preset(cars, pick(game, 3));
    switch (pick(game, tn_sim_table(game->on.sim->sim, TN_WHEELS) ? 4 : 2)) {
    case 0:
        vary(game, &model.top_speed, 10, 900);
        vary(game, &model.mass, 10, 900);
        vary(game, &model.turn_radius, 10, 900);
        ATTEMPT(game, cars->set_model(cars, id, &model, &error))
        break;
    case 1:
        cars->set_speed(cars, id, push.x);
        cars->set_load(cars, id, push.y);
        cars->fit_tank(cars, id, place.x);
        assert_true(isfinite(cars->refuel(cars, id, place.y)));
        break;
    default:
        call_wheels(game, id, place);
    }
}

/* The person, or its first few bones with one of them changed. */
static void add_ragdoll(caller *game, const tn_ragdolls *ragdolls, tn_id actor, tn_vec3 push)
{
    tn_bone bones[TN_PERSON_BONES];
    ragdolls->person(ragdolls, bones);
    const uint32_t count = pick(game, 6);
    tn_bone *bone = &bones[pick(game, count + 1)];
    float *const varied[] = {&bone->radius, &bone->mass,     &bone->most,     &bone->cone,
                             &bone->muscle, &bone->friction, &bone->anchor.x, &bone->axis.y};
    vary(game, varied[pick(game, TN_COUNT(varied))], 0.1f, 3);
    bone->parent = pick(game, 8) ? bone->parent : pick(game, 9);
    tn_ragdoll ragdoll = tn_ragdoll_default();
    ragdoll.actor = pick(game, 3) ? TN_ID_NONE : actor;
    ragdoll.pose = pose(game);
    ragdoll.velocity = push;
    vary(game, &ragdoll.height, 40, 90);
    vary(game, &ragdoll.mass, 40, 90);
    const char *name = any_material(game);
    tn_id *kept = any_memory(game);
    ATTEMPT(game, ragdolls->add(ragdolls, &ragdoll, name, bones, count, kept, &error))
}

static uint32_t remove_pair(const tn_bodies *bodies, const tn_ragdolls *ragdolls)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < 2; i++) {
        const tn_id person = bodies->find(bodies, i ? "pair.1.pelvis" : "pair.0.pelvis");
        count += person != TN_ID_NONE;
        ragdolls->despawn(ragdolls, person);
    }
    return count;
}

/* Those that it made before go even if it then fails, so the attempt begins without them. */
static void spawn_pair(caller *game, const tn_ragdolls *ragdolls)
{
    counted_memory *memory = &game->on.sim->memory;
    memory->fail_at = game->is_starved ? memory->allocations + 1 + pick(game, 40) : 0;
    const tn_status status = ragdolls->spawn(ragdolls, "pair", NULL);
    assert_int_equal(remove_pair(game->on.bodies, ragdolls), status == TN_OK ? 2 : 0);
    const char *section = pick(game, 4) ? "pair" : any_material(game);
    ATTEMPT(game, ragdolls->spawn(ragdolls, section, &error))
}

static void call_ragdolls(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_ragdolls *ragdolls = tn_sim_table(game->on.sim->sim, TN_RAGDOLLS);
    if (!ragdolls) {
        return;
    }
    uint32_t standing = 0;
    tn_id chosen = id;
    for (tn_id each = TN_ID_NONE; (each = ragdolls->next(ragdolls, each)); standing++) {
        chosen = pick(game, 3) ? each : chosen;
    }
    tn_pose poses[TN_PERSON_BONES];
    uint32_t count = ragdolls->read(ragdolls, chosen, NULL, poses, TN_PERSON_BONES);
    count -= count > 0 && pick(game, 6) == 0;
    poses[pick(game, TN_PERSON_BONES)] = pose(game);
    const float strength = number(game, 0, 2);
    switch (standing == 0 ? 0 : pick(game, 5)) {
    case 0:
        if (pick(game, 3) == 0) {
            spawn_pair(game, ragdolls);
        } else if (standing < MOST_RAGDOLLS) {
            add_ragdoll(game, ragdolls, game->on.actors->next(game->on.actors, id), push);
        }
        break;
    case 1:
        ragdolls->despawn(ragdolls, chosen);
        break;
    case 2:
        ATTEMPT(game, ragdolls->set_pose(ragdolls, chosen, poses, count, &error))
        break;
    default:
        ATTEMPT(game, ragdolls->drive(ragdolls, chosen, poses, count, strength, &error))
    }
}

static void prepare_chunk(caller *game, const tn_chunks *chunks, const tn_world_chunk **chunk)
{
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 0, 3, 9};
    static const uint16_t samples[] = {0, 9, 0, 4, 65535, 2, 1, 1, 1};
    static const uint8_t cells[] = {0, 1, TN_WORLD_CHUNK_HOLE, 0};
    static const tn_world_chunk_material materials[] = {{"ice", 0, 0},
                                                        {NULL, TN_CONTENTS_WATER, 0}};
    tn_vec3 points[4];
    for (uint32_t i = 0; i < TN_COUNT(points); i++) {
        points[i] = vector(game, -60, 60);
    }
    const tn_pose place = pick(game, 2) ? pose(game) : (tn_pose){0};
    const tn_vec3 spacing = vector(game, 1, 40), site = vector(game, -50, 50);
    const tn_world_chunk_mesh mesh = {points, indices, cells, 4, pick(game, 8) ? 2 : 3, 0, place};
    const tn_world_chunk_hull hull = {points, 4, pick(game, 2), place, 0};
    const tn_world_chunk_height_field field = {
        samples, cells, 3, pick(game, 8) ? 3 : 1, 0, tn_vec(spacing.x, spacing.y, spacing.z / 1e4f),
        place,   0};
    const uint32_t kinds = pick(game, 8);
    const tn_world_chunk_parts parts = {.size = sizeof parts,
                                        .material_count = pick(game, 8) ? 2 : 0,
                                        .materials = materials,
                                        .meshes = &mesh,
                                        .hulls = &hull,
                                        .fields = &field,
                                        .mesh_count = kinds & 1,
                                        .hull_count = kinds >> 1 & 1,
                                        .field_count = kinds >> 2,
                                        .site = {site.x, site.y, site.z}};
    ATTEMPT(game, chunks->prepare(chunks, &parts, chunk, &error))
}

static void call_chunks(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_chunks *chunks = sim_table(game->on.sim, TN_CHUNKS);
    const tn_world_chunk **chunk = &game->chunks[pick(game, KEPT_CHUNKS)];
    if (!*chunk) {
        prepare_chunk(game, chunks, chunk);
    }
    switch (*chunk ? pick(game, 4) : 0) {
    case 0:
        chunks->remove(chunks, *chunk ? (*chunk)->key : id);
        break;
    case 1:
        chunks->release(chunks, *chunk);
        *chunk = NULL;
        break;
    default:
        ATTEMPT(game, tn_world_chunk_add(chunks, *chunk, &error))
    }
}

const random_call system_calls[] = {call_walking, call_vehicles, call_ragdolls, call_chunks, NULL};
