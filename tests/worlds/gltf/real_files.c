/* Files by other people, against the counts and bounds that an independent parser gave. */
#include "writing.h"

typedef struct listing {
    char name[64];
    uint32_t triangles, bodies[3], colliders, triggers, joints;
    tn_bounds bounds; /* in the file's axes */
} listing;

/* From a row of the table that comes with the files. */
static listing read_listing(const char *row)
{
    listing listed = {0};
    char cells[8][96] = {0};
    for (uint32_t i = 0; i < TN_COUNT(cells); i++, row += strcspn(row + 1, "|") + 1) {
        for (size_t at = 2, used = 0; row[at] != '|' && used + 1 < sizeof cells[i]; at++) {
            cells[i][used] = row[at];
            used += row[at] != ',';
        }
    }
    tn_bounds *b = &listed.bounds;
    sscanf(cells[0], "%63s", listed.name);
    sscanf(cells[1], "%u", &listed.triangles);
    sscanf(cells[2], "%u/%u/%u", &listed.bodies[0], &listed.bodies[1], &listed.bodies[2]);
    sscanf(cells[3], "%u", &listed.colliders);
    sscanf(cells[4], "%u", &listed.triggers);
    sscanf(cells[5], "%u", &listed.joints);
    sscanf(cells[6], "%f %f %f to %f %f %f", &b->min.x, &b->min.y, &b->min.z, &b->max.x, &b->max.y,
           &b->max.z);
    return listed;
}

static void check_listing(const listing *listed)
{
    const char *path = data_path(text_of("models/%s", listed->name));
    stage on = stage_open(ON_GLTF, 60, path);
    assert_contains(
        level_of(&on)->summary,
        text_of(", %u drawn triangles\n%u dynamic, %u kinematic and %u static bodies; %u "
                "colliders, %u triggers, %u joints",
                listed->triangles, listed->bodies[0], listed->bodies[1], listed->bodies[2],
                listed->colliders, listed->triggers, listed->joints));
    uint32_t kinds[TN_BODY_ACTOR] = {0}, joint_count = 0;
    for (tn_id id = TN_ID_NONE; (id = on.bodies->next(on.bodies, id));) {
        kinds[tn_body_read(on.bodies, id).kind]++;
    }
    const tn_joints *joints = sim_table(on.sim, TN_JOINTS);
    for (tn_id id = TN_ID_NONE; (id = joints->next(joints, id));) {
        joint_count++;
    }
    assert_int_equal(kinds[TN_BODY_DYNAMIC], listed->bodies[0]);
    assert_int_equal(kinds[TN_BODY_KINEMATIC], listed->bodies[1]);
    assert_int_equal(kinds[TN_BODY_SENSOR] > 0, listed->triggers > 0);
    assert_int_equal(joint_count, listed->joints);
    stage_close(&on);

    on = stage_open(ON_GLTF "colliders = drawn\n", 60, path);
    const tn_bounds bounds = level_of(&on)->groups->bounds;
    assert_between(triangle_count(&on), 0.96 * listed->triangles, listed->triangles);
    assert_vec_near(tn_vec(bounds.min.x, bounds.min.z, -bounds.max.y), listed->bounds.min, 1e-3);
    assert_vec_near(tn_vec(bounds.max.x, bounds.max.z, -bounds.min.y), listed->bounds.max, 1e-3);
    stage_close(&on);
}

static void every_file_loads_as_listed_or_is_refused_by_name(void **state)
{
    static const char *const refused[][2] = {
        {"ACMEBox", "ACME_gizmo"},
        {"Draco", "KHR_draco_mesh_compression"},
#ifndef HAS_MESHOPTIMIZER
        {"Meshopt", "libmeshoptimizer-dev"},
#endif
    };
    uint32_t count = 0;
    for (const char *row = file_contents(data_path("models/README.md"), NULL);
         (row = strstr(row, "\n| "));) {
        row++;
        if (!memmem(row, strcspn(row + 1, "|"), ".gl", 3)) {
            continue;
        }
        const listing listed = read_listing(row);
        const char *cause = NULL;
        for (uint32_t i = 0; i < TN_COUNT(refused); i++) {
            cause = strstr(listed.name, refused[i][0]) ? refused[i][1] : cause;
        }
        print_message("%s\n", listed.name);
        if (cause) {
            assert_contains(sim_refusal(ON_GLTF, 60, data_path(text_of("models/%s", listed.name))),
                            cause);
        } else {
            check_listing(&listed);
        }
        count++;
    }
    assert_above(count, 40);
}

static void strips_and_fans_face_as_their_triangles_do(void **state)
{
    static const int modes[] = {4, 5, 6, 11, 12, 13, 14, 15};
    for (uint32_t i = 0; i < TN_COUNT(modes); i++) {
        stage on = stage_open(
            ON_GLTF, 60,
            data_path(text_of("models/geometry/Mesh_PrimitiveMode_%02d.gltf", modes[i])));
        for (uint32_t corner = 0; corner < 4; corner++) {
            const tn_vec3 from = {corner & 1 ? 0.4f : -0.4f, -1, corner & 2 ? 0.3f : -0.3f};
            const tn_trace_hit hit =
                tn_world_trace(on.queries->level(on.queries), tn_hull_ray(), from,
                               tn_add(from, tn_vec(0, 2, 0)), TN_MASK_SOLID);
            assert_vec_near(hit.normal, tn_vec(0, -1, 0), 0);
        }
        stage_close(&on);
    }
}

/* From the game's own starting place down the main street, over its hump, round a square and back.
 */
static void a_kart_drives_through_the_town(void **state)
{
    stage on = stage_open(
        IN_METRES
        "world = gltf\nsolver = rigid-prop\nsystems = wheel\n[gltf]\nfile = %s\n"
        "[kart kart]\nposition = 35.48 -14.335 9.3\nyaw = 180\ntop_speed = 8\n"
        "route = streets\n[route streets]\n0 = 28 -14 9\n1 = -30 -14 5\n"
        "2 = -30 -7 5\n3 = -11 -7 5\n4 = -11 -14 5\n5 = 30 -14 9\n6 = 36 -9 9\n7 = 36 -14 9\n",
        60, data_path("models/town/town_model.gltf"));
    assert_int_equal(triangle_count(&on), 30517 - 136);
    float westmost = INFINITY;
    for (int tick = 0; tick < 1500 && !(westmost < -25 && stage_position(&on, "kart").x > 25);
         tick++) {
        stage_run(&on, 1);
        const tn_object kart = stage_read(&on, "kart");
        assert_above(tn_rotate(kart.pose.rotation, tn_vec(0, 0, 1)).z, 0.7);
        assert_above(kart.pose.position.z, 5);
        westmost = tn_min(westmost, kart.pose.position.x);
    }
    assert_below(westmost, -25);
    assert_above(stage_position(&on, "kart").x, 25);
    assert_int_equal(stage_count(&on, "respawned"), 0);
    stage_close(&on);
}

static float widest_joint(const stage *on)
{
    const tn_joints *joints = sim_table(on->sim, TN_JOINTS);
    float widest = 0;
    for (tn_id id = TN_ID_NONE; (id = joints->next(joints, id));) {
        widest = tn_max(widest, tn_joint_read(joints, id).positions[TN_JOINT_DISTANCE]);
    }
    return widest;
}

static void the_joint_examples_move_as_their_limits_say(void **state)
{
    stage on = stage_open(ON_GLTF, 60, data_path("models/omi/weld_joint.gltf"));
    const float apart = tn_body_distance(on.bodies, stage_id(&on, "BodyA"), stage_id(&on, "BodyB"));
    stage_run(&on, 120);
    assert_near(tn_body_distance(on.bodies, stage_id(&on, "BodyA"), stage_id(&on, "BodyB")), apart,
                1e-3);
    assert_near(stage_position(&on, "BodyB").z, 0.175, 0.1);
    stage_close(&on);

    /* Its locks are springs of 0.3 N/m, which three kilograms stretch without end. */
    const char *rope = data_path("models/omi/hanging_rope.gltf");
    on = stage_open(ON_GLTF, 60, rope);
    stage_run(&on, 60);
    assert_above(widest_joint(&on), 2);
    assert_contains(on.sim->log.warnings, "soft_limits = off");
    stage_close(&on);
    on = stage_open(ON_GLTF "soft_limits = off\n", 60, rope);
    stage_run(&on, 60);
    assert_below(widest_joint(&on), 0.002);
    stage_close(&on);

    on = stage_open(ON_GLTF "soft_limits = off\n", 60, data_path("models/omi/slider_ball.gltf"));
    stage_run(&on, 60);
    assert_vec_near(stage_position(&on, "Ball"), tn_vec(0.25f, 0, 0), 0.01);
    stage_run(&on, 120);
    assert_vec_near(stage_position(&on, "Ball"), tn_vec(1, 0, 0), 0.002);
    stage_close(&on);
}

static void compound_triggers_and_areas_are_one_sensor_each(void **state)
{
    stage on = stage_open(ON_GLTF, 60, data_path("models/omi/compound_trigger.gltf"));
    assert_int_equal(tn_body_definition(on.bodies, stage_id(&on, "CompoundTriggerL")).shape_count,
                     2);
    assert_vec_near(stage_position(&on, "SeparateTrigger"), tn_vec(0, -4, 0), 0);
    stage_close(&on);
    on = stage_open(ON_GLTF, 60, data_path("models/omi/indirect_children.gltf"));
    assert_int_equal(stage_read(&on, "TriggerIndirect").kind, TN_BODY_SENSOR);
    assert_true(on.bodies->find(on.bodies, "BoxShapeTriggerIndirect") == TN_ID_NONE);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_loads_as_listed_or_is_refused_by_name),
        cmocka_unit_test(strips_and_fans_face_as_their_triangles_do),
        cmocka_unit_test(a_kart_drives_through_the_town),
        cmocka_unit_test(the_joint_examples_move_as_their_limits_say),
        cmocka_unit_test(compound_triggers_and_areas_are_one_sensor_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
