/* The string functions of POSIX and GNU that the host uses and Windows' C libraries lack. The build
 * includes this before every file of the host. */
#ifndef WINDOWS_LIBC_H
#define WINDOWS_LIBC_H

#include <string.h>

#define explicit_bzero wipe_bytes
#define memmem find_bytes
#define memrchr find_last_byte
#define strndup copy_start
#define strsep cut_token

void explicit_bzero(void *bytes, size_t size);
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
void *memrchr(const void *bytes, int wanted, size_t size);
char *strndup(const char *text, size_t most);
char *strsep(char **rest, const char *separators);

#endif
