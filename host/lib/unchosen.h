/* A section that no chosen plugin reads is ignored if it belongs to a plugin on the search path, so
 * that a swap is one line. Unless there was a swap, that is warned about. Any other is a mistake.
 */
#ifndef HOST_UNCHOSEN_H
#define HOST_UNCHOSEN_H

#include "sim.h"

/* `readers` are the modules that have been given their sections of the ini. */
tn_status unchosen_check(tn_sim *sim, ini_file *ini, tn_module *const *readers,
                         uint32_t reader_count, tn_error *error);

#endif
