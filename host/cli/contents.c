/* tenon contents: says what fills points of the static level. */
#include "number_lines.h"
#include "session.h"

static tn_status print_contents(const tn_world *level, tn_error *error)
{
    static const uint32_t columns[] = {TN_CONTENTS_SOLID, TN_CONTENTS_WATER, TN_CONTENTS_SLIME,
                                       TN_CONTENTS_LAVA, TN_CONTENTS_PLAYER_CLIP};
    number_lines lines = {.from = stdin, .width = 3, .layout = "x y z"};
    for (float n[3]; number_lines_next(&lines, n, error);) {
        const uint32_t found = level->contents(level, tn_vec(n[0], n[1], n[2]), TN_MASK_ALL);
        for (uint32_t i = 0; i < TN_COUNT(columns); i++) {
            printf("%d%c", (found & columns[i]) != 0, i + 1 < TN_COUNT(columns) ? ' ' : '\n');
        }
    }
    return lines.status;
}

static exit_status contents(const arguments *given, tn_error *error)
{
    session state;
    tn_status status = session_open(&state, given, false, error);
    if (status == TN_OK) {
        status = print_contents(state.queries->level(state.queries), error);
    }
    tn_sim_close(state.sim);
    return exit_status_of(status);
}

const command contents_command = {
    .name = "contents",
    .help = "Reads lines of x y z; prints solid water slime lava playerclip",
    .takes_ini = true,
    .run = contents};
