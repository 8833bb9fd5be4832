#include "caller.h"

#include <float.h>
#include <tenon/joints.h>
#include <tenon/materials.h>
#include <tenon/origin.h>

#include "common/base/hash.h"

uint32_t pick(caller *game, uint32_t count)
{
    return (uint32_t)random_between(&game->seed, 0, (float)count) % count;
}

float number(caller *game, float low, float high)
{
    static const float absurd[] = {NAN, INFINITY, FLT_MAX, 1e30f,  1e19f,   1e9f,   65536,
                                   1,   1e-9f,    1e-19f,  1e-30f, FLT_MIN, 1e-44f, 0};
    if (pick(game, game->sanity) > 0) {
        return random_between(&game->seed, low, high);
    }
    const float size = absurd[pick(game, TN_COUNT(absurd))];
    return pick(game, 4) ? size : -size;
}

tn_vec3 vector(caller *game, float low, float high)
{
    const float x = number(game, low, high);
    const float y = number(game, low, high);
    return tn_vec(x, y, number(game, low, high));
}

tn_pose pose(caller *game)
{
    const tn_vec3 axis = vector(game, -1, 1);
    const float w = number(game, -1, 1);
    return (tn_pose){vector(game, 0, 120), {axis.x, axis.y, axis.z, w}};
}

tn_id *any_memory(caller *game)
{
    return &game->ids[pick(game, REMEMBERED)];
}

tn_id any_id(caller *game)
{
    const tn_id id = *any_memory(game);
    const tn_id others[] = {TN_ID_NONE, TN_ID_WORLD, id + (UINT64_C(1) << 32), id | 0xffffffu};
    return pick(game, 8) ? id : others[pick(game, TN_COUNT(others))];
}

static const char *const material_names[] = {NULL, "", "ice", "ICE", "rubber"};

const char *any_material(caller *game)
{
    return material_names[pick(game, TN_COUNT(material_names))];
}

void vary(caller *game, float *value, float low, float high)
{
    *value = pick(game, 3) ? *value : number(game, low, high);
}

#define MIX(hash, value) ((hash) = hash_words((hash), &(value), sizeof(value)))

/* Less than the state's own hash, which also tells which ids a failed call has used up. */
static uint64_t hash_of_what_is_seen(const stage *on)
{
    const tn_joints *joints = sim_table(on->sim, TN_JOINTS);
    const tn_origin *origin = sim_table(on->sim, TN_ORIGIN);
    uint64_t hash = HASH_START;
    for (tn_id id = TN_ID_NONE; (id = on->bodies->next(on->bodies, id));) {
        const tn_object object = tn_body_read(on->bodies, id);
        const char *mode = on->actors->mode_name(on->actors, id);
        hash = hash_words(hash, mode, strlen(mode));
        MIX(hash, id), MIX(hash, object.kind), MIX(hash, object.pose), MIX(hash, object.bounds);
        MIX(hash, object.velocity), MIX(hash, object.spin);
    }
    for (tn_id id = TN_ID_NONE; (id = joints->next(joints, id));) {
        const tn_joint joint = tn_joint_definition(joints, id);
        MIX(hash, id), MIX(hash, joint);
    }
    for (uint32_t i = 0; i < TN_COUNT(material_names); i++) {
        const tn_surface surface =
            tn_material_read(sim_table(on->sim, TN_MATERIALS), material_names[i]);
        MIX(hash, surface);
    }
    for (uint32_t i = 0; on->queries->world(on->queries, i); i++) {
        const tn_vec3 zero = origin->world_position(origin, on->queries->world(on->queries, i));
        MIX(hash, i), MIX(hash, zero);
    }
    const tn_site site = origin->site(origin);
    return MIX(hash, site);
}

static struct tally {
    const char *call;
    uint32_t successes, shortages;
} tallies[64];

static struct tally *tally_of(const char *call)
{
    struct tally *tally = tallies;
    while (tally->call && strcmp(tally->call, call) != 0) {
        assert_true(++tally < tallies + TN_COUNT(tallies) - 1);
    }
    tally->call = call;
    return tally;
}

void count_outcome(const char *call, tn_status status)
{
    struct tally *tally = tally_of(call);
    tally->successes += status == TN_OK;
    tally->shortages += status == TN_NO_MEMORY;
}

attempt attempt_begin(caller *game, const char *call)
{
    return (attempt){game, tally_of(call), hash_of_what_is_seen(&game->on), 0, false};
}

/* Each allocation fails twice, since the arrays that grew before it stay grown. */
bool attempt_is_due(attempt *now)
{
    counted_memory *memory = &now->game->on.sim->memory;
    const bool fails = now->game->is_starved && !now->is_over;
    memory->fail_at = fails ? memory->allocations + 1 + now->count++ / 2 : 0;
    return !now->is_over;
}

void attempt_end(attempt *now, tn_status status, const tn_error *error)
{
    counted_memory *memory = &now->game->on.sim->memory;
    const bool was_short = memory->fail_at && memory->allocations >= memory->fail_at;
    memory->fail_at = 0;
    now->is_over = status == TN_OK || !was_short;
    count_outcome(now->tally->call, status);
    if (status == TN_OK) {
        return;
    }
    const bool blames_memory = strstr(error->message, "out of memory");
    if (!*error->message || blames_memory != (status == TN_NO_MEMORY) ||
        (blames_memory && !was_short)) {
        fail_msg("%s gave status %u: %s", now->tally->call, status, error->message);
    }
    if (hash_of_what_is_seen(&now->game->on) != now->seen) {
        fail_msg("%s failed, yet changed the scene: %s", now->tally->call, error->message);
    }
}

void assert_every_call_has_succeeded(void)
{
    for (const struct tally *tally = tallies; tally->call; tally++) {
        if (tally->successes == 0) {
            fail_msg("%s never succeeded", tally->call);
        }
    }
}

void assert_has_run_out_of_memory(const char *call)
{
    for (const struct tally *tally = tallies; tally->call; tally++) {
        if (strstr(tally->call, call) && tally->shortages > 0) {
            return;
        }
    }
    fail_msg("%s never ran out of memory", call);
}
