/* Random calls that change the scene. */
#include <tenon/joints.h>
#include <tenon/materials.h>
#include <tenon/netcode.h>
#include <tenon/origin.h>

#include "caller.h"
#include "exercise.h"

static void vary_numbers(caller *game, tn_body *body)
{
    body->pose = pose(game);
    body->velocity = vector(game, -200, 200);
    body->spin = vector(game, -5, 5);
    float *const varied[] = {&body->mass,        &body->density, &body->friction,
                             &body->ground_drag, &body->damping, &body->gravity_scale,
                             &body->max_speed,   &body->facing};
    for (uint32_t i = 0; i < TN_COUNT(varied); i++) {
        vary(game, varied[i], 0.1f, 9);
    }
    vary(game, &body->bounciness, 0, 1);
    vary(game, &body->rolling_resistance, 0, 1);
    body->surface_velocity = pick(game, 6) ? body->surface_velocity : vector(game, -90, 90);
    body->centre = pick(game, 6) ? body->centre : vector(game, -5, 5);
    body->inertia = pick(game, 6) ? body->inertia : vector(game, 50, 900);
    body->inertia_products = pick(game, 12) ? body->inertia_products : vector(game, -90, 90);
}

static void define(caller *game, tn_id id)
{
    static const uint32_t tetrahedron[] = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
    tn_vec3 corners[5];
    for (uint32_t i = 0; i < TN_COUNT(corners); i++) {
        corners[i] = vector(game, -20, 20);
    }
    const uint32_t corner_count = 3 + pick(game, 3);
    const tn_convex points = tn_triangles(corners, corner_count, tetrahedron, pick(game, 5));
    tn_shape shapes[2];
    const char *materials[TN_COUNT(shapes)];
    for (uint32_t i = 0; i < TN_COUNT(shapes); i++) {
        shapes[i] = tn_shape_group(game->on.queries->world(game->on.queries, 0), pick(game, 3));
        shapes[i].kind = pick(game, 2) ? pick(game, 2) : pick(game, TN_SHAPE_MESH + 2);
        shapes[i].half = vector(game, 2, 20);
        shapes[i].radius = number(game, 2, 20);
        shapes[i].convex = &points;
        shapes[i].offset = pick(game, 4) ? shapes[i].offset : pose(game);
        vary(game, &shapes[i].density, 100, 9000);
        materials[i] = any_material(game);
    }
    const tn_bodies *bodies = game->on.bodies;
    tn_body body = tn_body_definition(bodies, id);
    body.kind = pick(game, 2) ? TN_BODY_DYNAMIC : pick(game, 6);
    body.flags = pick(game, 2) ? pick(game, 4) : 1u << pick(game, 12);
    body.flags = body.kind == TN_BODY_SENSOR && pick(game, 2) ? TN_BODY_LIQUID : body.flags;
    body.material = any_material(game);
    body.shapes = shapes;
    body.shape_materials = pick(game, 4) ? NULL : materials;
    body.shape_count = pick(game, 4) ? 1 : pick(game, 3);
    vary_numbers(game, &body);
    if (id) {
        ATTEMPT(game, bodies->redefine(bodies, id, &body, &error))
    } else {
        char name[16];
        (void)snprintf(name, sizeof name, "thing %u", pick(game, 30));
        body.name = name;
        tn_id *kept = any_memory(game);
        ATTEMPT(game, bodies->add(bodies, &body, kept, &error))
    }
}

static void call_bodies(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_bodies *bodies = game->on.bodies;
    const tn_id other = any_id(game);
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
        ATTEMPT(game, bodies->ignore(bodies, id, other, push.z > 0, &error))
        bodies->face(bodies, id, push.x, push.y);
        break;
    case 6:
        assert_true(bodies->travel(bodies, id, place, NULL) == TN_OK || game->is_starved);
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
    const tn_netcode *net = sim_table(game->on.sim, TN_NETCODE);
    const char *mover = movers[pick(game, TN_COUNT(movers))];
    const tn_vec3 stick = vector(game, -1, 1);
    const tn_command command = {stick.x, stick.y, stick.z, push.x, push.y, pick(game, 128)};
    id = pick(game, 2) ? id : actors->next(actors, id);
    tn_actor_state state = tn_actor_read(actors, id);
    tn_actor added = {.size = sizeof added, .position = place, .velocity = push, .yaw = push.z};
    tn_id *kept = any_memory(game);
    switch (pick(game, 7)) {
    case 0:
        added.flags = pick(game, 8);
        vary(game, &added.mass, 1, 200);
        added.mover = mover;
        ATTEMPT(game, actors->add(actors, &added, kept, &error))
        break;
    case 1:
        state.mover.position = place;
        state.mover.velocity = push;
        state.mover.ground = any_id(game);
        state.mover.flags |= pick(game, 4) ? 0 : 0x100u << pick(game, 12);
        state.ground_pose = pose(game);
        vary(game, &state.mover.hull.bounds.max.z, 30, 80);
        vary(game, &state.gravity_scale, 0, 2);
        state = pick(game, 2) ? state : tn_actor_predict(actors, id, state, &command, 1);
        actors->set_state(actors, id, &state);
        break;
    case 2:
        ATTEMPT(game, actors->set_mover(actors, id, mover, NULL, &error))
        break;
    case 3:
        ATTEMPT(game, actors->tune(actors, id, "max_speed", text_of("%g", push.x), &error))
        break;
    case 4:
        ATTEMPT(game, net->catch_up(net, id, &command, &error))
        break;
    default:
        actors->set_command(actors, id, &command);
    }
}

static void call_forces(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_bodies *bodies = game->on.bodies;
    const tn_events *events = game->on.events;
    const tn_materials *materials = sim_table(game->on.sim, TN_MATERIALS);
    const tn_vec3 sizes = vector(game, 0, 1);
    const tn_load load = {id, push, place, sizes.x * 80, sizes.y * 900};
    const tn_surface surface = {sizes.x,           sizes.y, sizes.z, push, (uint32_t)(id % 6),
                                (uint32_t)(id % 5)};
    const char *name = any_material(game);
    tn_event hit = tn_event_between(TN_EVENT_IMPACT, id, any_id(game));
    hit.point = place;
    hit.normal = push;
    switch (pick(game, 4)) {
    case 0:
        ATTEMPT(game, bodies->add_load(bodies, &load, &error))
        break;
    case 1:
        bodies->explode(bodies, place, sizes.x * 200, sizes.y * 900);
        break;
    case 2:
        ATTEMPT(game, events->raise_impact(events, &hit, sizes.x, &error))
        break;
    default:
        ATTEMPT(game, materials->define(materials, name, &surface, &error))
    }
}

static void call_joints(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_joints *joints = sim_table(game->on.sim, TN_JOINTS);
    const tn_id standing = pick(game, 4) ? joints->next(joints, pick(game, 4)) : any_id(game);
    tn_joint joint = tn_joint_locking(pick(game, 64));
    const tn_vec3 ends = vector(game, 0, 2);
    const uint32_t measure = pick(game, TN_JOINT_MEASURES + 1);
    const tn_joint_drive drive = {pick(game, 6), ends.x, ends.y, ends.z * 90, ends.z, place.x};
    tn_joint_limit *limit = &joint.limits[pick(game, TN_JOINT_MEASURES)];
    *limit = tn_limit_between(-ends.x, ends.y);
    vary(game, &limit->stiffness, 1, 9000);
    vary(game, &joint.break_force, 1, 9000);
    joint.flags = pick(game, 4);
    tn_joint_attach(&joint, game->on.bodies, id, any_id(game), tn_joint_frame(place, push));
    const char *name = any_material(game);
    switch (pick(game, 6)) {
    case 0:
        joints->remove(joints, standing);
        break;
    case 1:
        ATTEMPT(game, tn_joint_set_drive(joints, standing, measure, drive, &error))
        break;
    case 2:
        ATTEMPT(game, joints->redefine(joints, standing, &joint, &error))
        break;
    default:
        ATTEMPT(game, joints->add(joints, &joint, name, NULL, &error))
    }
}

/* The client follows, whatever the server has been through. */
static void call_netcode(caller *game, tn_id id, tn_vec3 place, tn_vec3 push)
{
    const tn_netcode *net = sim_table(game->on.sim, TN_NETCODE);
    const tn_netcode *far = sim_table(game->client->on.sim, TN_NETCODE);
    const tn_origin *origin = sim_table(game->on.sim, TN_ORIGIN);
    if (pick(game, 3) == 0) {
        ATTEMPT(game, origin->shift(origin, push, &error))
        return;
    }
    /* Only a client's first call takes memory for the frames. */
    if (pick(game, far->latest(far, NULL) ? 8 : 2) == 0) {
        game->client->is_starved = game->is_starved;
        ATTEMPT(game->client, far->restart(far, &error))
        game->client->is_starved = false;
    }
    ATTEMPT(game, net->capture(net, 0, NULL, &error))
    const uint32_t baseline = pick(game, 4) ? far->latest(far, NULL) : pick(game, 9);
    saved delta = {0};
    const tn_sink sink = saved_sink(&delta, 0);
    ATTEMPT(game, (delta.size = 0, net->write_delta(net, baseline, &sink, &error)))
    /* For want of memory it may apply only a part. */
    counted_memory *memory = &game->client->on.sim->memory;
    memory->fail_at = game->is_starved ? memory->allocations + 1 + pick(game, 12) : 0;
    count_outcome("far->apply_delta(",
                  far->apply_delta(far, delta.bytes, (uint32_t)delta.size, NULL));
    ATTEMPT(game->client, far->apply_delta(far, delta.bytes, (uint32_t)delta.size, &error))
    saved_free(delta);
    const tn_id twin = far->local_id(far, net->shared_id(net, id));
    assert_true(twin == TN_ID_NONE || far->shared_id(far, twin) == id);
    exercise(game->client->on.sim, 1);
}

const random_call scene_calls[] = {call_bodies,  call_bodies, call_bodies, call_bodies,
                                   call_actors,  call_actors, call_forces, call_joints,
                                   call_netcode, call_worlds, NULL};
