/* The play in config/bench/server.ini: 16 players run and jump, and 20 props tumble. */
#ifndef ROLLBACK_MATCH_H
#define ROLLBACK_MATCH_H

#include "support/stage.h"

/* Before each tick. It depends only on the tick's number, so it does the same after a rollback. */
static inline void steer_match(const stage *on)
{
    const uint64_t tick = tn_sim_ticks(on->sim->sim);
    uint64_t seed = (tick + 1) * 0x9e3779b97f4a7c15;
    char name[32];
    for (uint64_t i = 0; i < 16; i++) {
        (void)snprintf(name, sizeof name, "player.%d", (int)i);
        stage_command(on, name,
                      (tn_command){.forward = 1,
                                   .yaw = (float)(tick * 3 + i * 22),
                                   .pitch = random_between(&seed, -20, 20),
                                   .buttons = (tick + i) % 50 == 0 ? TN_BUTTON_JUMP : 0});
    }
    for (int i = 0; i < 20 && tick % 32 == 0; i++) {
        (void)snprintf(name, sizeof name, "crate.%d", 40 + i);
        const tn_vec3 velocity = tn_vec(3, random_between(&seed, -60, 60), 190);
        on->bodies->set_velocity(on->bodies, stage_id(on, name), velocity,
                                 tn_vec(random_between(&seed, -6, 6), 3, 5));
    }
}

#endif
