#include <tenon/describe.h>
#include <tenon/solver_joints.h>

#include "ragdoll.h"

static void destroy(void *instance)
{
    roster *all = instance;
    const tn_host *host = all->host;
    ARRAY_RELEASE(host, &all->sections);
    ARRAY_RELEASE(host, &all->parts);
    ARRAY_RELEASE(host, &all->staged);
    host->release(host, all);
}

static void give_person(const tn_ragdolls *ragdolls, tn_bone *bones)
{
    write_person(((const roster *)ragdolls->self)->host, bones);
}

/* It runs in no phase: the solver does all that a ragdoll needs in a tick. */
static tn_status tick(const tn_system *system, const tn_tick *now, tn_error *error)
{
    (void)system, (void)now, (void)error;
    return TN_OK;
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    const tn_host *host = request->host;
    roster *all = *instance = host->allocate(host, sizeof *all);
    if (!all) {
        return tn_fail_memory(error);
    }
    all->table = (tn_ragdolls){.size = sizeof(tn_ragdolls),
                               .self = all,
                               .add = add_ragdoll,
                               .spawn = spawn_section,
                               .despawn = despawn_ragdoll,
                               .next = next_ragdoll,
                               .read = read_ragdoll,
                               .set_pose = set_pose,
                               .drive = drive_ragdoll,
                               .person = give_person};
    all->system = (tn_system){sizeof(tn_system), 0, all, tick};
    all->state = state_table(all);
    all->host = host;
    all->bodies = tn_host_table(host, TN_BODIES);
    all->joints = tn_host_table(host, TN_JOINTS);
    all->actors = tn_host_table(host, TN_ACTORS);
    all->queries = tn_host_table(host, TN_QUERIES);
    all->has_ball_drives =
        tn_provider_can(host->find(host, TN_SOLVER_JOINTS, 0), TN_CAN_BALL_DRIVES);
    const tn_status status = read_sections(all, request, error);
    if (status != TN_OK) {
        destroy(all);
    }
    return status;
}

static const void *table(void *instance, const char *interface)
{
    const roster *all = instance;
    return strcmp(interface, TN_RAGDOLLS) == 0 ? (const void *)&all->table
           : strcmp(interface, TN_SYSTEM) == 0 ? (const void *)&all->system
           : strcmp(interface, TN_STATE) == 0  ? &all->state
                                               : NULL;
}

static tn_status collapse(const tn_ragdolls *ragdolls, tn_id actor, tn_error *error)
{
    const tn_bodies *bodies = ((const roster *)ragdolls->self)->bodies;
    const tn_object object = tn_body_read(bodies, actor);
    tn_ragdoll ragdoll = tn_ragdoll_default();
    ragdoll.actor = actor;
    ragdoll.user_data = object.user_data;
    const tn_status status =
        object.id ? ragdolls->add(ragdolls, &ragdoll, object.name, NULL, 0, NULL, error) : TN_OK;
    if (status == TN_OK) {
        bodies->remove(bodies, actor);
    }
    return status;
}

static tn_status straighten(const tn_ragdolls *ragdolls, tn_id id, float strength, tn_error *error)
{
    return ragdolls->drive(ragdolls, id, NULL, 0, strength, error);
}

static tn_status stiffen(const tn_ragdolls *ragdolls, tn_id id, float strength, tn_error *error)
{
    tn_pose poses[TN_MOST_BONES];
    const uint32_t count = ragdolls->read(ragdolls, id, NULL, poses, TN_MOST_BONES);
    return ragdolls->drive(ragdolls, id, poses, count, strength, error);
}

static tn_status go_limp(const tn_ragdolls *ragdolls, tn_id id, tn_error *error)
{
    return straighten(ragdolls, id, 0, error);
}

static uint32_t is_ragdoll_or_actor(const void *table, tn_id id)
{
    const roster *all = ((const tn_ragdolls *)table)->self;
    return parts_of(all, id).count > 0 || all->actors->read(all->actors, id, NULL, NULL);
}

#define A_RAGDOLL TN_ARG_ID_OF(id, ~(1u << TN_BODY_ACTOR))
#define A_STRENGTH TN_ARG_NUMBER_IN(strength, NONE, "0", NULL)

/* clang-format off */
#define RAGDOLL_CALLS(CALL, HELPER) \
    HELPER(tn_ragdolls, tn_status, collapse, collapse, "replaces an actor with a ragdoll of its name", \
           TN_ARG_ID_OF(id, 1u << TN_BODY_ACTOR), TN_ARG_ERROR) \
    HELPER(tn_ragdolls, tn_status, straighten, straighten, "drives a ragdoll toward its rest pose", \
           A_RAGDOLL, A_STRENGTH, TN_ARG_ERROR) \
    HELPER(tn_ragdolls, tn_status, stiffen, stiffen, "has it hold the pose that it is in", \
           A_RAGDOLL, A_STRENGTH, TN_ARG_ERROR) \
    HELPER(tn_ragdolls, tn_status, go_limp, go_limp, "stops driving it", A_RAGDOLL, TN_ARG_ERROR) \
    CALL(tn_ragdolls, tn_status, add, "makes a ragdoll", TN_ARG_SIZED(ragdoll, tn_ragdoll), \
         TN_ARG_TEXT(name), TN_ARG_ARRAY(bones, tn_bone), TN_ARG_UNSIGNED(count), \
         TN_ARG_OUTPUT(id, tn_id), TN_ARG_ERROR) \
    CALL(tn_ragdolls, tn_status, spawn, "makes the people of a [ragdoll] section anew", \
         TN_ARG_TEXT(section), TN_ARG_ERROR) \
    CALL(tn_ragdolls, void, despawn, "removes a ragdoll with all its bodies", A_RAGDOLL) \
    CALL(tn_ragdolls, tn_status, set_pose, "teleports a ragdoll's bones", A_RAGDOLL, \
         TN_ARG_ARRAY(poses, tn_pose), TN_ARG_UNSIGNED(count), TN_ARG_ERROR) \
    CALL(tn_ragdolls, tn_status, drive, "drives a ragdoll toward a pose", A_RAGDOLL, \
         TN_ARG_ARRAY(poses, tn_pose), TN_ARG_UNSIGNED(count), A_STRENGTH, TN_ARG_ERROR)
/* clang-format on */
TN_DESCRIBE(ragdoll_calls, RAGDOLL_CALLS);

static const tn_interface described = {.name = TN_RAGDOLLS,
                                       .calls = ragdoll_calls,
                                       .call_count = TN_COUNT(ragdoll_calls),
                                       .has_object = is_ragdoll_or_actor,
                                       .objects = "a ragdoll's first body, such as NAME.pelvis"};

static const tn_need needs[] = {{.interface = TN_BODIES},
                                {.interface = TN_JOINTS},
                                {.interface = TN_ACTORS},
                                {.interface = TN_QUERIES},
                                {.interface = TN_SOLVER_JOINTS}};

static const tn_plugin descriptor = {
    .size = sizeof descriptor,
    .abi_major = TN_ABI_MAJOR,
    .abi_minor = TN_ABI_MINOR,
    .name = "ragdoll",
    .version = TENON_VERSION,
    .help = "people and other skeletons of capsules and joints, limp or driven toward a pose",
    .offers = (const char *const[]){TN_RAGDOLLS, TN_SYSTEM, TN_STATE, NULL},
    .section_kinds = &ragdoll_section,
    .section_kind_count = 1,
    .needs = needs,
    .need_count = TN_COUNT(needs),
    .create = create,
    .destroy = destroy,
    .table = table,
    .interfaces = &described,
    .interface_count = 1,
    .capabilities =
        (const char *const[]){TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY, TN_CAN_NO_GLOBALS, NULL},
};

const tn_plugin *tn_plugin_entry(void)
{
    return &descriptor;
}
