#include "../disk.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

file_facts file_examine(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return (file_facts){FILE_IS_ABSENT, 0};
    }
    return S_ISREG(status.st_mode)
               ? (file_facts){FILE_IS_REGULAR, (uint64_t)status.st_size}
               : (file_facts){S_ISDIR(status.st_mode) ? FILE_IS_FOLDER : FILE_IS_STREAM, 0};
}

FILE *file_open(const char *path, const char *mode)
{
    char closed_on_exec[8];
    (void)snprintf(closed_on_exec, sizeof closed_on_exec, "%se", mode);
    return fopen(path, closed_on_exec);
}

bool file_sync(FILE *file)
{
    return fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0;
}

bool file_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool file_remove(const char *path)
{
    return unlink(path) == 0;
}

bool file_is_standard_output(const char *path)
{
    struct stat file, standard;
    return stat(path, &file) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
           standard.st_dev == file.st_dev && standard.st_ino == file.st_ino &&
           !S_ISCHR(file.st_mode);
}

bool file_map(file_view *view, const char *path)
{
    struct stat status;
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const void *bytes = file < 0 || fstat(file, &status) != 0 ? MAP_FAILED
                        : S_ISREG(status.st_mode) && status.st_size > 0
                            ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                            : NULL;
    if (file >= 0) {
        (void)close(file);
    }
    *view = bytes && bytes != MAP_FAILED ? (file_view){bytes, (uint64_t)status.st_size}
                                         : (file_view){0};
    return bytes != MAP_FAILED;
}

void file_unmap(file_view *view)
{
    const union {
        const void *read;
        void *mapped;
    } file = {view->bytes};
    if (file.mapped) {
        (void)munmap(file.mapped, view->size);
    }
    *view = (file_view){0};
}

bool folder_make(const char *path)
{
    return mkdir(path, 0777) == 0;
}

char *folder_make_temporary(void)
{
    const char *base = getenv("TMPDIR");
    char *path = NULL;
    if (asprintf(&path, "%s/tenon-XXXXXX", base && *base == '/' ? base : "/tmp") < 0) {
        return NULL;
    }
    if (!mkdtemp(path)) {
        free(path);
        return NULL;
    }
    return path;
}

bool folder_remove(const char *path)
{
    return rmdir(path) == 0;
}

bool folder_visit(const char *folder, bool (*visit)(void *context, const char *name), void *context)
{
    bool goes_on = true;
    DIR *listing = opendir(folder);
    if (listing) {
        for (const struct dirent *entry; goes_on && (entry = readdir(listing));) {
            goes_on = visit(context, entry->d_name);
        }
        (void)closedir(listing);
    }
    return goes_on;
}
