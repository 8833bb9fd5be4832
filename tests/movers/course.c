#include "course.h"

#include <stdlib.h>
#include <tenon/angle.h>

#include "common/level/level.h"

#define MOST_SOLIDS 256

/* In doubles and native units, so that flush solids stay flush far from the origin. */
typedef struct solid {
    double corner[3];
    double edges[3][3];
    uint32_t contents;
} solid;

struct course {
    course_setup setup;
    const char *mover_name;
    test_sim *sim;
    double scale;
    double origin[3];
    tn_vec3 gravity;
    solid solids[MOST_SOLIDS];
    int solid_count;
    bool slanted;
    level *built;
    const tn_world *world;
    const tn_mover *mover;
};

static course *open_course;

bool nth_setup(int index, int variety, course_setup *setup)
{
    static const int rates[] = {64, 30, 144};
    const int rate_count = variety & ANY_RATE ? 3 : 1;
    const int place = index / 6 / rate_count;
    *setup = (course_setup){index % 3, index / 3 % 2, rates[index / 6 % rate_count], place == 1};
    return place < (variety & ANYWHERE ? 2 : 1);
}

void check_all(void (*check)(course_setup setup, const char *mover), int variety,
               const char *const *movers)
{
    for (; *movers; movers++) {
        FOR_EACH_SETUP (setup, variety) {
            check(setup, *movers);
        }
    }
}

course *course_open(course_setup setup, course_unit unit, const char *mover, const char *settings)
{
    course *level = calloc(1, sizeof *level);
    assert_non_null(level);
    level->setup = setup;
    level->mover_name = mover;
    level->sim = sim_open_bare("[simulation]\nunits = %s\nrate = %d\n[modules]\nmover = %s\n"
                               "[%s]\n%s\n",
                               setup.metric ? "metre" : "inch", setup.rate, mover, mover, settings);
    const tn_host *host = level->sim->host;
    level->mover = sim_table(level->sim, TN_MOVER);
    level->scale = unit == INCH_COURSE ? host->inch : host->metre;
    level->gravity.z = unit == INCH_COURSE ? -800 * host->inch : -9.81f * host->metre;
    for (int axis = 0; setup.far && axis < 3; axis++) {
        level->origin[axis] = (axis == 2 ? -16000.0f : 16000.0f) * host->inch;
    }
    open_course = level;
    return level;
}

void course_close(course *level)
{
    open_course = NULL;
    if (level->built) {
        level_destroy(level->built);
    }
    sim_close(level->sim);
    free(level);
}

int course_teardown(void **state)
{
    static const char *const worlds[] = {"boxes", "brushes", "triangles"};
    if (open_course) {
        const course_setup setup = open_course->setup;
        print_error("with %s on %s, in %s, at %d Hz%s\n", open_course->mover_name,
                    worlds[setup.world], setup.metric ? "metres" : "inches", setup.rate,
                    setup.far ? ", far from the origin" : "");
        course_close(open_course);
    }
    return 0;
}

static void add_solid(course *level, tn_vec3 corner, const tn_vec3 edges[3], uint32_t contents)
{
    assert_true(level->solid_count < MOST_SOLIDS && !level->world);
    solid *added = &level->solids[level->solid_count++];
    const bool right_handed = tn_dot(tn_cross(edges[0], edges[1]), edges[2]) > 0;
    const float start[3] = {corner.x, corner.y, corner.z};
    for (int i = 0; i < 3; i++) {
        const tn_vec3 edge = edges[right_handed ? i : 2 - i];
        added->corner[i] = level->origin[i] + start[i] * level->scale;
        added->edges[i][0] = edge.x * level->scale;
        added->edges[i][1] = edge.y * level->scale;
        added->edges[i][2] = edge.z * level->scale;
    }
    added->contents = contents;
}

void course_volume(course *level, tn_vec3 min, tn_vec3 max, uint32_t contents)
{
    const tn_vec3 size = tn_sub(max, min);
    add_solid(level, min, (tn_vec3[]){{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}}, contents);
}

void course_box(course *level, tn_vec3 min, tn_vec3 max)
{
    course_volume(level, min, max, TN_CONTENTS_SOLID);
}

void course_floor(course *level, float height)
{
    const float reach = (float)(8192 * level->sim->host->inch / level->scale);
    course_box(level, tn_vec(-reach, -reach, height - 16), tn_vec(reach, reach, height));
}

void course_slab(course *level, tn_vec3 corner, tn_vec3 a, tn_vec3 b, tn_vec3 c)
{
    add_solid(level, corner, (tn_vec3[]){a, b, c}, TN_CONTENTS_SOLID);
    level->slanted = true;
}

void course_ramp(course *level, tn_vec3 foot, float degrees, float length, float width)
{
    const tn_vec3 slope = tn_scale(tn_view_forward(0, degrees), length);
    course_slab(level, tn_sub(foot, tn_vec(0, width, 0)), slope, tn_vec(0, 2 * width, 0),
                tn_vec(0, 0, -fabsf(slope.z) - length / 8));
}

/* Bit i of `index` says whether the corner lies at the far end of edge i. */
static tn_vec3 corner_of(const solid *shape, int index)
{
    double point[3] = {shape->corner[0], shape->corner[1], shape->corner[2]};
    for (int i = 0; i < 9; i++) {
        point[i % 3] += (index >> (i / 3) & 1) * shape->edges[i / 3][i % 3];
    }
    return tn_vec((float)point[0], (float)point[1], (float)point[2]);
}

static void add_brush(level_builder *builder, const solid *shape)
{
    brush_side sides[6] = {0};
    for (int side = 0; side < 6; side++) {
        const double *u = shape->edges[(side + 1) % 3];
        const double *v = shape->edges[(side + 2) % 3];
        const double n[3] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                             u[0] * v[1] - u[1] * v[0]};
        const double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
        for (int i = 0; i < 3; i++) {
            const double point = shape->corner[i] + (side < 3 ? 0 : shape->edges[side - 3][i]);
            sides[side].normal[i] = (side < 3 ? -n[i] : n[i]) / length;
            sides[side].offset += sides[side].normal[i] * point;
        }
    }
    assert_ok(level_add_brush(builder, 0, sides, 6, shape->contents, &error));
}

static void add_triangles(level_builder *builder, const solid *shape)
{
    static const uint32_t indices[] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    tn_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = corner_of(shape, i);
    }
    const tn_mesh mesh = {corners, indices, 8, 12, shape->contents, 0};
    assert_ok(level_add_mesh(builder, 0, &mesh, &error));
}

static void load_boxes(course *level)
{
    static char text[MOST_SOLIDS * 200];
    size_t used = 0;
    text[0] = 0;
    for (int i = 0; i < level->solid_count; i++) {
        const uint32_t contents = level->solids[i].contents;
        const tn_vec3 min = corner_of(&level->solids[i], 0);
        const tn_vec3 max = corner_of(&level->solids[i], 7);
        const char *volume = contents == TN_CONTENTS_WATER ? "water" : "ladder";
        used += (size_t)snprintf(
            text + used, sizeof text - used,
            "[block b%d]\nmin = %.9g %.9g %.9g\nmax = %.9g %.9g %.9g\ncontents = %s\n", i, min.x,
            min.y, min.z, max.x, max.y, max.z, contents == TN_CONTENTS_SOLID ? "solid" : volume);
    }
    tn_module *module = NULL;
    assert_ok(tn_module_load(level->sim->sim, "boxes", text, &module, &error));
    level->world = tn_module_table(module, TN_WORLD);
}

static void build(course *level)
{
    if (level->setup.world == BOXES && !level->slanted) {
        load_boxes(level);
        return;
    }
    level_builder *builder = level_begin(level->sim->host);
    assert_non_null(builder);
    for (int i = 0; i < level->solid_count; i++) {
        if (level->setup.world == TRIANGLES && level->solids[i].contents == TN_CONTENTS_SOLID) {
            add_triangles(builder, &level->solids[i]);
        } else {
            add_brush(builder, &level->solids[i]);
        }
    }
    assert_ok(level_finish(builder, 1, "", &level->built, &error));
    level->world = level_world(level->built);
}

static void read_state(runner *player)
{
    const course *level = player->level;
    const tn_vec3 at = player->state.position;
    player->position = tn_vec((float)((at.x - level->origin[0]) / level->scale),
                              (float)((at.y - level->origin[1]) / level->scale),
                              (float)((at.z - level->origin[2]) / level->scale));
    player->velocity = tn_scale(player->state.velocity, 1 / player->scale);
    player->mode = level->mover->mode_name(level->mover, player->state.mode);
    player->peak = tn_max(player->peak, player->position.z);
}

runner runner_at(course *level, tn_vec3 position)
{
    if (!level->world) {
        build(level);
    }
    runner player = {.level = level,
                     .dt = level->sim->host->dt,
                     .scale = (float)level->scale,
                     .peak = -INFINITY};
    level->mover->reset(level->mover, NULL, &player.state);
    player.state.position = tn_vec((float)(level->origin[0] + position.x * level->scale),
                                   (float)(level->origin[1] + position.y * level->scale),
                                   (float)(level->origin[2] + position.z * level->scale));
    read_state(&player);
    return player;
}

void runner_throw(runner *player, tn_vec3 velocity)
{
    player->state.velocity = tn_scale(velocity, player->scale);
    read_state(player);
}

bool runner_fits(const runner *player)
{
    return tn_world_fits(player->level->world, player->state.hull, player->state.position,
                         TN_MASK_PLAYER);
}

static void tally(runner *player)
{
    const uint32_t flags = player->result.flags;
    if (flags & TN_MOVE_LANDED) {
        player->landings++;
        player->landing_speed = player->result.landing_speed / player->scale;
    }
    player->jumps += (flags & TN_MOVE_JUMPED) != 0;
    player->footsteps += (flags & TN_MOVE_FOOTSTEP) != 0;
    player->wall_hits += (flags & TN_MOVE_HIT_WALL) != 0;
    player->air_ticks += !is_grounded(player);
    player->step_rise += player->result.step_rise / player->scale;
}

void run_ticks(runner *player, int count)
{
    const course *level = player->level;
    const tn_move_request request = {.size = sizeof request,
                                     .dt = player->dt,
                                     .world = level->world,
                                     .command = player->command,
                                     .gravity = level->gravity,
                                     .slip = player->slip};
    for (int tick = 0; tick < count; tick++) {
        level->mover->move(level->mover, &request, &player->state, &player->result);
        assert_true(tn_vec_finite(player->state.position) && tn_vec_finite(player->state.velocity));
        read_state(player);
        if (!(player->state.flags & TN_MOVER_GHOST) && !runner_fits(player)) {
            fail_msg("a tick ended inside a solid, at (%.9g, %.9g, %.9g)", player->position.x,
                     player->position.y, player->position.z);
        }
        tally(player);
    }
}

int ticks_in(const runner *player, float seconds)
{
    return (int)lroundf(seconds / player->dt);
}

void run_for(runner *player, float seconds)
{
    run_ticks(player, ticks_in(player, seconds));
}

bool is_grounded(const runner *player)
{
    return player->state.ground != TN_ID_NONE;
}

float ground_speed(const runner *player)
{
    return hypotf(player->velocity.x, player->velocity.y);
}

float hull_height(const runner *player)
{
    return player->state.hull.bounds.max.z / player->scale;
}
