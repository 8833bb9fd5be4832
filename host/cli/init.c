/* tenon init: prints the ini that the other commands use for a level. */
#include <stdlib.h>

#include "level_ini.h"

static exit_status init(const arguments *given, tn_error *error)
{
    char *text = NULL;
    tn_error extensions = {""};
    const tn_sim_options options = session_options(given, false);
    tn_status status = level_ini(given, &options, &text, &extensions, error);
    if (status == TN_OK && !text) {
        status = tn_fail(error, TN_BAD_INPUT, "%s: no world reads such a file; they read%s",
                         given->operand, extensions.message);
    }
    if (status == TN_OK) {
        (void)fputs(text, stdout);
    }
    free(text);
    return exit_status_of(status);
}

const command init_command = {.name = "init",
                              .help = "Prints an ini with a player in that level",
                              .operands = {"LEVEL", "a level's file", 1, 1},
                              .run = init};
