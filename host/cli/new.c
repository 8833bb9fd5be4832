/* tenon new: writes a plugin's project from the templates. */
#include <errno.h>
#include <tenon/inspect.h>
#include <tenon/nearest.h>

#include "command.h"
#include "platform/disk.h"
#include "platform/shared_object.h"
#include "templates.h"

#define LONGEST_NAME 48u
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

typedef struct project {
    const char *kind, *name;
} project;

static bool belongs(const template_file *file, const project *wanted)
{
    return strcmp(file->kind, wanted->kind) == 0;
}

static tn_status check_kind(const project *wanted, tn_error *error)
{
    for (uint32_t i = 0; i < TN_COUNT(template_files); i++) {
        if (belongs(&template_files[i], wanted)) {
            return TN_OK;
        }
    }
    return tn_fail(error, TN_BAD_INPUT,
                   "tenon new makes a world, a mover, a solver or a system, not \"%.80s\"",
                   wanted->kind);
}

static bool is_among(const char *name, const char *const *names)
{
    while (*names && !tn_same_name(name, *names)) {
        names++;
    }
    return *names != NULL;
}

static void note_clash(void *context, const tn_plugin_report *report)
{
    tn_error_write(context, "there already is a plugin \"%s\", at %s; choose another name",
                   report->name, report->path);
}

/* The name is also a folder, a file, an ini section and a Meson target. */
static tn_status check_name(const arguments *given, const char *name, tn_error *error)
{
    static const char *const sections[] = {"simulation", "modules", "body", "actor", "block", NULL};
    static const char *const targets[] = {
        "all",      "benchmark",     "clean",         "clean-ctlist", "clean-gcda", "clean-gcno",
        "coverage", "coverage-html", "coverage-text", "coverage-xml", "dist",       "distcheck",
        "install",  "phony",         "reconfigure",   "scan-build",   "test",       "uninstall",
        NULL};
    if (!strspn(name, LETTERS) || name[strspn(name, LETTERS "0123456789-_")] ||
        strlen(name) > LONGEST_NAME) {
        return tn_fail(error, TN_BAD_INPUT,
                       "\"%.80s\" cannot name a plugin: use up to %u letters, digits, - and _, "
                       "beginning with a letter",
                       name, LONGEST_NAME);
    }
    if (is_among(name, sections)) {
        return tn_fail(error, TN_BAD_INPUT,
                       "\"%s\" cannot name a plugin: an ini section has that name", name);
    }
    if (is_among(name, targets) || strncmp(name, "meson-", strlen("meson-")) == 0) {
        return tn_fail(error, TN_BAD_INPUT,
                       "\"%s\" cannot name a plugin: Meson keeps that name for itself", name);
    }
    const tn_sim_options options = {.size = sizeof options, .plugin_path = given->plugin_path};
    return tn_plugins_list(&options, name, note_clash, error, NULL) == TN_OK ? TN_BAD_INPUT : TN_OK;
}

static void write_sources(FILE *to, const project *wanted)
{
    const char *separator = "";
    for (uint32_t i = 0; i < TN_COUNT(template_files); i++) {
        const template_file *file = &template_files[i];
        if (belongs(file, wanted) && strcmp(strrchr(file->name, '.'), ".c") == 0) {
            (void)fprintf(to, "%s'%s'", separator, file->name);
            separator = ", ";
        }
    }
}

static bool take(const char **text, const char *word)
{
    const bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static void write_line(FILE *to, const char *line, const project *wanted)
{
    while (*line) {
        if (take(&line, "@NAME@")) {
            (void)fputs(wanted->name, to);
        } else if (take(&line, "@KIND@")) {
            (void)fputs(wanted->kind, to);
        } else if (take(&line, "@SUFFIX@")) {
            (void)fputs(SHARED_OBJECT_SUFFIX, to);
        } else if (take(&line, "@SOURCES@")) {
            write_sources(to, wanted);
        } else {
            (void)fputc(*line++, to);
        }
    }
}

static tn_status write_file(const template_file *file, const project *wanted, tn_error *error)
{
    char path[2 * LONGEST_NAME];
    (void)snprintf(path, sizeof path, "%s/%s", wanted->name, file->name);
    FILE *to = file_open(path, "wx");
    for (const char *const *line = file->lines; to && *line; line++) {
        write_line(to, *line, wanted);
    }
    const bool written = to && !ferror(to);
    return to && fclose(to) == 0 && written
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT, "%.200s: cannot write it: %s", path, strerror(errno));
}

static void remove_project(const project *wanted)
{
    for (uint32_t i = 0; i < TN_COUNT(template_files); i++) {
        char path[2 * LONGEST_NAME];
        (void)snprintf(path, sizeof path, "%s/%s", wanted->name, template_files[i].name);
        (void)file_remove(path);
    }
    (void)folder_remove(wanted->name);
}

static exit_status new_project(const arguments *given, tn_error *error)
{
    const project wanted = {given->operands[0], given->operands[1]};
    if (check_kind(&wanted, error) != TN_OK || check_name(given, wanted.name, error) != TN_OK) {
        return EXIT_BAD_INPUT;
    }
    if (!folder_make(wanted.name)) {
        tn_error_write(error, "%s: cannot make the folder: %s", wanted.name,
                       errno == EEXIST ? "it already exists, and is left as it is"
                                       : strerror(errno));
        return EXIT_BAD_INPUT;
    }
    for (uint32_t i = 0; i < TN_COUNT(template_files); i++) {
        if (belongs(&template_files[i], &wanted) &&
            write_file(&template_files[i], &wanted, error) != TN_OK) {
            remove_project(&wanted);
            return EXIT_BAD_INPUT;
        }
    }
    (void)fprintf(stderr,
                  "Wrote a %s into %s/. To build, check and try it:\n"
                  "  cd %s && meson setup build && ninja -C build\n"
                  "  tenon validate build/%s" SHARED_OBJECT_SUFFIX "\n"
                  "  tenon run try.ini --plugin-path build\n",
                  wanted.kind, wanted.name, wanted.name, wanted.name);
    return EXIT_OK;
}

const command new_command = {
    .name = "new",
    .help = "Writes a working world, mover, solver or system into the folder NAME",
    .operands = {"KIND NAME", "a kind and a name", 2, 2},
    .run = new_project};
