#include <tenon/inputs.h>
#include <tenon/nearest.h>
#include <tenon/plugin.h>

#include "common/io/number.h"
#include "load/load.h"
#include "run/run.h"

#define KEY(field, kind, measure) TN_FIELD(entities_settings, field, kind, measure)

static const char *const games[] = {"auto", "quake", "quake2", "quake3", "source", NULL};
static const char *const modes[] = {"auto", "single",     "deathmatch", "team",
                                    "ctf",  "tournament", NULL};
static const char *const ups[] = {"y", "z", NULL};

/* clang-format off */
static const tn_setting settings[] = {
    {KEY(game, CHOICE, NONE), .fallback = "auto", .choices = games,
     .help = "whose keys and defaults the level uses; auto goes by its format"},
    {KEY(mode, CHOICE, NONE), .fallback = "auto", .choices = modes,
     .help = "leaves out the entities of other modes; auto is deathmatch in Quake III, else single"},
    {KEY(models, PATH, NONE),
     .help = "the game's folder, in which a prop's \"models/NAME\" is found as .phy, .mdl or .obj"},
    {KEY(obj_up, CHOICE, NONE), .fallback = "y", .choices = ups,
     .help = "which axis of a model's OBJ file points up"},
    {KEY(respawn, SWITCH, NONE), .fallback = "on",
     .help = "an actor that dies goes to a spawn point; off leaves it to the game"},
    {KEY(template_copies, INTEGER, NONE), .fallback = "16", .least = "1", .most = "256",
     .help = "how many copies of a point_template's members can be there at once"},
    {KEY(health, NUMBER, NONE), .fallback = "100", .least = "1",
     .help = "the damage that an actor dies of"},
    {KEY(void_depth, NUMBER, LENGTH), .fallback = "512 in", .least = "0",
     .help = "an actor that falls this far below the level dies"},
    {KEY(use_range, NUMBER, LENGTH), .fallback = "80 in", .least = "0", .most = "100 m",
     .help = "how far from the eye a door or a button can be used"},
};
/* clang-format on */

static const tn_entity *record(const tn_entities *table, tn_id body)
{
    const thing *item = thing_behind(table->self, body);
    return item ? item->record : NULL;
}

static uint32_t send_input(const tn_entities *table, const char *name, const char *input_name,
                           tn_id activator)
{
    entities *all = table->self;
    if (!name || !input_name) {
        return 0;
    }
    span words = span_of(input_name);
    const input effect = input_named(span_take_word(&words));
    const float amount = numbers_in(words).x;
    float given = 0;
    const bool is_whole =
        effect < INPUT_SET_KEY || (effect > INPUT_PUSH_ON && effect < INPUT_COUNT &&
                                   number_parse_float(span_take_word(&words), &given));
    uint32_t count = 0;
    for (uint32_t i = 0; is_whole && i < all->active.count; i++) {
        const thing *item = &all->things.items[all->active.items[i]];
        if (!(item->now.flags & IS_KILLED) &&
            (name_matches(item->name, span_of(name)) || tn_same_name(item->label, name))) {
            message sent = message_to(all, item, effect, activator);
            sent.amount = amount;
            count += post(all, sent);
        }
    }
    return count;
}

static tn_status take_status(entities *all, tn_error *error)
{
    const tn_status status = all->status;
    all->status = TN_OK;
    return status == TN_OK ? TN_OK : tn_fail(error, status, "%s", all->error.message);
}

static tn_status tick(const tn_system *system, const tn_tick *tick, tn_error *error)
{
    if (tick->phase == TN_PHASE_KINEMATIC) {
        plan_moves(system->self, tick->number + 1);
    } else {
        react(system->self, tick->number + 1);
    }
    return take_status(system->self, error);
}

static tn_status caught_up(const tn_predictor *predictor, tn_id actor, tn_error *error)
{
    react_to_late_step(predictor->self, actor);
    return take_status(predictor->self, error);
}

static void destroy(void *instance)
{
    entities *all = instance;
    release_staged(all);
    ARRAY_RELEASE(all->host, &all->things);
    ARRAY_RELEASE(all->host, &all->originals);
    ARRAY_RELEASE(all->host, &all->active);
    ARRAY_RELEASE(all->host, &all->restless);
    ARRAY_RELEASE(all->host, &all->wires);
    ARRAY_RELEASE(all->host, &all->joint_plans);
    for (uint32_t i = 0; i < all->blocks.count; i++) {
        all->host->release(all->host, all->blocks.items[i]);
    }
    ARRAY_RELEASE(all->host, &all->blocks);
    ARRAY_RELEASE(all->host, &all->hops);
    ARRAY_RELEASE(all->host, &all->additions);
    ARRAY_RELEASE(all->host, &all->spawns);
    ARRAY_RELEASE(all->host, &all->messages);
    ARRAY_RELEASE(all->host, &all->visits);
    ARRAY_RELEASE(all->host, &all->players);
    all->host->release(all->host, all);
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    const tn_host *host = request->host;
    entities *all = host->allocate(host, sizeof *all);
    if (!all) {
        return tn_fail_memory(error);
    }
    all->host = host;
    all->settings = request->sections[0].values;
    all->bodies = tn_host_table(host, TN_BODIES);
    all->actors = tn_host_table(host, TN_ACTORS);
    all->queries = tn_host_table(host, TN_QUERIES);
    all->events = tn_host_table(host, TN_EVENTS);
    all->origin = tn_host_table(host, TN_ORIGIN);
    all->joints = tn_host_table(host, TN_JOINTS);
    all->materials = tn_host_table(host, TN_MATERIALS);
    all->table = (tn_entities){sizeof(tn_entities), 0, all, record, send_input};
    all->system =
        (tn_system){sizeof(tn_system), TN_PHASE_KINEMATIC | TN_PHASE_REACTIONS, all, tick};
    all->state = state_table(all);
    all->predictor = predictor_table(all);
    all->predictor.caught_up = caught_up;

    load_levels(all);
    const tn_status status = take_status(all, error);
    if (status != TN_OK) {
        destroy(all);
        return status;
    }
    *instance = all;
    return TN_OK;
}

static const void *table(void *instance, const char *interface)
{
    const entities *all = instance;
    return strcmp(interface, TN_ENTITIES) == 0    ? &all->table
           : strcmp(interface, TN_SYSTEM) == 0    ? (const void *)&all->system
           : strcmp(interface, TN_PREDICTOR) == 0 ? (const void *)&all->predictor
           : strcmp(interface, TN_STATE) == 0     ? (const void *)&all->state
                                                  : NULL;
}

static const tn_input inputs[] = {{"use", "use", TN_INPUT_BUTTON, 0},
                                  {"attack", "shoot", TN_INPUT_BUTTON, 0}};

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const offers[] = {TN_SYSTEM, TN_ENTITIES, TN_STATE, TN_PREDICTOR, NULL};
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY,
                                               TN_CAN_NO_GLOBALS, NULL};
    static const tn_need needs[] = {{.interface = TN_BODIES},
                                    {.interface = TN_ACTORS},
                                    {.interface = TN_QUERIES},
                                    {.interface = TN_EVENTS},
                                    {.interface = TN_ORIGIN},
                                    {.interface = TN_JOINTS, .flags = TN_NEED_OPTIONAL},
                                    {.interface = TN_MATERIALS, .flags = TN_NEED_OPTIONAL}};
    static const tn_section_kind section = {.name = "entities",
                                            .help = "how a level's entities are read and run",
                                            .settings = settings,
                                            .setting_count = TN_COUNT(settings),
                                            .values_size = sizeof(entities_settings)};
    static const tn_plugin plugin = {
        .size = sizeof plugin,
        .abi_major = TN_ABI_MAJOR,
        .abi_minor = TN_ABI_MINOR,
        .name = "entities",
        .version = TENON_VERSION,
        .help = "a level's doors, lifts, trains, teleporters, jump pads, triggers and props",
        .offers = offers,
        .capabilities = capabilities,
        .needs = needs,
        .section_kinds = &section,
        .need_count = TN_COUNT(needs),
        .section_kind_count = 1,
        .create = create,
        .destroy = destroy,
        .table = table,
        .inputs = inputs,
        .input_count = TN_COUNT(inputs)};
    return &plugin;
}
