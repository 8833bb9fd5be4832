/* Finding an instance's file. A level may be a download, so its paths are not trusted. */
#ifndef BRUSH_INSTANCE_FILE_H
#define BRUSH_INSTANCE_FILE_H

#include "instance.h"

/* Fills in the path and the text. The file is a .vmf in or under the map's folder, or under the
 * "maps" folder that the map is in. A refusal's message is its cause alone. */
tn_status instance_read_file(const tn_host *host, const char *map_path, const char *name,
                             instance *opened, tn_error *error);

#endif
