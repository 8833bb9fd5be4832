/* A game that records itself while it calls the example wind: `windy_game INI RECORDING [module]`.
 * With a third argument it loads the wind as a module of its own. It prints the ball's y. */
#include <stdio.h>
#include <stdlib.h>
#include <tenon/bodies.h>
#include <tenon/record.h>

#include "../../host/examples/grapple/wind.h"

static tn_error error;

static void require(tn_status status)
{
    if (status != TN_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
}

static void write_bytes(const tn_sink *sink, const void *bytes, uint64_t count)
{
    require(fwrite(bytes, 1, count, sink->self) == count ? TN_OK : TN_BAD_INPUT);
}

int main(int count, char **words)
{
    FILE *file = fopen(words[2], "wb");
    tn_sim_options options = {.size = sizeof options, .plugin_path = "."};
    tn_recorder *recorder = NULL;
    tn_sim *sim = NULL;
    tn_module *module = NULL;
    require(tn_recorder_create(&(tn_sink){sizeof(tn_sink), 0, file, write_bytes}, &options,
                               &recorder, &error));
    require(tn_sim_open(words[1], &options, &sim, &error));
    if (count > 3) {
        require(tn_module_load(sim, "wind", "[wind]\ndrag = 0.2\n", &module, &error));
    }
    const wind *air = module ? tn_module_table(module, WIND) : tn_sim_table(sim, WIND);
    const tn_bodies *bodies = tn_sim_table(sim, TN_BODIES);
    const tn_id ball = bodies->find(bodies, "ball");
    air->blow(air, tn_vec(0, 10, 0), 0);
    for (int tick = 0; tick < 60; tick++) {
        if (tick == 30) {
            air->gust(air, ball, 1);
        }
        require(tn_sim_tick(sim, &error));
    }
    printf("%g\n", (double)tn_body_read(bodies, ball).pose.position.y);
    require(tn_recorder_finish(recorder, &error));
    tn_sim_close(sim);
    tn_recorder_destroy(recorder);
    return fclose(file);
}
