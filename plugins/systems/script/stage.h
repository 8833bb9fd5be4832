/* What a script acts through. */
#ifndef SCRIPT_STAGE_H
#define SCRIPT_STAGE_H

#include <stdbool.h>
#include <tenon/actors.h>
#include <tenon/bodies.h>
#include <tenon/host.h>
#include <tenon/nearest.h>
#include <tenon/queries.h>

typedef struct stage {
    const tn_host *host;
    const tn_bodies *bodies;
    const tn_actors *actors;
    const tn_queries *queries;
} stage;

static inline tn_nearest nearest_object(const tn_bodies *bodies, const char *wanted)
{
    tn_nearest nearest = tn_nearest_to(wanted);
    for (tn_id id = TN_ID_NONE; (id = bodies->next(bodies, id));) {
        /* A group's own name is the likelier aim, so it comes before its first member's. */
        const char *name = tn_body_read(bodies, id).name;
        const size_t length = strlen(name);
        if (length > 2 && strcmp(name + length - 2, ".0") == 0) {
            char group[TN_NEAREST_LETTERS + 1];
            (void)snprintf(group, sizeof group, "%.*s", (int)(length - 2), name);
            tn_nearest_consider(&nearest, group);
        }
        tn_nearest_consider(&nearest, name);
    }
    return nearest;
}

#endif
