/* Bodies, shapes, materials, filters, triggers and joints, against the extensions' own rules. */
#include <tenon/materials.h>

#include "writing.h"

#define KHR(members) "'extensions':{'KHR_physics_rigid_bodies':{" members "}}"
#define ROOT(shapes, members)                                                                      \
    "'extensions':{'KHR_implicit_shapes':{'shapes':[" shapes                                       \
    "]},'KHR_physics_rigid_bodies':{" members "}},"
#define SHAPE(index) "'geometry':{'shape':" #index "}"
#define BALL "{'type':'sphere'}"
#define SLAB "{'type':'box','box':{'size':[100,1,100]}}"
#define QUARTER_TURN_ABOUT_Y "'rotation':[0,0.70710678,0,0.70710678],"

static tn_body body_named(const stage *on, const char *name)
{
    return tn_body_definition(on->bodies, stage_id(on, name));
}

static void shapes_keep_their_kind_while_their_scale_allows(void **state)
{
    static const struct {
        const char *shape, *scale;
        uint32_t kind;
        tn_vec3 half;
    } cases[] = {
        {"'box','box':{'size':[1,2,3]}", "-2,1,1", TN_SHAPE_BOX, {1, 1.5f, 1}},
        {"'sphere'", "2,2,2", TN_SHAPE_SPHERE, {1, 1, 1}},
        {"'sphere'", "2,4,6", TN_SHAPE_CONVEX, {1, 3, 2}},
        {"'capsule'", "1,1,1", TN_SHAPE_CAPSULE, {0.25f, 0.25f, 0.5f}},
        {"'capsule','capsule':{'radius':0.5,'height':3}",
         "1,1,1",
         TN_SHAPE_CAPSULE,
         {0.5f, 0.5f, 1.5f}},
        {"'cylinder'", "2,6,2", TN_SHAPE_CYLINDER, {0.5f, 0.5f, 1.5f}},
        {"'cylinder','cylinder':{'radiusTop':0}", "1,1,1", TN_SHAPE_CONVEX, {0.25f, 0.25f, 0.25f}}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        stage on =
            open_gltf(text_of(ROOT("{'type':%s}", "") "'nodes':[{'name':'it','scale':[%s]," KHR(
                                  "'motion':{},'collider':{" SHAPE(0) "}") "}]",
                              cases[i].shape, cases[i].scale),
                      "");
        assert_int_equal(body_named(&on, "it").shapes->kind, cases[i].kind);
        assert_vec_near(tn_bounds_half(stage_read(&on, "it").bounds), cases[i].half, 1e-4);
        stage_close(&on);
    }
}

/* clang-format off */
#define NESTED_BODIES \
    TETRA ROOT(BALL, "") "'scenes':[{'nodes':[0]}],'nodes':[" \
    "{'name':'a','translation':[0,5,0],'children':[1,2]," KHR("'motion':{}") "}," \
    "{'translation':[0,0,2]," KHR("'collider':{'geometry':{'node':4}}") "}," \
    "{'name':'a','children':[3]," KHR("'motion':{'isKinematic':true}") "}," \
    "{" KHR("'collider':{'geometry':{'mesh':0,'convexHull':true}}") "}," \
    "{'translation':[50,0,0],'children':[5]},{'mesh':0,'translation':[1,0,0]}]"
/* clang-format on */

static void a_collider_belongs_to_the_nearest_motion_above_it(void **state)
{
    stage on = open_gltf(NESTED_BODIES, "");
    assert_int_equal(body_named(&on, "a").shapes->kind, TN_SHAPE_MESH);
    assert_vec_near(body_named(&on, "a").centre, tn_vec(1.25f, -2.25f, 0.25f), 1e-5);
    assert_int_equal(body_named(&on, "a.2").kind, TN_BODY_KINEMATIC);
    assert_int_equal(body_named(&on, "a.2").shapes->kind, TN_SHAPE_CONVEX);
    stage_close(&on);
}

static void motion_is_read_in_the_nodes_own_axes_and_in_either_unit(void **state)
{
    const char *path = write_gltf(ROOT(BALL, "") "'nodes':[{'name':'it'," QUARTER_TURN_ABOUT_Y KHR(
        "'collider':{" SHAPE(0) "},'motion':{'mass':3,'centerOfMass':[0,0.1,0],'gravityFactor':-1,"
                                "'inertiaDiagonal':[2,3,4],'linearVelocity':[1,0,0],'"
                                "angularVelocity':[0,2,0]}") "}]");
    for (int inches = 0; inches < 2; inches++) {
        stage on = stage_open("[simulation]\nunits = %s\n[modules]\nworld = gltf\nsolver = "
                              "rigid-prop\n[gltf]\nfile = %s\n",
                              inches ? "inch" : "metre", path);
        const float metre = on.sim->host->metre;
        const tn_body body = body_named(&on, "it");
        assert_true(body.mass == 3 && body.gravity_scale == -1);
        assert_vec_near(tn_scale(body.centre, 1 / metre), tn_vec(0, 0, 0.1f), 1e-6);
        assert_vec_near(tn_scale(body.inertia, 1 / (metre * metre)), tn_vec(2, 4, 3), 1e-5);
        assert_vec_near(tn_scale(body.velocity, 1 / metre), tn_vec(0, 1, 0), 1e-6);
        assert_vec_near(body.spin, tn_vec(0, 0, 2), 1e-6);
        stage_close(&on);
    }
}

static void a_mass_or_a_moment_of_zero_is_infinite(void **state)
{
    stage on = open_gltf(ROOT(BALL, "") "'nodes':[{'name':'wheel'," KHR("'collider':{" SHAPE(
                             0) "},'motion':{'mass':0,'inertiaDiagonal':[0,2,0]}") "}]",
                         "");
    on.bodies->add_impulse(on.bodies, stage_id(&on, "wheel"), tn_vec(0, 4, 4), tn_vec(0.5f, 0, 0));
    stage_run(&on, 30);
    assert_vec_near(stage_position(&on, "wheel"), tn_vec(0, 0, 0), 0);
    assert_vec_near(stage_read(&on, "wheel").spin, tn_vec(0, 0, 1), 1e-3);
    stage_close(&on);
}

/* clang-format off */
#define BOX_ON_WAX \
    ROOT(SLAB ",{'type':'box'}", \
         "'physicsMaterials':[{'name':'Wax','dynamicFriction':0.1},{'dynamicFriction':0.4}]") \
    "'nodes':[{'translation':[0,-0.5,0]," KHR("'collider':{" SHAPE(0) ",'physicsMaterial':0}") "}," \
    "{'name':'it','translation':[0,0.5,0]," \
    KHR("'collider':{" SHAPE(1) ",'physicsMaterial':1},'motion':{'linearVelocity':[5,0,0]}") "}]"
/* clang-format on */

static void materials_hold_for_the_level_and_for_bodies(void **state)
{

    for (int overridden = 0; overridden < 2; overridden++) {
        stage on = open_gltf(BOX_ON_WAX, overridden ? "[material wax]\nfriction = 0.4\n" : "");
        assert_string_equal(ray_down(&on, 20, 0).material, "Wax");
        stage_run(&on, 60);
        assert_near(stage_read(&on, "it").velocity.x, 5 - 9.81 * (overridden ? 0.4 : 0.2), 0.05);
        stage_close(&on);
    }
}

/* clang-format off */
#define FILTERED(shape, filter) "'collider':{" SHAPE(shape) ",'collisionFilter':" #filter "}"
#define FLOOR_AND_FILTERS \
    ROOT(SLAB "," BALL, "'collisionFilters':[" \
         "{'collisionSystems':['floor'],'notCollideWithSystems':['ghost']}," \
         "{'collisionSystems':['prop','ghost']}," \
         "{'collisionSystems':['prop'],'collideWithSystems':['floor','wall']}," \
         "{'collisionSystems':['prop'],'collideWithSystems':['wall']}]") \
    "'nodes':[{" KHR(FILTERED(0, 0)) "},"
#define SNOWMAN \
    FLOOR_AND_FILTERS \
    "{'name':'it','translation':[0,2,0],'children':[2,3]," KHR("'motion':{'mass':6}") "}," \
    "{'translation':[0,-1,0]," KHR(FILTERED(1, 1)) "},{" KHR(FILTERED(1, 2)) "}]"
/* Two shelves of one holder, the upper of which lets a ghost through. A bob hangs from it. */
#define SHELVES(holder) \
    ROOT(SLAB "," BALL, "'physicsJoints':[{'limits':[{'linearAxes':[0,1,2],'max':1}]}]," \
         "'collisionFilters':[{'collisionSystems':['shelf'],'notCollideWithSystems':['ghost']}," \
         "{'collisionSystems':['ghost']}]") \
    "'nodes':[{'name':'holder','children':[1,2,3]," holder "}," \
    "{'translation':[0,5,0]," KHR(FILTERED(0, 0)) "},{" KHR("'collider':{" SHAPE(0) "}") "}," \
    "{'translation':[0,-5,0]," KHR("'joint':{'joint':0,'connectedNode':4}") "}," \
    "{'translation':[0,-5,0]," KHR("'motion':{},'collider':{" SHAPE(1) "}") "}," \
    "{'name':'ghost','translation':[0,7,0]," KHR("'motion':{}," FILTERED(1, 1)) "}," \
    "{'name':'plain','translation':[3,7,0]," KHR("'motion':{},'collider':{" SHAPE(1) "}") "}]"
#define BALLS_OVER_A_FLOOR \
    FLOOR_AND_FILTERS \
    "{'name':'ghost','translation':[0,1,0]," KHR("'motion':{}," FILTERED(1, 1)) "}," \
    "{'name':'wanted','translation':[3,1,0]," KHR("'motion':{}," FILTERED(1, 2)) "}," \
    "{'name':'picky','translation':[6,1,0]," KHR("'motion':{}," FILTERED(1, 3)) "}," \
    "{'name':'plain','translation':[9,1,0]," KHR("'motion':{},'collider':{" SHAPE(1) "}") "}]"
/* clang-format on */

static void filters_need_both_sides_to_agree(void **state)
{
    stage on = open_gltf(BALLS_OVER_A_FLOOR, "");
    stage_run(&on, 60);
    assert_below(stage_position(&on, "ghost").z, -3);
    assert_below(stage_position(&on, "picky").z, -3);
    assert_near(stage_position(&on, "wanted").z, 1, 0.01);
    assert_near(stage_position(&on, "plain").z, 1, 0.01);
    stage_close(&on);
}

/* Its lower ball is a ghost, and its upper one is not. */
static void each_collider_of_a_body_keeps_its_own_filter(void **state)
{
    stage on = open_gltf(SNOWMAN, "");
    stage_run(&on, 120);
    assert_vec_near(stage_position(&on, "it"), tn_vec(0, 0, 1), 0.01);
    assert_vec_near(stage_position(&on, "it.1"), tn_vec(0, 0, 1), 0.01);
    assert_near(body_named(&on, "it").mass + body_named(&on, "it.1").mass, 6, 1e-6);
    assert_vec_near(body_named(&on, "it.1").centre, tn_vec(0, 0, -0.5f), 1e-6);
    stage_close(&on);
}

static void each_collider_of_a_joined_static_body_keeps_its_own_filter(void **state)
{
    stage on =
        open_gltf(SHELVES("'extensions':{'OMI_physics_body':{'motion':{'type':'static'}}}"), "");
    stage_run(&on, 180);
    assert_near(stage_position(&on, "ghost").z, 1, 0.01);
    assert_near(stage_position(&on, "plain").z, 6, 0.01);
    assert_int_equal(on.sim->log.warning_count, 0);
    stage_close(&on);
}

static void a_kinematic_body_with_several_filters_is_warned_of(void **state)
{
    stage on = open_gltf(SHELVES(KHR("'motion':{'isKinematic':true}")), "");
    assert_contains(on.sim->log.warnings, "nodes[0] \"holder\": its shapes have different filters");
    stage_close(&on);
}

static void a_material_keeps_its_rules_for_combining(void **state)
{
    stage on = open_gltf(
        ROOT(BALL, "'physicsMaterials':[{'name':'Oil','frictionCombine':'minimum'}]") "'nodes':[]",
        "");
    const tn_surface oil = tn_material_read(sim_table(on.sim, TN_MATERIALS), "oil");
    assert_int_equal(oil.friction_combine, TN_COMBINE_MINIMUM);
    assert_int_equal(oil.bounciness_combine, TN_COMBINE_USUAL);
    stage_close(&on);
}

/* clang-format off */
#define CART_WITH_AN_AURA \
    ROOT(BALL, "") "'nodes':[{'name':'cart','children':[1]," \
    KHR("'collider':{" SHAPE(0) "},'motion':{'gravityFactor':0,'linearVelocity':[5,0,0]}") "}," \
    "{'name':'aura','translation':[0,2,0],'scale':[4,4,4]," KHR("'trigger':{" SHAPE(0) "}") "}]"
/* clang-format on */

static void a_trigger_goes_along_with_its_body_and_does_not_notice_it(void **state)
{
    stage on = open_gltf(CART_WITH_AN_AURA,
                         "[body bird]\nsphere = 0.1\ngravity_scale = 0\nposition = 5 0 2\n");
    stage_run(&on, 60);
    assert_vec_near(stage_position(&on, "aura"),
                    tn_add(stage_position(&on, "cart"), tn_vec(0, 0, 2)), 1e-5);
    assert_int_equal(stage_count(&on, TN_EVENT_ENTERED), 1);
    assert_true(stage_event(&on, TN_EVENT_ENTERED, 0).b == stage_id(&on, "bird"));
    stage_close(&on);
}

/* clang-format off */
#define JOINED_BALL \
    ROOT(BALL, "'physicsJoints':[{%s}]") \
    "'nodes':[{'name':'pin'," KHR("'joint':{'joint':0,'connectedNode':1}") "},{'name':'it'," \
    KHR("'collider':{" SHAPE(0) "},'motion':{'mass':2,'linearVelocity':[%s]}") "}]"
/* clang-format on */

/* A ball of 2 kg, joined at its centre to the level. */
static stage open_joined(const char *joint, const char *velocity)
{
    return open_gltf(text_of(JOINED_BALL, joint, velocity), "");
}

#define LOCKED(axes) "{" axes ",'min':0,'max':0}"

static void a_hinge_is_the_same_in_both_spellings_and_its_drive_turns_it(void **state)
{
    static const char *const spellings[] = {
        LOCKED("'linearAxes':[0,2,1]") "," LOCKED("'angularAxes':[0,2]"),
        LOCKED("'linearAxes':[0]") "," LOCKED("'linearAxes':[1]") "," LOCKED(
            "'linearAxes':[2]") "," LOCKED("'angularAxes':[0]") "," LOCKED("'angularAxes':[2]")};
    for (uint32_t i = 0; i < TN_COUNT(spellings); i++) {
        stage on =
            open_joined(text_of("'limits':[%s],'drives':[{'type':'angular','mode':'force','axis':1,"
                                "'velocityTarget':3,'damping':10}]",
                                spellings[i]),
                        "0,0,0");
        const tn_joints *joints = sim_table(on.sim, TN_JOINTS);
        const tn_joint joint = tn_joint_definition(joints, joints->find(joints, "pin"));
        assert_true(tn_joint_winds(&joint, TN_JOINT_TWIST_X));
        stage_run(&on, 60);
        assert_vec_near(stage_read(&on, "it").spin, tn_vec(0, 0, 3), 0.01);
        assert_vec_near(stage_position(&on, "it"), tn_vec(0, 0, 0), 1e-3);
        stage_close(&on);
    }
}

static void linear_limits_are_a_box_a_rope_or_a_spring(void **state)
{
    static const struct {
        const char *limits, *velocity;
        tn_vec3 end;
    } cases[] = {{"{'linearAxes':[1],'min':-0.5,'max':2},{'linearAxes':[2],'min':-3,'max':1}",
                  "0,0,2",
                  {0, -1, -0.5f}},
                 {"{'linearAxes':[0,1,2],'max':1.5}", "0,0,0", {0, 0, -1.5f}},
                 {"{'linearAxes':[0,1,2],'min':0,'max':0,'stiffness':98.1,'damping':28}",
                  "0,0,0",
                  {0, 0, -0.2f}}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        stage on = open_joined(text_of("'limits':[%s]", cases[i].limits), cases[i].velocity);
        stage_run(&on, 120);
        assert_vec_near(stage_position(&on, "it"), cases[i].end, 0.005);
        stage_close(&on);
    }
}

static void omis_older_form_has_bodies_and_triggers_too(void **state)
{
    stage on = stage_open(ON_GLTF, 60, source_path("tests/fuzz/inputs/gltf/seed-open.gltf"));
    assert_near(body_named(&on, "Barrel").mass, 7, 0);
    assert_vec_near(tn_bounds_half(stage_read(&on, "Barrel").bounds), tn_vec(0.5f, 0.5f, 1), 1e-5);
    assert_int_equal(body_named(&on, "Zone").kind, TN_BODY_SENSOR);
    stage_close(&on);
}

static void without_a_solver_bodies_stand_still_and_the_inis_names_come_first(void **state)
{
    stage on =
        stage_open("[modules]\nworld = gltf\n[gltf]\nfile = %s\n[body a]\nkind = sensor\n",
                   write_gltf(TETRA "'nodes':[{'name':'a','mesh':0," KHR("'motion':{}") "}]"));
    assert_int_equal(body_named(&on, "a").kind, TN_BODY_SENSOR);
    assert_int_equal(body_named(&on, "a.0").kind, TN_BODY_FIXED);
    assert_contains(on.sim->log.warnings, "no solver is chosen");
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_keep_their_kind_while_their_scale_allows),
        cmocka_unit_test(a_collider_belongs_to_the_nearest_motion_above_it),
        cmocka_unit_test(motion_is_read_in_the_nodes_own_axes_and_in_either_unit),
        cmocka_unit_test(a_mass_or_a_moment_of_zero_is_infinite),
        cmocka_unit_test(materials_hold_for_the_level_and_for_bodies),
        cmocka_unit_test(filters_need_both_sides_to_agree),
        cmocka_unit_test(each_collider_of_a_body_keeps_its_own_filter),
        cmocka_unit_test(each_collider_of_a_joined_static_body_keeps_its_own_filter),
        cmocka_unit_test(a_kinematic_body_with_several_filters_is_warned_of),
        cmocka_unit_test(a_material_keeps_its_rules_for_combining),
        cmocka_unit_test(a_trigger_goes_along_with_its_body_and_does_not_notice_it),
        cmocka_unit_test(a_hinge_is_the_same_in_both_spellings_and_its_drive_turns_it),
        cmocka_unit_test(linear_limits_are_a_box_a_rope_or_a_spring),
        cmocka_unit_test(omis_older_form_has_bodies_and_triggers_too),
        cmocka_unit_test(without_a_solver_bodies_stand_still_and_the_inis_names_come_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
