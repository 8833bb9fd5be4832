/* How far joints give under each solver that is built, at its default settings. */
#include <stdlib.h>

#include "rigs.h"

static const char *const solvers[] = {"rigid-prop", "box3d", "jolt", "bullet"};
static const char *const scenes[] = {"joint_grid", "rain", "tank", "buggies", "ropes", "net"};

#define BULLET_SCENES 2u /* it has no springs for the buggies, and is not raced */

static bool is_built(const char *solver)
{
    tn_sim *sim = NULL;
    const char *const change = text_of("modules.solver=%s", solver);
    const tn_sim_options options = {
        .size = sizeof options, .overrides = &change, .override_count = 1};
    const tn_status status =
        tn_sim_open(source_path("config/bench/column.ini"), &options, &sim, NULL);
    tn_sim_close(sim);
    return status == TN_OK;
}

/* Let go level, for ten seconds. */
static void swing_chain(const char *solver, int links, double load)
{
    stage on =
        stage_open(IN_METRES "solver = %s\n%s", 60, solver, chain_text(links, load, false, "ball"));
    double most = 0;
    for (int tick = 0; tick < 600; tick++) {
        stage_run(&on, 1);
        most = fmax(gaps_of(&on).sum, most);
    }
    printf("%-11s %d links, %6.0f times a link's mass: stretches by %.3g%%\n", solver, links, load,
           100 * most / (links * LINK_LENGTH));
    stage_close(&on);
}

static void run_scene(const char *solver, const char *name)
{
    stage on = stage_around(sim_open_file(source_path(text_of("config/bench/%s.ini", name)),
                                          text_of("modules.solver=%s", solver), NULL));
    const joint_gaps all = gaps_over_run(&on);
    printf("%-11s %-10s: a joint is open by %.3g mm on average, and %.3g mm at worst\n", solver,
           name, 1000 * all.sum / all.count, 1000 * all.most);
    stage_close(&on);
}

int main(void)
{
    /* NOLINTNEXTLINE(cert-env33-c): the project's own script. */
    assert_int_equal(system(text_of("'%s'", source_path("config/bench/make_meshes.sh"))), 0);
    for (size_t i = 0; i < TN_COUNT(solvers); i++) {
        if (is_built(solvers[i])) {
            swing_chain(solvers[i], 30, 100);
            swing_chain(solvers[i], 30, 1e4);
            swing_chain(solvers[i], 50, 5e4);
            const size_t count =
                strcmp(solvers[i], "bullet") == 0 ? BULLET_SCENES : TN_COUNT(scenes);
            for (size_t k = 0; k < count; k++) {
                run_scene(solvers[i], scenes[k]);
            }
        }
    }
    return 0;
}
