/* What a shared object's file shows: ELF in posix/, and PE in windows/. It is for a file that the
 * dynamic linker has accepted. A call skips the check where the file cannot tell. */
#ifndef VALIDATE_BINARY_FILE_H
#define VALIDATE_BINARY_FILE_H

#include "rig.h"

typedef struct binary_file binary_file;

/* It stays open for the child's life. */
const binary_file *binary_open(const char *path);

/* Fails the check, with the system's remedy, if it exports more than the entry. */
void binary_require_one_export(const binary_file *file);

/* Whether it calls a function of the C library. */
bool binary_calls(const binary_file *file, const char *name);

/* Whether it holds a part of the C library that allocates. */
bool binary_holds_runtime(const binary_file *file);

bool binary_has_constructor(const binary_file *file);
bool binary_mentions(const binary_file *file, const char *text);
uint64_t binary_count_fused(const binary_file *file);

/* Mixes in its variables as they are now. It must be loaded. */
void binary_mix_globals(const binary_file *file, trail *contents);

#endif
