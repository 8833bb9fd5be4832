/* Systems. Only its author knows what one is for, so it is run among props and a player and held to
 * what is true of all. */
#include <tenon/actors.h>
#include <tenon/bodies.h>
#include <tenon/solver.h>
#include <tenon/system.h>

#include "rig.h"
#include "room.h"
#include "world/samples.h"

#define ALL_PHASES (2 * TN_PHASE_LOADED - 1)
#define CRATES 4u

typedef struct playground {
    room level;
    const tn_bodies *bodies;
    const tn_actors *actors;
    tn_id player;
} playground;

/* The fullest company that it accepts. */
static const char *const companies[] = {
    "mover = source\nsolver = rigid-prop\n",
    "mover = source\nsolver = rigid-prop\nworld = boxes\n",
    "mover = source\nsolver = body-world\n",
    "",
};

/* Each is tried first with one section of every kind that the system reads, such as a vehicle.
 * A world that is a system too is then offered a level. */
static void write_recipe(const subject *tested, uint32_t index, FILE *ini)
{
    const uint32_t plain_count = 2 * TN_COUNT(companies);
    if (index >= plain_count) {
        (void)fputs(companies[0], ini);
        samples_write_recipe(tested, index - plain_count, ini);
        return;
    }
    (void)fprintf(ini, "%s[scene]\ngravity = 0 0 -9.81 m/s2\n", companies[index / 2]);
    for (uint32_t i = 0; i < tested->named_sections.count && index % 2 == 0; i++) {
        (void)fprintf(ini, "[%s sample%u]\n", tested->named_sections.names[i], i);
    }
}

static void open_playground(rig *on)
{
    playground *ground = on->state;
    room_build(&ground->level, on->host);
    ground->bodies = tn_sim_table(on->sim, TN_BODIES);
    ground->actors = tn_sim_table(on->sim, TN_ACTORS);
    require(ground->bodies && ground->actors, "the scene offers no bodies or no actors");
}

static void close_playground(rig *on)
{
    room_release(&((playground *)on->state)->level);
}

static void begin_workout(rig *on)
{
    playground *ground = on->state;
    const tn_bodies *bodies = ground->bodies;
    const float metre = on->host->metre;
    require_ok(on, "add_world", bodies->add_world(bodies, &ground->level.world, &error));
    const tn_shape shape = tn_shape_box(0.6f * metre, 0.6f * metre, 0.6f * metre);
    for (uint32_t i = 0; i < CRATES; i++) {
        tn_body crate = tn_body_default();
        crate.kind = tn_sim_table(on->sim, TN_SOLVER) ? TN_BODY_DYNAMIC : TN_BODY_FIXED;
        crate.shapes = &shape;
        crate.shape_count = 1;
        crate.mass = 10;
        crate.pose.position = tn_scale(tn_vec(-4, 4 + (float)i, 0.3f + (float)i), metre);
        require_ok(on, "adding a body", bodies->add(bodies, &crate, NULL, &error));
    }
    if (tn_sim_table(on->sim, TN_MOVER)) {
        const tn_actor player = {.size = sizeof player,
                                 .name = "player",
                                 .position = tn_scale(tn_vec(-5.2f, 4, 0.01f), metre)};
        require_ok(on, "adding an actor",
                   ground->actors->add(ground->actors, &player, &ground->player, &error));
    }
}

/* The player looks down at a crate, uses it, walks, jumps, attacks and comes to rest. */
static tn_command command_at(uint64_t tick)
{
    return (tn_command){.forward = tick >= 20 && tick < 45 ? 0.5f : 0,
                        .pitch = tick < 15 ? -48 : 0,
                        .buttons = (tick == 10 ? TN_BUTTON_USE : 0) |
                                   (tick == 40 ? TN_BUTTON_JUMP : 0) |
                                   (tick == 60 ? TN_BUTTON_ATTACK : 0)};
}

static void work_out(rig *on, uint64_t tick, trail *seen)
{
    const playground *ground = on->state;
    const tn_bodies *bodies = ground->bodies;
    const tn_command command = command_at(tick);
    ground->actors->set_command(ground->actors, ground->player, &command);
    for (tn_id id = TN_ID_NONE; (id = bodies->next(bodies, id));) {
        const tn_vec3 position = tn_body_position(bodies, id);
        seen->places[tn_id_slot(id) % TRAIL_PLACES] = tn_scale(position, 1 / on->host->metre);
    }
    const uint64_t hash = tn_sim_hash(on->sim);
    trail_mix(seen, &hash, sizeof hash);
}

static void names_its_phases(rig *on)
{
    const tn_system *system = on->table;
    require(!(system->phases & ~ALL_PHASES), "its phases, 0x%x, include one that does not exist",
            system->phases);
}

static void ticks_an_empty_scene(rig *on)
{
    require_ok(on, "a frame without a tick", tn_sim_advance(on->sim, 0, NULL, &error));
    require_ok(on, "a frame of several ticks", tn_sim_advance(on->sim, 0.1, NULL, &error));
}

static void outlives_its_objects(rig *on)
{
    const tn_bodies *bodies = ((playground *)on->state)->bodies;
    begin_workout(on);
    rig_work_out(on, 30, &(trail){0});
    for (tn_id id = TN_ID_NONE; (id = bodies->next(bodies, id));) {
        now_trying("after the object in slot %u was removed", tn_id_slot(id));
        bodies->remove(bodies, id);
        rig_work_out(on, 2, &(trail){0});
    }
}

static const check checks[] = {
    {"its phases exist", .run = names_its_phases},
    {"it ticks in an empty scene", .run = ticks_an_empty_scene},
    {"it carries on when objects are removed", .run = outlives_its_objects},
};

static const suite system_suite = SUITE("system", checks);

const role system_role = {
    .interface = TN_SYSTEM,
    .key = "systems",
    .needs_scene = true,
    .write_recipe = write_recipe,
    .recipe_count = 2 * TN_COUNT(companies) + SAMPLE_RECIPES,
    .state_size = sizeof(playground),
    .open = open_playground,
    .close = close_playground,
    .begin_workout = begin_workout,
    .work_out = work_out,
    .suites = (const suite *const[]){&system_suite, NULL},
};
