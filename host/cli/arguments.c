#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <tenon/nearest.h>

#include "command.h"
#include "platform/disk.h"
#include "platform/path.h"

static const option set_option = {
    .name = "--set", .value = "SECTION.KEY=VALUE", .help = "As if written in the ini; repeatable"};
static const option path_option = {
    .name = "--plugin-path", .value = "DIR", .help = "Looks for plugins there first; repeatable"};
static const option help_option = {.name = "--help", .help = "Prints this"};

/* The command's own options and then the shared ones; NULL past the last. */
static const option *option_at(const command *chosen, uint32_t index)
{
    static const option *const shared[] = {&set_option, &path_option, &help_option, NULL};
    const bool takes_set = chosen->takes_ini || chosen->takes_settings;
    return index < chosen->option_count ? &chosen->options[index]
                                        : shared[index - chosen->option_count + !takes_set];
}

operand_rule operands_of(const command *chosen)
{
    return chosen->takes_ini ? (operand_rule){"FILE", "an ini file or a level", 1, 1}
                             : chosen->operands;
}

void print_command_help(const command *chosen)
{
    printf("usage: tenon %s %s [OPTIONS]\n\n%s.\n\n", chosen->name, operands_of(chosen).usage,
           chosen->help);
    for (uint32_t i = 0; option_at(chosen, i); i++) {
        const option *known = option_at(chosen, i);
        printf("  %s %-*s %s\n", known->name, 24 - (int)strlen(known->name),
               known->value ? known->value : "", known->help);
    }
}

static tn_status find_option(const command *chosen, const char *word, const option **found,
                             tn_error *error)
{
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    tn_nearest nearest = tn_nearest_to(strcmp(name, "-h") == 0 ? help_option.name : name);
    for (uint32_t i = 0; (*found = option_at(chosen, i)); i++) {
        if (strcmp((*found)->name, nearest.typed) == 0) {
            return TN_OK;
        }
        tn_nearest_consider(&nearest, (*found)->name);
    }
    return tn_fail(error, TN_BAD_INPUT, "tenon %s has no option %s%s", chosen->name, name,
                   nearest.hint);
}

static tn_status add_plugin_folder(arguments *given, const char *folder, tn_error *error)
{
    if (!strstr(folder, PATH_LIST_SEPARATOR) && file_examine(folder).kind != FILE_IS_FOLDER) {
        return tn_fail(error, TN_BAD_INPUT, "--plugin-path: \"%s\" is not a folder", folder);
    }
    char *longer = NULL;
    if (asprintf(&longer, "%s" PATH_LIST_SEPARATOR "%s",
                 given->plugin_path ? given->plugin_path : "", folder) < 0) {
        return tn_fail_memory(error);
    }
    free(given->plugin_path);
    given->plugin_path = longer;
    return TN_OK;
}

static tn_status parse_count(const option *known, const char *value, uint64_t *count,
                             tn_error *error)
{
    errno = 0;
    *count = strtoull(value, NULL, 10);
    if (value[strspn(value, "0123456789")] || errno || *count < known->least ||
        *count > known->most) {
        return tn_fail(error, TN_BAD_INPUT,
                       "%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                       known->name, known->least, known->most, value);
    }
    return TN_OK;
}

/* Takes "--name", "--name=VALUE" or "--name VALUE", and leaves `*word` at the last word taken. */
static tn_status take_option(const command *chosen, char ***word, arguments *given, tn_error *error)
{
    const option *known = NULL;
    if (find_option(chosen, **word, &known, error) != TN_OK) {
        return TN_BAD_INPUT;
    }
    const char *value = strchr(**word, '=');
    if (value && !known->value) {
        return tn_fail(error, TN_BAD_INPUT, "%s takes no value", known->name);
    }
    if (value) {
        value++;
    } else if (!known->value) {
        value = known->name;
    } else if ((*word)[1] && strncmp((*word)[1], "--", 2) != 0) {
        value = *++*word;
    }
    if (!value || !*value) {
        return tn_fail(error, TN_BAD_INPUT, "%s needs its %s", known->name, known->value);
    }

    if (known == &path_option) {
        return add_plugin_folder(given, value, error);
    }
    if (known == &set_option) {
        given->overrides[given->override_count++] = value;
    } else if (known == &help_option) {
        given->wants_help = true;
    } else {
        const ptrdiff_t index = known - chosen->options;
        given->values[index] = value;
        return known->most ? parse_count(known, value, &given->counts[index], error) : TN_OK;
    }
    return TN_OK;
}

tn_status arguments_parse(const command *chosen, char **words, arguments *given, tn_error *error)
{
    size_t word_count = 0;
    while (words[word_count]) {
        word_count++;
    }
    *given = (arguments){.overrides = calloc(word_count + 1, sizeof(const char *)),
                         .operands = calloc(word_count + 1, sizeof(const char *))};
    if (!given->overrides || !given->operands) {
        return tn_fail_memory(error);
    }
    const operand_rule rule = operands_of(chosen);
    bool options_ended = false;
    for (char **word = words; *word; word++) {
        if (!options_ended && strcmp(*word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && **word == '-') {
            const tn_status status = take_option(chosen, &word, given, error);
            if (status != TN_OK) {
                return status;
            }
        } else if (given->operand_count == rule.most) {
            return tn_fail(error, TN_BAD_INPUT, "tenon %s got both \"%s\" and \"%s\", but takes %s",
                           chosen->name, given->operands[rule.most - 1], *word,
                           rule.most == 1 ? "one" : rule.wanted);
        } else {
            given->operands[given->operand_count++] = *word;
        }
    }
    given->operand = given->operands[0];
    if (given->operand_count < rule.least && !given->wants_help) {
        return tn_fail(error, TN_BAD_INPUT, "tenon %s needs %s; see tenon %s --help", chosen->name,
                       rule.wanted, chosen->name);
    }
    return TN_OK;
}

void arguments_release(arguments *given)
{
    free(given->operands);
    free(given->overrides);
    free(given->plugin_path);
}
