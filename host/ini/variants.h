/* A plugin's own settings with some keys changed, as each actor may have them. */
#ifndef HOST_VARIANTS_H
#define HOST_VARIANTS_H

#include "sections.h"

/* As tn_host.hold_settings and tn_host.release_settings. */
tn_status variant_hold(section_reader *reader, const char *changes, const void **values,
                       tn_error *error);
void variant_release(section_reader *reader, const char *changes);

/* Frees those that are still held. */
void variants_clear(section_reader *reader);

#endif
