/* Bytes into text, for the ini and for every plugin's text formats. */
#ifndef HOST_TEXT_H
#define HOST_TEXT_H

#include "arena.h"

/* What becomes of a byte that is not UTF-8. */
typedef enum stray_rule {
    STRAYS_ARE_LATIN1,
    STRAYS_ARE_MARKED, /* by STRAY_MARK, which no UTF-8 has */
} stray_rule;

#define STRAY_MARK '\xff'

/* As tn_host.decode_text. */
tn_status text_decode(const tn_sim_options *options, const char *file, const uint8_t *bytes,
                      uint64_t size, stray_rule strays, char **text, tn_error *error);

#endif
