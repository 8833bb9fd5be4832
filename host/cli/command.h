/* A subcommand of `tenon`, and the arguments that it was given. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stdbool.h>
#include <tenon/error.h>

typedef enum exit_status {
    EXIT_OK = 0,
    EXIT_CHECK_FAILED = 1,
    EXIT_BAD_INPUT = 2,
} exit_status;

#define MOST_OPTIONS 16

typedef struct option {
    const char *name;  /* with its dashes */
    const char *value; /* its value's name in the help; NULL if it takes none */
    const char *help;
    /* A value that is a count lies in this range. `most` is 0 for any other. */
    uint64_t least, most;
} option;

typedef struct arguments {
    const char *operand; /* the first, or NULL */
    const char **operands;
    uint32_t operand_count;
    /* By the index of the command's option. One that takes no value holds its own name. */
    const char *values[MOST_OPTIONS];
    uint64_t counts[MOST_OPTIONS];
    const char **overrides;
    uint32_t override_count;
    char *plugin_path;
    bool wants_help;
} arguments;

/* The words of a command line that are not options. */
typedef struct operand_rule {
    const char *usage;  /* as the help shows them */
    const char *wanted; /* as a message asks for them */
    uint32_t least, most;
} operand_rule;

typedef struct command {
    const char *name;
    const char *help;
    bool takes_ini; /* as its one operand, with --set */
    /* For any other command. */
    operand_rule operands;
    bool takes_settings;
    const option *options;
    uint32_t option_count;
    /* Writes a message with any status but EXIT_OK. */
    exit_status (*run)(const arguments *given, tn_error *error);
} command;

extern const command run_command, check_command, trace_command, contents_command, plugins_command;
extern const command init_command;
extern const command bench_command, new_command, play_command, replay_command, validate_command;

/* `words` follow the command's name and end with NULL. Release the result even after a failure. */
tn_status arguments_parse(const command *chosen, char **words, arguments *given, tn_error *error);
void arguments_release(arguments *given);

operand_rule operands_of(const command *chosen);
void print_command_help(const command *chosen);

static inline exit_status exit_status_of(tn_status status)
{
    return status == TN_OK ? EXIT_OK : EXIT_BAD_INPUT;
}

#endif
