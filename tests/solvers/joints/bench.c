#include "bench.h"

#include <dlfcn.h>
#include <stdlib.h>

int close_bench(void **state)
{
    bench *at = *state;
    if (at->on.sim) {
        stage_close(&at->on);
        at->on.sim = NULL;
    }
    return 0;
}

static bench *open_bench(void **state, float gravity)
{
    bench *at = *state;
    close_bench(state);
    at->on = stage_open("[simulation]\nunits = %s\nrate = %d\n[scene]\ngravity = 0 0 %g m/s2\n"
                        "[modules]\nmover = source\nsolver = %s\n",
                        at->units, RATE, (double)-gravity, at->solver);
    at->joints = sim_table(at->on.sim, TN_JOINTS);
    at->metre = at->on.sim->host->metre;
    return at;
}

bench *in_space(void **state)
{
    return open_bench(state, 0);
}

bench *under_gravity(void **state)
{
    return open_bench(state, GRAVITY);
}

static bool is_among(const char *const *names, const char *name)
{
    while (names && *names && strcmp(*names, name) != 0) {
        names++;
    }
    return names && *names;
}

bool can(void **state, const char *capability)
{
    return is_among(((const bench *)*state)->plugin->capabilities, capability);
}

void need(void **state, const char *capability)
{
    if (!can(state, capability)) {
        skip();
    }
}

tn_id add_body(const bench *at, uint32_t kind, tn_vec3 position)
{
    const tn_shape cube = tn_shape_box(at->metre, at->metre, at->metre);
    tn_body body = tn_body_default();
    body.kind = kind;
    body.shapes = &cube;
    body.shape_count = 1;
    body.pose = (tn_pose){tn_scale(position, at->metre), tn_quat_from_angles(tn_vec(10, 20, 30))};
    body.mass = MASS;
    body.damping = body.bounciness = 0;
    tn_id id = TN_ID_NONE;
    assert_ok(at->on.bodies->add(at->on.bodies, &body, &id, &error));
    return id;
}

tn_id add_cube(const bench *at, tn_vec3 position)
{
    return add_body(at, TN_BODY_DYNAMIC, position);
}

tn_vec3 position_of(const bench *at, tn_id body)
{
    return tn_scale(tn_body_position(at->on.bodies, body), 1 / at->metre);
}

tn_vec3 velocity_of(const bench *at, tn_id body)
{
    return tn_scale(tn_body_velocity(at->on.bodies, body), 1 / at->metre);
}

tn_vec3 spin_of(const bench *at, tn_id body)
{
    return tn_body_read(at->on.bodies, body).spin;
}

bool is_asleep(const bench *at, tn_id body)
{
    return tn_body_read(at->on.bodies, body).flags & TN_OBJECT_ASLEEP;
}

void launch(const bench *at, tn_id body, tn_vec3 velocity, tn_vec3 spin)
{
    at->on.bodies->set_velocity(at->on.bodies, body, tn_scale(velocity, at->metre), spin);
}

void run(bench *at, int ticks)
{
    stage_run(&at->on, ticks);
}

void push_for(bench *at, int ticks, tn_id body, tn_vec3 force, tn_vec3 torque)
{
    for (int i = 0; i < ticks; i++) {
        at->on.bodies->add_force(at->on.bodies, body, tn_scale(force, at->metre),
                                 tn_scale(torque, at->metre * at->metre));
        run(at, 1);
    }
}

static bool is_length(uint32_t which)
{
    return which <= TN_JOINT_Z || which == TN_JOINT_DISTANCE;
}

static tn_joint in_native_units(tn_joint joint, float metre)
{
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        const float length = is_length(i) ? metre : 1, lever = is_length(i) ? 1 : metre * metre;
        tn_joint_drive *drive = &joint.drives[i];
        joint.limits[i].least *= length;
        joint.limits[i].most *= length;
        joint.limits[i].stiffness *= lever;
        joint.limits[i].damping *= lever;
        drive->target *= length;
        drive->speed *= length;
        drive->most_force *= length * lever;
        drive->stiffness *= drive->kind == TN_DRIVE_SPRING ? lever : 1;
        drive->damping *= drive->kind == TN_DRIVE_SPRING ? lever : 1;
    }
    joint.break_force *= metre;
    joint.break_torque *= metre * metre;
    return joint;
}

tn_status try_join(const bench *at, tn_joint joint, tn_id a, tn_id b, tn_vec3 anchor, tn_vec3 axis,
                   tn_id *id, tn_error *error)
{
    joint = in_native_units(joint, at->metre);
    tn_joint_attach(&joint, at->on.bodies, a, b, tn_joint_frame(tn_scale(anchor, at->metre), axis));
    if (tn_joint_kind(&joint) == TN_JOINT_KIND_DISTANCE) {
        joint.frames[1].position = NOTHING;
    }
    return at->joints->add(at->joints, &joint, NULL, id, error);
}

tn_id join(const bench *at, tn_joint joint, tn_id a, tn_id b, tn_vec3 anchor, tn_vec3 axis)
{
    tn_id id = TN_ID_NONE;
    assert_ok(try_join(at, joint, a, b, anchor, axis, &id, &error));
    return id;
}

void rejoin(const bench *at, tn_id id, tn_joint joint)
{
    const tn_joint old = tn_joint_definition(at->joints, id);
    joint = in_native_units(joint, at->metre);
    memcpy(joint.bodies, old.bodies, sizeof joint.bodies);
    memcpy(joint.frames, old.frames, sizeof joint.frames);
    assert_ok(at->joints->redefine(at->joints, id, &joint, &error));
}

static tn_joint_state state_of(const bench *at, tn_id joint)
{
    tn_joint_state state;
    assert_true(at->joints->read(at->joints, joint, &state));
    return state;
}

float measure(const bench *at, tn_id joint, uint32_t which)
{
    return state_of(at, joint).positions[which] / (is_length(which) ? at->metre : 1);
}

tn_joint_load load_of(const bench *at, tn_id joint)
{
    const tn_joint_load load = state_of(at, joint).load;
    return (tn_joint_load){tn_scale(load.force, 1 / at->metre),
                           tn_scale(load.torque, 1 / (at->metre * at->metre))};
}

float period_of(bench *at, tn_id joint, uint32_t which)
{
    float crossings[3] = {0}, before = measure(at, joint, which);
    for (int tick = 0, found = 0; found < 3; tick++) {
        assert_true(tick < 20 * RATE);
        run(at, 1);
        const float now = measure(at, joint, which);
        if (before * now < 0) {
            crossings[found++] = (float)tick + before / (before - now);
        }
        before = now;
    }
    return (crossings[2] - crossings[0]) * DT;
}

tn_joint limited(tn_joint joint, uint32_t which, float least, float most)
{
    joint.limits[which] = tn_limit_between(least, most);
    return joint;
}

tn_joint driven(tn_joint joint, uint32_t which, tn_joint_drive drive)
{
    joint.drives[which] = drive;
    return joint;
}

tn_joint driven_ball(tn_joint_drive drive)
{
    tn_joint ball = tn_joint_ball();
    for (uint32_t i = TN_JOINT_TWIST_X; i <= TN_JOINT_TWIST_Z; i++) {
        ball.drives[i] = drive;
    }
    return ball;
}

static void a_solver_without_joints_is_named_in_the_refusal(void **state)
{
    const bench *at = in_space(state);
    tn_error error;
    assert_int_equal(try_join(at, tn_joint_ball(), TN_ID_WORLD,
                              add_body(at, TN_BODY_FIXED, NOTHING), NOTHING, ALONG_X, NULL, &error),
                     TN_UNSUPPORTED);
    assert_contains(error.message, text_of("\"%s\", which %s", TN_SOLVER_JOINTS, at->solver));
    const char *refusal = sim_refusal(
        "[modules]\nsolver = %s\n[body a]\nbox = 1 1 1\n[joint j]\nb = a\n", at->solver);
    assert_contains(refusal, "test.ini:5:");
    assert_contains(refusal, at->solver);
}

int main(int count, char **arguments)
{
    const char *folder = getenv("TENON_PLUGIN_PATH");
    void *library =
        count == 3 && folder ? dlopen(text_of("%s/%s.so", folder, arguments[1]), RTLD_NOW) : NULL;
    if (!library) {
        print_error("usage: TENON_PLUGIN_PATH=FOLDER %s SOLVER inch|metre\n", arguments[0]);
        return 2;
    }
    const tn_plugin *(*entry)(void) = dlsym(library, TN_PLUGIN_ENTRY);
    bench chosen = {.solver = arguments[1], .units = arguments[2], .plugin = entry()};
    bench *at = &chosen;
    if (!is_among(at->plugin->offers, TN_SOLVER_JOINTS)) {
        const struct CMUnitTest tests[] = {TEST(a_solver_without_joints_is_named_in_the_refusal)};
        return cmocka_run_group_tests(tests, NULL, NULL);
    }
    return test_locks(at) + test_drives(at) + test_loads(at) + test_changes(at) + test_ragdoll(at);
}
