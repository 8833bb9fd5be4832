/* libFuzzer's entry points, for the target that TENON_FUZZ_TARGET names. See fuzz.sh. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "seeds.h"

static const fuzz_target *chosen;
static const char *corpus, *scratch, *plugins;

static bool lies_in(const char *path, const char *folder)
{
    return strncmp(path, folder, strlen(folder)) == 0 && !strstr(path, "..");
}

/* An ini may name any file. Once fuzzing has begun, only the fuzzer's own can be read. */
int open(const char *file, int oflag, ...)
{
    va_list arguments;
    va_start(arguments, oflag);
    const mode_t mode = oflag & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if (scratch && !lies_in(file, scratch) && !lies_in(file, plugins)) {
        errno = ENOENT;
        return -1;
    }
    return openat(AT_FDCWD, file, oflag, mode);
}

/* libFuzzer follows the coverage of what is loaded before it starts, and is never unloaded. */
static void load_plugins(void)
{
    glob_t found = {0};
    assert_int_equal(glob(text_of("%s/*.so", plugins), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        assert_non_null(dlopen(found.gl_pathv[i], RTLD_NOW));
    }
    globfree(&found);
}

static void add_to_corpus(const fuzz_target *target, const char *path, bool is_sound)
{
    size_t size = 0;
    const char *bytes = file_contents(path, &size);
    write_file(text_of("%s/%s", corpus, strrchr(path, '/') + 1), bytes, size);
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    const char *name = getenv("TENON_FUZZ_TARGET");
    corpus = getenv("TENON_FUZZ_CORPUS");
    plugins = getenv("TENON_PLUGIN_PATH");
    for (chosen = fuzz_targets; name && chosen->name && strcmp(chosen->name, name) != 0;) {
        chosen++;
    }
    if (!name || !chosen->name || !corpus || !plugins) {
        for (chosen = fuzz_targets; chosen->name; chosen++) {
            printf("%s\n", chosen->name);
        }
        exit(name ? 2 : 0);
    }
    fuzz_prepare();
    load_plugins();
    visit_seeds(chosen, add_to_corpus);
    scratch = scratch_path("");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    chosen->run(chosen, bytes, size);
    return 0;
}
