/* Reads whole files, pipes too. */
#ifndef HOST_FILE_H
#define HOST_FILE_H

#include "arena.h"

#define MOST_FILE_MEBIBYTES 2048u
#define MOST_INI_MEBIBYTES 64u

tn_status refuse_size(const char *path, uint32_t most_mebibytes, tn_error *error);

/* As tn_host.read_file. */
tn_status file_read(const tn_sim_options *options, const char *path, uint32_t most_mebibytes,
                    uint8_t **bytes, uint64_t *size, tn_error *error);

#endif
