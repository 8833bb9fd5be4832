#include "load.h"

#include "../run/run.h"

/* Room for messages on their way: enough for any level that does not flood itself. */
enum {
    SPARE_MESSAGES = 256,
    MESSAGES_A_WIRE = 8,
};

thing *add_thing(loader *load, const tn_entity *record)
{
    entities *all = load->all;
    thing *item = &all->things.items[all->things.count];
    *item = (thing){.record = record,
                    .mass = tn_unset(),
                    .maker = NO_THING,
                    .destination = NO_THING,
                    .speed_unit = load->unit,
                    .retry = RETRY_SECONDS,
                    .landmark = NO_THING,
                    .branch = NO_THING,
                    .previous = NO_THING,
                    .filter = NO_THING,
                    .passenger = NO_THING,
                    .partner = NO_THING,
                    .namesake = NO_THING,
                    .teammate = all->things.count++,
                    .now = {.corner = NO_THING,
                            .shift = tn_pose_at(tn_vec(0, 0, 0)),
                            .pace = 1,
                            .parent = NO_THING}};
    item->at_load = item->now;
    const char *class_name = key_text(item, "classname");
    item->class_name = class_name ? class_name : "entity";
    return item;
}

static void read_from(loader *load, uint32_t first)
{
    for (uint32_t i = first; i < load->end; i++) {
        read_class(load, &load->all->things.items[i]);
    }
    index_names(load);
}

static void add_things(loader *load)
{
    entities *all = load->all;
    for (uint32_t i = 0; i < load->level->entity_count; i++) {
        const thing *item = add_thing(load, &load->level->entities[i]);
        have_memory(all, ARRAY_PUSH(all->host, &all->originals, number_of(all, item)));
    }
    list_packed_models(load);
    read_from(load, load->first);
    const uint32_t first_copy = load->end;
    copy_members(load);
    if (load->end > first_copy) {
        load->is_on_a_copy = true;
        read_from(load, first_copy);
        load->is_on_a_copy = false;
    }
}

/* Its targetname if that tells it from all else; otherwise its class and number. A copy's name
 * gets a suffix, as in Source. */
static void choose_label(const loader *load, thing *item)
{
    const entities *all = load->all;
    const uint32_t number = number_of(all, item);
    const int length =
        item->copy ? snprintf(item->label, sizeof item->label, "%s&%04u", item->name, item->copy)
                   : snprintf(item->label, sizeof item->label, "%s", item->name ? item->name : "");
    if (!item->name || item->namesake != NO_THING ||
        key_thing(load, item, "targetname") != number || (size_t)length >= sizeof item->label ||
        strcmp(item->label, "world") == 0 || all->bodies->find(all->bodies, item->label)) {
        (void)snprintf(item->label, sizeof item->label, "%.64s.%u", item->class_name, number);
    }
}

static void start_train(loader *load, thing *item)
{
    if (item->kind == KIND_TRAIN) {
        put_on_path(load, item);
    }
}

/* A solver that has no convex pieces gets the box around them, and one that has no bodies at all
 * leaves a prop where it is. Without surface velocities, a conveyor is a wall. */
static tn_status make_simpler_bodies(loader *load, thing *item, tn_error *cause)
{
    if (item->kind == KIND_CONVEYOR) {
        warn_about(load, item, "it carries nothing: %.900s", cause->message);
        item->kind = KIND_WALL;
    }
    const uint32_t part_count = item->part_count;
    item->part_count = 0;
    if (part_count && make_bodies(load->all, item, cause) == TN_OK) {
        count_skipped(load, span_of(item->class_name), "the pieces of these, which are boxes here");
        return TN_OK;
    }
    item->part_count = part_count;
    if (item->kind == KIND_PROP) {
        item->traits |= ANCHORED;
        count_skipped(load, span_of(item->class_name), "the motion of these, for want of a solver");
    }
    return make_bodies(load->all, item, cause);
}

static bool is_restless(const thing *item)
{
    const bool may_doze = item->kind == KIND_PROP && (item->name || (item->now.flags & IS_DOZING));
    return is_attached(item) || item->filter != NO_THING || item->force || may_doze ||
           (item->kind >= KIND_DOOR && item->kind <= KIND_TIMER);
}

/* What the scene refuses, such as a prop far out of range, costs only that entity. */
static void bring_to_life(loader *load, thing *item)
{
    entities *all = load->all;
    choose_label(load, item);
    item->at_load = item->now;
    tn_error cause;
    tn_status status = make_bodies(all, item, &cause);
    if (status == TN_UNSUPPORTED) {
        status = make_simpler_bodies(load, item, &cause);
    }
    if (have_memory(all, status != TN_NO_MEMORY) && status != TN_OK) {
        warn_about(load, item, "it is left out: %.900s", cause.message);
        item->now.flags |= IS_KILLED;
        remove_bodies(all, item);
    }
    have_memory(all, ARRAY_PUSH(all->host, &all->active, number_of(all, item)));
    have_memory(all,
                !is_restless(item) || ARRAY_PUSH(all->host, &all->restless, number_of(all, item)));
}

static void join_bodies(loader *load, thing *item)
{
    tn_error cause;
    const tn_status status = make_joint(load->all, item, &cause);
    if (status == TN_UNSUPPORTED) {
        count_skipped(load, span_of(item->class_name), "for want of a solver with such joints");
    } else if (have_memory(load->all, status != TN_NO_MEMORY) && status != TN_OK) {
        warn_about(load, item, "it is left out: %.900s", cause.message);
    }
}

/* The ini has the say on gravity, but its author should know what the level was built for. */
static void note_gravity(loader *load)
{
    const entities *all = load->all;
    const float own = key_number(load, &all->things.items[load->first], "gravity", 0);
    if (own > 0 && fabsf(own * load->unit - downward_gravity(all)) > load->unit) {
        tn_log(all->host, TN_LOG_NOTE,
               "entities: the level is built for \"gravity = 0 0 -%.0f in/s2\" in [scene]",
               (double)own);
    }
}

static void for_each_running(loader *load, void (*step)(loader *, thing *))
{
    for (uint32_t i = load->first; i < load->end && load->all->status == TN_OK; i++) {
        if (load->all->things.items[i].kind != KIND_INERT) {
            load->is_on_a_copy = load->all->things.items[i].copy > 0;
            step(load, &load->all->things.items[i]);
        }
    }
    load->is_on_a_copy = false;
}

static uint32_t game_of(const entities *all, const tn_geometry *level, uint32_t fallback)
{
    if (all->settings->game != TN_GAME_UNKNOWN) {
        return all->settings->game;
    }
    const uint32_t told = TN_HAS(tn_geometry, level, game) ? level->game : TN_GAME_UNKNOWN;
    return told == TN_GAME_UNKNOWN || told > TN_GAME_SOURCE ? fallback : told;
}

static void load_level(entities *all, const tn_world *world, const tn_geometry *level)
{
    const uint32_t game = game_of(all, level, TN_GAME_QUAKE);
    const uint32_t usual_mode = game == TN_GAME_QUAKE3 ? MODE_DEATHMATCH : MODE_SINGLE;
    loader load = {.all = all,
                   .world = world,
                   .level = level,
                   .game = game,
                   .rules = rules_of(game),
                   .mode = all->settings->mode == MODE_AUTO ? usual_mode : all->settings->mode,
                   .unit = level->scale,
                   .first = all->things.count,
                   .end = all->things.count + level->entity_count};
    if (!have_memory(all, ARRAY_RESERVE(all->host, &all->things, load.end))) {
        return;
    }
    add_things(&load);
    link_parents(&load);
    form_teams(&load);
    for_each_running(&load, connect_thing);
    for_each_running(&load, start_train);
    for_each_running(&load, bring_to_life);
    for_each_running(&load, join_bodies);
    for_each_running(&load, start_logic);
    note_gravity(&load);
    if (all->status == TN_OK) {
        report_level(&load);
    }
    ARRAY_RELEASE(all->host, &load.names);
    ARRAY_RELEASE(all->host, &load.classes);
    ARRAY_RELEASE(all->host, &load.skips);
    for (uint32_t i = 0; i < load.models.count; i++) {
        phy_release(all->host, &load.models.items[i].file);
    }
    ARRAY_RELEASE(all->host, &load.models);
}

/* What a level holds for the actors in it, whether or not it has entities. */
static void survey(entities *all, const tn_geometry *level)
{
    const game_rules *rules = rules_of(game_of(all, level, TN_GAME_QUAKE3));
    for (uint32_t i = 0; i < level->group_count; i++) {
        const tn_group *group = &level->groups[i];
        all->floor = tn_min(tn_set_or(all->floor, INFINITY), group->bounds.min.z);
        all->ceiling = tn_max(tn_set_or(all->ceiling, -INFINITY), group->bounds.max.z);
        for (uint32_t j = 0; j < group->piece_count; j++) {
            all->lava = group->pieces[j].contents & TN_CONTENTS_LAVA ? rules->lava : all->lava;
            all->slime = group->pieces[j].contents & TN_CONTENTS_SLIME ? rules->slime : all->slime;
        }
    }
    for (uint32_t i = 0; i < level->spawn_count; i++) {
        have_memory(all, ARRAY_PUSH(all->host, &all->spawns, level->spawns[i]));
    }
}

void load_levels(entities *all)
{
    all->floor = all->ceiling = tn_unset();
    const tn_world *world = NULL;
    for (uint32_t i = 0; all->status == TN_OK && (world = all->queries->world(all->queries, i));
         i++) {
        const tn_geometry *level = world->geometry(world);
        survey(all, level);
        if (level->entity_count) {
            load_level(all, world, level);
        }
    }
    for (tn_id id = TN_ID_NONE; (id = all->actors->next(all->actors, id));) {
        let_pass(all, id);
        dig_out(all, id);
    }
    const uint32_t room = SPARE_MESSAGES + MESSAGES_A_WIRE * all->wires.count;
    have_memory(all, ARRAY_RESERVE(all->host, &all->messages, room));
    for (uint32_t i = 0; all->status == TN_OK && i < all->active.count; i++) {
        thing *item = &all->things.items[all->active.items[i]];
        if (!(item->now.flags & IS_KILLED)) {
            fire(all, item, OUTPUT_SPAWNED, TN_ID_NONE);
        }
    }
}
