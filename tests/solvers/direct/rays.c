/* Rays among 10,000 moving bodies, beside the peers called directly, on one thread.
 *
 * Each engine steps its own copy of config/bench/rays.ini, and after each step casts the same rays,
 * one call each, for their first hit and its normal. Only the rays are timed. Ours includes
 * bringing its tree up to date, which the peers have done in their step. */
#include <stdio.h>
#include <tenon/casts.h>

#include "direct.h"
#include "support/clock.h"
#include "support/stage.h"

enum {
    MOST_RAYS = 10000,
    TICKS = 30, /* for each kind of volley */
    PEERS = 2,
};

typedef struct volley {
    uint32_t count;
    float reach;
} volley;

typedef struct score {
    double milliseconds, hits;
} score;

static void aim(tn_ray *rays, volley kind, uint64_t *seed)
{
    for (uint32_t i = 0; i < kind.count; i++) {
        float numbers[6];
        for (uint32_t k = 0; k < TN_COUNT(numbers); k++) {
            numbers[k] = random_between(seed, -1, 1);
        }
        rays[i] = (tn_ray){{30 * numbers[0], 30 * numbers[1], 12 + 11 * numbers[2]},
                           tn_normalize(tn_vec(numbers[3], numbers[4], numbers[5])),
                           kind.reach};
    }
}

static void time_peer(const direct_engine *peer, void *world, const tn_ray *rays, uint32_t count,
                      score *into)
{
    peer->step(world);
    const double start = thread_milliseconds();
    for (uint32_t i = 0; i < count; i++) {
        tn_vec3 normal;
        into->hits += peer->cast(world, rays[i].origin, tn_scale(rays[i].direction, rays[i].reach),
                                 &normal) < 1;
    }
    into->milliseconds += thread_milliseconds() - start;
}

static void time_tenon(test_sim *sim, const tn_ray *rays, uint32_t count, score *into)
{
    const tn_casts *casts = sim_table(sim, TN_CASTS);
    sim_tick(sim, 1);
    const double start = thread_milliseconds();
    for (uint32_t i = 0; i < count; i++) {
        tn_cast_hit hit;
        casts->rays(casts, &rays[i], 1, NULL, &hit);
        into->hits += hit.body != TN_ID_NONE;
    }
    into->milliseconds += thread_milliseconds() - start;
}

static void print_score(const char *name, score result, uint32_t count)
{
    printf("  %s %.3f us (%.0f%% hit)", name, 1e3 * result.milliseconds / TICKS / count,
           100 * result.hits / TICKS / count);
}

int main(void)
{
    static layout scene;
    static tn_ray rays[MOST_RAYS];
    const direct_engine *peers[PEERS] = {&direct_box3d, &direct_jolt};
    const volley volleys[] = {
        {MOST_RAYS, 100}, {MOST_RAYS, 5}, {1000, 100}, {100, 100}, {MOST_RAYS, 100}};
    test_sim *sim = sim_open_file(source_path("config/bench/rays.ini"), NULL);
    layout_read(sim, &scene);
    void *worlds[PEERS];
    for (int i = 0; i < PEERS; i++) {
        worlds[i] = peers[i] ? peers[i]->open(&scene, (direct_options){0}) : NULL;
    }
    uint64_t seed = 1;
    for (uint32_t v = 0; v < TN_COUNT(volleys); v++) {
        const uint32_t count = volleys[v].count;
        score ours = {0}, theirs[PEERS] = {0};
        for (int tick = 0; tick < TICKS; tick++) {
            aim(rays, volleys[v], &seed);
            time_tenon(sim, rays, count, &ours);
            for (int i = 0; i < PEERS; i++) {
                if (peers[i]) {
                    time_peer(peers[i], worlds[i], rays, count, &theirs[i]);
                }
            }
        }
        printf("%5u rays of %3.0f m:", count, volleys[v].reach);
        print_score("tenon", ours, count);
        for (int i = 0; i < PEERS; i++) {
            if (peers[i]) {
                print_score(peers[i]->name, theirs[i], count);
                printf(" x%.2f", theirs[i].milliseconds / ours.milliseconds);
            }
        }
        printf("\n");
    }
    sim_close(sim);
    return 0;
}
