/* Each mover against Jolt's virtual character on the hills of config/bench and on a flat mesh, a
 * second of each in turn. Ours is timed by whole ticks of the scene, and Jolt's by its update
 * alone. */
#include "direct.h"
#include "wanderer.h"

#include "support/clock.h"
#include "support/stage.h"

#define SIDE 10u
#define CHARACTERS (SIDE * SIDE)
#define FLAT_CELLS 64
#define TURNS 21u
#define TICKS_A_TURN 60u

typedef struct crowd {
    stage on;
    tn_id ids[CHARACTERS];
    uint32_t tick;
} crowd;

/* Cells of 1 m, as the hills have. */
static const char *write_flat_mesh(void)
{
    const char *path = scratch_text("flat.obj", "%s", "");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (int i = 0; i < FLAT_CELLS * FLAT_CELLS; i++) {
        const int x = i % FLAT_CELLS - FLAT_CELLS / 2;
        const int y = i / FLAT_CELLS - FLAT_CELLS / 2;
        (void)fprintf(file, "v %d %d 0\nv %d %d 0\nv %d %d 0\nv %d %d 0\nf -4 -3 -2 -1\n", x, y,
                      x + 1, y, x + 1, y + 1, x, y + 1);
    }
    assert_int_equal(fclose(file), 0);
    return path;
}

/* Also lays the same characters out for Jolt. They pass through each other in both. */
static void open_crowd(crowd *ours, const char *mover, const char *mesh, layout *scene)
{
    ours->on = stage_open("[modules]\nworld = mesh\nmover = %s\n[scene]\ngravity = 0 0 %g\n"
                          "[mesh]\nfile = %s\nup = z\n",
                          mover, GRAVITY, mesh);
    ours->tick = 0;
    layout_read(ours->on.sim, scene);
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        const uint32_t row = i / SIDE;
        const tn_vec3 start = {3 * (float)(i % SIDE) - 13.5f, 3 * (float)row - 13.5f, 1};
        const tn_actor actor = {
            .size = sizeof actor, .flags = TN_ACTOR_NOT_SOLID, .position = start};
        assert_ok(ours->on.actors->add(ours->on.actors, &actor, &ours->ids[i], &error));
        scene->bodies[scene->body_count++] = (layout_body){.position = start};
    }
}

static void step_crowd(void *world)
{
    crowd *ours = world;
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        const tn_command command = wanderer_command(i, ours->tick);
        ours->on.actors->set_command(ours->on.actors, ours->ids[i], &command);
    }
    sim_tick(ours->on.sim, 1);
    ours->tick++;
}

static tn_vec3 crowd_position(void *world, uint32_t character)
{
    const crowd *ours = world;
    return tn_body_position(ours->on.bodies, ours->ids[character]);
}

typedef struct turn {
    double microseconds; /* for a character, a tick */
    float speed;         /* along the chord of its way */
} turn;

static turn take_turn(const direct_engine *engine, void *world)
{
    tn_vec3 before[CHARACTERS];
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        before[i] = engine->position(world, i);
    }
    const double start = thread_milliseconds();
    for (uint32_t tick = 0; tick < TICKS_A_TURN; tick++) {
        engine->step(world);
    }
    turn taken = {1e3 * (thread_milliseconds() - start) / (TICKS_A_TURN * CHARACTERS), 0};
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        const tn_vec3 way = tn_sub(engine->position(world, i), before[i]);
        taken.speed += hypotf(way.x, way.y) / (TICKS_A_TURN * DT * CHARACTERS);
    }
    return taken;
}

static void race(const char *mover, float top_speed, bool is_flat)
{
    static layout scene;
    static const direct_engine tenon = {
        .name = "tenon", .step = step_crowd, .position = crowd_position};
    crowd ours;
    open_crowd(&ours, mover, is_flat ? write_flat_mesh() : source_path("config/bench/hills.obj"),
               &scene);
    void *theirs = direct_jolt_characters.open(&scene, (direct_options){.top_speed = top_speed});
    double ratios[TURNS], times[2][TURNS];
    turn last[2];
    for (uint32_t i = 0; i < TURNS; i++) {
        last[0] = take_turn(&tenon, &ours);
        last[1] = take_turn(&direct_jolt_characters, theirs);
        times[0][i] = last[0].microseconds;
        times[1][i] = last[1].microseconds;
        ratios[i] = times[0][i] / times[1][i];
    }
    printf("| `%s` | %s | %.2f | %.2f | %.2f | %.1f and %.1f |\n", mover,
           is_flat ? "flat" : "hills", median_time(times[0], TURNS), median_time(times[1], TURNS),
           median_time(ratios, TURNS), last[0].speed, last[1].speed);
    stage_close(&ours.on);
}

int main(void)
{
    if (!&direct_jolt_characters) {
        printf("This build has no Jolt.\n");
        return 77; /* skipped */
    }
    printf("| Mover | Mesh | us a tick | Jolt's | Ratio | m/s over the ground "
           "|\n|---|---|---|---|---|---|\n");
    for (int is_flat = 0; is_flat < 2; is_flat++) {
        race("kinematic", 6, is_flat);
        race("parkour", 7.5f, is_flat);
        race("source", 8.128f, is_flat);
    }
    return 0;
}
