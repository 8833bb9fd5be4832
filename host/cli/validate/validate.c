/* tenon validate: finds the plugin, puts it through every suite that applies and reports. */
#include <errno.h>
#include <stdlib.h>
#include <tenon/plugin.h>
#include <tenon/solver.h>

#include "../command.h"

#include "platform/disk.h"
#include "platform/path.h"
#include "platform/shared_object.h"
#include "rig.h"
#include "world/samples.h"

#define DEFAULT_SECONDS 60u

enum {
    ONLY,
    TIME_LIMIT
};

static const option options[] = {
    [ONLY] = {.name = "--only", .value = "TEXT", .help = "Runs the checks whose names hold this"},
    [TIME_LIMIT] = {"--time-limit", "SECONDS", "For each check; 60 by default", 1, 86400},
};

static const role *const roles[] = {&world_role, &mover_role, &solver_role, &system_role};

/* In shared memory. */
typedef struct validation {
    subject *tested;
    const check *current;
    const char *only;
    uint32_t seconds;
    uint32_t counts[OUTCOME_FAILED + 1];
    uint32_t chosen;  /* checks that --only let through */
    name_list tried;  /* the interfaces and capabilities that there are checks for */
    tn_error refusal; /* of the user's input */
} validation;

static void report(validation *job, const char *title, const char *unit, const verdict *found)
{
    static const char *const words[] = {
        [OUTCOME_PASSED] = "ok", [OUTCOME_SKIPPED] = "skip", [OUTCOME_FAILED] = "FAIL"};
    job->counts[found->outcome]++;
    printf("%-5s %s", words[found->outcome], title);
    if (found->outcome == OUTCOME_SKIPPED) {
        printf(" (%s)", found->reason.message);
    } else if (found->outcome == OUTCOME_FAILED) {
        printf("\n      %s%s%s%s", unit, found->doing, *found->doing ? ": " : "",
               found->reason.message);
    }
    putchar('\n');
}

static void mark_tried(validation *job, const char *name)
{
    if (name && !is_listed(&job->tried, name) && job->tried.count < MOST_NAMES) {
        (void)snprintf(job->tried.names[job->tried.count++], NAME_SIZE, "%s", name);
    }
}

static void perform(void *context)
{
    const validation *job = context;
    if (job->current->inspect) {
        job->current->inspect(job->tested);
        return;
    }
    rig on;
    rig_open(&on, job->tested, (rig_options){0});
    job->current->run(&on);
    now_trying("%s", "");
    rig_close(&on);
}

static void run_check(validation *job, const char *title)
{
    verdict found = judge_in_child(perform, job, job->seconds);
    const char *unit = job->current->run ? "in metres: " : "";
    if (job->current->run && found.outcome == OUTCOME_PASSED) {
        job->tested->in_inches = true;
        found = judge_in_child(perform, job, job->seconds);
        job->tested->in_inches = false;
        unit = "in inches: ";
    }
    report(job, title, unit, &found);
}

static void run_suite(validation *job, const suite *group)
{
    if (group->interface && !is_listed(&job->tested->offers, group->interface)) {
        return;
    }
    mark_tried(job, group->interface);
    for (uint32_t i = 0; i < group->count; i++) {
        const char *capability = group->checks[i].capability;
        char title[256];
        (void)snprintf(title, sizeof title, "%s: %s%s%s%s", group->name, group->checks[i].name,
                       capability ? " [" : "", capability ? capability : "", capability ? "]" : "");
        mark_tried(job, capability);
        if ((!capability || is_listed(&job->tested->capabilities, capability)) &&
            (!job->only || strstr(title, job->only))) {
            job->current = &group->checks[i];
            job->chosen++;
            run_check(job, title);
        }
    }
}

/* A step without which no later check means anything. */
static bool pass_gate(validation *job, const char *title, void (*step)(void *context))
{
    const verdict found = judge_in_child(step, job->tested, job->seconds);
    if (job->tested->refused_input) {
        job->refusal = found.reason;
    } else {
        report(job, title, "", &found);
    }
    return found.outcome == OUTCOME_PASSED;
}

static void survey(void *context)
{
    subject_survey(context);
}

static void find_recipe(void *context)
{
    subject *tested = context;
    const role *as = tested->role;
    tn_error error;
    for (tested->recipe = 0;; tested->recipe++) {
        rig on;
        tn_status status = rig_try(&on, tested, (rig_options){0}, &error);
        if (status == TN_OK && as->accept) {
            status = as->accept(on.sim, &error);
        }
        tn_sim_close(on.sim);
        if (status == TN_OK) {
            return;
        }
        if (tested->recipe + 1 >= as->recipe_count) {
            tested->refused_input = status == TN_BAD_INPUT && tested->override_count > 0;
            end_check(OUTCOME_FAILED, "%s", error.message);
        }
    }
}

/* The suites for any plugin run once, in the first role that it offers. */
static bool run_role(validation *job, const role *as, bool is_first)
{
    char title[64];
    (void)snprintf(title, sizeof title, "%s: it starts", as->suites[0]->name);
    job->tested->role = as;
    mark_tried(job, as->interface);
    if (!pass_gate(job, title, find_recipe)) {
        return false;
    }
    for (const suite *const *group = as->suites; *group; group++) {
        run_suite(job, *group);
    }
    if (is_first) {
        run_suite(job, &binary_suite);
        run_suite(job, &instance_suite);
    }
    if (is_first && (as->needs_scene || is_listed(&job->tested->offers, TN_STATE))) {
        run_suite(job, &state_suite);
        mark_tried(job, TN_STATE);
        mark_tried(job, TN_CAN_EXACT_RESTORE);
    }
    return true;
}

static void report_untried(validation *job, const char *kind, const name_list *names)
{
    for (uint32_t i = 0; i < names->count && !job->only; i++) {
        if (!is_listed(&job->tried, names->names[i])) {
            printf("skip  %s: %s (not checked: the validator has no check for it)\n", kind,
                   names->names[i]);
            job->counts[OUTCOME_SKIPPED]++;
        }
    }
}

/* Returns whether every gate was passed. */
static bool run_all(validation *job)
{
    subject *tested = job->tested;
    if (!pass_gate(job, "descriptor: the host loads it", survey)) {
        return false;
    }
    run_suite(job, &descriptor_suite);
    for (uint32_t i = 0; i < TN_COUNT(roles); i++) {
        if (is_listed(&tested->offers, roles[i]->interface) &&
            !run_role(job, roles[i], !tested->role)) {
            return false;
        }
    }
    if (!tested->role) {
        run_suite(job, &binary_suite);
    }
    report_untried(job, "interface", &tested->offers);
    report_untried(job, "capability", &tested->capabilities);
    return true;
}

/* A path becomes a name, and a folder that is searched first. */
static tn_status locate(const arguments *given, subject *tested, tn_error *error)
{
    const char *typed = given->operand;
    const char *file = typed + path_folder_length(typed);
    const int stem = (int)strcspn(file, ".");
    const bool is_path = file != typed || file[stem];
    if (is_path && file_examine(typed).kind == FILE_IS_ABSENT) {
        return tn_fail(error, TN_BAD_INPUT, "%s: %s", typed, strerror(errno));
    }
    if (is_path && (!stem || strcmp(file + stem, SHARED_OBJECT_SUFFIX) != 0 ||
                    strstr(typed, PATH_LIST_SEPARATOR))) {
        return tn_fail(error, TN_BAD_INPUT,
                       "%s: a plugin's file is named NAME%s, and its path has no \"%s\"", typed,
                       SHARED_OBJECT_SUFFIX, PATH_LIST_SEPARATOR);
    }
    (void)snprintf(tested->name, sizeof tested->name, "%.*s", stem, file);
    char *search = NULL;
    if (asprintf(&search, "%s%.*s" PATH_LIST_SEPARATOR "%s",
                 is_path && !path_is_absolute(typed) && strncmp(typed, "./", 2) != 0 ? "./" : "",
                 (int)(file - typed) - (file - typed > 1), typed,
                 given->plugin_path ? given->plugin_path : "") < 0) {
        return tn_fail_memory(error);
    }
    tested->plugin_path = shared_text(search);
    free(search);
    return tested->plugin_path ? TN_OK : tn_fail_memory(error);
}

static bool share_overrides(const arguments *given, subject *tested)
{
    const char **copies = shared_allocate((given->override_count + 1) * sizeof *copies);
    for (uint32_t i = 0; copies && i < given->override_count; i++) {
        copies[i] = shared_text(given->overrides[i]);
        copies = copies[i] ? copies : NULL;
    }
    tested->overrides = copies;
    tested->override_count = given->override_count;
    return copies != NULL;
}

static exit_status judge(const arguments *given, validation *job, tn_error *error)
{
    subject *tested = job->tested;
    *job = (validation){
        .tested = tested,
        .only = given->values[ONLY],
        .seconds =
            given->values[TIME_LIMIT] ? (uint32_t)given->counts[TIME_LIMIT] : DEFAULT_SECONDS,
    };
    const bool finished = run_all(job);
    if (tested->refused_input) {
        *error = job->refusal;
        return EXIT_BAD_INPUT;
    }
    if (finished && job->only && job->chosen == 0) {
        tn_error_write(error, "--only: no check of %s has \"%s\" in its name", tested->name,
                       job->only);
        return EXIT_BAD_INPUT;
    }
    printf("%s: %u passed, %u failed, %u skipped\n", *tested->path ? tested->path : tested->name,
           job->counts[OUTCOME_PASSED], job->counts[OUTCOME_FAILED], job->counts[OUTCOME_SKIPPED]);
    tn_error_write(error, "%s does not pass validation", tested->name);
    return job->counts[OUTCOME_FAILED] ? EXIT_CHECK_FAILED : EXIT_OK;
}

static exit_status validate(const arguments *given, tn_error *error)
{
    subject *tested = shared_allocate(sizeof *tested);
    validation *job = shared_allocate(sizeof *job);
    char *samples = NULL;
    exit_status status = EXIT_BAD_INPUT;
    if (!tested || !job || !share_overrides(given, tested)) {
        (void)tn_fail_memory(error);
    } else if (locate(given, tested, error) == TN_OK && samples_write(&samples, error) == TN_OK) {
        (void)snprintf(tested->sample_folder, sizeof tested->sample_folder, "%s", samples);
        job->tested = tested;
        status = judge(given, job, error);
    }
    samples_remove(samples);
    return status;
}

const command validate_command = {.name = "validate",
                                  .help = "Runs the conformance checks on a plugin",
                                  .operands = {"PLUGIN", "a plugin's name or path", 1, 1},
                                  .takes_settings = true,
                                  .options = options,
                                  .option_count = TN_COUNT(options),
                                  .run = validate};
