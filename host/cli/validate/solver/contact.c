/* Bodies that meet the world and each other. */
#include <inttypes.h>

#include "yard.h"

#define SETTLE_TICKS 120u

/* Drops the body from 0.3 m above where it should rest. */
static void require_comes_to_rest(yard *in, design plan)
{
    const tn_vec3 place = plan.body.pose.position;
    plan.body.pose.position.z += 0.3f;
    prop *body = yard_add(in, plan);
    yard_step(in, SETTLE_TICKS);
    require_at_rest(body, place);
    yard_remove(in, body);
}

static void require_holds_both(yard *in, const char *what, float x, float y, float top)
{
    now_trying("a box on %s", what);
    require_comes_to_rest(in, crate_at(x, y, top + 0.5f));
    now_trying("a sphere on %s", what);
    require_comes_to_rest(in, ball_at(x, y, top + 0.5f));
}

static void bodies_rest_on_a_world(rig *on)
{
    yard *in = yard_on_ground(on);
    require_holds_both(in, "a piece", 0, 0, 0);
    require_holds_both(in, "triangles", 1.3f, ROOM_MESH_Y - 0.6f, 0);
}

static void only_the_solid_collides(rig *on)
{
    yard *in = yard_on_ground(on);
    const prop *diver = yard_add(in, crate_at(ROOM_VOLUMES_X, ROOM_WATER_Y, 2.6f));
    const prop *intruder = yard_add(in, crate_at(ROOM_VOLUMES_X, ROOM_CLIP_Y, 2.6f));
    const prop *faller = yard_add(in, crate_at(ROOM_DECK_XY, ROOM_DECK_XY, 2.6f));
    yard_step(in, SETTLE_TICKS);
    require_near("a body's height in water", diver->position.z, 0.5f, SLOP);
    require_near("a body's height in a player clip", intruder->position.z, 0.5f, SLOP);
    require_near("a body's height where a movable group is only listed", faller->position.z, 0.5f,
                 SLOP);
}

static tn_shape convex_box(float x, float y, float z)
{
    tn_shape shape = tn_shape_box(x, y, z);
    shape.kind = TN_SHAPE_CONVEX;
    return shape;
}

static void fixed_bodies_of_any_shape_hold(rig *on)
{
    yard *in = yard_on_ground(on);
    design shelves = slab_at(TN_BODY_FIXED, -5, -5, 1);
    shelves.body.shape_count = 2;
    shelves.shapes[1] = convex_box(2, 2, 1);
    shelves.shapes[1].offset.position = tn_vec(5, 0, 1);
    (void)yard_add(in, shelves);
    require_holds_both(in, "a fixed box", -5, -5, 1);
    require_holds_both(in, "the offset convex shape of a fixed body", 0, -5, 2.3f);

    const tn_shape deck = tn_shape_group(&in->level.world, ROOM_DECK);
    (void)yard_add(in, design_of(TN_BODY_FIXED, deck, -10, 0, 1));
    require_holds_both(in, "a world's group", ROOM_DECK_XY - 10, ROOM_DECK_XY, ROOM_DECK_TOP + 1);

    now_trying("a box on fixed spheres and capsules");
    design legs = design_of(TN_BODY_FIXED, tn_shape_sphere(0.2f), 5, 0, 0);
    legs.body.shape_count = 4;
    for (uint32_t i = 0; i < 4; i++) {
        legs.shapes[i] = i % 2 ? tn_shape_sphere(0.2f) : tn_shape_capsule(0.2f, 0.6f);
        legs.shapes[i].offset.position =
            tn_vec(i % 2 ? 0.35f : -0.35f, i / 2 ? 0.35f : -0.35f, i % 2 ? 0.8f : 0.5f);
    }
    (void)yard_add(in, legs);
    const prop *crate = yard_add(in, crate_at(5, 0, 1.52f));
    yard_step(in, SETTLE_TICKS);
    require_near("its height in metres", crate->position.z, 1.5f, SLOP);
}

static void a_stack_stands(rig *on)
{
    yard *in = yard_on_ground(on);
    const prop *top = NULL;
    for (uint32_t i = 0; i < 3; i++) {
        top = yard_add(in, crate_at(0, 0, 0.5f + 1.01f * (float)i));
    }
    yard_step(in, 2 * SETTLE_TICKS);
    require_vec_near("the top of three, in metres,", top->position, tn_vec(0, 0, 2.5f), 3 * SLOP);
    require_at_rest(top, top->position);
}

static void collisions_keep_momentum(rig *on)
{
    yard *in = yard_in_space(on);
    const float bounces[] = {0, 0.6f};
    for (uint32_t i = 0; i < TN_COUNT(bounces); i++) {
        now_trying("10 kg at 4 m/s into 30 kg, with a bounciness of %g and %g", bounces[i] / 2,
                   bounces[i]);
        design light = ball_at(0, 0, 0);
        design heavy = ball_at(1.7f, 0, 0);
        light.body.velocity.x = 4;
        light.body.bounciness = bounces[i] / 2;
        heavy.body.bounciness = bounces[i];
        heavy.body.mass = 30;
        prop *a = yard_add(in, light);
        prop *b = yard_add(in, heavy);
        yard_step(in, 30);
        require_near("the momentum", 10 * a->velocity.x + 30 * b->velocity.x, 40, 0.1f);
        require_near("the speed at which they part", b->velocity.x - a->velocity.x, 4 * bounces[i],
                     0.25f);
        yard_remove(in, a);
        yard_remove(in, b);
    }
}

static void sliding_slows(rig *on)
{
    yard *in = yard_on_ground(on);
    design plinth = slab_at(TN_BODY_FIXED, 0, 5, 1);
    plinth.body.friction = 0.05f;
    (void)yard_add(in, plinth);
    in->step.world_friction = 0.8f;
    const bool drags = yard_drags(in);
    const float frictions[] = {0.4f, 0.1f}; /* the geometric means with 0.2 */
    for (uint32_t i = 0; i < TN_COUNT(frictions); i++) {
        now_trying("0.5 s from 4 m/s on %s", i ? "a fixed body" : "the world");
        design plan = i ? crate_at(-1, 5, 1.5f) : crate_at(-1, 0, 0.5f);
        plan.body.friction = 0.2f;
        plan.body.ground_drag = drags ? 2 : 0;
        prop *body = yard_add(in, plan);
        yard_step(in, 30);
        yard_set_velocity(in, body, tn_vec(4, 0, 0), tn_vec(0, 0, 0));
        yard_step(in, 30);
        const float left = drags ? 4 * 0.368f : 4 - frictions[i] * GRAVITY / 2;
        require_near("the speed in m/s", body->velocity.x, left, 0.15f);
    }
}

static void masks_choose_what_collides(rig *on)
{
    yard *in = yard_on_ground(on);
    const uint64_t high = UINT64_C(1) << 63;
    design shelf = slab_at(TN_BODY_FIXED, 0, 0, 2);
    shelf.body.category = high;
    shelf.body.mask = high >> 1;
    (void)yard_add(in, shelf);
    const struct {
        uint64_t category, mask;
        float height;
    } cases[] = {
        {high >> 1 | 1, high, 2.5f}, {high >> 1, ~high, 0.5f}, {1, high, 0.5f}, {0, 0, 0.5f}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        now_trying("category 0x%" PRIx64 " and mask 0x%" PRIx64 ", on a shelf with bits 63 and 62",
                   cases[i].category, cases[i].mask);
        design plan = crate_at(0, 0, 2.6f);
        plan.body.category = cases[i].category;
        plan.body.mask = cases[i].mask;
        prop *body = yard_add(in, plan);
        yard_step(in, SETTLE_TICKS);
        require_near("its height in metres", body->position.z, cases[i].height, SLOP);
        yard_remove(in, body);
    }
}

static void bodies_tip_and_roll(rig *on)
{
    yard *in = yard_on_ground(on);
    design tilted = crate_at(0, 0, 0.8f);
    tilted.body.pose.rotation = tn_quat_about(tn_vec(1, 0, 0), 20);
    design bowled = ball_at(-8, -5, 0.5f);
    bowled.body.velocity.x = 3.5f;
    design turned = design_of(TN_BODY_FIXED, tn_shape_box(0.4f, 4, 4), 0, 5, 1);
    turned.body.pose.rotation = tn_quat_about(tn_vec(0, 0, 1), 90);
    turned.shapes[0].offset.rotation = tn_quat_about(tn_vec(0, 1, 0), 90);
    const prop *crate = yard_add(in, tilted);
    const prop *ball = yard_add(in, bowled);
    (void)yard_add(in, turned);
    yard_step(in, SETTLE_TICKS);
    require_near("a tilted crate's height once it has tipped back", crate->position.z, 0.5f, SLOP);
    /* A solid ball keeps five sevenths of its speed. */
    require_near("the speed of a ball that has begun to roll", ball->velocity.x, 2.5f, 0.15f);
    require_near("that ball's spin", ball->spin.y, 5, 0.3f);
    require_holds_both(in, "a shape that is turned within a turned body", 1, 6, 1.2f);
}

static void capsules_rest(rig *on)
{
    yard *in = yard_on_ground(on);
    design plan = design_of(TN_BODY_DYNAMIC, tn_shape_capsule(0.3f, 1), 0, 0, 0.8f);
    plan.body.flags = TN_BODY_LOCK_ROTATION;
    require_comes_to_rest(in, plan);
    if (rig_can(on, TN_CAN_ROTATION)) {
        now_trying("on its side");
        plan.body.flags = 0;
        plan.body.pose = (tn_pose){{0, 0, 0.3f}, tn_quat_about(tn_vec(1, 0, 0), 90)};
        require_comes_to_rest(in, plan);
    }
}

/* For what may roll or skid as it lands. */
static void require_ends_at_its_height(yard *in, design plan)
{
    const float height = plan.body.pose.position.z;
    plan.body.pose.position.z += 0.3f;
    prop *body = yard_add(in, plan);
    yard_step(in, SETTLE_TICKS);
    require_near("its height in metres", body->position.z, height, SLOP);
    yard_remove(in, body);
}

static void cylinders_rest(rig *on)
{
    yard *in = yard_on_ground(on);
    (void)yard_add(in, design_of(TN_BODY_FIXED, tn_shape_cylinder(2, 1), 0, 5, 0.5f));
    require_holds_both(in, "a fixed cylinder", 1, 5, 1);
    now_trying("a dynamic one on its end");
    design plan = design_of(TN_BODY_DYNAMIC, tn_shape_cylinder(0.4f, 1.2f), 0, 0, 0.6f);
    require_comes_to_rest(in, plan);
    if (rig_can(on, TN_CAN_ROTATION)) {
        now_trying("on its side");
        plan.body.pose = (tn_pose){{0, 0, 0.4f}, tn_quat_about(tn_vec(1, 0, 0), 90)};
        require_ends_at_its_height(in, plan);
    }
}

static design tray_at(uint32_t kind, float height)
{
    tn_shape shape = tn_shape_box(3, 3, 1);
    shape.kind = TN_SHAPE_MESH;
    return design_of(kind, shape, 0, 0, height);
}

static void meshes_hold(rig *on)
{
    yard *in = yard_on_ground(on);
    for (uint32_t kind = TN_BODY_FIXED; kind <= TN_BODY_KINEMATIC; kind++) {
        prop *tray = yard_add(in, tray_at(kind, 1.5f));
        now_trying("a box and a sphere in a %s tray",
                   kind == TN_BODY_FIXED ? "fixed" : "kinematic");
        require_ends_at_its_height(in, crate_at(0.3f, 0.2f, 1.5f));
        require_ends_at_its_height(in, ball_at(0.3f, 0.2f, 1.5f));
        yard_remove(in, tray);
    }
}

static void dynamic_meshes_hold(rig *on)
{
    yard *in = yard_on_ground(on);
    prop *tray = yard_add(in, tray_at(TN_BODY_DYNAMIC, 0.6f));
    design plan = ball_at(0, 0, 0.7f);
    plan.body.friction = 0;
    const prop *ball = yard_add(in, plan);
    for (uint32_t tick = 0; tick < SETTLE_TICKS; tick++) {
        yard_set_velocity(in, tray, tn_vec(2, 0, tray->velocity.z), tn_vec(0, 0, 0));
        yard_step(in, 1);
    }
    require_near("a sliding tray's height in metres", tray->position.z, 0.5f, SLOP);
    require_near("the ball's x within it", ball->position.x - tray->position.x, 0, 1 + SLOP);
}

static void convex_bodies_rest(rig *on)
{
    yard *in = yard_on_ground(on);
    const tn_shape shape = convex_box(1.4f, 1.2f, 0.6f);
    require_comes_to_rest(in, design_of(TN_BODY_DYNAMIC, shape, 1, ROOM_MESH_Y, 0.3f));
    (void)yard_add(in, design_of(TN_BODY_DYNAMIC, shape, 0, 0, 0.3f));
    now_trying("a box on a dynamic convex body");
    require_comes_to_rest(in, crate_at(0, 0, 1.1f));
}

static void compound_bodies_rest(rig *on)
{
    yard *in = yard_on_ground(on);
    design bridge = crate_at(0, 0, 1);
    bridge.body.shape_count = 2;
    bridge.shapes[1] = bridge.shapes[0];
    bridge.shapes[0].offset.position = tn_vec(-1.5f, 0, -0.5f);
    bridge.shapes[1].offset.position = tn_vec(1.5f, 0, -0.5f);
    now_trying("over an obstacle that fits between its shapes");
    (void)yard_add(in, design_of(TN_BODY_FIXED, tn_shape_box(1, 1, 1), 0, 0, 0.5f));
    require_comes_to_rest(in, bridge);
}

static void fast_bodies_do_not_tunnel(rig *on)
{
    yard *in = yard_on_ground(on);
    (void)yard_add(in, design_of(TN_BODY_FIXED, tn_shape_box(0.02f, 8, 8), -8, 0, 4));
    for (uint32_t i = 0; i < 16; i++) {
        const float way = i / 2 % 2 ? -1.0f : 1.0f;
        now_trying("a %s of 0.2 m at 100 m/s against a 2 cm %s", i % 2 ? "box" : "sphere",
                   way > 0 ? "wall" : "fixed body");
        design shot = design_of(TN_BODY_DYNAMIC,
                                i % 2 ? tn_shape_box(0.2f, 0.2f, 0.2f) : tn_shape_sphere(0.1f),
                                0.11f * (float)i, 0, 4);
        shot.body.velocity.x = 100 * way;
        prop *body = yard_add(in, shot);
        yard_step(in, 15);
        require_between("its x in metres", body->position.x, -8, ROOM_WALL_X);
        yard_remove(in, body);
    }
}

static void seams_are_not_felt(rig *on)
{
    yard *in = yard_on_ground(on);
    for (uint32_t i = 0; i < 4; i++) {
        now_trying("a %s over %s", i % 2 ? "box" : "sphere", i / 2 ? "triangles" : "flush pieces");
        const float y = i / 2 ? ROOM_MESH_Y : ROOM_TILES_Y;
        design plan = i % 2 ? crate_at(-7, y, 0.5f) : ball_at(-7, y, 0.5f);
        plan.body.friction = 0;
        prop *body = yard_add(in, plan);
        yard_step(in, 30);
        yard_set_velocity(in, body, tn_vec(5, 0, 0), tn_vec(0, 0, 0));
        for (uint32_t tick = 0; tick < 150; tick++) {
            yard_step(in, 1);
            require_vec_near("its velocity in m/s", body->velocity, tn_vec(5, 0, 0), 0.01f);
        }
        yard_remove(in, body);
    }
}

static const check checks[] = {
    {"boxes and spheres rest on a world", .run = bodies_rest_on_a_world},
    {"only what is solid and static in a world collides", .run = only_the_solid_collides},
    {"fixed bodies of any shape hold them", .run = fixed_bodies_of_any_shape_hold},
    {"a stack stands", .run = a_stack_stands},
    {"a collision keeps momentum, with the larger bounciness", .run = collisions_keep_momentum},
    {"friction or ground drag slows a slide", .run = sliding_slows},
    {"categories and masks choose what collides", .run = masks_choose_what_collides},
    {"crates tip and balls roll", bodies_tip_and_roll, TN_CAN_ROTATION, NULL},
    {"a capsule rests", capsules_rest, TN_CAN_CAPSULES, NULL},
    {"a convex body rests", convex_bodies_rest, TN_CAN_CONVEX, NULL},
    {"a cylinder rests", cylinders_rest, TN_CAN_CYLINDERS, NULL},
    {"a mesh holds things", meshes_hold, TN_CAN_MESHES, NULL},
    {"a dynamic mesh takes things along", dynamic_meshes_hold, TN_CAN_DYNAMIC_MESHES, NULL},
    {"a body of two shapes rests", compound_bodies_rest, TN_CAN_COMPOUND, NULL},
    {"fast bodies stop at thin walls", fast_bodies_do_not_tunnel, TN_CAN_CONTINUOUS, NULL},
    {"seams are not felt", seams_are_not_felt, TN_CAN_SEAMLESS, NULL},
};

const suite contact_suite = SUITE("solver", checks);
