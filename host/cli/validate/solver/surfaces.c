/* The surfaces of shapes and of a level's faces. */
#include "yard.h"

static const tn_vec3 none = {0, 0, 0};

static design puck_at(float x, float y, float ground, float speed)
{
    design plan = design_of(TN_BODY_DYNAMIC, tn_shape_box(0.5f, 0.5f, 0.1f), x, y, ground + 0.05f);
    plan.body.velocity.x = speed;
    return plan;
}

static yard *with_friction(yard *in)
{
    skip_unless(!yard_drags(in), "it has ground drag in place of friction");
    return in;
}

/* Of what has slid for half a second, from that speed. */
static void require_friction(const char *what, const prop *body, float speed, float friction)
{
    now_trying("%s", what);
    require_near("the friction that it feels", (speed - body->velocity.x) / (0.5f * GRAVITY),
                 friction, 0.05f * friction);
}

static void shapes_have_surfaces(rig *on)
{
    yard *in = with_friction(yard_on_ground(on));
    const prop *pucks[3];
    for (uint32_t i = 0; i < 2; i++) {
        design plan = puck_at(0, 2 * (float)i, 0, 4);
        design_surface(&plan, i)->friction = 0.02f;
        plan.body.shape_count = 2;
        plan.shapes[1] = plan.shapes[0];
        plan.shapes[0].offset.position.z = 0.1f;
        pucks[i] = yard_add(in, plan);
    }
    design plan = slab_at(TN_BODY_FIXED, 1, -5, 1);
    design_surface(&plan, 0)->friction = 0.08f;
    (void)yard_add(in, plan);
    pucks[2] = yard_add(in, puck_at(0, -5, 1, 4));
    plan = ball_at(-5, 0, 1);
    plan.body.gravity_scale = 0;
    plan.body.velocity.z = -4;
    design_surface(&plan, 0)->bounciness = 0.5f;
    const prop *ball = yard_add(in, plan);
    yard_step(in, 30);
    require_friction("a slippery shape on top", pucks[0], 4, 0.5f);
    require_friction("a slippery shape beneath", pucks[1], 4, 0.1f);
    require_friction("a fixed body's slippery shape", pucks[2], 4, 0.2f);
    now_trying("a shape with a bounciness of 0.5, at 4 m/s");
    require_near("the speed of its bounce", ball->velocity.z, 2, 0.1f);
}

static void faces_have_surfaces(rig *on)
{
    yard *in = with_friction(yard_on_ice(on));
    in->surfaces[YARD_ICE].friction = 0.02f;
    design deck = design_of(TN_BODY_FIXED, tn_shape_group(&in->level.world, ROOM_DECK), 0, 0, 0);
    (void)yard_add(in, deck);
    deck.body.pose.position.y = -10;
    design_surface(&deck, 0)->friction = 0.18f;
    (void)yard_add(in, deck);
    const float deck_x = ROOM_DECK_XY - 1.5f;
    const prop *on_piece = yard_add(in, puck_at(0, 0, 0, 4));
    const prop *on_mesh = yard_add(in, puck_at(0, ROOM_MESH_Y, 0, 4));
    const prop *on_tile = yard_add(in, puck_at(0.3f, ROOM_TILES_Y, 0, 3));
    const prop *on_group = yard_add(in, puck_at(deck_x, ROOM_DECK_XY, ROOM_DECK_TOP, 4));
    const prop *on_own = yard_add(in, puck_at(deck_x, ROOM_DECK_XY - 10, ROOM_DECK_TOP, 4));
    yard_step(in, 30);
    require_friction("a piece whose top is ice", on_piece, 4, 0.1f);
    require_friction("triangles of ice", on_mesh, 4, 0.1f);
    require_friction("a piece whose material is unset", on_tile, 3, 0.5f);
    require_friction("a group whose top is ice", on_group, 4, 0.1f);
    require_friction("a group whose shape has its own friction", on_own, 4, 0.3f);
}

static void changed_surfaces_are_felt(rig *on)
{
    yard *in = with_friction(yard_on_ice(on));
    in->step.sleep = 1;
    in->step.gravity.x = 2;
    const prop *puck = yard_add(in, puck_at(0, 0, 0, 0));
    yard_step(in, 240);
    in->surfaces[YARD_ICE].friction = 0;
    in->step.surfaces_changed = 1;
    yard_step(in, 1);
    in->step.surfaces_changed = 0;
    yard_step(in, 29);
    require_near("its speed in m/s, 0.5 s after its slope has lost all friction,", puck->velocity.x,
                 1, 0.05f);
}

/* A ball slows by c g / 1.4. */
static void rolling_is_resisted(rig *on)
{
    yard *in = yard_on_ice(on);
    in->surfaces[YARD_ICE].rolling_resistance = 0.07f;
    design plan = ball_at(0, 0, 0.5f);
    plan.body.velocity.x = 2;
    plan.body.spin.y = 4;
    const prop *plain = yard_add(in, plan);
    plan.body.pose.position.y = ROOM_MESH_Y;
    const prop *on_mesh = yard_add(in, plan);
    plan.body.pose.position.y = 3;
    design_surface(&plan, 0)->rolling_resistance = 0.14f;
    const prop *soft = yard_add(in, plan);
    yard_step(in, 60);
    require_near("the speed after 1 s on a piece", plain->velocity.x, 1.5f, 0.03f);
    require_near("the speed after 1 s on triangles", on_mesh->velocity.x, 1.5f, 0.03f);
    require_near("the speed after 1 s with more of its own", soft->velocity.x, 1, 0.05f);
}

static void belts_carry(rig *on)
{
    yard *in = yard_on_ice(on);
    in->surfaces[YARD_ICE].velocity = tn_scale(tn_vec(1, 0, 3), in->metre);
    design belt = slab_at(TN_BODY_FIXED, 0, -5, 1);
    belt.body.pose.rotation = tn_quat_about(tn_vec(0, 0, 1), 90);
    design_surface(&belt, 0)->velocity = tn_vec(1, 0, 0);
    (void)yard_add(in, belt);
    design plan = puck_at(0, 0, 0, 0);
    plan.body.ground_drag = in->solver->defaults.ground_drag;
    const prop *on_level = yard_add(in, plan);
    plan.body.pose.position = tn_vec(0, -5, 1.05f);
    const prop *on_body = yard_add(in, plan);
    yard_step(in, 60);
    require_vec_near("the velocity on the level", on_level->velocity, tn_vec(1, 0, 0), 0.03f);
    require_vec_near("the velocity on a turned body", on_body->velocity, tn_vec(0, 1, 0), 0.03f);
    require_vec_near("the spin", on_body->spin, none, 0.05f);
}

static const check checks[] = {
    {"each shape has its own surface", shapes_have_surfaces, TN_CAN_SURFACES, NULL},
    {"each face of a level has its material's", faces_have_surfaces, TN_CAN_SURFACES, NULL},
    {"what rests feels a surface that changes", changed_surfaces_are_felt, TN_CAN_SURFACES, NULL},
    {"rolling is resisted", rolling_is_resisted, TN_CAN_ROLLING_RESISTANCE, NULL},
    {"a belt carries its load", belts_carry, TN_CAN_SURFACE_VELOCITY, NULL},
};

const suite surface_suite = SUITE("solver", checks);
