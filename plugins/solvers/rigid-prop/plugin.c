#include <float.h>
#include <tenon/plugin.h>

#include "state/state.h"

/* For tn_solver.substeps: a body in flight follows its parabola, as if there were no end of them.
 */
#define EXACT_FALL 1024u

static const kernel_table *choose_kernels(const tn_host *host)
{
#ifdef HAS_AVX2_KERNELS
    if (host->cpu & TN_CPU_AVX2) {
        return kernels_8();
    }
#endif
    (void)host;
    return kernels_4();
}

static void destroy(void *instance)
{
    rigid_solver *rigid = instance;
    const tn_host *host = rigid->host;
    for (uint32_t i = 0; i < rigid->levels.count; i++) {
        parts_release(host, &rigid->levels.items[i]);
    }
    for (job_memory *job = rigid->jobs; job != rigid->jobs + MOST_JOBS; job++) {
        ARRAY_RELEASE(host, &job->found);
        ARRAY_RELEASE(host, &job->workspace);
        part_scratch_release(host, &job->scratch);
    }
    store_release(&rigid->library, &rigid->store);
    store_release(&rigid->library, &rigid->checked);
    library_release(&rigid->library);
    prop_tree_release(host, &rigid->props);
    ARRAY_RELEASE(host, &rigid->levels);
    plan_release(host, &rigid->plan);
    ballast_release(host, &rigid->ballast);
    joint_plan_release(host, &rigid->joint_plan);
    ARRAY_RELEASE(host, &rigid->worlds);
    ARRAY_RELEASE(host, &rigid->awake);
    ARRAY_RELEASE(host, &rigid->driven);
    ARRAY_RELEASE(host, &rigid->searching);
    ARRAY_RELEASE(host, &rigid->active);
    ARRAY_RELEASE(host, &rigid->fresh);
    ARRAY_RELEASE(host, &rigid->close);
    ARRAY_RELEASE(host, &rigid->seams);
    ARRAY_RELEASE(host, &rigid->outgrown);
    ARRAY_RELEASE(host, &rigid->outgrown_bounds);
    ARRAY_RELEASE(host, &rigid->deflected);
    ARRAY_RELEASE(host, &rigid->waking);
    ARRAY_RELEASE(host, &rigid->fits);
    ARRAY_RELEASE(host, &rigid->travels);
    ARRAY_RELEASE(host, &rigid->turns);
    ARRAY_RELEASE(host, &rigid->old_rotations);
    ARRAY_RELEASE(host, &rigid->ground_counts);
    ARRAY_RELEASE(host, &rigid->motions);
    ARRAY_RELEASE(host, &rigid->touches);
    ARRAY_RELEASE(host, &rigid->impacts);
    ARRAY_RELEASE(host, &rigid->blows);
    ARRAY_RELEASE(host, &rigid->drags);
    ARRAY_RELEASE(host, &rigid->unloaded);
    host->release(host, rigid);
}

static uint32_t dropped_state(const tn_solver *solver)
{
    return ((const rigid_solver *)solver->self)->dropped_state;
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    const tn_host *host = request->host;
    rigid_solver *rigid = host->allocate(host, sizeof *rigid);
    if (!rigid) {
        return tn_fail_memory(error);
    }
    rigid->host = host;
    rigid->kernels = choose_kernels(host);
    rigid->settings = *(const rigid_settings *)request->sections[0].values;
    rigid->tuning = tuning_for(host);
    rigid->library =
        (shape_library){.host = host, .rules = {&rigid->worlds, host->metre, FLT_MAX / 8}};
    rigid->joints = rigid_joints(rigid);
    rigid->contacts = rigid_contacts(rigid);
    rigid->origin = rigid_origin(rigid);
    rigid->state = rigid_state(rigid);
    rigid->solver = (tn_solver){
        .size = sizeof(tn_solver),
        .substeps = EXACT_FALL,
        .self = rigid,
        .defaults = {.mass = tn_unset(), .density = 600, .friction = 0.8f, .bounciness = 0.1f},
        .step = rigid_step,
        .dropped_state = dropped_state};
    offer_edits(&rigid->solver);
    if (!store_begin(host, &rigid->store) || !rigid_reserve_bodies(rigid, LEVEL + 1)) {
        destroy(rigid);
        return tn_fail_memory(error);
    }
    *instance = rigid;
    return TN_OK;
}

static const void *table(void *instance, const char *interface)
{
    rigid_solver *rigid = instance;
    if (strcmp(interface, TN_SOLVER) == 0) {
        return &rigid->solver;
    }
    if (strcmp(interface, TN_SOLVER_JOINTS) == 0) {
        return &rigid->joints;
    }
    if (strcmp(interface, TN_SOLVER_CONTACTS) == 0) {
        return &rigid->contacts;
    }
    if (strcmp(interface, TN_SOLVER_ORIGIN) == 0) {
        return &rigid->origin;
    }
    return strcmp(interface, TN_STATE) == 0 ? &rigid->state : NULL;
}

static const tn_setting settings[] = {
    {.name = "substeps",
     .type = TN_SETTING_INTEGER,
     .offset = offsetof(rigid_settings, substeps),
     .fallback = "4",
     .least = "1",
     .most = "64",
     .help = "the fewest solver steps a tick; twice as many make stacks four times as stiff"},
};

static const tn_section_kind sections[] = {
    {.name = "rigid-prop",
     .help = "how rigid bodies are solved",
     .settings = settings,
     .setting_count = TN_COUNT(settings),
     .values_size = sizeof(rigid_settings)},
};

static const char *const offers[] = {TN_SOLVER,        TN_SOLVER_JOINTS, TN_SOLVER_CONTACTS,
                                     TN_SOLVER_ORIGIN, TN_STATE,         NULL};

static const char *const capabilities[] = {
    TN_CAN_ROTATION,
    TN_CAN_CAPSULES,
    TN_CAN_CONVEX,
    TN_CAN_COMPOUND,
    TN_CAN_SLEEP,
    TN_CAN_CONTINUOUS,
    TN_CAN_SEAMLESS,
    TN_CAN_THREADS,
    TN_CAN_EQUAL_BITS,
    TN_CAN_HOST_MEMORY,
    TN_CAN_NATIVE_UNITS,
    TN_CAN_EXACT_RESTORE,
    TN_CAN_NO_GLOBALS,
    TN_CAN_CYLINDERS,
    TN_CAN_MESHES,
    TN_CAN_DYNAMIC_MESHES,
    TN_CAN_GENERIC_JOINTS,
    TN_CAN_JOINT_TARGETS,
    TN_CAN_JOINT_SPRINGS,
    TN_CAN_BALL_DRIVES,
    TN_CAN_DISTANCE_DRIVES,
    TN_CAN_SOFT_LIMITS,
    TN_CAN_WINDING_JOINTS,
    TN_CAN_SURFACES,
    TN_CAN_ROLLING_RESISTANCE,
    TN_CAN_SURFACE_VELOCITY,
    TN_CAN_AXIS_LOCKS,
    TN_CAN_ONE_WAY,
    TN_CAN_LOADS,
    TN_CAN_HEIGHT_FIELDS,
    NULL,
};

const tn_plugin *tn_plugin_entry(void)
{
    static const tn_plugin plugin = {.size = sizeof plugin,
                                     .abi_major = TN_ABI_MAJOR,
                                     .abi_minor = TN_ABI_MINOR,
                                     .name = "rigid-prop",
                                     .version = TENON_VERSION,
                                     .help =
                                         "rigid bodies of any shape that stack, tumble and sleep",
                                     .offers = offers,
                                     .capabilities = capabilities,
                                     .section_kinds = sections,
                                     .section_kind_count = TN_COUNT(sections),
                                     .create = create,
                                     .destroy = destroy,
                                     .table = table};
    return &plugin;
}
