/* hash INI TICKS: a game with the library and every plugin linked in. It prints the last hash. */
#include <inttypes.h>
#include <stdlib.h>
#include <tenon/linked.h>
#include <tenon/tenon.h>

int main(int count, char **words)
{
    const tn_plugin *plugins[] = {TN_ALL_PLUGINS, NULL};
    const tn_sim_options options = {.size = sizeof options, .plugins = plugins};
    tn_error error = {"usage: hash INI TICKS"};
    tn_sim *sim = NULL;
    tn_status status = count == 3 ? tn_sim_open(words[1], &options, &sim, &error) : TN_BAD_INPUT;
    while (status == TN_OK && tn_sim_ticks(sim) < strtoull(words[2], NULL, 10)) {
        status = tn_sim_tick(sim, &error);
    }
    if (status == TN_OK) {
        printf("%016" PRIx64 "\n", tn_sim_hash(sim));
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    tn_sim_close(sim);
    return status != TN_OK;
}
