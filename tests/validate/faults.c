/* Every check of `tenon validate` passes on a sound plugin and fails on one with a fault of its
 * kind. */
#include <stdlib.h>

#include "support/process.h"

typedef struct fault_case {
    const char *inner, *fault;
    const char *check;   /* part of its name */
    const char *message; /* part of the reason */
} fault_case;

#define WORLD "brush"
#define MOVER "source"
#define SOLVER "rigid-prop"
#define SYSTEM "script"

/* clang-format off */
static const fault_case cases[] = {
    {MOVER, "crashes on load", "the host loads it", "loading it: it crashes"},
    {MOVER, "has no help", "a line of help", "its help"},
    {MOVER, "has no interface number", "named and numbered", "\"tenon.mover\""},
    {MOVER, "has a length without a unit", "help, units", "\"18\" has no unit"},
    {MOVER, "cannot start", "it starts", "not today"},
    {MOVER, "crashes", "it rests", "it crashes: Abort"},
    {MOVER, "exits", "it rests", "it ends the process"},
    {MOVER, "prints", "it rests", "it prints"},
    {MOVER, "counts in a global", "writes no global", "has changed"},
    {MOVER, "leaks", "gives back all", "leaks 1 "},
    {MOVER, "leaks after a failure", "lack of memory", "leaks 1 "},
    {MOVER, "allocates", "a steady tick", "it allocates"},
    {MOVER, "remembers in the instance", "from any thread", "asked the same again"},
    {MOVER, "resets in part", "reset fills", "part of the state"},
    {MOVER, "ignores dt", "without time", "a dt of 0"},
    {MOVER, "reports nothing", "falls and lands", "TN_MOVE_LANDED"},
    {MOVER, "reports nothing", "a wall stops it", "does not report the wall"},
    {MOVER, "creeps by a bare length", "it rests", "its place"},
    {MOVER, "creeps by a bare length", "inches and metres", "a run and a jump"},
    {MOVER, "is mirrored", "where the view points", "side 1"},
    {MOVER, "knows only the world", "it rides a lift", "its ground"},
    {MOVER, "moves on unswept", "out of solids", "inside a solid"},
    {MOVER, "misreads given settings", "takes settings", "act differently"},

    {WORLD, "allocates", "from any thread", "it allocates"},
    {WORLD, "lists small bounds", "pieces are convex", "outside the group's bounds"},
    {WORLD, "lists no scale", "entities and spawns", "its scale"},
    {WORLD, "leaves no skin", "a skin short", "the gap that is left"},
    {WORLD, "takes boxes for rays", "neither enters", "goes into the solid"},
    {WORLD, "takes capsules for boxes", "neither enters", "a capsule"},
    {WORLD, "sticks", "over seams", "it hits"},
    {WORLD, "takes touching for solid", "touching is not", "counts as inside"},
    {WORLD, "has a two-sided triangle", "one-sided", "the back of a triangle"},
    {WORLD, "ignores poses", "movable group", "passes through"},
    {WORLD, "is never solid", "a start in a solid", "not reported"},
    {WORLD, "has no contents", "contents at a point", "contents"},
    {WORLD, "halves the deepest", "depth and normal", "the depth"},
    {WORLD, "halves the deepest", "deepest contacts", "does not come first"},

    {SYSTEM, "invents a phase", "phases exist", "0x1002"},
    {SYSTEM, "needs a player", "an empty scene", "there is no player"},
    {SYSTEM, "needs a player", "objects are removed", "was removed"},
    {SYSTEM, "does not save its count", "a checkpoint", "after a restore"},
    {SYSTEM, "does not save its count", "another instance", "after a restore"},

    {SOLVER, "restores nothing", "a snapshot rolls", "another hash"},
    {SOLVER, "has one hash", "hash follows", "its hash does not"},
    {SOLVER, "trusts snapshots", "damaged snapshot", "accepts every"},
    {SOLVER, "keeps its scale in a global", "side by side", "beside it"},
    {SOLVER, "depends on threads", "change no bit", "in their bits"},
    {SOLVER, "keeps to one thread", "as jobs", "run_jobs"},
    {SOLVER, "has no density", "defaults are usable", "density"},
    {SOLVER, "has weak gravity", "a body falls", "the velocity"},
    {SOLVER, "ignores damping", "damping and max_speed", "a damping of 1"},
    {SOLVER, "ignores forces", "forces add up", "the velocity"},
    {SOLVER, "ignores forces", "a change wakes", "given a force"},
    {SOLVER, "stops what is placed", "keeps the velocity", "the velocity"},
    {SOLVER, "ignores locks", "does not turn", "under a torque"},
    {SOLVER, "ignores the centre", "spins about", "the centre of mass"},
    {SOLVER, "ignores inertia products", "given inertia", "the spin"},
    {SOLVER, "converts lengths", "keep their bits", "in inches: a coordinate"},
    {SOLVER, "ignores worlds", "rest on a world", "a box on a piece"},
    {SOLVER, "takes water for solid", "only what is solid", "in water"},
    {SOLVER, "takes one shape", "of any shape", "the offset convex"},
    {SOLVER, "takes one shape", "of two shapes", "where it rests"},
    {SOLVER, "jitters", "a stack stands", "speed at rest"},
    {SOLVER, "jitters", "seams are not felt", "its velocity"},
    {SOLVER, "never bounces", "keeps momentum", "they part"},
    {SOLVER, "has no friction", "slows a slide", "the speed"},
    {SOLVER, "has no friction", "balls roll", "begun to roll"},
    {SOLVER, "has no friction", "a turntable", "a quarter turn"},
    {SOLVER, "keeps 32 bits of a mask", "categories and masks", "its height"},
    {SOLVER, "swells shapes", "a capsule rests", "where it rests"},
    {SOLVER, "swells shapes", "being near", "touches what is"},
    {SOLVER, "takes hulls for spheres", "a convex body rests", "where it rests"},
    {SOLVER, "rounds cylinders", "a cylinder rests", "a fixed cylinder"},
    {SOLVER, "fills meshes", "a mesh holds", "a fixed tray"},
    {SOLVER, "fills meshes", "a dynamic mesh", "within it"},
    {SOLVER, "tunnels", "thin walls", "fixed body"},
    {SOLVER, "places its targets", "a body rides a lift", "up on a box"},
    {SOLVER, "ignores targets", "pushes any mass", "the load's x"},
    {SOLVER, "ignores targets", "an impact wakes", "by a kinematic"},
    {SOLVER, "sweeps what is placed", "carries nothing", "where it rests"},
    {SOLVER, "ignores actors", "an actor is an obstacle", "thrown at"},
    {SOLVER, "wakes in place of ignoring", "can ignore", "its height"},
    {SOLVER, "wakes in place of ignoring", "nothing else wakes", "reported again"},
    {SOLVER, "keeps definitions", "can be redefined", "a bigger box"},
    {SOLVER, "keeps worlds", "holds nothing", "both worlds are gone"},
    {SOLVER, "reports no speed", "speed of an impact", "the speed"},
    {SOLVER, "ends no touch", "until the bodies part", "outlasts a jump"},
    {SOLVER, "ends no touch", "end touches", "ignore each other touch"},
    {SOLVER, "touches no wall", "met from the floor", "no touch with the wall"},
    {SOLVER, "turns no touch", "has turned", "TN_TOUCH_TURNED"},
    {SOLVER, "always sleeps", "no body sleeps", "sleep is off"},
    {SOLVER, "never sleeps", "fall asleep", "are awake"},
    {SOLVER, "ignores shapes' surfaces", "its own surface", "a slippery shape beneath"},
    {SOLVER, "ignores the level's surfaces", "each face of a level", "whose top is ice"},
    {SOLVER, "ignores shapes' surfaces", "each face of a level", "its own friction"},
    {SOLVER, "sleeps through changed surfaces", "a surface that changes", "lost all friction"},
    {SOLVER, "ignores the level's surfaces", "rolling is resisted", "on a piece"},
    {SOLVER, "ignores shapes' surfaces", "rolling is resisted", "more of its own"},
    {SOLVER, "ignores the level's surfaces", "a belt carries", "on the level"},
    {SOLVER, "ignores shapes' surfaces", "a belt carries", "on a turned body"},
    {SOLVER, "ignores locks", "holds one axis", "a lock along x"},
    {SOLVER, "locks all turning", "holds one axis", "a lock about x"},
    {SOLVER, "ignores locks", "a one-way platform", "jumps up through"},
    {SOLVER, "ignores a load's mass", "a load adds mass", "the velocity under"},
    {SOLVER, "ignores a load's inertia", "a load adds mass", "the spin under"},
    {SOLVER, "wakes what is loaded", "lets its body sleep", "a crate"},
    {SOLVER, "ignores height fields", "a height field holds", "over a solid cell"},
    {SOLVER, "fills a field's holes", "a height field holds", "over a hole"},
    {"body-world", "loses what is far out", "far from the origin", "100 km out"},
    {SOLVER, "shifts nothing", "a shift moves", "on a fixed body"},
    {SOLVER, "places no world", "a shift moves", "on the level"},
    {SOLVER, "lists no impacts", "the impulse that it took", "has no impact"},
    {SOLVER, "halves impulses", "the impulse that it took", "the impulse in N s"},
    {SOLVER, "names no material", "names shapes and materials", "the material is NULL"},
    {SOLVER, "names no shape", "names shapes and materials", "the shapes are 0 and 0"},
    {SOLVER, "hears only new touches", "reports a hit", "slammed"},
    {SOLVER, "leaves friction out of forces", "a contact has its force", "what slides"},
};

/* Each wraps the first solver that is built and passes its check. */
static const fault_case joint_cases[] = {
    {NULL, "cannot read loads", "each kind of joint", "incomplete"},
    {NULL, "takes hinges for balls", "each kind of joint", "a hinge along z"},
    {NULL, "mirrors limits", "limits are right-handed", "its angle"},
    {NULL, "has no cones", "limits are right-handed", "its swing"},
    {NULL, "takes rods for ropes", "a rope is slack", "an upright rod"},
    {NULL, "reverses motors", "a motor keeps to", "a hinge's speed"},
    {NULL, "has tireless motors", "a motor keeps to", "at its most force"},
    {NULL, "reports the first body's load", "a joint's load", "the force in N"},
    {NULL, "scales torques as forces", "a joint's load", "in inches"},
    {NULL, "always collides", "joined bodies collide", "a second joint"},
    {NULL, "never collides", "joined bodies collide", "with TN_JOINT_COLLIDE"},
    {NULL, "always collides", "pass through the level", "with TN_JOINT_PASSES_LEVEL"},
    {NULL, "keeps joints as they were", "changed and removed", "becomes a slider"},
    {NULL, "keeps joints", "changed and removed", "when it is removed"},
    {NULL, "drops a redefined body's joints", "outlasts changes", "becomes dynamic"},
    {NULL, "halves targets", "reaches its target", "after 1 s"},
    {NULL, "scales no spring", "a spring gives", "1 Hz"},
    {NULL, "has tireless motors", "a ball joint has friction", "the spin"},
    {NULL, "reverses motors", "reels in", "reeled in"},
    {NULL, "hardens limits", "a soft limit", "400 N/m"},
    {NULL, "counts no turns", "counts whole turns", "10 radians"},
    {NULL, "takes generic joints for balls", "any measures", "the position"},
};
/* clang-format on */

/* These are faults of the file, so they have a plugin of their own. */
static const fault_case unruly_cases[] = {
    {MOVER, "", "exports nothing", "\"stray\""},
    {MOVER, "", "no allocator", "malloc"},
    {MOVER, "", "inexact maths", "sinf"},
    {MOVER, "", "no fused multiply-adds", "-ffp-contract=off"},
    {MOVER, "", "no code at load", "a constructor"},
};

static outcome validate(const char *plugin, const char *inner, const char *fault,
                        const char *options)
{
    return run_shell(
        "export TENON_INNER='%s/%s.so' TENON_FAULT=\"%s\"\ntenon validate '%s/%s.so' %s",
        getenv("TENON_PLUGIN_PATH"), inner, fault, FAULTY_FOLDER, plugin, options);
}

static uint32_t count_escapes(const char *plugin, const fault_case *list, uint32_t count)
{
    uint32_t escapes = 0;
    for (const fault_case *each = list; each != list + count; each++) {
        const outcome result =
            validate(plugin, each->inner, each->fault, text_of("--only \"%s\"", each->check));
        const char *failure = strstr(result.output, "FAIL");
        const char *reason = failure ? strchr(failure, '\n') : NULL;
        if (result.status != 1 || !reason || !strstr(failure, each->check) ||
            !strstr(reason, each->message)) {
            print_error("one that %s gave status %d and:\n%s%s", each->fault, result.status,
                        result.output, result.messages);
            escapes++;
        }
    }
    return escapes;
}

static void each_fault_fails_its_check_for_its_reason(void **state)
{
    assert_int_equal(count_escapes("faulty", cases, TN_COUNT(cases)), 0);
    assert_int_equal(count_escapes("unruly", unruly_cases, TN_COUNT(unruly_cases)), 0);
}

static const char *solver_that_passes(const char *check)
{
    const char *const solvers[] = {SOLVER, "box3d", "jolt", "bullet"};
    for (uint32_t i = 0; i < TN_COUNT(solvers); i++) {
        if (run_shell("tenon validate %s --only \"%s\"", solvers[i], check).status == 0) {
            return solvers[i];
        }
    }
    return NULL;
}

static void each_fault_in_joints_fails_its_check_for_its_reason(void **state)
{
    uint32_t escapes = 0, tried = 0;
    for (uint32_t i = 0; i < TN_COUNT(joint_cases); i++) {
        fault_case each = joint_cases[i];
        each.inner = solver_that_passes(each.check);
        if (each.inner) {
            escapes += count_escapes("faulty", &each, 1);
            tried++;
        } else {
            print_message("no solver that is built passes \"%s\"\n", each.check);
        }
    }
    assert_int_equal(escapes, 0);
    if (tried == 0) {
        skip();
    }
}

static bool has_a_case(const char *title, const fault_case *list, uint32_t count)
{
    while (count > 0 && !strstr(title, list[count - 1].check)) {
        count--;
    }
    return count > 0;
}

static void without_a_fault_all_pass_and_every_check_has_a_case(void **state)
{
    const char *const inners[] = {WORLD, MOVER, SOLVER, SYSTEM};
    for (uint32_t i = 0; i < TN_COUNT(inners); i++) {
        const outcome result = validate("faulty", inners[i], "", "");
        assert_contains(result.output, " 0 failed");
        assert_int_equal(result.status, 0);
        for (const char *line = result.output; strchr(line, '\n')[1];
             line = strchr(line, '\n') + 1) {
            const char *title = text_of("%.*s", (int)strcspn(line, "\n"), line);
            if (!has_a_case(title, cases, TN_COUNT(cases)) &&
                !has_a_case(title, joint_cases, TN_COUNT(joint_cases)) &&
                !has_a_case(title, unruly_cases, TN_COUNT(unruly_cases))) {
                fail_msg("no faulty plugin shows that this can fail: %s", title);
            }
        }
    }
}

static void a_hang_is_a_named_failure(void **state)
{
    const outcome result = validate("faulty", MOVER, "hangs", "--only 'it rests' --time-limit 3");
    assert_int_equal(result.status, 1);
    assert_contains(result.output, "FAIL  mover: it rests\n      in metres: it hangs");
}

static void an_unknown_capability_is_reported_as_not_checked(void **state)
{
    const outcome result = validate("faulty", MOVER, "claims the unknown", "");
    assert_int_equal(result.status, 0);
    assert_contains(result.output, "capability: teleportation (not checked");
    assert_null(strstr(result.output, "[equal-bits]"));
}

static void a_world_is_judged_on_the_level_that_is_set(void **state)
{
    const outcome result =
        run_shell("cp '%s' . && tenon validate brush --set brush.file=arena.map --only world:",
                  source_path("config/levels/arena.map"));
    assert_contains(result.output, " 0 failed");
    const outcome missing = run_shell("tenon validate brush --set brush.file=nowhere.map");
    assert_int_equal(missing.status, 2);
    assert_contains(missing.messages, "nowhere.map");
}

static void the_users_mistakes_have_status_2(void **state)
{
    const char *const mistakes[][2] = {
        {"", "needs a plugin's name or path"},
        {"sorce", "did you mean \"source\""},
        {"./absent.so", "No such file"},
        {"notes.txt", "is named NAME.so"},
        {"source --set source.sped=1", "has no setting \"sped\""},
        {"source --only juggling", "no check of source has \"juggling\""},
    };
    scratch_text("notes.txt", "notes");
    for (uint32_t i = 0; i < TN_COUNT(mistakes); i++) {
        const outcome result = run_shell("tenon validate %s", mistakes[i][0]);
        assert_contains(result.messages, mistakes[i][1]);
        assert_int_equal(result.status, 2);
    }
}

static void a_file_in_the_current_folder_is_taken_before_an_installed_one(void **state)
{
    const outcome result =
        run_shell("mkdir shadow temporary && cd shadow && echo text >source.so\n"
                  "export TMPDIR=\"$PWD/../temporary\"; tenon validate source.so");
    assert_int_equal(result.status, 1);
    assert_contains(result.output, "not a shared object");
    assert_int_equal(run_shell("rmdir temporary").status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_fails_its_check_for_its_reason),
        cmocka_unit_test(each_fault_in_joints_fails_its_check_for_its_reason),
        cmocka_unit_test(without_a_fault_all_pass_and_every_check_has_a_case),
        cmocka_unit_test(a_hang_is_a_named_failure),
        cmocka_unit_test(an_unknown_capability_is_reported_as_not_checked),
        cmocka_unit_test(a_world_is_judged_on_the_level_that_is_set),
        cmocka_unit_test(the_users_mistakes_have_status_2),
        cmocka_unit_test(a_file_in_the_current_folder_is_taken_before_an_installed_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
