/* The `tenon` command. Data goes to standard output and messages to standard error. It never sets a
 * locale, so numbers always have a decimal point. */
#include <errno.h>
#include <tenon/nearest.h>

#include "command.h"
#include "platform/child.h"
#include "platform/terminal.h"

static const command *const commands[] = {
    &run_command,      &play_command,     &init_command,    &check_command,
    &trace_command,    &contents_command, &plugins_command, &new_command,
    &validate_command, &bench_command,    &replay_command,
};

static void print_help(FILE *to)
{
    (void)fputs("usage: tenon COMMAND [ARGUMENTS]\n\n"
                "Game physics with every part replaceable.\n\n",
                to);
    for (uint32_t i = 0; i < TN_COUNT(commands); i++) {
        const command *known = commands[i];
        (void)fprintf(to, "  %s %-*s %s\n", known->name, 16 - (int)strlen(known->name),
                      operands_of(known).usage, known->help);
    }
    (void)fputs(
        "\n`tenon COMMAND --help` lists a command's options, and `tenon --version` prints "
        "the version.\nExit status: 0 success, 1 a check that failed, 2 bad input or usage.\n",
        to);
}

static exit_status run(const command *chosen, char **words, tn_error *error)
{
    arguments given;
    exit_status status = exit_status_of(arguments_parse(chosen, words, &given, error));
    if (status == EXIT_OK && given.wants_help) {
        print_command_help(chosen);
    } else if (status == EXIT_OK) {
        status = chosen->run(&given, error);
    }
    arguments_release(&given);
    return status;
}

static exit_status dispatch(const char *name, char **words, tn_error *error)
{
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return EXIT_OK;
    }
    if (strcmp(name, "--version") == 0) {
        printf("tenon %s (ABI %u.%u)\n", TENON_VERSION, TN_ABI_MAJOR, TN_ABI_MINOR);
        return EXIT_OK;
    }
    tn_nearest nearest = tn_nearest_to(name);
    for (uint32_t i = 0; i < TN_COUNT(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0) {
            return run(commands[i], words, error);
        }
        tn_nearest_consider(&nearest, commands[i]->name);
    }
    tn_error_write(error, "tenon has no command \"%s\"%s", name,
                   strstr(name, ".ini") ? "; to run that file, put \"run\" before it"
                                        : nearest.hint);
    return EXIT_BAD_INPUT;
}

int main(int count, char **words)
{
    child_resume();
    terminal_begin();
    if (count < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    tn_error error = {""};
    exit_status status = dispatch(words[1], words + 2, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_OK) {
        tn_error_write(&error, "standard output: cannot write it: %s", strerror(errno));
        status = EXIT_BAD_INPUT;
    }
    if (status != EXIT_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    return (int)status;
}
