/* A game that calls at random, with stale ids and absurd numbers, cannot corrupt a scene.
 *
 *     fuzz_calls [STORIES [FIRST]]
 */
#include <float.h>
#include <stdlib.h>
#include <tenon/car.h>
#include <tenon/casts.h>
#include <tenon/joints.h>
#include <tenon/materials.h>
#include <tenon/walk.h>
#include <tenon/wheels.h>

#include "exercise.h"
#include "rollback/solvers.h"
#include "support/stage.h"

enum {
    TICKS = 30,
    CALLS_A_TICK = 11,
    REMEMBERED = 64,
};

static uint32_t story_count = 40, first_story;

typedef struct caller {
    stage on;
    uint64_t seed;
    uint32_t sanity; /* one number in so many is absurd */
    tn_id ids[REMEMBERED];
} caller;

static uint32_t pick(caller *game, uint32_t count)
{
    return (uint32_t)random_between(&game->seed, 0, (float)count) % count;
}

static float number(caller *game, float low, float high)
{
    static const float absurd[] = {NAN, INFINITY, FLT_MAX, 1e30f,  1e19f,   1e9f,   65536,
                                   1,   1e-9f,    1e-19f,  1e-30f, FLT_MIN, 1e-44f, 0};
    if (pick(game, game->sanity) > 0) {
        return random_between(&game->seed, low, high);
    }
    const float size = absurd[pick(game, TN_COUNT(absurd))];
    return pick(game, 4) ? size : -size;
}

static tn_vec3 vector(caller *game, float low, float high)
{
    const float x = number(game, low, high);
    const float y = number(game, low, high);
    return tn_vec(x, y, number(game, low, high));
}

static tn_pose pose(caller *game)
{
    const tn_vec3 axis = vector(game, -1, 1);
    const float w = number(game, -1, 1);
    return (tn_pose){vector(game, 0, 120), {axis.x, axis.y, axis.z, w}};
}

/* Live, removed, of another generation, or never given out. */
static tn_id any_id(caller *game)
{
    const tn_id id = game->ids[pick(game, REMEMBERED)];
    const tn_id others[] = {TN_ID_NONE, TN_ID_WORLD, id + (UINT64_C(1) << 32), id | 0xffffffu};
    return pick(game, 8) ? id : others[pick(game, TN_COUNT(others))];
}

static void vary(caller *game, float *value, float low, float high)
{
    *value = pick(game, 3) ? *value : number(game, low, high);
}

static const char *any_material(caller *game)
{
    static const char *const names[] = {NULL, "", "ice", "ICE", "rubber"};
    return names[pick(game, TN_COUNT(names))];
}

static void define(caller *game, tn_id id)
{
    tn_vec3 corners[5];
    for (uint32_t i = 0; i < TN_COUNT(corners); i++) {
        corners[i] = vector(game, -20, 20);
    }
    const tn_convex hull = {.vertices = corners, .vertex_count = 3 + pick(game, 3)};
    tn_shape shapes[2];
    for (uint32_t i = 0; i < TN_COUNT(shapes); i++) {
        shapes[i] = tn_shape_group(game->on.queries->world(game->on.queries, 0), pick(game, 3));
        shapes[i].kind = pick(game, 2) ? pick(game, 2) : pick(game, 6);
        shapes[i].half = vector(game, 2, 20);
        shapes[i].radius = number(game, 2, 20);
        shapes[i].convex = &hull;
        shapes[i].offset = pick(game, 4) ? shapes[i].offset : pose(game);
    }
    const tn_bodies *bodies = game->on.bodies;
    tn_body body = tn_body_definition(bodies, id);
    body.kind = pick(game, 2) ? TN_BODY_DYNAMIC : pick(game, 6);
    body.flags = pick(game, 2) ? pick(game, 4) : 1u << pick(game, 11);
    body.material = any_material(game);
    body.surface_velocity = pick(game, 6) ? body.surface_velocity : vector(game, -90, 90);
    vary(game, &body.rolling_resistance, 0, 1);
    body.shapes = shapes;
    body.shape_count = pick(game, 4) ? 1 : pick(game, 3);
    body.pose = pose(game);
    body.velocity = vector(game, -200, 200);
    body.spin = vector(game, -5, 5);
    float *const varied[] = {&body.mass,    &body.density,       &body.friction,  &body.ground_drag,
                             &body.damping, &body.gravity_scale, &body.max_speed, &body.facing};
    for (uint32_t i = 0; i < TN_COUNT(varied); i++) {
        vary(game, varied[i], 0.1f, 9);
    }
    vary(game, &body.bounciness, 0, 1);
    body.centre = pick(game, 6) ? body.centre : vector(game, -5, 5);
    body.inertia = pick(game, 6) ? body.inertia : vector(game, 50, 900);
    body.inertia_products = pick(game, 12) ? body.inertia_products : vector(game, -90, 90);
    if (id) {
        (void)bodies->redefine(bodies, id, &body, NULL);
    } else {
        char name[16];
        (void)snprintf(name, sizeof name, "thing %u", pick(game, 30));
        body.name = name;
        (void)bodies->add(bodies, &body, &game->ids[pick(game, REMEMBERED)], NULL);
    }
}

static void call_bodies(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_bodies *bodies = game->on.bodies;
    switch (pick(game, 14)) {
    case 0:
        bodies->remove(bodies, id);
        break;
    case 1:
        bodies->place(bodies, id, pose(game));
        break;
    case 2:
        bodies->set_velocity(bodies, id, push, vector(game, -9, 9));
        break;
    case 3:
        bodies->add_force(bodies, id, push, vector(game, -900, 900));
        break;
    case 4:
        bodies->add_impulse(bodies, id, push, place);
        break;
    case 5:
        assert_ok(bodies->ignore(bodies, id, any_id(game), pick(game, 2), &error));
        bodies->face(bodies, id, push.x, push.y);
        break;
    case 6:
        assert_ok(bodies->travel(bodies, id, place, &error));
        break;
    case 7:
        bodies->set_gravity(bodies, push);
        break;
    case 8:
    case 9:
        define(game, id);
        break;
    default:
        define(game, TN_ID_NONE);
    }
}

static void call_actors(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    static const char *const movers[] = {"source", "parkour", "kinematic", "none"};
    const tn_actors *actors = game->on.actors;
    const tn_vec3 stick = vector(game, -1, 1);
    const tn_command command = {stick.x, stick.y, stick.z, push.x, push.y, pick(game, 128)};
    tn_actor_state state = tn_actor_read(actors, id);
    tn_actor added = {.size = sizeof added, .position = place, .velocity = push, .yaw = push.z};
    switch (pick(game, 6)) {
    case 4:
        (void)actors->set_mover(actors, id, movers[pick(game, TN_COUNT(movers))], NULL, NULL);
        break;
    case 5:
        (void)actors->tune(actors, id, "max_speed", text_of("%g", push.x), NULL);
        break;
    case 0:
        added.flags = pick(game, 8);
        vary(game, &added.mass, 1, 200);
        added.mover = movers[pick(game, TN_COUNT(movers))];
        (void)actors->add(actors, &added, &game->ids[pick(game, REMEMBERED)], NULL);
        break;
    case 1:
        state.mover.position = place;
        state.mover.velocity = push;
        state.mover.ground = any_id(game);
        state.ground_pose = pose(game);
        vary(game, &state.mover.hull.bounds.max.z, 30, 80);
        state = pick(game, 2) ? state : tn_actor_predict(actors, id, state, &command, 1);
        actors->set_state(actors, id, &state);
        break;
    default:
        actors->set_command(actors, id, &command);
    }
}

static void call_systems(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_walking *walking = sim_table(game->on.sim, TN_WALKING);
    const tn_cars *cars = sim_table(game->on.sim, TN_CARS);
    const tn_wheels *wheels = tn_sim_table(game->on.sim->sim, TN_WHEELS);
    tn_vehicle vehicle;
    const tn_vehicles *driver = tn_vehicle_find(game->on.sim->host, id, &vehicle);
    if (driver) {
        driver->set_controls(driver, id, &(tn_controls){push.x, push.y, push.z, pick(game, 2)});
    }
    tn_car_model model = tn_car_preset(cars, pick(game, 3));
    switch (pick(game, 6)) {
    case 0:
        assert_true(tn_vec_finite(tn_walk_by(walking, id, push).moved));
        break;
    case 1:
        tn_walk_jump(walking, id, place.z);
        tn_walk_look_at(walking, id, place);
        tn_walk_describe(walking, id, any_id(game));
        break;
    case 2:
        vary(game, &model.top_speed, 10, 900);
        vary(game, &model.mass, 10, 900);
        vary(game, &model.turn_radius, 10, 900);
        (void)cars->set_model(cars, id, &model, NULL);
        break;
    case 3:
        cars->set_speed(cars, id, push.x);
        cars->set_load(cars, id, push.y);
        cars->fit_tank(cars, id, place.x);
        assert_true(isfinite(cars->refuel(cars, id, place.y)));
        break;
    default:
        if (wheels) {
            wheels->boost(wheels, id, place.x);
            wheels->respawn(wheels, any_id(game));
        }
    }
}

static void call_queries(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_queries *queries = game->on.queries;
    const uint64_t hash = tn_sim_hash(game->on.sim->sim);
    tn_id found[4];
    const tn_ray_hit hit = tn_raycast(queries, place, push, number(game, 0, 900), id);
    assert_true(tn_vec_finite(hit.point) && tn_vec_finite(hit.normal));
    queries->in_radius(queries, place, push.x, found, TN_COUNT(found));
    queries->in_bounds(queries, (tn_bounds){push, place}, found, TN_COUNT(found));
    queries->at_point(queries, place, found, TN_COUNT(found));
    queries->sensors_of(queries, id, found, TN_COUNT(found));
    queries->overlaps(queries, id, any_id(game));
    const tn_hull hull = {pick(game, 3), {tn_vec(-9, -9, -9), vector(game, 9, 9)}};
    tn_world_trace(queries->view_of(queries, id), hull, place, push, TN_MASK_ALL);
    assert_int_equal(tn_sim_hash(game->on.sim->sim), hash);
}

static void call_forces(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_bodies *bodies = game->on.bodies;
    const tn_materials *materials = sim_table(game->on.sim, TN_MATERIALS);
    const tn_vec3 sizes = vector(game, 0, 1);
    const tn_load load = {id, push, place, sizes.x * 80, sizes.y * 900};
    const tn_surface surface = {sizes.x,           sizes.y, sizes.z, push, (uint32_t)(id % 6),
                                (uint32_t)(id % 5)};
    switch (pick(game, 3)) {
    case 0:
        (void)bodies->add_load(bodies, &load, NULL);
        break;
    case 1:
        bodies->explode(bodies, place, sizes.x * 200, sizes.y * 900);
        break;
    default:
        (void)materials->define(materials, any_material(game), &surface, NULL);
    }
}

static void call_joints(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_joints *joints = sim_table(game->on.sim, TN_JOINTS);
    const tn_id standing = pick(game, 2) ? joints->next(joints, TN_ID_NONE) : any_id(game);
    tn_joint joint = tn_joint_locking(pick(game, 64));
    const tn_vec3 ends = vector(game, 0, 2);
    const tn_joint_drive drive = {pick(game, 6), ends.x, ends.y, ends.z * 90, ends.z, place.x};
    joint.limits[pick(game, TN_JOINT_MEASURES)] = tn_limit_between(-ends.x, ends.y);
    vary(game, &joint.break_force, 1, 9000);
    switch (pick(game, 4)) {
    case 0:
        joints->remove(joints, standing);
        break;
    case 1:
        (void)tn_joint_set_drive(joints, standing, pick(game, 9), drive, NULL);
        break;
    default:
        tn_joint_add(joints, game->on.bodies, joint, id, any_id(game), place, push, NULL);
    }
}

static void call_casts(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_casts *casts = sim_table(game->on.sim, TN_CASTS);
    const uint64_t hash = tn_sim_hash(game->on.sim->sim);
    const tn_cast_filter filter = {TN_MASK_ALL, 1, &id, UINT64_MAX};
    const tn_ray ray = {place, push, number(game, 0, 900)};
    tn_cast_hit hit;
    casts->rays(casts, &ray, 1, &filter, &hit);
    assert_true(hit.body == TN_ID_NONE || (tn_vec_finite(hit.point) && hit.body != id));
    tn_passage passages[3];
    assert_below(casts->pierce(casts, &ray, &filter, passages, TN_COUNT(passages)), 4);
    tn_shape shape = tn_shape_box(1, 1, 1);
    shape.kind = pick(game, 7);
    shape.half = vector(game, 2, 20);
    shape.radius = number(game, 2, 20);
    shape.offset = pose(game);
    if (casts->sweep(casts, &shape, push, &filter, &hit, NULL) == TN_OK) {
        assert_true(hit.body == TN_ID_NONE || tn_vec_finite(hit.normal));
    }
    tn_id found[2];
    uint32_t count;
    (void)casts->overlap(casts, &shape, &filter, found, TN_COUNT(found), &count, NULL);
    tn_body_contact contacts[2];
    game->on.bodies->contacts(game->on.bodies, id, contacts, TN_COUNT(contacts));
    assert_int_equal(tn_sim_hash(game->on.sim->sim), hash);
}

static void assert_names_and_places_hold(const stage *on)
{
    for (tn_id id = TN_ID_NONE; (id = on->bodies->next(on->bodies, id));) {
        const tn_object object = tn_body_read(on->bodies, id);
        assert_true(!*object.name || on->bodies->find(on->bodies, object.name) == id);
        const tn_vec3 far = tn_vec_abs(object.pose.position);
        assert_below(tn_max(far.x, tn_max(far.y, far.z)) * 0.0254, 120001);
    }
}

static void play(uint32_t story)
{
    static void (*const calls[])(caller *, tn_id, tn_vec3, tn_vec3) = {
        call_bodies,  call_bodies,  call_bodies, call_bodies, call_actors,
        call_systems, call_queries, call_forces, call_joints, call_casts};
    const uint32_t solver = story % TN_COUNT(solvers);
    caller game = {.seed = (story + 1) * 0x9e3779b97f4a7c15, .sanity = story % 4 < 2 ? 12 : 60};
    game.on =
        stage_around(sim_open_file(source_path("tests/rollback/fixtures/1/yard.ini"),
                                   text_of("modules.solver=%s", solvers[solver].name),
                                   text_of("modules.systems=%s", solvers[solver].systems), NULL));
    for (uint32_t i = 0; i < REMEMBERED; i++) {
        game.ids[i] = game.on.bodies->next(game.on.bodies, i ? game.ids[i - 1] : TN_ID_NONE);
    }
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        for (uint32_t i = 0; i < CALLS_A_TICK; i++) {
            const tn_id id = any_id(&game);
            const tn_vec3 place = vector(&game, 0, 120);
            const tn_vec3 push = vector(&game, -400, 400);
            calls[pick(&game, TN_COUNT(calls))](&game, id, place, push);
        }
        assert_true(is_small(game.on.sim));
        exercise(game.on.sim, 1);
        check_snapshot(game.on.sim);
        assert_names_and_places_hold(&game.on);
    }
    stage_close(&game.on);
}

static void random_calls_never_corrupt_a_scene(void **state)
{
    for (uint32_t story = first_story; story < first_story + story_count; story++) {
        print_message("story %u\n", story);
        play(story);
    }
}

int main(int count, char **words)
{
    story_count = count > 1 ? (uint32_t)strtoul(words[1], NULL, 10) : story_count;
    first_story = count > 2 ? (uint32_t)strtoul(words[2], NULL, 10) : 0;
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_calls_never_corrupt_a_scene)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
